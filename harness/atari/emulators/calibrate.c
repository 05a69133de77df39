#include "harness/atari/emulators/calibrate.h"

#include "harness/atari/emulators/session.h"
#include "harness/base/memory.h"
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
} film_t;

static void keep_frame(film_t *film, session_t *session, int ticks, picture_t *picture)
{
    uint64_t hash = 0;
    for (int tick = MIN(session->ticks, ticks); tick > 0; tick--) {
        int since = session->vbl - session->tick_vbls[tick];
        if (since > MAX_LAG_VBLS)
            break;
        if (since > 0 && !hash && session_picture(session, picture))
            hash = hash_picture(picture);
        film->after[tick][since] = hash;
    }
}

/* Movement tells the lags apart, but only if both sides get it on the same tick. */
static void shoot(film_t *film, const hatari_setup_t *setup, const side_t *side, problem_t *problem)
{
    int ticks = setup->by_tick ? PROBE_TICKS : PROBE_VBLS;
    steering_t play = {.hold_count = 1, .holds = {{ticks, 0}}};
    if (setup_is_exact(setup))
        play =
            (steering_t){.hold_count = 2,
                         .holds = {{ticks / 2, STICK_RIGHT}, {ticks / 2, STICK_LEFT | STICK_DOWN}}};
    session_t *session = session_open(setup, side, &play, problem);
    picture_t picture = picture_new(ATARI_WIDTH, ATARI_HEIGHT);
    while ((session->ticks < ticks || session->vbl < session->tick_vbls[ticks] + MAX_LAG_VBLS) &&
           session_next_vbl(session))
        keep_frame(film, session, ticks, &picture);
    film->ending = session->ending;
    picture_free(&picture);
    session_close(session);
}

static uint64_t frame_of(const film_t *film, lag_t lag, int tick)
{
    tick += lag.start + lag.ticks;
    return tick <= PROBE_VBLS ? film->after[tick][lag.vbls] : 0;
}

typedef struct {
    lag_t lags[2];
    int compared, alike;
    int moves_alike; /* still pictures agree under any lag, so these are what counts */
} fit_t;

static void try_lags(const film_t films[2], lag_t a, lag_t b, fit_t *best)
{
    fit_t fit = {.lags = {a, b}};
    for (int tick = 1; frame_of(&films[0], a, tick) && frame_of(&films[1], b, tick); tick++) {
        uint64_t frame = frame_of(&films[0], a, tick);
        bool alike = frame == frame_of(&films[1], b, tick);
        fit.compared++;
        fit.alike += alike;
        fit.moves_alike += alike && frame != frame_of(&films[0], a, tick - 1) &&
                           frame != frame_of(&films[1], b, tick - 1);
    }
    if (!best->lags[0].vbls || fit.moves_alike > best->moves_alike)
        *best = fit;
}

/* A flip takes a fixed number of VBLs however long a tick lasts, so those are tried first. */
static void fit_by_tick(const film_t films[2], fit_t *best)
{
    for (int ticks = 0; ticks <= MAX_LAG_TICKS; ticks++)
        for (int a = 1; a <= MAX_LAG_VBLS; a++)
            for (int b = 1; b <= MAX_LAG_VBLS; b++) {
                try_lags(films, (lag_t){0, ticks, a}, (lag_t){0, 0, b}, best);
                try_lags(films, (lag_t){0, 0, a}, (lag_t){0, ticks, b}, best);
            }
}

static void fit_by_vbl(const film_t films[2], fit_t *best)
{
    const lag_t prompt = {.vbls = 1};
    for (lag_t late = prompt; late.start <= MAX_LATE_START; late.start++) {
        try_lags(films, late, prompt, best);
        try_lags(films, prompt, late, best);
    }
}

static bool check_endings(const hatari_setup_t *setup, const film_t films[2], problem_t *problem)
{
    bool never_ticks = true;
    for (int i = 0; i < 2; i++) {
        const ending_t *ending = &films[i].ending;
        const side_t *side = &setup->sides[i];
        never_ticks &= ending->kind == ENDING_STALL && ending->tick == 0;
        if (ending->kind == ENDING_EXIT && ending->tick < (setup->by_tick ? 1 : MAX_LATE_START))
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

bool calibrate(hatari_setup_t *setup, problem_t *problem)
{
    film_t *films = allocate(2, sizeof *films);
    for (int i = 0; i < 2 && !problem_is_set(problem); i++)
        shoot(&films[i], setup, &setup->sides[i], problem);
    fit_t best = {0};
    (setup->by_tick ? fit_by_tick : fit_by_vbl)(films, &best);
    for (int i = 0; i < 2; i++)
        setup->sides[i].lag = best.lags[i];
    setup->probed_ticks = best.compared;
    setup->probed_alike = best.alike;
    bool sound = check_endings(setup, films, problem);
    free(films);
    return sound;
}
