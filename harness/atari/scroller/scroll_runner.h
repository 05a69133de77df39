/* Steps an engine through a play, as an STe and as an STf, and compares what they display. */
#ifndef HARNESS_ATARI_SCROLLER_SCROLL_RUNNER_H
#define HARNESS_ATARI_SCROLLER_SCROLL_RUNNER_H

#include "harness/atari/scroller/sandbox.h"
#include "models/scroll/reference.h"
#include "models/scroll/scroller.h"

/* Sets of sides are bit masks. */
enum { SIDE_STE, SIDE_STF, SIDE_BASE_STE, SIDE_BASE_STF, SIDE_COUNT };
enum { BOTH_MACHINES = 1 << SIDE_STE | 1 << SIDE_STF, EVERY_SIDE = (1 << SIDE_COUNT) - 1 };

enum { RECENT_FRAMES = MAX_LAG + MAX_PERIOD };

/* What is fuzzed. */
typedef struct {
    rules_t rules, base_rules;
    design_t design;       /* of the built-in engine, which runs when there is no plug-in */
    plugin_t plugin, base; /* each has a null name if it is not used */
    renderer_t renderer;
} bench_t;

typedef struct {
    st_machine_t *machine;
    uint8_t *ram;
    scroller_t *scroller; /* the built-in engine's state; or else */
    sandbox_t *sandbox;
    bool is_running;       /* it has drawn the current frame */
    sandbox_fault_t fault; /* why it stopped */
    int fault_frame;

    view_t view;      /* what it should display, unless it is the base's */
    bool is_due;      /* its first picture is */
    world_t *lagging; /* the view's world, for a machine that skips frames or shows them late */
} side_t;

typedef struct {
    const bench_t *bench;
    problem_t *failure;
    pid_t owner;
    const scroll_play_t *play;
    uint32_t cast;
    world_t *world;
    int side_count;
    side_t sides[SIDE_COUNT];

    /* The STf keeps the same strip as the STe, and copies its screen from there. Its wrong cells
       are then looked at in the strip, which is found through the STe's recent lines. */
    bool stf_copies_strip;
    shifter_line_t recent_lines[RECENT_FRAMES][TWINBEAM_HEIGHT];

    view_t referenced; /* what the fast reference holds; its world is null if nothing */
    fast_reference_t reference;
    screen_t expected, seen;
} scroll_runner_t;

scroll_runner_t *scroll_runner_new(const bench_t *bench, problem_t *failure);
void scroll_runner_free(scroll_runner_t *runner);

/* The play must outlive the run. `cast` is as in world_step(). A machine that the engine is not
   for stays still. */
void scroll_runner_start(scroll_runner_t *runner, const scroll_play_t *play, uint32_t cast,
                         unsigned sides);
/* False after the last frame. A side that faults stops, and the others go on. */
bool scroll_runner_step(scroll_runner_t *runner);
/* Starts a run of all actors, and steps to a frame. */
void scroll_runner_seek(scroll_runner_t *runner, const scroll_play_t *play, unsigned sides,
                        int frame);
/* Whether a running machine's picture is unlike the reference's, or the base's if there is one. */
bool scroll_runner_find_errors(scroll_runner_t *runner, int side, errors_t *errors);
/* The same, against any view. */
bool scroll_runner_compare(scroll_runner_t *runner, int side, const view_t *view, errors_t *errors);
/* Whether a side faulted in a process that had run other plays, which might be to blame. If so,
   the next run gets a new one. */
bool scroll_runner_fault_is_doubtful(const scroll_runner_t *runner);

/* The first `size` bytes of RAM at power-on; `contents` is as in scroll_play_t. */
void fill_st_ram(uint8_t *ram, size_t size, int contents);
/* TWINBEAM_STE or TWINBEAM_STF. */
int side_machine_type(int side);
const machine_rules_t *side_rules(const scroll_runner_t *runner, int side);
/* "STe" or "STf". */
const char *side_machine_name(int side);

#endif
