#include "harness/sega/console/evidence.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/sega/console/sites.h"
#include "harness/sega/console/slice.h"
#include "models/common/util.h"

enum {
    /* Harm that comes later than this after its cause may need the play to get somewhere else. */
    PROMPT_HARM = 30,
    SCREEN_ROWS = 28,
    SCREEN_CELLS = SCREEN_ROWS * VDP_COLUMNS,
    SCREEN_SAMPLES = 16,
    FEWEST_SAMPLES = 8,
    EARLIER_SCREEN = 120, /* frames */
    LONGEST_ROUTINE = 4096,
};

/* A hash for each cell of the name table: its row, its tile's pattern, and its neighbour's. */
static void hash_screen(const vdp_t *vdp, uint64_t cells[SCREEN_CELLS])
{
    const int table = vdp_name_table(vdp->regs, VDP_HEIGHT);
    for (int row = 0; row < SCREEN_ROWS; row++) {
        uint64_t left = 0;
        for (int column = 0; column < VDP_COLUMNS; column++) {
            int tile = vdp_name_entry(vdp->vram, table + row * NAME_ROW_SIZE, column) & NAME_TILE;
            uint64_t pattern = hash_bytes(vdp->vram + tile * VDP_TILE_SIZE, VDP_TILE_SIZE);
            cells[row * VDP_COLUMNS + column] = pattern + 3 * left + (uint64_t)row;
            left = pattern;
        }
    }
}

static bool screen_has(const uint64_t cells[SCREEN_CELLS], uint64_t cell)
{
    for (int i = 0; i < SCREEN_CELLS; i++)
        if (cells[i] == cell)
            return true;
    return false;
}

bool evidence_screen_shows(const game_evidence_t *evidence, const vdp_t *vdp)
{
    uint64_t cells[SCREEN_CELLS];
    hash_screen(vdp, cells);
    sketch_t shown = {0};
    for (int i = 0; i < SCREEN_CELLS; i++)
        if (sketch_has(&evidence->screen, sketch_hash(cells[i])))
            sketch_add(&shown, cells[i]);
    return 2 * shown.count >= evidence->screen.count;
}

/* Samples what both sides show on that frame; if there is enough of it, only what is new. */
static sketch_t sample_screen(const game_run_t *game_run, int frame)
{
    uint64_t screens[3][SCREEN_CELLS];
    console_t *console = allocated(malloc(sizeof *console));
    for (int i = 0; i < 3; i++) {
        player_t player = game_run_player(game_run, i == 1);
        player_seek_console(&player, i == 2 ? MAX(frame - EARLIER_SCREEN, 0) : frame, console);
        hash_screen(&console->vdp, screens[i]);
    }
    free(console);
    sketch_t all = {0}, fresh = {0};
    for (const uint64_t *cell = screens[0]; cell < screens[0] + SCREEN_CELLS; cell++) {
        if (!screen_has(screens[1], *cell))
            continue;
        sketch_add(&all, *cell);
        if (!screen_has(screens[2], *cell))
            sketch_add(&fresh, *cell);
    }
    sketch_t sample = fresh.count >= FEWEST_SAMPLES ? fresh : all;
    /* An empty screen has two different cells in each row. */
    bool is_blank = all.count <= 2 * SCREEN_ROWS;
    sample.count = is_blank ? 0 : MIN(sample.count, SCREEN_SAMPLES);
    return sample;
}

static fault_site_t site_at(const rom_t *rom, console_place_t place)
{
    fault_site_t site = {fingerprint_take(&rom->file.cartridge, place.offset), .cell = NO_CELL,
                         .location = {LOCATED_INTACT, place.offset}};
    symbols_name(&rom->symbols, place, site.symbol);
    return site;
}

static bool reads_cell(const void *context, const vdp_t *before, const console_t *after,
                       const console_trace_t *trace)
{
    (void)before, (void)after;
    for (int i = 0; i < trace->access_count; i++)
        if (trace->accesses[i].unwritten &&
            cell_of_place(trace->accesses[i].place) == *(const uint32_t *)context)
            return true;
    return false;
}

/* The frame on which the second side first reads the cell unwritten; or 0. */
static int frame_of_read(const game_run_t *game_run, uint32_t cell)
{
    cell_reads_t *reads = player_collect_reads(game_run_player(game_run, 1), NULL);
    const cell_read_t *read = cell_reads_find(reads, cell);
    int frame = read ? player_frame_of_read(game_run_player(game_run, 1), read) : 0;
    free(reads);
    return frame;
}

/* Gives the frame of the read, or 0. */
static int find_variable_site(const game_run_t *game_run, uint32_t cell, fault_site_t *site)
{
    enum { FURTHEST = 0x800 };
    const rom_t *rom = rom_of(game_run);
    step_log_t log = {0};
    int frame = frame_of_read(game_run, cell);
    const logged_step_t *step = NULL;
    if (frame && step_log_until(&log, game_run_player(game_run, 1), frame, reads_cell, &cell)) {
        slice_origin_t origin = slice_address(&log);
        step = origin.is_older ? &log.steps[log.count - 1] : origin.step;
    }
    if (step && step->trace.place.region == REGION_ROM) {
        *site = site_at(rom, step->trace.place);
        z80_instruction_t pointer = rom_instruction(&rom->file.cartridge, site->location.offset);
        site->cell = (int)cell;
        site->displacement = place_of_cell(cell).address - pointer.operand;
        site->is_direct =
            pointer.operand_kind == Z80_OPERAND_WORD && abs(site->displacement) < FURTHEST;
    } else {
        frame = 0;
    }
    free(log.steps);
    return frame;
}

bool evidence_variable_site(rom_t *rom, const play_t *input, const verdict_t *verdict,
                            uint32_t cell, fault_site_t *site)
{
    parts_t parts;
    const trial_t trial = trial_for(verdict, &parts);
    game_run_t *game_run = rom_run_open(rom, input, &trial);
    bool found = find_variable_site(game_run, cell, site) > 0;
    game_run_close(game_run);
    return found;
}

typedef struct {
    target_t *target;
    const verdict_t *verdict;
    trial_t trial;
    game_evidence_t *evidence;
    int onset; /* of the harm */
} evidence_recorder_t;

/* Finds the sites, and gives the moment that a play must get to: that of the last cause or, if the
   harm is slow to follow, that of the harm. */
static play_end_t find_fault(evidence_recorder_t *recorder, const play_t *input)
{
    rom_t *rom = recorder->target->state;
    const verdict_t *verdict = recorder->verdict;
    game_evidence_t *evidence = recorder->evidence;
    game_run_t *game_run = rom_run_open(rom, input, &recorder->trial);
    game_run_play(game_run, &recorder->trial, &recorder->target->counts);
    const judge_t *judge = &game_run->judge;
    bool is_lasting = judge->symptom >= SYMPTOM_DRIFT && judge->symptom != SYMPTOM_VIDEO_MODE;
    recorder->onset = MAX(is_lasting ? judge->worst.onset : judge->frame, 1);
    if (verdict->basis == BASIS_NAMED)
        recorder->onset = verdict->frame;

    play_end_t cause = {0};
    site_span_t span;
    evidence->site_count = 0;
    if (site_of_verdict(rom, input, verdict, &span) && span.place.region == REGION_ROM) {
        evidence->sites[evidence->site_count++] = site_at(rom, span.place);
        cause = (play_end_t){span.first, span.place.offset};
    }
    for (size_t i = 0; i < verdict->part_count && evidence->site_count < MAX_FAULT_SITES; i++) {
        fault_site_t *site = &evidence->sites[evidence->site_count];
        int frame = find_variable_site(game_run, verdict->parts[i], site);
        evidence->site_count += frame > 0;
        if (frame > cause.frame)
            cause = (play_end_t){frame, site->location.offset};
    }
    game_run_close(game_run);
    bool is_prompt = cause.frame && recorder->onset - cause.frame <= PROMPT_HARM;
    return is_prompt ? cause : (play_end_t){.frame = recorder->onset};
}

static bool still_has_fault(void *context, const play_t *input, play_end_t *end)
{
    evidence_recorder_t other = *(const evidence_recorder_t *)context;
    verdict_t verdict = *other.verdict;
    if (!still_shows(other.target, input, &verdict))
        return false;
    other.verdict = &verdict;
    other.evidence = allocated(malloc(sizeof *other.evidence));
    *end = find_fault(&other, input);
    free(other.evidence);
    return true;
}

/* Whether the site ran before this frame, and so does not say by itself where the play is. */
static bool ran_before(const game_run_t *game_run, play_end_t end)
{
    const cartridge_t *cartridge = &rom_of(game_run)->file.cartridge;
    console_t *console = allocated(malloc(sizeof *console));
    const console_probe_t probe = {.executed = allocate(cartridge->size, 1)};
    setup_power_on(&game_run->setups[0], console);
    for (int played = 0; played < end.frame - 2; played++) {
        console_hold_buttons(console, (buttons_t)game_run->controls[played]);
        console_run_frame(console, NULL, &probe);
    }
    bool ran = probe.executed[end.offset];
    free(probe.executed);
    free(console);
    return ran;
}

static void note_surroundings(rom_t *rom, const play_t *input, const trial_t *trial, play_end_t end,
                              int onset, game_evidence_t *evidence)
{
    game_run_t *game_run = rom_run_open(rom, input, trial);
    bool code_says_enough = end.offset && !ran_before(game_run, end);
    evidence->screen =
        code_says_enough ? (sketch_t){0} : sample_screen(game_run, MIN(onset, input->frames));
    game_run_close(game_run);
    int last = evidence->site_count && end.offset ? end.frame : 0;
    for (size_t i = 0; i < evidence->landmarks.count; i++) {
        const landmark_t *landmark = &evidence->landmarks.items[i];
        last = landmark->needed ? MAX(last, landmark->bursts[landmark->needed - 1]) : last;
    }
    evidence->frames_after = input->frames - last;
}

void evidence_record(target_t *target, const play_t *input, const verdict_t *verdict,
                     game_evidence_t *evidence)
{
    parts_t parts;
    evidence_recorder_t recorder = {target, verdict, trial_for(verdict, &parts), evidence, 0};
    recorder.trial.enough = SEVERITY_BUG;
    const play_end_t end = find_fault(&recorder, input);
    landmarks_record(target->state, input, &recorder.trial, end, still_has_fault, &recorder,
                     &evidence->landmarks);
    note_surroundings(target->state, input, &recorder.trial, end, recorder.onset, evidence);
}

static bool is_never_as_good(void *context, const play_t *input, play_end_t *end)
{
    (void)context, (void)input, (void)end;
    return false;
}

void evidence_record_route(rom_t *rom, const play_t *input, int frame, game_evidence_t *evidence)
{
    const trial_t alone = {.against_a = true};
    const play_end_t end = {.frame = frame};
    landmarks_record(rom, input, &alone, end, is_never_as_good, NULL, &evidence->landmarks);
    note_surroundings(rom, input, &alone, end, frame, evidence);
}

json_t *evidence_to_json(const game_evidence_t *evidence, const verdict_t *verdict)
{
    json_t *sites = json_array();
    uint64_t identity = verdict->switches;
    for (const fault_site_t *it = evidence->sites; it < evidence->sites + evidence->site_count;
         it++) {
        const fingerprint_text_t code = fingerprint_text(&it->print);
        identity = hash_more(identity, code.text, strlen(code.text));
        json_array_append_new(
            sites, json_pack("{s:s, s:o*, s:o*, s:o*}", "code", code.text, "symbol",
                             it->symbol[0] ? text_json(it->symbol) : NULL, "cell",
                             it->cell == NO_CELL ? NULL : json_integer(it->cell), "displacement",
                             it->is_direct ? json_integer(it->displacement) : NULL));
    }
    return json_pack("{s:o*, s:o, s:o, s:o*, s:i}", "identity",
                     evidence->site_count ? json_of_hash(identity) : NULL, "sites", sites,
                     "landmarks", landmarks_to_json(&evidence->landmarks), "screen",
                     sketch_to_json(&evidence->screen), "frames_after", evidence->frames_after);
}

static bool is_named(const rom_t *rom, console_place_t place, uint32_t ahead, const char *name)
{
    char text[SYMBOL_TEXT_SIZE];
    place.offset += ahead;
    place.address = (uint16_t)(place.address + ahead);
    return symbols_name(&rom->symbols, place, text) && strcspn(text, "+") == strlen(name) &&
           text_starts_with(text, name);
}

/* The code that has this symbol's name now, without its "+12". */
static rom_range_t routine_of(const rom_t *rom, const char *symbol)
{
    char name[SYMBOL_TEXT_SIZE];
    text_format(name, sizeof name, "%.*s", (int)strcspn(symbol, "+"), symbol);
    console_place_t place;
    if (!symbols_find(&rom->symbols, name, &place) || place.region != REGION_ROM)
        return (rom_range_t){0};
    uint32_t length = 0;
    for (uint32_t step = LONGEST_ROUTINE / 2; step > 0; step /= 2)
        length += is_named(rom, place, length + step, name) ? step : 0;
    return (rom_range_t){place.offset, MIN(place.offset + length + 1, rom->file.cartridge.size)};
}

static void read_site(const rom_t *rom, const code_index_t *index, fields_t *fields,
                      fault_site_t *site)
{
    *site = (fault_site_t){.is_direct = field_value(fields, "displacement") != NULL};
    if (!fingerprint_parse(field_text(fields, "code", ""), &site->print))
        field_refuse(fields, "code", "is damaged; restore the file");
    text_format(site->symbol, sizeof site->symbol, "%s", field_text(fields, "symbol", ""));
    site->cell = field_int(fields, "cell", 0, CONSOLE_CELLS - 1, NO_CELL);
    site->displacement = field_int(fields, "displacement", INT16_MIN, INT16_MAX, 0);
    site->routine = routine_of(rom, site->symbol);
    site->location = fingerprint_locate(index, &site->print, site->routine);
}

void evidence_from_fields(const rom_t *rom, fields_t *fields, game_evidence_t *evidence)
{
    code_index_t *index = code_index_new(&rom->file.cartridge);
    field_hash(fields, "identity", 0);
    evidence->site_count = field_count(fields, "sites", MAX_FAULT_SITES);
    for (size_t i = 0; i < evidence->site_count; i++) {
        fields_t site = field_item(fields, "sites", i);
        read_site(rom, index, &site, &evidence->sites[i]);
        fields_close(&site);
    }
    landmarks_from_field(fields, "landmarks", &evidence->landmarks);
    for (size_t i = 0; i < evidence->landmarks.count; i++) {
        landmark_t *landmark = &evidence->landmarks.items[i];
        landmark->location = fingerprint_locate(index, &landmark->print, (rom_range_t){0});
    }
    evidence->screen = sketch_from_field(fields, "screen");
    evidence->frames_after = field_int(fields, "frames_after", 0, PLAY_MAX_FRAMES, 0);
    free(index);
}
