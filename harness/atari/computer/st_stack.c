#include "harness/atari/computer/st_stack.h"

#include "harness/atari/computer/describe.h"
#include "harness/base/memory.h"
#include "harness/source/call_stack.h"
#include "harness/source/source_text.h"

/* A place's own number is its address, or with this bit its offset in the program. */
enum { IN_PROGRAM = 1 << 24 };
#define NOWHERE UINT32_MAX

typedef struct {
    const computer_t *st;
    const prg_symbols_t *symbols;
    uint32_t size;
} loaded_program_t;

static uint32_t own_of(const loaded_program_t *program, uint32_t address)
{
    const uint32_t offset = (address & M68K_ADDRESS_MASK) - program->st->tos.text;
    return offset < program->size ? IN_PROGRAM | offset : address & M68K_ADDRESS_MASK;
}

static uint32_t map_address(const loaded_program_t *program, uint32_t address)
{
    const uint32_t own = own_of(program, address);
    return own & IN_PROGRAM ? own - IN_PROGRAM + program->symbols->base : NOWHERE;
}

static const source_name_t *name_at(const loaded_program_t *program, uint32_t address)
{
    const uint32_t mapped = map_address(program, address);
    return mapped == NOWHERE ? NULL : source_map_name(&program->symbols->map, mapped);
}

static json_t *name_place(uint32_t address, uint32_t own)
{
    (void)address;
    return own & IN_PROGRAM ? json_sprintf("text+0x%x", own - IN_PROGRAM)
                            : json_sprintf("$%06X", own);
}

static void enter(const loaded_program_t *program, call_stack_t *stack, call_kind_t kind,
                  m68k_call_t call)
{
    call_stack_enter(stack,
                     (call_t){kind, map_address(program, call.from), map_address(program, call.to),
                              .sp = call.stack, .own = own_of(program, call.from)});
}

/* The processor keeps no record of jumps. But a C function that was called, and whose call is now
   in another, has jumped there, and its code says where. */
static void add_tail_jump(const loaded_program_t *program, call_stack_t *stack, m68k_call_t call,
                          uint32_t inside)
{
    const source_name_t *called = name_at(program, call.to), *now = name_at(program, inside);
    if (!program->symbols->map.is_from_c || !called || !now || called == now)
        return;
    m68k_call_t jump = {.stack = call.stack,
                        .from = call.to,
                        .to = inside - (map_address(program, inside) - now->address)};
    for (uint32_t at = call.to; name_at(program, at) == called;) {
        uint8_t bytes[M68K_LONGEST_INSTRUCTION];
        read_instruction(program->st, at, bytes);
        const m68k_text_t instruction = m68k_disassemble(bytes, at);
        /* One through a pointer will do, unless another names the function. */
        if (instruction.jumps && (instruction.operand == jump.to || !instruction.operand))
            jump.from = at;
        if (instruction.jumps && instruction.operand == jump.to)
            break;
        at += instruction.length;
    }
    enter(program, stack, BY_JUMP, jump);
}

static json_t *stack_of(const loaded_program_t *program, const st_moment_t *moment)
{
    const m68k_t *cpu = &moment->cpu;
    const uint32_t pc = moment->steps[STEPS_BEFORE].pc, depth = cpu->call_depth;
    call_stack_t *stack = allocate(1, sizeof *stack);
    for (uint32_t i = depth - MIN(depth, (uint32_t)M68K_CALLS); i < depth; i++) {
        const m68k_call_t call = cpu->calls[i % M68K_CALLS];
        if (!tos_holds(program->st, call.from & M68K_ADDRESS_MASK))
            enter(program, stack, call.from == call.return_address ? BY_INTERRUPT : BY_CALL, call);
        add_tail_jump(program, stack, call,
                      i + 1 < depth ? cpu->calls[(i + 1) % M68K_CALLS].from : pc);
    }
    json_t *frames = call_stack_to_json(stack, map_address(program, pc), own_of(program, pc), false,
                                        &program->symbols->map, name_place);
    free(stack);
    return frames;
}

/* What it read and wrote, unless that was much, and then the registers that it changed. */
static json_t *effects_of(const st_step_t *step, const m68k_text_t *instruction)
{
    enum { MOST_REGISTERS = 4 };
    char text[200] = "";
    for (int i = 0; i < step->access_count && step->access_count < STEP_ACCESSES; i++)
        text_append(text, sizeof text, " $%06X%s$%0*X", step->accesses[i].address,
                    step->accesses[i].writes ? "<-" : "=", 2 * step->accesses[i].size,
                    step->accesses[i].value);
    for (int i = 0, told = 0; i < (int)COUNT_OF(step->after.r) && told <= MOST_REGISTERS; i++) {
        if (step->before.r[i] == step->after.r[i])
            continue;
        if (told++ == MOST_REGISTERS)
            text_append(text, sizeof text, " ...");
        else
            text_append(text, sizeof text, " %c%d=$%X", "da"[i / 8], i % 8, step->after.r[i]);
    }
    const uint32_t next = (step->after.pc - 2) & M68K_ADDRESS_MASK;
    if (instruction->jumps && next != step->pc + instruction->length)
        text_append(text, sizeof text, " taken");
    return json_string(text + (text[0] == ' '));
}

static json_t *source_at(const loaded_program_t *program, uint32_t address)
{
    const source_map_t *map = &program->symbols->map;
    const source_name_t *name = name_at(program, address);
    const source_line_t *line = name ? source_map_line(map, map_address(program, address)) : NULL;
    if (!line)
        return name ? json_string(name->text) : NULL;
    const source_text_t source = source_text_of(map, line);
    return json_sprintf("%s:%d%s%s", source.file, line->number, *source.text ? "  " : "",
                        source.text);
}

/* Either step may be null. */
static void add_row(json_t *rows, const loaded_program_t *program, const st_step_t *a,
                    const st_step_t *b, bool is_moment)
{
    const st_step_t *step = a ? a : b;
    if (!step->is_taken)
        return;
    const m68k_text_t instruction = m68k_disassemble(step->bytes, step->pc);
    const source_name_t *name = name_at(program, instruction.operand);
    char text[sizeof instruction.text + SOURCE_MAX_NAME + 16];
    text_format(text, sizeof text, "%s%s%s", instruction.text, name ? " ; " : "",
                name ? name->text : "");
    if (name && name->address != map_address(program, instruction.operand))
        text_append(text, sizeof text, "+0x%x",
                    map_address(program, instruction.operand) - name->address);
    json_array_append_new(rows, json_pack("{s:o, s:o*, s:s, s:[o?, o?], s:b}", "place",
                                          name_place(0, own_of(program, step->pc)), "source",
                                          source_at(program, step->pc), "instruction", text,
                                          "values", a ? effects_of(a, &instruction) : NULL,
                                          b ? effects_of(b, &instruction) : NULL, "is_moment",
                                          is_moment));
}

static json_t *trace_of(const loaded_program_t *program, const st_step_t *a, const st_step_t *b)
{
    json_t *rows = json_array();
    int parted = 0;
    for (; parted < MOMENT_STEPS && a[parted].pc == b[parted].pc; parted++)
        add_row(rows, program, &a[parted], &b[parted], parted == STEPS_BEFORE);
    for (int i = parted; i < MOMENT_STEPS; i++)
        add_row(rows, program, &a[i], NULL, i == STEPS_BEFORE);
    for (int i = parted; i < MOMENT_STEPS; i++)
        add_row(rows, program, NULL, &b[i], false);
    return rows;
}

void st_tell_moment(const computer_machine_t *machine, story_role_t role, const st_moment_t *moment,
                    const st_moment_t *twin, story_t *story)
{
    static const prg_symbols_t none;
    const atari_program_t *loaded = st_loaded_program(machine->software, machine->st);
    const loaded_program_t program = {machine->st, loaded ? &loaded->symbols : &none,
                                      st_loaded_size(machine->software, machine->st)};
    if (!moment->frame)
        return;
    json_t *stack = stack_of(&program, moment);
    if (story->wants_traces)
        json_object_set_new(stack, "trace", trace_of(&program, moment->steps, twin->steps));
    story_add_stack(story, role, moment->frame, stack);
}
