#include "harness/atari/computer/st_run.h"

#include "harness/base/hash.h"
#include "harness/base/memory.h"

enum { IDENTITY_WORDS = 12 };

player_t st_run_player(const st_run_t *run)
{
    return player_start(&run->atari->game.cache, &run->setup);
}

static st_loop_t examine_loop(st_target_t *atari, computer_machine_t *machine)
{
    const st_history_t *history = &machine->history;
    if (history->stopped_at || history->frames - history->last_motion < FREEZE_STILL_FRAMES)
        return (st_loop_t){.kind = LOOP_ALIVE};
    kept_loop_t *kept = &atari->loops[history->hash % KEPT_RESULTS];
    if (kept->key != history->hash)
        kept->loop = freeze_examine(machine);
    kept->key = history->hash;
    return kept->loop;
}

st_run_t *st_run_play(st_target_t *atari, int side, const play_t *play, switches_t switches,
                      uint8_t *features)
{
    st_run_t *run = allocate(1, sizeof *run);
    computer_machine_t *machine = run->machine = &atari->machines[side];
    run->atari = atari;
    run->side = side;
    run->setup =
        (setup_t){&machine->machine, play, play_controls(play), play->frames, .switches = switches};
    setup_prepare(&run->setup, NULL);
    run->records = allocate((size_t)play->frames, sizeof *run->records);
    progress_t *progress = features ? allocate(1, sizeof *progress) : NULL;
    player_t player = st_run_player(run);
    do {
        const int start = player.played, length = player_advance(&player, NULL);
        memcpy(run->records + start, player.segment->frames, (size_t)length * sizeof *run->records);
        run->frames_run += player.ran ? length : 0;
        if (features && run->records[player.played - 1].stop != STOP_CRASHED)
            progress_note(progress, player.segment, features);
    } while (player.played < player.frames && !run->records[player.played - 1].stop);
    for (int i = player.played; i < player.frames; i++)
        run->records[i] = run->records[i - 1];
    free(progress);

    computer_machine_restore(machine, &player.segment->end);
    run->history = machine->history;
    run->outcome = machine->st->outcome;
    run->evidence = machine->st->evidence;
    run->loop = examine_loop(atari, machine);
    return run;
}

void st_run_free(st_run_t *run)
{
    if (!run)
        return;
    free((void *)run->setup.controls);
    free(run->records);
    free(run);
}

bool st_run_next_ghost(const st_run_t *run, int frames, ghost_t *ghost)
{
    uint64_t key = run->setup.start_hash;
    for (int frame = 1; frame <= run->history.frames; frame++) {
        key = (key ^ key >> 29 ^ run->setup.controls[frame - 1]) * UINT64_C(0x9E3779B97F4A7C15) + 1;
        if (frame <= frames || !run->records[frame - 1].own[ST_RECORD_SUSPECTS])
            continue;
        kept_ghost_t *kept = &run->atari->ghosts[(key >> 32) % KEPT_RESULTS];
        if (kept->key != key && !ghost_find(st_run_player(run), frame, &kept->ghost, NULL))
            kept->ghost.frame = 0;
        kept->key = key;
        if (kept->ghost.frame) {
            *ghost = kept->ghost;
            return true;
        }
    }
    return false;
}

static difference_t compare_with_junk(const st_run_t *clean)
{
    st_run_t *dirty = st_run_play(clean->atari, clean->side, clean->setup.play,
                                  clean->setup.switches | ST_JUNK, NULL);
    const play_t *play = clean->setup.play;
    judge_t judge = {.sides = {clean->records, dirty->records},
                     .frames = play->frames,
                     .rules = clean->atari->game.rules,
                     .first_press = play->press_count ? play->presses[0].frame : 0,
                     .enough = SEVERITY_BUG,
                     .last_frame = play->frames};
    judge_advance(&judge, play->frames);
    difference_t harm = judge_difference(&judge);
    harm.certain_at = judge.symptom == SYMPTOM_PICTURE ? judge.worst.last : harm.frame;
    if (dirty->loop.kind == LOOP_FROZEN)
        harm = (difference_t){SEVERITY_BUG, "hang", .frame = dirty->history.last_motion + 1};
    /* One that quits a little later has not had the time to. */
    if (harm.severity != SEVERITY_BUG ||
        (judge.symptom == SYMPTOM_EXIT && judge.stopped_at + judge.rules.lag > play->frames))
        harm.severity = SEVERITY_NONE;
    st_run_free(dirty);
    return harm;
}

difference_t st_run_with_junk(const st_run_t *run)
{
    if (!run->history.read_junk || st_run_has_crashed(run) || run->loop.kind == LOOP_FROZEN)
        return (difference_t){0};
    difference_t harm = compare_with_junk(run);
    if (harm.severity == SEVERITY_NONE || strcmp(harm.symptom, "picture") != 0)
        return harm;
    /* Junk in a colour that is not used, or under a black palette, does not show. */
    st_run_t *truly = st_run_play(run->atari, run->side, run->setup.play, ST_TRUE_PICTURES, NULL);
    harm = compare_with_junk(truly);
    st_run_free(truly);
    return harm;
}

static const prg_t *program_at(const computer_machine_t *machine, uint32_t address)
{
    const atari_program_t *program = st_loaded_program(machine->software, machine->st);
    return program && address - machine->st->tos.text < prg_memory_size(&program->prg)
               ? &program->prg
               : NULL;
}

/* A site depends on the program alone, and on no symbol file. */
static void name_by_number(const computer_machine_t *machine, uint32_t address,
                           st_fault_site_t *site)
{
    if (program_at(machine, address))
        text_format(site->name, sizeof site->name, "text+0x%x", address - machine->st->tos.text);
    else
        text_format(site->name, sizeof site->name, "$%06X", address);
}

static bool append_routine(const computer_machine_t *machine, uint32_t address,
                           st_fault_site_t *site)
{
    const prg_t *prg = program_at(machine, address);
    prg_symbol_t symbol;
    if (!prg || !prg_symbol_before(prg, address - machine->st->tos.text, &symbol))
        return false;
    text_append(site->name, sizeof site->name, "%s%.36s", site->name[0] ? " in " : "", symbol.name);
    text_make_safe(site->name);
    return true;
}

/* Leaves out what changes as code moves: addresses, and the distances of calls and of what is found
   from the program counter. */
static uint64_t hash_code(const computer_machine_t *machine, uint32_t address)
{
    const st_memory_t *memory = &machine->st->memory;
    uint64_t hash = 0;
    for (int i = 0; i < IDENTITY_WORDS && address + 4 <= memory->size; i++, address += 2) {
        const uint8_t *bytes = memory->ram + address;
        const uint32_t word = (uint32_t)bytes[0] << 8 | bytes[1];
        const bool is_address =
            program_at(machine, word << 16 | (uint32_t)bytes[2] << 8 | bytes[3]);
        const bool is_branch = word >> 12 == 6;
        hash = hash_more(hash, bytes, is_address ? 0 : is_branch ? 1 : 2);
        address += is_address || (is_branch ? !bytes[1] : (word & 0x3F) == 0x3A) ? 2 : 0;
    }
    return hash;
}

/* Without symbols, one routine has many instructions, and only its caller tells it from another. */
static st_fault_site_t site_of_routine(const computer_machine_t *machine, uint32_t pc,
                                       uint32_t caller)
{
    st_fault_site_t site = {.identity = caller ? hash_code(machine, caller) : 0};
    if (append_routine(machine, pc, &site))
        append_routine(machine, caller, &site);
    else if (caller)
        name_by_number(machine, caller, &site);
    return site;
}

st_fault_site_t st_site_of_ghost(const computer_machine_t *machine, const ghost_t *ghost)
{
    return site_of_routine(machine, ghost->damage.pc, ghost->damage.callers[0]);
}

st_fault_site_t st_site_of_stop(const st_run_t *run)
{
    const computer_machine_t *machine = run->machine;
    if (!st_run_has_crashed(run))
        return site_of_routine(machine, run->loop.site.pc, run->loop.site.caller);
    /* A wild jump ends anywhere. */
    const st_site_t at = run->outcome.site;
    const bool is_data_fault = run->outcome.code <= M68K_ADDRESS_ERROR &&
                               !(machine->st->cpu.fault.access & M68K_ACCESS_FETCH);
    if (!is_data_fault && (!program_at(machine, at.pc) ||
                           at.pc - machine->st->tos.text >= program_at(machine, at.pc)->text_size))
        return site_of_routine(machine, 0, at.caller);
    st_fault_site_t site = {.identity = hash_code(machine, at.pc)};
    if (!append_routine(machine, at.pc, &site))
        name_by_number(machine, at.pc, &site);
    return site;
}

static bool shows(st_run_t *run, const verdict_t *verdict, ghost_t *ghost)
{
    const char *cause = verdict->causes[0];
    if (strcmp(cause, CAUSE_FOLD) == 0) {
        for (int frames = 0; st_run_next_ghost(run, frames, ghost); frames = ghost->frame)
            if (strcmp(st_site_of_ghost(run->machine, ghost).name, verdict->site) == 0)
                return true;
        return false;
    }
    if (strcmp(cause, CAUSE_ST_JUNK) == 0)
        return st_run_with_junk(run).severity == SEVERITY_BUG;
    const bool stops = strcmp(cause, CAUSE_ST_CRASH) == 0
                           ? st_run_has_crashed(run)
                           : run->loop.kind == LOOP_FROZEN || st_run_halts_unseen(run);
    return stops && strcmp(st_site_of_stop(run).name, verdict->site) == 0;
}

st_run_t *st_run_of_verdict(st_target_t *atari, const play_t *play, const verdict_t *verdict,
                            ghost_t *ghost)
{
    for (int side = 0; side < 2; side++) {
        st_run_t *run = st_run_play(atari, side, play, 0, NULL);
        if (shows(run, verdict, ghost))
            return run;
        st_run_free(run);
    }
    *ghost = (ghost_t){0};
    return st_run_play(atari, 0, play, 0, NULL);
}
