#include "harness/atari/computer/describe.h"

#include "models/common/util.h"

const atari_program_t *st_loaded_program(const atari_software_t *software, const computer_t *st)
{
    return st->tos.text ? &software->programs[st->tos.programs_started - 1] : NULL;
}

uint32_t st_loaded_size(const atari_software_t *software, const computer_t *st)
{
    const atari_program_t *program = st_loaded_program(software, st);
    return program ? MAX(prg_memory_size(&program->prg), (uint32_t)program->symbols.code_size) : 0;
}

bool st_is_in_text(const atari_software_t *software, const computer_t *st, uint32_t address)
{
    const atari_program_t *program = st_loaded_program(software, st);
    return program &&
           address - st->tos.text < MAX(program->prg.text_size, program->symbols.code_size);
}

static bool find_symbol(const atari_program_t *program, uint32_t offset, prg_symbol_t *symbol)
{
    const prg_symbols_t *symbols = &program->symbols;
    if (!source_map_has_names(&symbols->map))
        return prg_symbol_before(&program->prg, offset, symbol);
    const source_name_t *name = source_map_name(&symbols->map, symbols->base + offset);
    if (!name || name->address < symbols->base)
        return false;
    text_format(symbol->name, sizeof symbol->name, "%s", name->text);
    symbol->offset = name->address - symbols->base;
    return true;
}

void st_describe_place(const atari_software_t *software, const computer_t *st, uint32_t address,
                       char *text, size_t size)
{
    const uint32_t offset = address - st->tos.text;
    prg_symbol_t symbol;
    if (offset >= st_loaded_size(software, st))
        text_format(text, size, "$%06X", address);
    else if (!find_symbol(st_loaded_program(software, st), offset, &symbol))
        text_format(text, size, "text+0x%x", offset);
    else if (symbol.offset == offset)
        text_format(text, size, "%s (text+0x%x)", symbol.name, offset);
    else
        text_format(text, size, "%s+0x%x (text+0x%x)", symbol.name, offset - symbol.offset, offset);
    text_make_safe(text);
}

const char *st_outcome_name(const st_outcome_t *outcome)
{
    static const char *const names[] = {
        [ST_RUNNING] = "running", [ST_EXITED] = "exited",  [ST_RESET] = "reset",
        [ST_CRASHED] = "crashed", [ST_HALTED] = "crashed", [ST_LACKING] = "could-not-tell"};
    return names[outcome->kind];
}

static void append_exception(const st_outcome_t *outcome, char text[ST_OUTCOME_SIZE])
{
    static const char *const names[] = {
        [M68K_BUS_ERROR] = "a bus error",
        [M68K_ADDRESS_ERROR] = "an address error",
        [M68K_ILLEGAL] = "an illegal instruction",
        [M68K_CHK] = "a failed CHK",
        [M68K_TRAPV] = "an overflow at TRAPV",
        [M68K_PRIVILEGE] = "a privileged instruction in user mode",
        [M68K_TRACE] = "a trace exception",
        [M68K_LINE_F] = "a Line-F instruction",
    };
    unsigned vector = (unsigned)outcome->code;
    if (vector < COUNT_OF(names) && names[vector])
        text_append(text, ST_OUTCOME_SIZE, "%s", names[vector]);
    else if (vector >= M68K_TRAP && vector < M68K_TRAP + 16)
        text_append(text, ST_OUTCOME_SIZE, "a TRAP #%u that has no handler", vector - M68K_TRAP);
    else
        text_append(text, ST_OUTCOME_SIZE, "exception %u", vector);
    if (vector == M68K_BUS_ERROR || vector == M68K_ADDRESS_ERROR)
        text_append(text, ST_OUTCOME_SIZE, " on $%06X", outcome->address);
    if (outcome->kind == ST_HALTED)
        text_append(text, ST_OUTCOME_SIZE, " and an unusable stack");
}

void st_describe_outcome(const atari_software_t *software, const computer_t *st,
                         char text[ST_OUTCOME_SIZE])
{
    const st_outcome_t *outcome = &st->outcome;
    uint32_t frame = outcome->frame + 1;
    char place[ST_PLACE_SIZE];
    st_describe_place(software, st, outcome->site.pc, place, sizeof place);
    if (outcome->kind == ST_RUNNING) {
        text_format(text, ST_OUTCOME_SIZE, "it is still running");
    } else if (outcome->kind == ST_EXITED) {
        text_format(text, ST_OUTCOME_SIZE, "it quit in frame %u, with code %d", frame,
                    outcome->code);
    } else if (outcome->kind == ST_RESET) {
        text_format(text, ST_OUTCOME_SIZE, "it reset the machine in frame %u", frame);
    } else if (outcome->kind == ST_LACKING) {
        text_format(text, ST_OUTCOME_SIZE,
                    "in frame %u, at %s, it needs %s, which twinbeam's own ST lacks", frame, place,
                    outcome->lack);
    } else {
        text_format(text, ST_OUTCOME_SIZE, "it crashed in frame %u at %s, with ", frame, place);
        append_exception(outcome, text);
    }
    text_make_safe(text);
}

picture_t picture_of_st_frame(const st_frame_t *frame)
{
    picture_t picture = picture_new(TWINBEAM_WIDTH, TWINBEAM_HEIGHT);
    for (int y = 0; y < TWINBEAM_HEIGHT; y++) {
        uint8_t pixels[TWINBEAM_WIDTH];
        uint32_t colours[ST_COLOURS];
        for (int i = 0; i < ST_COLOURS; i++)
            colours[i] = shifter_rgb(frame->lines[y].shifter.palette[i]);
        st_line_draw(&frame->lines[y], pixels);
        for (int x = 0; x < TWINBEAM_WIDTH; x++)
            picture.pixels[y * TWINBEAM_WIDTH + x] = colours[pixels[x]];
    }
    return picture;
}

void st_picture_to_rgb12(const picture_t *picture, uint8_t bytes[ST_RGB12_SIZE])
{
    for (int i = 0; i < TWINBEAM_WIDTH * TWINBEAM_HEIGHT; i++) {
        uint32_t rgb = picture->pixels[i];
        *bytes++ = rgb >> 16 & 15;
        *bytes++ = (uint8_t)((rgb >> 8 & 0xF0) | (rgb & 15));
    }
}
