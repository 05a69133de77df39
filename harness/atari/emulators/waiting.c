#include "harness/atari/emulators/waiting.h"

#include "harness/atari/emulators/session.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "models/common/util.h"

enum {
    HOLD_TICKS = 8,
    ANSWER_TICKS = 6,
    FEWEST_TICKS = 40,    /* however short the plays are */
    FEWEST_VBLS = 200,    /* which count the time that a program takes to set up */
    KEY_TICKS = 20,       /* for each key: down for the first half */
    QUITTING_TICKS = 100, /* after the last key */
    KEY_RELEASED = 0x80,

    /* A scrolling demo changes this much on many ticks. A title's text or stars do not. */
    PIXELS = ATARI_WIDTH * ATARI_HEIGHT,
    BUSY_PIXELS = PIXELS / 10,
    BUSY_IS_ONE_TICK_IN = 4,
};

/* One program twice: left alone, and given input. */
typedef struct {
    session_t *alone, *played;
    picture_t picture, previous;
    uint64_t *hashes[2]; /* of each, by tick */
    int tick, last_change, busy_ticks;
    int new_pictures; /* ticks on which the input has led to one */
    bool answered;
} waiting_probe_t;

static uint64_t next_hash(waiting_probe_t *probe, session_t *session)
{
    return session_picture_of(session, probe->tick, &probe->picture) ? hash_picture(&probe->picture)
                                                                     : 0;
}

static bool is_shown_alone(const waiting_probe_t *probe, uint64_t hash, int last_tick)
{
    for (int tick = 1; tick <= last_tick; tick++)
        if (probe->hashes[0][tick] == hash)
            return true;
    return false;
}

/* Takes the picture in hand as the next of the program that is left alone. */
static void note_change(waiting_probe_t *probe, uint64_t hash)
{
    int changed = 0;
    for (int i = 0; i < PIXELS; i++) {
        changed += probe->previous.pixels[i] != probe->picture.pixels[i];
        probe->previous.pixels[i] = probe->picture.pixels[i];
    }
    if (changed)
        probe->last_change = probe->tick;
    probe->busy_ticks += changed >= BUSY_PIXELS && !is_shown_alone(probe, hash, probe->tick - 1);
}

/* Says whether both are still running. The keyboard's interrupts take time, so input that is
   ignored can still shift or tear a frame. */
static bool advance(waiting_probe_t *probe)
{
    int tick = ++probe->tick;
    uint64_t alone = probe->hashes[0][tick] = next_hash(probe, probe->alone);
    if (alone)
        note_change(probe, alone);
    uint64_t played = probe->hashes[1][tick] = next_hash(probe, probe->played);
    probe->new_pictures +=
        tick > LAG_TICKS && !is_shown_alone(probe, probe->hashes[1][tick - LAG_TICKS], tick);
    probe->answered |= probe->new_pictures >= ANSWER_TICKS || !alone != !played;
    return alone && played;
}

/* A demo that a key merely ends was not waiting for it. */
static bool goes_on_at_a_key(waiting_probe_t *probe)
{
    static const uint8_t keys[] = {0x39, 0x1C, 0x02, 0x3B}; /* Space, Return, 1, F1 */
    const int key_ticks = (int)COUNT_OF(keys) * KEY_TICKS;
    bool running = true;
    for (int i = 0; running && i < key_ticks + (probe->answered ? QUITTING_TICKS : 0); i++) {
        if (i < key_ticks && i % (KEY_TICKS / 2) == 0) {
            uint8_t code = keys[i / KEY_TICKS] | (i % KEY_TICKS ? KEY_RELEASED : 0);
            debugger_send_from_keyboard(&probe->played->debugger, (uint8_t[]){code, code}, 2);
        }
        running = advance(probe);
    }
    stop_t ending = probe->played->ending.kind;
    return probe->answered && (ending == STOP_NONE || ending == STOP_HUNG);
}

static const char *run_probe(waiting_probe_t *probe, int ticks)
{
    bool running = true;
    while (running && !probe->answered && probe->tick < ticks)
        running = advance(probe);
    if (probe->answered)
        return NULL;
    if (probe->last_change <= (probe->tick + 1) / 2)
        return "the picture stands still whatever the joystick does; if it is loading, raise "
               "--ticks, and if it waits for a key, let fire start it";
    bool busy = probe->busy_ticks * BUSY_IS_ONE_TICK_IN >= probe->tick;
    if (running && !busy && goes_on_at_a_key(probe))
        return "it waits for a key, and only the joystick is played; let fire start it";
    return NULL;
}

const char *waiting_doubt(const hatari_setup_t *setup, problem_t *problem)
{
    const int ticks = MAX(setup->ticks, setup->by_tick ? FEWEST_TICKS : FEWEST_VBLS);
    static const controls_t ways[] = {CONTROL_RIGHT, CONTROL_FIRE, CONTROL_LEFT,
                                      CONTROL_DOWN,  CONTROL_UP,   0};
    controls_t *controls = allocate((size_t)ticks, sizeof *controls);
    for (int i = 0; i < ticks; i++)
        controls[i] = ways[i / HOLD_TICKS % COUNT_OF(ways)];
    const feed_t idle = {&(controls_t){0}, .ticks = 1}, lively = {controls, .ticks = ticks};
    problem_t trouble = {0}; /* a key may lead to a call on TOS, which is no fault of any play */
    waiting_probe_t probe = {.alone = session_open(setup, &setup->sides[0], idle, &trouble),
                             .played = session_open(setup, &setup->sides[0], lively, &trouble),
                             .picture = picture_new(ATARI_WIDTH, ATARI_HEIGHT),
                             .previous = picture_new(ATARI_WIDTH, ATARI_HEIGHT)};
    for (int i = 0; i < 2; i++)
        probe.hashes[i] = allocate(SESSION_MAX_TICKS + 2, sizeof(uint64_t));
    const char *doubt = run_probe(&probe, ticks);
    if (probe.alone->debugger.state == DEBUGGER_BROKEN ||
        probe.played->debugger.state == DEBUGGER_BROKEN)
        problem_set(problem, "%s", trouble.message);
    session_close(probe.alone);
    session_close(probe.played);
    free(controls);
    free(probe.hashes[0]);
    free(probe.hashes[1]);
    picture_free(&probe.previous);
    picture_free(&probe.picture);
    return doubt;
}
