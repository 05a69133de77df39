#include "harness/atari/computer/tryout.h"

#include "harness/atari/computer/controls.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"

enum {
    RELEASE_FRAMES = 4,
    MOST_CONTROLS = 160,
    RETURN_KEY = 0x1C,
    UNLIKELY_KEY = 0x63, /* the keypad's opening bracket */
    SEEN_WORTH = 1000,   /* edges: an answer that shows is the likeliest way on */
    /* Keys that steer lead to so many pictures. More are typing. */
    LEAST_KEY_PICTURES = 3,
    MOST_KEY_PICTURES = 16,
};

/* What came of holding one control. */
typedef struct {
    controls_t control;
    uint64_t pixels, pictures; /* hashes of all its frames */
    int worth;
    bool stops;
} response_t;

typedef struct {
    computer_machine_t *machine;
    snapshot_t start;
    uint8_t known[EDGE_COUNT], edges[EDGE_COUNT];
    response_t responses[MOST_CONTROLS];
    int count;
} trying_t;

int steering_shift(steering_t steering)
{
    static const int shifts[] = {0, ST_CURSOR_SHIFT, ST_JOYPAD_SHIFT, ST_MOUSE_SHIFT,
                                 ST_PORT_0_SHIFT};
    return shifts[steering];
}

static response_t try_control(trying_t *trying, controls_t control)
{
    computer_machine_t *machine = trying->machine;
    response_t response = {.control = control};
    memset(trying->edges, 0, sizeof trying->edges);
    for (int i = 0; i < TRYOUT_PRESS_FRAMES + RELEASE_FRAMES; i++) {
        computer_machine_run(machine, i < TRYOUT_PRESS_FRAMES ? control : 0, trying->edges);
        response.pixels =
            hash_more(response.pixels, machine->history.lines, sizeof machine->history.lines);
        response.pictures = 31 * response.pictures + machine->history.picture;
    }
    for (int i = 0; i < EDGE_COUNT; i++)
        response.worth += trying->edges[i] & ~trying->known[i];
    response.stops = machine->history.stopped_at;
    computer_machine_restore(machine, &trying->start);
    return response;
}

static void learn_edges(trying_t *trying)
{
    for (int i = 0; i < EDGE_COUNT; i++)
        trying->known[i] |= trying->edges[i];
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

static steering_t find_steering(const trying_t *trying)
{
    for (steering_t steering = 0; steering < STEERED_BY_OTHER_KEYS; steering++) {
        const controls_t up = (controls_t)CONTROL_UP << steering_shift(steering);
        if (tells_apart(trying, up, up << 1) || tells_apart(trying, up << 2, up << 3))
            return steering;
    }
    int pictures = 0;
    for (const response_t *it = trying->responses; it < trying->responses + trying->count; it++) {
        const response_t *first = trying->responses;
        while (first < it && !(st_control_is_key(first->control) && first->pixels == it->pixels))
            first++;
        pictures += first == it && st_control_is_key(it->control) && !it->stops;
    }
    return pictures >= LEAST_KEY_PICTURES && pictures <= MOST_KEY_PICTURES ? STEERED_BY_OTHER_KEYS
                                                                           : NOT_STEERED;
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
        response.worth += response.worth && response.pictures != idle.pictures ? SEEN_WORTH : 0;
        trying->responses[trying->count++] = response;
    }
    tryout.quits_at_any_key |= response_to(trying, CONTROL_FIRE_2)->stops ||
                               response_to(trying, st_key(RETURN_KEY))->stops;
    tryout.steering = find_steering(trying);
    rank_answers(trying, &tryout);
    computer_machine_discard(&trying->start);
    free(trying);
    return tryout;
}
