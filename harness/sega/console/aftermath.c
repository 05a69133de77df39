#include "harness/sega/console/aftermath.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/sega/console/wild_jump.h"
#include "models/common/util.h"

/* In frames. */
enum {
    STEPPED = 2,
    SILENT = 8,
    SURELY_STUCK = 16, /* for a loop that repeats, which only a port can end */
    LONGEST_WORK = 3600,
    AFTER_PAUSE = 600,
    RESTARTS_WATCHED = 1200,
    SHORTEST_TURN = 8,
    BETWEEN_LOOKS = 3, /* drawing takes most of the time */
};
enum { BUTTON_ROUNDS = 4, RESTARTS_IN_A_LOOP = 2 };

static const buttons_t tried_buttons[] = {
    BUTTON_1,
    BUTTON_2,
    BUTTON_RIGHT,
    BUTTON_LEFT,
    BUTTON_UP,
    BUTTON_DOWN,
    BUTTON_1 | BUTTON_2,
    BUTTON_1 << SECOND_PAD_SHIFT,
    BUTTON_2 << SECOND_PAD_SHIFT,
    BUTTON_RIGHT << SECOND_PAD_SHIFT,
    BUTTON_LEFT << SECOND_PAD_SHIFT,
    BUTTON_UP << SECOND_PAD_SHIFT,
    BUTTON_DOWN << SECOND_PAD_SHIFT,
    BUTTON_PAUSE,
};

/* Gives whether it read a pad, or wrote video or sound. */
static bool run_frame(console_t *console, buttons_t buttons, vdp_frame_t *picture)
{
    console->pads_read = false;
    console->video_digest = console->sound_digest = 0;
    console_hold_buttons(console, buttons);
    console_run_frame(console, picture, NULL);
    return console->pads_read || console->video_digest || console->sound_digest;
}

static uint64_t hash_of(const vdp_frame_t *picture)
{
    return hash_bytes(picture->pixels, (size_t)picture->height * VDP_WIDTH);
}

/* An interrupt that is never acknowledged leaves the program no time to wait for one. */
static bool awaits_interrupt(const console_t *console)
{
    const vdp_t *vdp = &console->vdp;
    return console->cpu.iff1 && !vdp_irq(vdp) &&
           (vdp->regs[REG_MODE1] & MODE1_FRAME_IRQ || vdp->regs[REG_MODE0] & MODE0_LINE_IRQ);
}

static bool is_as_it_was(const console_t *console, const z80_t *cpu, const uint8_t *ram)
{
    return memcmp(&console->cpu, cpu, offsetof(z80_t, wz)) == 0 &&
           memcmp(console->cells, ram, CONSOLE_RAM_SIZE) == 0;
}

loop_t aftermath_loop(console_t *console)
{
    uint32_t *successors = allocate(UINT16_MAX + 1, sizeof *successors); /* plus 1 */
    uint8_t ram[CONSOLE_RAM_SIZE];
    z80_t first = {0};
    loop_t loop = {console_locate(console, (uint16_t)(console->cpu.pc - 1)), console->cpu.pc,
                   console->cpu.pc, .halts = true};
    bool polls = false, branches = false;
    int outermost = -1;
    for (int frames = 0, steps = 0; frames < STEPPED; steps++) {
        if ((steps & (steps - 1)) == 0) { /* Brent's search for a cycle */
            first = console->cpu;
            memcpy(ram, console->cells, sizeof ram);
        }
        const int sp = console->cpu.sp;
        uint32_t *successor = &successors[console->cpu.pc];
        console_trace_t trace;
        frames += console_step(console, NULL, NULL, &trace);
        loop.lowest = MIN(loop.lowest, console->cpu.pc);
        loop.highest = MAX(loop.highest, console->cpu.pc);
        loop.keeps_time |= awaits_interrupt(console);
        loop.interrupts_on |= console->cpu.iff1;
        loop.repeats = loop.repeats || is_as_it_was(console, &first, ram);
        if (trace.kind == Z80_RAN_HALTED && !console->cpu.iff1)
            break;
        if (trace.kind != Z80_RAN_INSTRUCTION)
            continue;
        if (loop.repeats && !loop.halts && !polls && !loop.interrupts_on)
            break;
        if (sp > outermost || (sp == outermost && trace.place.address < loop.place.address))
            loop.place = trace.place;
        outermost = MAX(outermost, sp);
        loop.halts = false;
        polls |= trace.access_count > 0 && trace.accesses[0].kind == ACCESS_IN;
        branches |= *successor && *successor != console->cpu.pc + 1U;
        *successor = console->cpu.pc + 1U;
    }
    loop.keeps_time |= polls && branches;
    loop.repeats |= loop.halts;
    free(successors);
    return loop;
}

/* Much quicker than stepping, for the many games that simply wait for the next frame. */
static bool keeps_time(console_t *console, loop_t *loop)
{
    *loop = (loop_t){.keeps_time = awaits_interrupt(console)};
    if (!loop->keeps_time)
        *loop = aftermath_loop(console);
    return loop->keeps_time;
}

/* A program that waits for Pause then shows something new. It plays on, or waits again without a
   look at the pads; one that has only forgotten EI gets through one round of its main loop. */
static bool waits_for_pause(console_t *console, const loop_t *stuck)
{
    vdp_frame_t *picture = allocate(1, sizeof *picture);
    run_frame(console, 0, NULL); /* stepping may have left it within a frame */
    run_frame(console, 0, picture);
    const uint64_t before = hash_of(picture);
    bool changed = false, read_pads = false;
    int silent = 0;
    console->signs = 0;
    for (int frame = 0; frame < AFTER_PAUSE; frame++) {
        const buttons_t tried =
            tried_buttons[frame / SHORTEST_TURN % (COUNT_OF(tried_buttons) - 1)];
        const bool is_alive =
            run_frame(console, frame ? tried : BUTTON_PAUSE, silent < 2 ? picture : NULL);
        changed = changed || (silent < 2 && picture->lines_drawn && hash_of(picture) != before);
        silent = is_alive ? 0 : silent + 1;
        read_pads |= console->pads_read;
        if (silent >= SILENT && !changed && loop_holds(stuck, console))
            break;
    }
    const bool ends_otherwise = hash_of(picture) != before;
    free(picture);
    loop_t loop;
    return changed && !(console->signs & WILD_SIGNS) &&
           (silent < SILENT || keeps_time(console, &loop) || (ends_otherwise && !read_pads));
}

bool aftermath_has_stopped(console_t *console, loop_t *loop)
{
    if (keeps_time(console, loop))
        return false;
    const bool repeats = loop->repeats;
    for (int frame = 0; frame < (repeats ? SURELY_STUCK : LONGEST_WORK); frame++)
        if (run_frame(console, 0, NULL))
            return false;
    if (!(repeats && loop_holds(loop, console)) && keeps_time(console, loop))
        return false;
    return !waits_for_pause(console, loop);
}

/* Each round holds the buttons for twice as long as the last. */
bool aftermath_ignores_buttons(console_t *console)
{
    vdp_frame_t *picture = allocate(1, sizeof *picture);
    run_frame(console, 0, picture);
    const uint64_t before = hash_of(picture);
    bool changed = false;
    for (int turn = SHORTEST_TURN; turn < SHORTEST_TURN << BUTTON_ROUNDS; turn *= 2) {
        for (int frame = 0; frame < turn * (int)COUNT_OF(tried_buttons) && !changed; frame++) {
            const bool held = frame % turn < turn - SHORTEST_TURN / 2;
            const bool looks = frame % BETWEEN_LOOKS == 0;
            run_frame(console, held ? tried_buttons[frame / turn] : 0, looks ? picture : NULL);
            changed = looks && picture->lines_drawn && hash_of(picture) != before;
        }
    }
    free(picture);
    return !changed;
}

bool aftermath_keeps_restarting(console_t *console)
{
    int restarts = 0;
    for (int frame = 0; frame < RESTARTS_WATCHED && restarts < RESTARTS_IN_A_LOOP; frame++) {
        console->signs = 0;
        run_frame(console, 0, NULL);
        restarts += (console->signs & 1U << SIGN_RESTART) != 0;
    }
    return restarts == RESTARTS_IN_A_LOOP;
}
