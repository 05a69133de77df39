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
static bool idles(player_t *player)
{
    console_t *console = &((console_machine_t *)player->setup->machine)->console;
    player_seek(player, player->played);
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

static aftermath_t run_on(player_t *player, int frames, bool until_alive)
{
    controls_t *none = allocate((size_t)player->frames + (size_t)frames, sizeof *none);
    player->controls = none;
    player->frames += frames;
    aftermath_t after = {0};
    frame_record_t last = {0};
    while (player->played < player->frames && !(until_alive && after.alive)) {
        int length = player_advance(player, NULL);
        for (const frame_record_t *now = player->segment->frames; length--; last = *now++) {
            after.alive |= now->alive;
            after.moves |= last.picture && now->picture != last.picture;
            after.restarts += now->restarted;
            after.wild_runs += now->crash_signs & WILD_SIGNS && !(last.crash_signs & WILD_SIGNS);
        }
    }
    player->controls = NULL;
    free(none);
    return after;
}

static death_t death_of(const game_run_t *game_run, int side)
{
    const int frames = game_run->play->frames;
    bool ran_wild = false, signs = false, silent = true;
    for (int i = 0; i < frames; i++) {
        ran_wild |= (game_run->records[side][i].crash_signs & WILD_SIGNS) != 0;
        signs |= ran_wild || game_run->records[side][i].restarted;
        silent &= i < frames - SILENT_FRAMES || !game_run->records[side][i].alive;
    }
    if (!signs && !silent)
        return DEATH_NONE;
    player_t player = game_run_player(game_run, side);
    while (player.played < frames)
        player_advance(&player, NULL);
    if (!signs && idles(&player))
        return DEATH_NONE;

    aftermath_t after =
        run_on(&player, SECONDS_AFTER * game_run->game->rules.frames_a_second, !signs);
    if (ran_wild && (!after.moves || after.wild_runs >= LOOP_ROUNDS))
        return DEATH_WILD;
    if (signs && after.restarts >= LOOP_ROUNDS)
        return DEATH_RESTARTS;
    return after.alive || idles(&player) ? DEATH_NONE : DEATH_STOPPED;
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
