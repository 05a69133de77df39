#include "harness/atari/computer/tryout.h"

#include "harness/atari/computer/controls.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"

enum {
    RELEASE_FRAMES = 4,
    MOST_CONTROLS = 160,
    UNLIKELY_KEY = 0x63, /* the keypad's opening bracket */
    SOME_DIGIT = 0x08,
    SEEN_WORTH = 1000, /* edges: an answer that shows is the likeliest way on */
    /* Keys that steer lead to so many pictures. More are typing. */
    LEAST_KEY_PICTURES = 3,
    MOST_KEY_PICTURES = 16,
    POINTER_LINES = 64, /* that a pointer takes in two places */
    /* Of so many walks, so many end in different pictures unless they are in a menu. */
    WALKS = 24,
    LEAST_WALK_ENDS = 12,
    WALK_STEPS = 5,
    STEP_FRAMES = 16,
    SETTLING_FRAMES = 16,
};

/* What came of holding one control. */
typedef struct {
    controls_t control;
    uint64_t pixels, pictures; /* hashes of all its frames */
    uint64_t comparisons;
    uint32_t lines[TWINBEAM_HEIGHT]; /* of the last */
    int worth;
    bool runs_more; /* than with no key or an unlikely one, be it known or not */
    bool stops, asks;
} response_t;

typedef struct {
    computer_machine_t *machine;
    snapshot_t start;
    uint8_t known[EDGE_COUNT], usual[EDGE_COUNT], edges[EDGE_COUNT];
    response_t responses[MOST_CONTROLS];
    int count;
} trying_t;

int steering_shift(steering_t steering)
{
    static const int shifts[] = {0, ST_CURSOR_SHIFT, ST_JOYPAD_SHIFT, ST_MOUSE_SHIFT,
                                 ST_PORT_0_SHIFT};
    return shifts[steering];
}

static void note_comparison(void *context, uint32_t a, uint32_t b, int size)
{
    (void)size;
    uint64_t *hash = context;
    *hash = (*hash ^ *hash >> 29 ^ ((uint64_t)a << 32 | b)) * UINT64_C(0x9E3779B97F4A7C15);
}

static response_t try_control(trying_t *trying, controls_t control)
{
    computer_machine_t *machine = trying->machine;
    st_evidence_t *evidence = &machine->st->evidence;
    response_t response = {.control = control};
    memset(trying->edges, 0, sizeof trying->edges);
    evidence->asked_for_key = evidence->read_joypad = false;
    computer_machine_watch(
        machine, &(st_hooks_t){.context = &response.comparisons, .compare = note_comparison});
    for (int i = 0; i < TRYOUT_PRESS_FRAMES + RELEASE_FRAMES; i++) {
        computer_machine_run(machine, i < TRYOUT_PRESS_FRAMES ? control : 0, trying->edges);
        response.pixels =
            hash_more(response.pixels, machine->history.lines, sizeof machine->history.lines);
        response.pictures = 31 * response.pictures + machine->history.picture;
    }
    computer_machine_watch(machine, NULL);
    memcpy(response.lines, machine->history.lines, sizeof response.lines);
    response.worth = count_new_edges(trying->edges, trying->known);
    response.runs_more = count_new_edges(trying->edges, trying->usual) > 0;
    response.stops = machine->history.stopped_at;
    response.asks = evidence->asked_for_key || evidence->read_joypad;
    computer_machine_restore(machine, &trying->start);
    return response;
}

static void learn_edges(trying_t *trying)
{
    for (int i = 0; i < EDGE_COUNT; i++) {
        trying->known[i] |= trying->edges[i];
        trying->usual[i] |= trying->edges[i];
    }
}

static const response_t *response_to(const trying_t *trying, controls_t control)
{
    const response_t *response = trying->responses;
    while (response->control != control)
        response++;
    return response;
}

/* Opposite directions take the same time to report, so only the program can tell them apart. */
static bool tells_apart(const trying_t *trying, controls_t one, controls_t other)
{
    const response_t *a = response_to(trying, one), *b = response_to(trying, other);
    return a->pixels != b->pixels && !a->stops && !b->stops;
}

static bool is_first_with_its_pixels(const trying_t *trying, const response_t *key)
{
    const response_t *first = trying->responses;
    while (first < key && !(st_control_is_key(first->control) && first->pixels == key->pixels))
        first++;
    return first == key;
}

static void find_steering(const trying_t *trying, const response_t *any_key, tryout_t *tryout)
{
    for (steering_t steering = 0; steering < STEERED_BY_OTHER_KEYS; steering++) {
        const controls_t up = (controls_t)CONTROL_UP << steering_shift(steering);
        for (int axis = 0; axis < 4; axis += 2)
            if (tells_apart(trying, up << axis, up << (axis + 1))) {
                tryout->steers[tryout->steer_count++] = up << (axis + 1);
                tryout->steers[tryout->steer_count++] = up << axis;
                tryout->steering = steering;
            }
        if (tryout->steer_count > 0)
            return;
    }
    int pictures = 0, steers = 0;
    for (const response_t *it = trying->responses; it < trying->responses + trying->count; it++) {
        if (!st_control_is_key(it->control) || it->stops || !is_first_with_its_pixels(trying, it))
            continue;
        pictures++;
        if (it->pixels != any_key->pixels && steers < MOST_STEERS)
            tryout->steers[steers++] = it->control;
    }
    tryout->is_typing = pictures > MOST_KEY_PICTURES;
    if (pictures >= LEAST_KEY_PICTURES && !tryout->is_typing) {
        tryout->steering = STEERED_BY_OTHER_KEYS;
        tryout->steer_count = steers;
    }
}

static bool moves_pointer(const trying_t *trying, const tryout_t *tryout)
{
    bool is_small = tryout->steering == STEERED_BY_MOUSE && tryout->steer_count == MOST_STEERS;
    for (int i = 0; is_small && i < MOST_STEERS; i += 2)
        is_small =
            count_changed_lines(response_to(trying, tryout->steers[i])->lines,
                                response_to(trying, tryout->steers[i + 1])->lines) <= POINTER_LINES;
    return is_small;
}

/* All walks take the same time, so what moves by itself ends alike in each. */
static bool has_few_ends(trying_t *trying, const tryout_t *tryout)
{
    computer_machine_t *machine = trying->machine;
    rng_t rng = rng_stream(0, 0);
    uint64_t ends[LEAST_WALK_ENDS];
    int count = 0;
    for (int walk = 0; count < LEAST_WALK_ENDS && count + WALKS - walk >= LEAST_WALK_ENDS; walk++) {
        st_script_t script = {0};
        for (int step = 0; step < WALK_STEPS; step++) {
            const int length = rng_between(&rng, 3, STEP_FRAMES - 3);
            script_hold(&script, tryout->steers[rng_below(&rng, (uint32_t)tryout->steer_count)],
                        length);
            script_hold(&script, 0, STEP_FRAMES - length);
        }
        script_hold(&script, 0, SETTLING_FRAMES);
        script_run(&script, machine, NULL);
        ends[count] = hash_bytes(machine->history.lines, sizeof machine->history.lines);
        int first = 0;
        while (ends[first] != ends[count])
            first++;
        count += first == count;
        computer_machine_restore(machine, &trying->start);
    }
    return count < LEAST_WALK_ENDS;
}

static bool compares(const trying_t *trying, controls_t one, controls_t other)
{
    return response_to(trying, one)->comparisons != response_to(trying, other)->comparisons;
}

static void rank_answers(trying_t *trying, tryout_t *tryout)
{
    while (tryout->answer_count < MOST_ANSWERS) {
        response_t *best = NULL;
        for (response_t *it = trying->responses; it < trying->responses + trying->count; it++)
            best = !it->stops && it->worth > (best ? best->worth : 0) ? it : best;
        if (!best)
            return;
        tryout->answers[tryout->answer_count++] = best->control;
        best->worth = 0;
    }
}

tryout_t tryout_make(computer_machine_t *machine, const uint8_t *known)
{
    tryout_t tryout = {.steering = NOT_STEERED};
    if (machine->history.stopped_at)
        return tryout;
    trying_t *trying = allocate(1, sizeof *trying);
    trying->machine = machine;
    trying->start = computer_machine_save(machine);
    if (known)
        memcpy(trying->known, known, sizeof trying->known);
    const response_t idle = try_control(trying, 0);
    learn_edges(trying);
    /* What any key does is no answer to one, unless it shows: then that screen waits for any. */
    const response_t any_key = try_control(trying, st_key(UNLIKELY_KEY));
    tryout.quits_at_any_key = any_key.stops;
    if (any_key.pictures == idle.pictures || any_key.stops)
        learn_edges(trying);

    for (const control_t *control = st_play_format.controls; control->name; control++) {
        response_t response = try_control(trying, control->value);
        const bool shows = response.pictures != idle.pictures;
        response.worth += response.worth && shows ? SEEN_WORTH : 0;
        tryout.responds |= response.stops || (shows && response.runs_more);
        trying->responses[trying->count++] = response;
    }
    tryout.quits_at_any_key |= response_to(trying, CONTROL_FIRE_2)->stops ||
                               response_to(trying, st_key(ST_RETURN_KEY))->stops;
    tryout.listens = idle.asks ||
                     compares(trying, st_key(UNLIKELY_KEY), st_key(UNLIKELY_KEY + 1)) ||
                     compares(trying, CONTROL_UP, CONTROL_DOWN);
    find_steering(trying, &any_key, &tryout);
    tryout.kind = tryout.steering == NOT_STEERED   ? SCREEN_UNSTEERED
                  : moves_pointer(trying, &tryout) ? SCREEN_POINTER
                  : has_few_ends(trying, &tryout)  ? SCREEN_MENU
                                                   : SCREEN_PLAY;
    rank_answers(trying, &tryout);
    if (tryout.kind != SCREEN_PLAY && (tryout.listens || tryout.is_typing))
        tryout.password = password_find(
            machine,
            tryout.is_typing || response_to(trying, st_key(SOME_DIGIT))->pixels != idle.pixels);
    computer_machine_discard(&trying->start);
    free(trying);
    return tryout;
}
