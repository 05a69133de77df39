#include "harness/sega/console/console_machine.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/sega/console/places.h"
#include "harness/sega/console/sight.h"
#include "harness/sega/console/snapshot.h"
#include "harness/sega/console/wild_jump.h"
#include "harness/sega/view.h"

/* A restart is left out: games end that way on purpose. */
enum { CRASH_SIGNS = 1 << SIGN_DEAD_HALT | WILD_SIGNS };

/* clang-format off */
#define PAD(prefix, shift) \
    {prefix "up", BUTTON_UP << (shift), BUTTON_DOWN << (shift), 0}, \
    {prefix "down", BUTTON_DOWN << (shift), BUTTON_UP << (shift), 0}, \
    {prefix "left", BUTTON_LEFT << (shift), BUTTON_RIGHT << (shift), 0}, \
    {prefix "right", BUTTON_RIGHT << (shift), BUTTON_LEFT << (shift), 0}, \
    {prefix "1", BUTTON_1 << (shift), 0, 0}, {prefix "2", BUTTON_2 << (shift), 0, 0}
/* clang-format on */

const play_format_t console_play_format = {
    .controls =
        (const control_t[]){
            PAD("", 0), PAD("p2-", SECOND_PAD_SHIFT), {"pause", BUTTON_PAUSE, 0, 0}, {0}},
    .second_pad = SECOND_PAD_SHIFT,
    .pause = BUTTON_PAUSE,
    .memories = {{"ram", CONSOLE_RAM_SIZE, "address", CONSOLE_RAM_ADDRESS},
                 {"cartridge_ram", CARTRIDGE_RAM_SIZE, "cartridge_offset", 0},
                 {"vram", VDP_VRAM_SIZE, NULL, 0},
                 {"cram", VDP_CRAM_SIZE, NULL, 0}},
    .register_count = VDP_REGISTERS,
    .clean_registers = console_clean_registers,
    .clean_stack = CONSOLE_CLEAN_SP,
    .counter_key = "r",
};
_Static_assert(offsetof(console_contents_t, vram) == CONSOLE_CELLS &&
                   offsetof(console_contents_t, cram) == CONSOLE_CELLS + VDP_VRAM_SIZE,
               "the memories lie end to end");

void play_contents(const play_t *play, console_contents_t *contents)
{
    play_fill_memories(play, (uint8_t *)contents);
    for (int i = 0; i < VDP_REGISTERS; i++)
        contents->registers[i] = play->registers[i] ^ console_clean_registers[i];
    contents->sp = play->stack ^ CONSOLE_CLEAN_SP;
    contents->r = play->counter;
}

buttons_t *buttons_of(const controls_t *controls, int count, int frames)
{
    buttons_t *buttons = allocate((size_t)frames, sizeof *buttons);
    for (int i = 0; i < count && i < frames; i++)
        buttons[i] = (buttons_t)controls[i];
    return buttons;
}

static void clear_cells(console_contents_t *contents, const parts_t *kept)
{
    if (!kept) {
        memset(contents->ram, 0, sizeof contents->ram);
        memset(contents->cartridge_ram, 0, sizeof contents->cartridge_ram);
    }
    for (uint32_t first = 0; kept && first < CONSOLE_CELLS; first += 8) {
        uint8_t *cells = (uint8_t *)contents + first, bits = kept->bits[first / 8];
        if (!bits)
            memset(cells, 0, 8);
        for (int i = 0; bits && i < 8; i++)
            cells[i] = bits >> i & 1 ? cells[i] : 0;
    }
    if (!kept || !parts_has(kept, 0))
        contents->ram[0] = MEMORY_CONTROL_RUNNING;
}

/* Does as the BIOS does. The cartridge's RAM counts among the cells, although no BIOS clears it,
   because a new cartridge holds anything. */
static void prepare(const machine_t *machine, setup_t *setup, const parts_t *kept)
{
    (void)machine;
    console_contents_t *contents = setup->contents = allocated(malloc(sizeof *contents));
    play_contents(setup->play, contents);
    console_set_converter_bytes(contents);
    if (setup->switches & QUIRK_BIT(QUIRK_RAM))
        clear_cells(contents, NULL);
    else if (kept)
        clear_cells(contents, kept);
    if (setup->switches & QUIRK_BIT(QUIRK_VRAM)) {
        memset(contents->vram, 0, sizeof contents->vram);
        memset(contents->cram, 0, sizeof contents->cram);
    }
    if (setup->switches & QUIRK_BIT(QUIRK_REFRESH_SEED))
        contents->r = 0;
    for (size_t i = 0; i < sizeof contents->cram; i++)
        contents->cram[i] &= 0x3F;
    setup->counter = contents->r;
    setup->video_hash = hash_bytes(contents->vram, sizeof contents->vram + sizeof contents->cram);
    setup->start_hash =
        setup->switches & QUIRK_BIT(QUIRK_BOOT_REGISTERS)
            ? 0
            : hash_more(contents->sp, contents->registers, sizeof contents->registers);
    setup->start_hash ^= setup->switches & QUIRK_BIT(QUIRK_FRAME_RATE);
}

_Static_assert((int)MAX_HINTS <= MAX_CHEATS && (int)MAX_VARIABLE_SIZE <= MAX_CHEAT_SIZE,
               "a hint fits a cheat");

static void follow_hints(const hints_t *hints, console_t *console)
{
    for (const hint_t *hint = hints->items; hint < hints->items + hints->count; hint++)
        cheats_add(&console->cheats, hint->variable.cell, hint->variable.size, hint->value,
                   hint->held);
}

void setup_power_on(const setup_t *setup, console_t *console)
{
    const console_machine_t *machine = setup_machine(setup);
    const bool pal = machine->pal != ((setup->switches & QUIRK_BIT(QUIRK_FRAME_RATE)) != 0);
    console_power_on(console, machine->cartridge, setup->switches, pal, setup->contents);
    console->watch.on = machine->watched;
    console->watch.only_site = setup->only_site;
    memcpy(console->watch.spared, &setup->spared, sizeof setup->spared);
    console->vdp.renderer = machine->renderer;
    console->vdp.quirks.consulted = 0;
    console->vdp.unwritten.watch = UNWRITTEN_ANY;
    console->cpu.r_series = setup->counter_series;
    follow_hints(&machine->machine.hints, console);
}

void setup_begin_frame(const setup_t *setup, int played, console_t *console)
{
    console->vdp.quirks.enabled = setup_switches(setup, played);
    console_hold_buttons(console, (buttons_t)setup->controls[played]);
}

void player_seek_console(player_t *player, int frames, console_t *console)
{
    player_seek(player, frames);
    *console = setup_machine(player->setup)->console;
}

static void power_on(machine_t *machine, const setup_t *setup)
{
    console_machine_t *own = (console_machine_t *)machine;
    setup_power_on(setup, &own->console);
    own->read = (cell_set_t){0};
}

static snapshot_t save(machine_t *machine)
{
    return snapshot_take(&((console_machine_t *)machine)->console);
}

static void restore(machine_t *machine, const setup_t *setup, const snapshot_t *snapshot)
{
    console_machine_t *own = (console_machine_t *)machine;
    snapshot_restore(snapshot, setup, &own->console);
    own->read = (cell_set_t){0};
    own->just_restored = true;
}

/* Reads the console's records of the frame just run, and clears them. */
static void take_record(console_t *console, frame_record_t *record)
{
    vdp_t *vdp = &console->vdp;
    z80_t *cpu = &console->cpu;
    *record = (frame_record_t){
        .sound = console->sound_digest,
        .events = vdp->events,
        .consulted = vdp->quirks.consulted,
        .own = {vdp->mode_changes[0], vdp->mode_changes[1]},
        .crash_signs = console->signs & CRASH_SIGNS,
        .restarted = console->signs >> SIGN_RESTART & 1,
        .flags_read = console->flags_read,
        .video_uses = vdp->unwritten.used,
        .counter = cpu->r_touched ? z80_r(cpu) : 0,
        .touched_counter = cpu->r_touched,
        .alive = console->pads_read || console->video_digest || console->sound_digest,
    };
    console->video_digest = console->sound_digest = vdp->events = 0;
    vdp->quirks.consulted = vdp->mode_changes[0] = vdp->mode_changes[1] = 0;
    console->signs = 0;
    console->flags_read = vdp->unwritten.used = cpu->boot_used = 0;
    console->pads_read = cpu->r_touched = false;
}

static void run_frame(machine_t *machine, const frame_job_t *job)
{
    console_machine_t *own = (console_machine_t *)machine;
    console_t *console = &own->console;
    vdp_frame_t *canvas = job->record || job->picture ? &own->canvas : NULL;
    const int last_height = own->canvas.height;
    console->vdp.quirks.enabled = job->switches;
    /* This switch is consulted when the cartridge is turned off, and acts for as long as it is. */
    if (job->record && own->just_restored && console->memory_control != MEMORY_CONTROL_RUNNING)
        has_quirk(&console->vdp.quirks, QUIRK_MEMORY_CONTROL);
    own->just_restored = false;
    console->cpu.cycle += job->stolen_cycles;
    if (job->executed || job->read)
        console->vdp.unwritten.watch = 0;
    if (job->read) /* nothing is judged */
        console->watch.on = false;
    console_hold_buttons(console, (buttons_t)job->controls);
    console_run_frame(console, canvas,
                      &(console_probe_t){&own->read, own->readers, job->edges, EDGE_COUNT - 1,
                                         .executed = job->executed, .read_blocks = job->read});

    const bool redrawn = canvas && (canvas->lines_drawn > 0 || canvas->height != last_height);
    if (redrawn)
        own->canvas_hash = hash_bytes(canvas->pixels, (size_t)canvas->height * VDP_WIDTH);
    if (job->picture)
        *job->picture = sega_picture(own->canvas.pixels[0], own->canvas.height);
    if (job->record) {
        take_record(console, job->record);
        job->record->picture = own->canvas_hash;
        job->record->reused = !redrawn;
    }
}

static cell_read_t *list_reads(const machine_t *machine, size_t *count)
{
    const console_machine_t *own = (const console_machine_t *)machine;
    *count = 0;
    for (size_t i = 0; i < sizeof own->read.bits; i++)
        *count += own->read.bits[i] ? (size_t)__builtin_popcount(own->read.bits[i]) : 0;
    cell_read_t *reads = allocate(*count, sizeof *reads);
    for (uint32_t cell = 0, listed = 0; listed < *count; cell++) {
        const console_place_t *by = &own->readers[cell];
        if (cell_set_has(&own->read, cell))
            reads[listed++] = (cell_read_t){cell, .reader = {by->offset, place_pack(*by)}};
    }
    return reads;
}

console_place_t place_of_reader(const cell_read_t *read)
{
    return place_unpack(read->reader.own, read->reader.offset);
}

/* What a CP, SUB, XOR, CPI or SBC HL sets against each other. */
static void note_comparison(const z80_t *before, const console_trace_t *trace, step_t *step)
{
    enum { EXTENDED = 0xED, IX = 0xDD, IY = 0xFD };
    const uint8_t *reg = before->reg, first = trace->bytes[0], second = trace->bytes[1];
    const uint8_t opcode = first == IX || first == IY ? second : first;
    const int operation = opcode >> 3 & 7, source = opcode & 7, pair = second >> 3 & 2;
    step->compared[0] = reg[Z80_A];
    step->compared[1] = trace->access_count ? trace->accesses[0].value : second;
    if (first == EXTENDED && (second & 0xEF) == 0x42) {
        step->compared_size = 2;
        step->compared[0] = reg[Z80_H] << 8 | reg[Z80_L];
        step->compared[1] = reg[pair] << 8 | reg[pair + 1];
    } else if (first == EXTENDED) {
        step->compared_size = (second & 0xE7) == 0xA1;
    } else if (opcode >= 0x80 && (opcode < 0xC0 || source == 6) && source != Z80_A) {
        step->compared_size = operation == 2 || operation == 3 || operation == 5 || operation == 7;
        step->compared[1] = source == 6 ? step->compared[1] : reg[source];
    }
}

static bool run_step(machine_t *machine, controls_t controls, step_t *step)
{
    console_t *console = &((console_machine_t *)machine)->console;
    const z80_t before = console->cpu;
    console_trace_t trace;
    console_hold_buttons(console, (buttons_t)controls);
    const bool ended = console_step(console, NULL, NULL, &trace);
    for (int i = 0; i < trace.access_count; i++)
        if (trace.accesses[i].unwritten && step->unwritten_count++ == 0)
            step->first_unwritten = cell_of_place(trace.accesses[i].place);
    if (trace.byte_count)
        note_comparison(&before, &trace, step);
    return ended;
}

static json_t *name_cell(const machine_t *machine, uint32_t cell)
{
    char symbol[SYMBOL_TEXT_SIZE];
    const symbols_t *symbols = ((const console_machine_t *)machine)->symbols;
    return cell < CONSOLE_RAM_SIZE && symbols_name(symbols, place_of_cell(cell), symbol)
               ? text_json(symbol)
               : NULL;
}

static void find_cell(const machine_t *machine, const char *symbol, uint32_t *cell)
{
    console_place_t place;
    if (symbols_find(((const console_machine_t *)machine)->symbols, symbol, &place) &&
        place.region == REGION_RAM)
        *cell = cell_of_place(place);
}

static uint32_t read_variable(const machine_t *machine, const variable_t *variable)
{
    const console_t *console = &((const console_machine_t *)machine)->console;
    uint32_t value = 0;
    for (uint32_t cell = variable->cell + variable->size; cell-- > variable->cell;)
        value = value << 8 | (cell_set_has(&console->written, cell) ? console->cells[cell] : 0);
    return value;
}

void console_machine_open(console_machine_t *machine, const rom_file_t *file,
                          const symbols_t *symbols, const sega_pair_t *pair)
{
    static const machine_kind_t kind = {power_on,
                                        run_frame,
                                        prepare,
                                        save,
                                        restore,
                                        free,
                                        list_reads,
                                        run_step,
                                        name_cell,
                                        find_cell,
                                        read_variable,
                                        .look = console_look,
                                        .list_unrun = console_list_unrun};
    machine->machine = (machine_t){
        .kind = &kind,
        .identity =
            hash_more(file->hash, (int[]){(int)file->cartridge.mapper, pair->pal, pair->watched},
                      3 * sizeof(int)),
        .program_size = file->size,
        .cell_switch = QUIRK_BIT(QUIRK_RAM),
        .video_switch = QUIRK_BIT(QUIRK_VRAM),
        .register_switch = QUIRK_BIT(QUIRK_BOOT_REGISTERS),
        .counter_switch = QUIRK_BIT(QUIRK_REFRESH_SEED),
        .counter_mask = 0x7F,
        .counter_users = QUIRK_BIT(QUIRK_INTERRUPT_BUS_BYTE), /* R stands in for the bus's noise */
    };
    machine->cartridge = file->cartridge;
    machine->symbols = symbols;
    machine->pal = pair->pal;
    machine->watched = pair->watched;
    machine->renderer = pair->renderer;
}
