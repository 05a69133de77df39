#include "harness/atari/emulators/calibrate.h"

#include <string.h>

#include "harness/atari/emulators/session.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "models/common/util.h"

enum {
    PROBE_TICKS = 16,
    MAX_LAG_TICKS = 3,
    MAX_LAG_VBLS = 3,
    PROBE_VBLS = 200,
    MAX_LATE_START = 100,
};

/* The hashes of the frames that end 1, 2... VBLs after each tick; 0 where there is none. */
typedef struct {
    uint64_t after[PROBE_VBLS + 1][MAX_LAG_VBLS + 1];
    ending_t ending;
} lag_probe_t;

static void keep_frame(lag_probe_t *probe, session_t *session, int ticks, picture_t *picture)
{
    uint64_t hash = 0;
    for (int tick = MIN(session->ticks, ticks); tick > 0; tick--) {
        int since = session->vbl - session->tick_vbls[tick];
        if (since > MAX_LAG_VBLS)
            break;
        if (since > 0 && !hash && session_picture(session, picture))
            hash = hash_picture(picture);
        probe->after[tick][since] = hash;
    }
}

/* Movement tells the lags apart, but only if both sides get it on the same tick. */
static void shoot(lag_probe_t *probe, const hatari_setup_t *setup, const hatari_side_t *side,
                  problem_t *problem)
{
    int ticks = setup->by_tick ? PROBE_TICKS : PROBE_VBLS;
    controls_t controls[PROBE_TICKS] = {0};
    for (int i = 0; i < PROBE_TICKS && setup_is_exact(setup); i++)
        controls[i] = i < PROBE_TICKS / 2 ? CONTROL_RIGHT : CONTROL_LEFT | CONTROL_DOWN;
    session_t *session =
        session_open(setup, side, (feed_t){controls, .ticks = PROBE_TICKS}, problem);
    picture_t picture = picture_new(ATARI_WIDTH, ATARI_HEIGHT);
    while ((session->ticks < ticks || session->vbl < session->tick_vbls[ticks] + MAX_LAG_VBLS) &&
           session_next_vbl(session))
        keep_frame(probe, session, ticks, &picture);
    probe->ending = session->ending;
    picture_free(&picture);
    session_close(session);
}

static uint64_t frame_of(const lag_probe_t *probe, lag_t lag, int tick)
{
    tick += lag.start + lag.ticks;
    return tick <= PROBE_VBLS ? probe->after[tick][lag.vbls] : 0;
}

typedef struct {
    lag_t lags[2];
    int compared, alike;
    int moves_alike; /* still pictures agree under any lag, so these are what counts */
} fit_t;

static void try_lags(const lag_probe_t probes[2], lag_t a, lag_t b, fit_t *best)
{
    fit_t fit = {.lags = {a, b}};
    for (int tick = 1; frame_of(&probes[0], a, tick) && frame_of(&probes[1], b, tick); tick++) {
        uint64_t frame = frame_of(&probes[0], a, tick);
        bool alike = frame == frame_of(&probes[1], b, tick);
        fit.compared++;
        fit.alike += alike;
        fit.moves_alike += alike && frame != frame_of(&probes[0], a, tick - 1) &&
                           frame != frame_of(&probes[1], b, tick - 1);
    }
    if (!best->lags[0].vbls || fit.moves_alike > best->moves_alike)
        *best = fit;
}

/* A flip takes a fixed number of VBLs however long a tick lasts, so those are tried first. */
static void fit_by_tick(const lag_probe_t probes[2], fit_t *best)
{
    for (int ticks = 0; ticks <= MAX_LAG_TICKS; ticks++)
        for (int a = 1; a <= MAX_LAG_VBLS; a++)
            for (int b = 1; b <= MAX_LAG_VBLS; b++) {
                try_lags(probes, (lag_t){0, ticks, a}, (lag_t){0, 0, b}, best);
                try_lags(probes, (lag_t){0, 0, a}, (lag_t){0, ticks, b}, best);
            }
}

static void fit_by_vbl(const lag_probe_t probes[2], fit_t *best)
{
    const lag_t prompt = {.vbls = 1};
    for (lag_t late = prompt; late.start <= MAX_LATE_START; late.start++) {
        try_lags(probes, late, prompt, best);
        try_lags(probes, prompt, late, best);
    }
}

static bool check_endings(const hatari_setup_t *setup, const lag_probe_t probes[2],
                          problem_t *problem)
{
    bool never_ticks = true;
    for (int i = 0; i < 2; i++) {
        const ending_t *ending = &probes[i].ending;
        const hatari_side_t *side = &setup->sides[i];
        never_ticks &= ending->kind == STOP_HUNG && ending->tick == 0;
        if (ending->kind == STOP_QUIT && ending->tick < (setup->by_tick ? 1 : MAX_LATE_START))
            problem_set(problem, "%s: quits at once on the %s; %s", side->path,
                        atari_name(side->machine),
                        i == 1 && !setup_has_one_machine(setup)
                            ? "if it is for the STe alone, compare two builds with --base"
                        : side->tos ? "check its data files, --memory and --machine"
                                    : GET_EMUTOS);
    }
    if (never_ticks && setup->by_tick)
        problem_set(problem,
                    "%s: does not reach its tick within a minute, even with fire pressed; check "
                    "--tick%s",
                    setup->sides[0].path,
                    setup->sides[0].tos ? "" : ", and whether it needs --tos");
    return !problem_is_set(problem);
}

static bool measure(const hatari_setup_t *setup, fit_t *best, problem_t *problem)
{
    lag_probe_t *probes = allocate(2, sizeof *probes);
    for (int i = 0; i < 2 && !problem_is_set(problem); i++)
        shoot(&probes[i], setup, &setup->sides[i], problem);
    (setup->by_tick ? fit_by_tick : fit_by_vbl)(probes, best);
    bool sound = check_endings(setup, probes, problem);
    free(probes);
    return sound;
}

/* Of all that a measurement depends on. The files are pinned, so their paths stand for them. */
static uint64_t hash_setup(const hatari_setup_t *setup)
{
    const int shared[] = {setup->megabytes, setup->by_tick, setup->by_variable, setup->guard};
    uint64_t hash = hash_bytes(shared, sizeof shared);
    for (const hatari_side_t *side = setup->sides; side < setup->sides + 2; side++) {
        const place_t places[] = {side->tick, side->joystick, side->guard_variable};
        const char *tos = side->tos ? side->tos : "";
        hash = hash_more(hash, places, sizeof places);
        hash = hash_more(hash, &side->machine, sizeof side->machine);
        hash = hash_more(hash, side->path, strlen(side->path));
        hash = hash_more(hash, tos, strlen(tos));
    }
    return hash;
}

/* A campaign's jobs take what their supervisor has measured. */
bool calibrate(hatari_setup_t *setup, problem_t *problem)
{
    char name[32];
    text_format(name, sizeof name, "lags %s", hash_text(hash_setup(setup)).digits);
    fit_t best = {0};
    uint8_t *known = pinned_recall(name, &(size_t){0});
    if (known)
        memcpy(&best, known, sizeof best);
    else if (!measure(setup, &best, problem))
        return false;
    free(known);
    pinned_keep(name, &best, sizeof best);
    for (int i = 0; i < 2; i++)
        setup->sides[i].lag = best.lags[i];
    setup->probed_ticks = best.compared;
    setup->probed_alike = best.alike;
    return true;
}
