/* A sound game may restart, or work for a while with interrupts off. So a machine that looks dead
   at the end of a play is left to run on, with no button held, and is dead if it stays so. */
#include "harness/sega/console/dead.h"

#include "harness/base/memory.h"
#include "models/common/util.h"

enum {
    SILENT_FRAMES = 8, /* at the end of a play, before it is worth a closer look */
    SECONDS_AFTER = 20,
    STEPPED_FRAMES = 2,
    LOOP_ROUNDS = 2,
    WILD_SIGNS = 1 << SIGN_RAN_UNWRITTEN | 1 << SIGN_RAN_NOTHING,
    RESTART_SIGN = 1 << SIGN_RESTART,
};

/* In rising order of what they tell the author. */
typedef enum { DEATH_NONE, DEATH_STOPPED, DEATH_RESTARTS, DEATH_WILD, DEATH_COUNT } death_t;

/* Of the time after a play. */
typedef struct {
    bool alive, moves;
    int restarts, wild_runs;
} aftermath_t;

/* An interrupt that is never acknowledged leaves the program no time to wait for one. */
static bool awaits_interrupt(const console_t *console)
{
    const vdp_t *vdp = &console->vdp;
    return console->cpu.iff1 && !vdp_irq(vdp) &&
           (vdp->regs[REG_MODE1] & MODE1_FRAME_IRQ || vdp->regs[REG_MODE0] & MODE0_LINE_IRQ);
}

/* Whether it still keeps time with the frames: by interrupt, or by polling a port in a wait that
   ends, so that some instruction leads two ways. */
static bool idles(const runner_t *runner)
{
    console_t *console = &runner->bench->console;
    runner_console(runner, console);
    uint32_t *successors = allocate(UINT16_MAX + 1, sizeof *successors); /* plus 1 */
    bool awaits = awaits_interrupt(console), polls = false, branches = false;
    for (int frames = 0; frames < STEPPED_FRAMES && !awaits && !(polls && branches);) {
        uint32_t *successor = &successors[console->cpu.pc];
        console_trace_t trace;
        frames += console_step(console, NULL, NULL, &trace);
        awaits = awaits_interrupt(console);
        if (trace.kind != Z80_RAN_INSTRUCTION)
            continue;
        polls |= trace.access_count > 0 && trace.accesses[0].kind == ACCESS_IN;
        branches |= *successor && *successor != console->cpu.pc + 1u;
        *successor = console->cpu.pc + 1u;
    }
    free(successors);
    return awaits || (polls && branches);
}

static aftermath_t run_on(runner_t *runner, int frames, bool until_alive)
{
    buttons_t *none = allocate((size_t)runner->frames + (size_t)frames, sizeof *none);
    runner->buttons = none;
    runner->frames += frames;
    aftermath_t after = {0};
    frame_record_t last = {0};
    while (runner->played < runner->frames && !(until_alive && after.alive)) {
        int length = runner_advance(runner, NULL);
        for (const frame_record_t *now = runner->segment->frames; length--; last = *now++) {
            after.alive |= now->alive;
            after.moves |= last.picture && now->picture != last.picture;
            after.restarts += (now->signs & RESTART_SIGN) != 0;
            after.wild_runs += now->signs & WILD_SIGNS && !(last.signs & WILD_SIGNS);
        }
    }
    runner->buttons = NULL;
    free(none);
    return after;
}

static death_t death_of(const game_run_t *game_run, int side)
{
    const int frames = game_run->input->frames;
    unsigned signs = 0;
    bool silent = true;
    for (int i = 0; i < frames; i++) {
        signs |= game_run->records[side][i].signs & (WILD_SIGNS | RESTART_SIGN);
        silent &= i < frames - SILENT_FRAMES || !game_run->records[side][i].alive;
    }
    if (!signs && !silent)
        return DEATH_NONE;
    runner_t runner = game_run_runner(game_run, side);
    while (runner.played < frames)
        runner_advance(&runner, NULL);
    if (!signs && idles(&runner))
        return DEATH_NONE;

    aftermath_t after =
        run_on(&runner, SECONDS_AFTER * game_frames_a_second(game_run->game), !signs);
    if (signs & WILD_SIGNS && (!after.moves || after.wild_runs >= LOOP_ROUNDS))
        return DEATH_WILD;
    if (signs && after.restarts >= LOOP_ROUNDS)
        return DEATH_RESTARTS;
    return after.alive || idles(&runner) ? DEATH_NONE : DEATH_STOPPED;
}

const char *dead_on_both(const game_run_t *game_run)
{
    static const char *const doubts[DEATH_COUNT] = {
        [DEATH_STOPPED] = "it stops for good on both machines, with no interrupt to wake it; "
                          "look for a halt or a loop after di",
        [DEATH_RESTARTS] = "it restarts over and over on both machines; look for a jump to $0000 "
                           "or a broken stack",
        [DEATH_WILD] = "it runs into empty memory on both machines; look for a wild jump or a "
                       "broken stack",
    };
    death_t first = death_of(game_run, 0), second = first ? death_of(game_run, 1) : DEATH_NONE;
    return second ? doubts[MAX(first, second)] : NULL;
}
