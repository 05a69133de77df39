#include "harness/atari/computer/moment.h"

#include "harness/atari/computer/describe.h"
#include "harness/base/memory.h"

enum { FRAMES_BEFORE = 2 }; /* a blit or a wild run may have begun so much earlier */

typedef struct {
    computer_machine_t *machine;
    moment_query_t query;
    st_step_t recent[STEPS_BEFORE + 1];
    uint64_t count; /* of the steps begun */
    /* The latest execution, and the one that the query takes so far. */
    st_moment_t latest, caught;
    uint64_t latest_at, caught_at;
} catcher_t;

void read_instruction(const computer_t *st, uint32_t address,
                      uint8_t bytes[M68K_LONGEST_INSTRUCTION])
{
    for (uint32_t i = 0; i < M68K_LONGEST_INSTRUCTION; i++)
        bytes[i] = address + i < st->memory.size ? st->memory.ram[address + i] : 0;
}

static st_step_t *recent_step(catcher_t *catcher, uint64_t number)
{
    return &catcher->recent[number % COUNT_OF(catcher->recent)];
}

static void catch_latest(catcher_t *catcher)
{
    catcher->caught = catcher->latest;
    catcher->caught_at = catcher->latest_at;
}

static bool is_asked_for(const catcher_t *catcher, uint32_t pc)
{
    const computer_machine_t *machine = catcher->machine;
    if (machine->history.frames >= catcher->query.frame)
        return false;
    return catcher->query.kind == MOMENT_LAST_OWN
               ? st_is_in_text(machine->software, machine->st, pc)
               : pc == catcher->query.pc;
}

static void begin_step(catcher_t *catcher, uint32_t pc)
{
    const computer_t *st = catcher->machine->st;
    st_step_t *step = recent_step(catcher, ++catcher->count);
    *step = (st_step_t){true, pc, .before = st->cpu.reg, .after = st->cpu.reg};
    read_instruction(st, pc, step->bytes);
    if (!is_asked_for(catcher, pc))
        return;
    catcher->latest = (st_moment_t){catcher->machine->history.frames + 1, .cpu = st->cpu};
    catcher->latest_at = catcher->count;
    for (uint64_t i = 0; i <= STEPS_BEFORE; i++)
        catcher->latest.steps[i] = *recent_step(catcher, catcher->count + 1 + i);
    if (catcher->query.kind == MOMENT_LAST || catcher->query.kind == MOMENT_LAST_OWN)
        catch_latest(catcher);
}

static void add_step(st_moment_t *moment, uint64_t steps_after, const st_step_t *step)
{
    if (moment->frame && steps_after < MOMENT_STEPS - STEPS_BEFORE)
        moment->steps[STEPS_BEFORE + steps_after] = *step;
}

/* TOS has no instructions to show. */
static void note_step(void *context, bool has_run)
{
    catcher_t *catcher = context;
    const computer_t *st = catcher->machine->st;
    const uint32_t pc = (has_run ? st->cpu.instruction : m68k_pc(&st->cpu)) & M68K_ADDRESS_MASK;
    if (tos_holds(st, pc))
        return;
    if (!has_run) {
        begin_step(catcher, pc);
        return;
    }
    st_step_t *step = recent_step(catcher, catcher->count);
    step->after = st->cpu.reg;
    add_step(&catcher->latest, catcher->count - catcher->latest_at, step);
    add_step(&catcher->caught, catcher->count - catcher->caught_at, step);
}

/* The two words of a long become one access. */
static void note_access(catcher_t *catcher, const st_access_t *access, bool writes)
{
    st_step_t *step = recent_step(catcher, catcher->count);
    if (access->agent != ST_BY_CPU)
        return;
    const int last = step->access_count - 1;
    if (last >= 0 && last < STEP_ACCESSES && step->accesses[last].writes == writes &&
        step->accesses[last].size == 2 && step->accesses[last].address + 2 == access->address) {
        step->accesses[last].value = step->accesses[last].value << 16 | access->value;
        step->accesses[last].size = 4;
    } else if (step->access_count++ < STEP_ACCESSES) {
        step->accesses[last + 1].address = access->address;
        step->accesses[last + 1].value = access->value;
        step->accesses[last + 1].size = access->size;
        step->accesses[last + 1].writes = writes;
    }
}

static bool is_queried(const catcher_t *catcher, st_moment_kind_t kind, const st_access_t *access)
{
    const moment_query_t *query = &catcher->query;
    return query->kind == kind && access->site.pc == query->pc &&
           catcher->machine->history.frames + 1 == query->frame &&
           st_range_overlaps(query->range, access->address, access->size);
}

static void note_read(void *context, const st_access_t *access)
{
    note_access(context, access, false);
}

static void note_write(void *context, const st_access_t *access)
{
    note_access(context, access, true);
    if (is_queried(context, MOMENT_WRITES, access))
        catch_latest(context);
}

static void note_junk(void *context, const st_access_t *access)
{
    catcher_t *catcher = context;
    if (!catcher->caught.frame && access->agent != ST_BY_SHIFTER &&
        is_queried(catcher, MOMENT_READS_JUNK, access))
        catch_latest(catcher);
}

static controls_t held_after(const player_t *player, int played)
{
    return played < player->frames ? player->controls[played] : 0;
}

st_moment_t moment_catch(player_t player, moment_query_t query)
{
    catcher_t *catcher = allocate(1, sizeof *catcher);
    computer_machine_t *machine = catcher->machine = computer_machine_of(player.setup);
    const int *played = &machine->history.frames, first = MAX(query.frame - 1 - FRAMES_BEFORE, 0);
    const st_range_t all = {0, machine->st->memory.size};
    catcher->query = query;
    player_seek(&player, MIN(first, player.frames));
    while (*played < first)
        computer_machine_run(machine, 0, NULL);
    computer_machine_watch(machine, &(st_hooks_t){.context = catcher,
                                                  .step = note_step,
                                                  .unwritten = note_junk,
                                                  .read = note_read,
                                                  .write = note_write,
                                                  .reads = all,
                                                  .writes = all});
    while (*played < query.frame ||
           (*played == query.frame && !catcher->caught.steps[MOMENT_STEPS - 1].is_taken))
        computer_machine_run(machine, held_after(&player, *played), NULL);
    computer_machine_watch(machine, NULL);
    const st_moment_t caught = catcher->caught;
    free(catcher);
    return caught;
}
