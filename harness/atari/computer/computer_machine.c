#include "harness/atari/computer/computer_machine.h"

#include "harness/atari/computer/controls.h"
#include "harness/atari/computer/describe.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"

enum {
    JUNK_SEED = 1,
    PICTURE_LINES = 32, /* that are not plain; more than a message takes */
    BUSY_LINES = 120,
    BASEPAGE_SIZE = 256,
    /* The search is rewarded for each such piece of the world, up to so many in each direction. */
    REGION_COLUMNS = 4,
    REGION_LINES = 64,
    MOST_REGIONS = 64,
    SHARING_FACTOR = 2, /* a snapshot also keeps blocks that it shares with discarded ones */
};
_Static_assert((int)M68K_EDGES == (int)EDGE_COUNT, "the processor fills in a job's edges");

typedef struct {
    st_snapshot_t *memories;
    st_history_t history;
    uint8_t variables[WATCHED_RAM_SIZE];
} st_saved_t;

static void note_junk(void *context, const st_access_t *access)
{
    st_history_t *history = &((computer_machine_t *)context)->history;
    history->read_junk |= access->address >= TOS_FREE_RAM;
    if (access->address >= TOS_FREE_RAM || access->agent != ST_BY_CPU)
        return;
    history->private_frames += history->last_private_frame != history->frames;
    history->last_private_frame = history->frames;
    history->private_address = access->address;
}

void computer_machine_watch(computer_machine_t *machine, const st_hooks_t *hooks)
{
    computer_set_hooks(machine->st,
                       hooks ? hooks : &(st_hooks_t){.context = machine, .unwritten = note_junk});
}

/* Of the pixels that are shown, wherever they lie in memory. */
static uint32_t hash_line(const st_line_t *line)
{
    const int shift = line->shifter.dropped;
    if (!shift)
        return (uint32_t)hash_bytes(line->bytes, SCREEN_LINE_BYTES) + line->resolution;
    uint8_t shown[SCREEN_LINE_BYTES];
    for (int i = 0; i < SCREEN_GROUPS; i++)
        planar_store(shown + i * GROUP_BYTES,
                     planar_join(st_line_group(line, i), st_line_group(line, i + 1), shift));
    return (uint32_t)hash_bytes(shown, sizeof shown) + line->resolution + line->shifter.blank;
}

static uint64_t hash_colours(const st_frame_t *frame)
{
    uint64_t hash = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++) {
        const shifter_line_t *line = &frame->lines[y].shifter;
        if (y == 0 ||
            memcmp(line->palette, frame->lines[y - 1].shifter.palette, sizeof line->palette) != 0)
            hash = hash_more(hash + (uint64_t)y, line->palette, sizeof line->palette);
    }
    return hash;
}

static bool is_plain(const st_line_t *line)
{
    const uint16_t *palette = line->shifter.palette;
    const planar_t first = planar_flat(planar_pixel(st_line_group(line, 0), 0));
    int column = 0;
    while (column < SCREEN_GROUPS && st_line_group(line, column) == first)
        column++;
    return column == SCREEN_GROUPS ||
           memcmp(palette, palette + 1, (ST_COLOURS - 1) * sizeof *palette) == 0;
}

static bool is_picture(const st_frame_t *frame)
{
    int lines = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        lines += !is_plain(&frame->lines[y]);
    return lines >= PICTURE_LINES;
}

static void note_motion(st_history_t *history, int changed_lines)
{
    const int since = history->frames - history->last_motion;
    history->motion = (since < 64 ? history->motion << since : 0) | 1;
    history->last_motion = history->frames;
    history->moving_frames++;
    history->busy_frames += changed_lines >= BUSY_LINES;
}

static void note_picture(computer_machine_t *machine)
{
    st_history_t *history = &machine->history;
    const st_frame_t *frame = &machine->frame;
    int changed = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++) {
        const uint32_t hash = hash_line(&frame->lines[y]);
        changed += hash != history->lines[y];
        history->lines[y] = hash;
    }
    const uint64_t colours = hash_colours(frame);
    const bool fades = colours != history->colours;
    history->colours = colours;
    history->picture = hash_more(colours, history->lines, sizeof history->lines);
    history->last_fade = fades ? history->frames : history->last_fade;
    if (changed)
        note_motion(history, changed);

    /* What a boot sector or an earlier program left on the screen is not this one's. */
    if (history->programs != machine->st->tos.programs_started)
        history->has_picture = false;
    else if (!history->has_picture && changed + fades > 0 && !history->stopped_at)
        history->has_picture = is_picture(frame);
    history->programs = machine->st->tos.programs_started;
}

static uint32_t region_of(const st_camera_t *camera)
{
    const int across = CLAMP(camera->column / REGION_COLUMNS, -MOST_REGIONS, MOST_REGIONS);
    const int down = CLAMP(camera->y / REGION_LINES, -MOST_REGIONS, MOST_REGIONS);
    return (uint32_t)(across * 256 + down) * 0x9E3779B1U >> 16;
}

static void note_camera(computer_machine_t *machine, uint8_t *edges)
{
    st_history_t *history = &machine->history;
    const uint32_t scene = history->camera.scene;
    camera_follow(&history->camera, &machine->frame);
    history->last_cut = history->camera.scene != scene ? history->frames : history->last_cut;
    if (edges)
        edges[region_of(&history->camera) % EDGE_COUNT] = 1;
}

static void run_computer(computer_machine_t *machine, controls_t controls, uint8_t *edges,
                         st_frame_t *frame)
{
    st_history_t *history = &machine->history;
    computer_t *st = machine->st;
    const st_input_t input = st_input_of(controls);
    st->hooks.edges = edges;
    computer_run_frame(st, &input, frame);
    st->hooks.edges = NULL;
    history->hash = hash_more(history->hash, &controls, sizeof controls);
    history->frames++;
    machine->frames_run++;
    if (st->outcome.kind != ST_RUNNING && !history->stopped_at)
        history->stopped_at = history->frames;
    if (st->evidence.missing_file[0]) {
        memcpy(history->missed_file, st->evidence.missing_file, sizeof history->missed_file);
        history->file_missed_at = history->frames;
        st->evidence.missing_file[0] = '\0';
    }
    if (frame)
        note_camera(machine, edges);
}

void computer_machine_run(computer_machine_t *machine, controls_t controls, uint8_t *edges)
{
    run_computer(machine, controls, edges, &machine->frame);
    note_picture(machine);
}

static bool may_scroll(const computer_t *st)
{
    return st->setup.is_ste && st->evidence.ste_register;
}

/* Nobody judges it, so only a camera that guides the search is followed. */
static void run_unseen(computer_machine_t *machine, const frame_job_t *job)
{
    computer_t *st = machine->st;
    const st_hooks_t hooks = st->hooks;
    st->hooks.unwritten = NULL;
    run_computer(machine, job->controls, job->edges,
                 job->edges && may_scroll(st) ? &machine->frame : NULL);
    st->hooks = hooks;
}

static void look(const machine_t *base, sight_t *sight)
{
    const computer_machine_t *machine = (const computer_machine_t *)base;
    sight->scenery[0] = 1 + region_of(&machine->history.camera);
    sight->crashed = machine->history.stopped_at;
}

int count_new_edges(const uint8_t *edges, const uint8_t *known)
{
    int count = 0;
    for (int i = 0; i < EDGE_COUNT; i++)
        count += edges[i] & ~known[i];
    return count;
}

int count_changed_lines(const uint32_t *lines, const uint32_t *others)
{
    int count = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        count += lines[y] != others[y];
    return count;
}

static stop_t stop_of(st_outcome_kind_t kind)
{
    static const stop_t stops[] = {
        [ST_RUNNING] = STOP_NONE,    [ST_EXITED] = STOP_QUIT,    [ST_RESET] = STOP_QUIT,
        [ST_CRASHED] = STOP_CRASHED, [ST_HALTED] = STOP_CRASHED, [ST_LACKING] = STOP_BROKEN};
    return stops[kind];
}

static void run_frame(machine_t *base, const frame_job_t *job)
{
    computer_machine_t *machine = (computer_machine_t *)base;
    machine->suspects.count = 0;
    if (!job->record && !job->picture) {
        run_unseen(machine, job);
        return;
    }
    computer_machine_run(machine, job->controls, job->edges);
    if (may_scroll(machine->st))
        scenery_see(machine->scenery, &machine->history.camera, &machine->frame,
                    machine->history.frames, &machine->suspects);
    const bool is_true = job->switches & ST_TRUE_PICTURES && job->record;
    picture_t picture =
        job->picture || is_true ? picture_of_st_frame(&machine->frame) : (picture_t){0};
    if (job->record) {
        job->record->picture = is_true ? hash_picture(&picture) : machine->history.picture;
        job->record->consulted = ST_TRUE_PICTURES;
        job->record->stop = (uint8_t)stop_of(machine->st->outcome.kind);
        job->record->alive = true;
        job->record->own[ST_RECORD_SUSPECTS] = (uint8_t)machine->suspects.count;
    }
    if (job->picture)
        *job->picture = picture;
    else
        picture_free(&picture);
}

void computer_machine_restart(computer_machine_t *machine)
{
    st_snapshot_restore(&machine->tracker, machine->boot);
    machine->history = (st_history_t){.hash = machine->machine.identity};
}

static uint64_t start_hash(const computer_machine_t *machine, const setup_t *setup)
{
    const uint64_t identity = machine->machine.identity;
    return setup->switches & ST_JUNK ? hash_more(identity, &machine->junk, sizeof machine->junk)
                                     : identity;
}

static void prepare(const machine_t *base, setup_t *setup, const parts_t *kept)
{
    (void)kept;
    setup->start_hash = start_hash((const computer_machine_t *)base, setup);
}

static void power_on(machine_t *base, const setup_t *setup)
{
    computer_machine_t *machine = (computer_machine_t *)base;
    computer_machine_restart(machine);
    machine->history.hash = start_hash(machine, setup);
    const st_range_t junk = {MAX(machine->junk.start, TOS_FREE_RAM), machine->junk.end};
    if (setup->switches & ST_JUNK && junk.start < junk.end)
        st_memory_scramble(&machine->st->memory, junk, JUNK_SEED);
}

snapshot_t computer_machine_save(computer_machine_t *machine)
{
    st_saved_t *saved = allocate(1, sizeof *saved);
    const size_t taken = machine->tracker.bytes_taken;
    saved->memories = st_snapshot_take(&machine->tracker);
    saved->history = machine->history;
    for (int i = 0; i < VARIABLE_CHUNKS && machine->variables[i]; i++)
        memcpy(saved->variables + i * VARIABLE_CHUNK,
               machine->st->memory.ram + machine->variables[i], VARIABLE_CHUNK);
    return (snapshot_t){saved, machine->history.hash, .ram = saved->variables,
                        .size = sizeof *saved +
                                SHARING_FACTOR * (machine->tracker.bytes_taken - taken)};
}

void computer_machine_restore(computer_machine_t *machine, const snapshot_t *snapshot)
{
    const st_saved_t *saved = snapshot->state;
    st_snapshot_restore(&machine->tracker, saved->memories);
    machine->history = saved->history;
}

static void discard(void *state)
{
    st_snapshot_free(((st_saved_t *)state)->memories);
    free(state);
}

void computer_machine_discard(const snapshot_t *snapshot)
{
    discard(snapshot->state);
}

static snapshot_t save(machine_t *machine)
{
    return computer_machine_save((computer_machine_t *)machine);
}

static void restore(machine_t *machine, const setup_t *setup, const snapshot_t *snapshot)
{
    (void)setup;
    computer_machine_restore((computer_machine_t *)machine, snapshot);
}

static uint32_t long_at(const computer_t *st, uint32_t address)
{
    const uint8_t *bytes = st->memory.ram + address;
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* The sizes come from the basepage, which an unpacker brings up to date. Code that reaches its
   variables through a register names none, so the start of the BSS fills what room is left. */
void computer_machine_find_variables(computer_machine_t *machine)
{
    enum { DATA = 0x10, BSS = 0x18, BSS_SIZE = 0x1C };
    const computer_t *st = machine->st;
    const uint32_t text = st->tos.text, size = st->memory.size;
    machine->text = text;
    machine->programs = st->tos.programs_started;
    if (!text)
        return;
    const uint32_t data = MIN(long_at(st, text - BASEPAGE_SIZE + DATA), size - 4);
    const uint32_t bss = MIN(long_at(st, text - BASEPAGE_SIZE + BSS), size);
    const uint32_t end = bss + MIN(long_at(st, text - BASEPAGE_SIZE + BSS_SIZE), size - bss);
    bool *is_taken = allocate(size / VARIABLE_CHUNK, sizeof *is_taken);
    int count = 0;
    for (uint32_t at = text, filler = bss; count < VARIABLE_CHUNKS && filler < end; at += 2) {
        const uint32_t address = at < data ? long_at(st, at) : filler++;
        if (address <= text || address >= end || is_taken[address / VARIABLE_CHUNK])
            continue;
        is_taken[address / VARIABLE_CHUNK] = true;
        machine->variables[count++] = address - address % VARIABLE_CHUNK;
    }
    free(is_taken);
}

static const atari_program_t *program_of(const computer_machine_t *machine)
{
    return machine->text ? &machine->software->programs[machine->programs - 1] : NULL;
}

uint32_t computer_machine_program_size(const computer_machine_t *machine)
{
    return machine->text ? prg_memory_size(&program_of(machine)->prg) : machine->st->memory.size;
}

static bool find_symbol(const atari_program_t *program, const char *name, uint32_t *offset)
{
    const source_name_t *found = source_map_find(&program->symbols.map, name, strlen(name));
    if (found)
        *offset = found->address - program->symbols.base;
    return found || prg_find_symbol(&program->prg, name, offset);
}

static void find_cell(const machine_t *base, const char *symbol, uint32_t *cell)
{
    const atari_program_t *program = program_of((const computer_machine_t *)base);
    const char *plus = strchr(symbol, '+');
    char *name = text_new("%.*s", (int)strcspn(symbol, "+"), symbol);
    int64_t more = 0;
    uint32_t offset;
    if (program && find_symbol(program, name, &offset) &&
        (!plus || (text_to_number(plus + 1, &more) && more >= 0 && more < ST_MAX_RAM)))
        *cell = offset + (uint32_t)more;
    free(name);
}

static uint32_t read_variable(const machine_t *base, const variable_t *variable)
{
    const computer_machine_t *machine = (const computer_machine_t *)base;
    uint32_t value = 0;
    for (int i = 0; i < variable->size && machine->st->tos.programs_started == machine->programs;
         i++)
        value = value << 8 | machine->st->memory.ram[machine->text + variable->cell + (uint32_t)i];
    return value;
}

void computer_machine_take_hints(computer_machine_t *machine)
{
    _Static_assert((int)MAX_HINTS <= (int)ST_MAX_HINTS, "the computer has room for them");
    const hints_t *hints = &machine->machine.hints;
    computer_machine_restart(machine);
    for (const hint_t *hint = hints->items; hint < hints->items + hints->count; hint++) {
        const uint32_t start = machine->text + hint->variable.cell;
        computer_add_hint(machine->st, (st_hint_t){{start, start + (uint32_t)hint->variable.size},
                                                   hint->value,
                                                   machine->programs,
                                                   .is_held = hint->held});
    }
    st_snapshot_free(machine->boot);
    machine->boot = st_snapshot_take(&machine->tracker);
}

void computer_machine_open(computer_machine_t *machine, const atari_software_t *software,
                           bool is_ste, int megabytes)
{
    static const machine_kind_t kind = {.power_on = power_on,
                                        .run_frame = run_frame,
                                        .prepare = prepare,
                                        .save = save,
                                        .restore = restore,
                                        .discard = discard,
                                        .find_cell = find_cell,
                                        .read_variable = read_variable,
                                        .look = look};
    const int model[] = {is_ste, megabytes};
    machine->machine =
        (machine_t){&kind, hash_more(software->hash, model, sizeof model), .has_only_edges = true};
    machine->software = software;
    machine->st = allocate(1, sizeof *machine->st);
    machine->scenery = allocate(1, sizeof *machine->scenery);
    machine->tracker = (st_tracker_t){machine->st, .scenery = machine->scenery};
    machine->junk = (st_range_t){0, (uint32_t)megabytes * ST_MEGABYTE};
    computer_power_on(machine->st, &(st_setup_t){is_ste, megabytes, .tracks_unwritten = true},
                      &software->drive);
    computer_machine_watch(machine, NULL);
    machine->boot = st_snapshot_take(&machine->tracker);
    computer_machine_restart(machine);
}

void computer_machine_close(computer_machine_t *machine)
{
    st_snapshot_free(machine->boot);
    st_tracker_close(&machine->tracker);
    free(machine->scenery);
    free(machine->st);
}
