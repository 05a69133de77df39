#include "harness/atari/computer/opening.h"

#include "harness/atari/computer/freeze.h"
#include "harness/atari/computer/way_on.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/game/segment.h"

enum {
    FIRST_WAIT = 4 * SEGMENT_FRAMES, /* each lasts a segment longer than the one before */
    LONGEST_OPENING = 94 * ST_FRAMES_A_SECOND,
    MOST_UNSEEN_PRESSES = 2, /* in a row */
    MENU_LOOKS = 3,          /* a game may answer little while it counts down */
    /* Frames of experiments, in all and once there is a way in. */
    MOST_FRAMES = 50000,
    MORE_FRAMES = 5000,
    MORE_FRAMES_BY_MOUSE = 12000,
    LEAST_MOTION = ST_FRAMES_A_SECOND,
    DEMO_BUSY_ONE_IN = 8, /* frames */
};

typedef struct {
    computer_machine_t *machine;
    opening_t *opening;
    uint8_t known[EDGE_COUNT];
    uint64_t last_frame; /* of the machine's count */
    int most_ways;
    bool has_end, has_menu, is_demo;
} way_finder_t;

typedef struct {
    way_in_t way;
    controls_t last_shown; /* the last press that showed */
    int unseen_presses;
    bool has_clicked;
    bool is_busy; /* most of its picture kept changing in the last wait */
} trail_t;

static void go_on(way_finder_t *finder, const trail_t *from, const way_on_t *next);

static bool may_go_on(const way_finder_t *finder)
{
    return finder->machine->frames_run < finder->last_frame &&
           finder->opening->way_count < finder->most_ways;
}

/* For a program that nothing steers. One that listens for something that no press gave it is at a
   title, however much that moves. */
static bool is_all_there_is(computer_machine_t *machine, const trail_t *trail)
{
    const tryout_t *tryout = &trail->way.tryout;
    const bool has_moved = machine->history.moving_frames >= LEAST_MOTION;
    if (machine->history.stopped_at)
        return has_moved && (!trail->last_shown || is_go_on_control(trail->last_shown));
    if (tryout->quits_at_any_key)
        return has_moved;
    if (tryout->is_typing)
        return false;
    if (trail->is_busy)
        return !tryout->listens || tryout->responds;
    const loop_kind_t loop = freeze_examine(machine).kind;
    return (loop == LOOP_RESTS || loop == LOOP_HALTS) && !machine->history.file_missed_at;
}

static void note_dead_end(way_finder_t *finder, const trail_t *trail)
{
    if (finder->has_end || finder->has_menu || finder->opening->way_count > 0)
        return;
    finder->has_end = true;
    finder->is_demo = is_all_there_is(finder->machine, trail);
    finder->opening->ways[0] = trail->way;
}

/* Nothing tells a game that is played with a pointer from its menus, so each screen after a click
   is taken for the game. */
static void note_screen(way_finder_t *finder, const trail_t *trail)
{
    opening_t *opening = finder->opening;
    const screen_kind_t kind = trail->way.tryout.kind;
    if (kind == SCREEN_PLAY || (kind == SCREEN_POINTER && trail->has_clicked)) {
        if (opening->way_count == 0)
            finder->last_frame = finder->machine->frames_run +
                                 (kind == SCREEN_PLAY ? MORE_FRAMES : MORE_FRAMES_BY_MOUSE);
        opening->ways[opening->way_count++] = trail->way;
    } else if (kind != SCREEN_UNSTEERED && opening->way_count == 0) {
        finder->has_menu = true;
        opening->ways[0] = trail->way;
    }
}

/* Gives whether there was any. */
static bool follow_ways_on(way_finder_t *finder, trail_t *trail, bool holds)
{
    computer_machine_t *machine = finder->machine;
    tryout_t *tryout = &trail->way.tryout;
    const int ways_in = finder->opening->way_count;
    const snapshot_t start = computer_machine_save(machine);
    bool has_any = false;
    while (may_go_on(finder) &&
           (finder->opening->way_count == ways_in || tryout->kind == SCREEN_POINTER)) {
        const way_on_t next = holds ? way_on_by_holding(machine, finder->known)
                                    : way_on_find(machine, tryout, finder->known);
        tryout->quits_at_any_key |= next.ends_slowly;
        if (next.script.count == 0 || (!next.shows && trail->unseen_presses == MOST_UNSEEN_PRESSES))
            break;
        has_any = true;
        go_on(finder, trail, &next);
        computer_machine_restore(machine, &start);
    }
    computer_machine_discard(&start);
    return has_any;
}

static void wait_a_while(way_finder_t *finder, trail_t *trail, int frames)
{
    const st_history_t *history = &finder->machine->history;
    const int busy_before = history->busy_frames;
    for (int i = 0; i < frames && !history->stopped_at; i++)
        computer_machine_run(finder->machine, 0, finder->known);
    script_hold(&trail->way.script, 0, frames);
    trail->is_busy = (history->busy_frames - busy_before) * DEMO_BUSY_ONE_IN >= frames;
}

/* Gives whether it ended in a dead end. */
static bool wait_and_look(way_finder_t *finder, trail_t *trail)
{
    computer_machine_t *machine = finder->machine;
    tryout_t *tryout = &trail->way.tryout;
    uint64_t code_tried = 0;
    int menu_looks = 0;
    for (int frames = FIRST_WAIT; trail->way.script.frames < LONGEST_OPENING;
         frames += SEGMENT_FRAMES) {
        wait_a_while(finder, trail, frames);
        if (machine->history.stopped_at)
            return true;
        if (!may_go_on(finder))
            return false;
        /* While the same code runs, it would give the same answers. */
        const uint64_t code = hash_bytes(finder->known, EDGE_COUNT);
        const screen_kind_t kind_tried = tryout->kind;
        const bool is_same_code = code == code_tried;
        if (is_same_code && kind_tried == SCREEN_UNSTEERED)
            continue;
        code_tried = code;
        *tryout = tryout_make(machine, finder->known);
        note_screen(finder, trail);
        const bool is_new = !is_same_code || tryout->kind != kind_tried;
        if ((is_new && follow_ways_on(finder, trail, false)) || tryout->kind > SCREEN_MENU)
            return false;
        if (tryout->kind == SCREEN_MENU && ++menu_looks == MENU_LOOKS)
            break;
    }
    return tryout->quits_at_any_key || !follow_ways_on(finder, trail, true);
}

static void go_on(way_finder_t *finder, const trail_t *from, const way_on_t *next)
{
    trail_t *trail = allocate(1, sizeof *trail);
    *trail = *from;
    if (next->shows)
        trail->last_shown = next->script.presses[next->script.count - 1].held;
    trail->unseen_presses = next->shows || !next->script.count ? 0 : from->unseen_presses + 1;
    trail->has_clicked |= next->shows && from->way.tryout.kind == SCREEN_POINTER;
    script_run(&next->script, finder->machine, finder->known);
    script_append(&trail->way.script, &next->script);
    if (wait_and_look(finder, trail))
        note_dead_end(finder, trail);
    free(trail);
}

void opening_find(computer_machine_t *machine, int most_ways, opening_t *opening)
{
    way_finder_t *finder = allocate(1, sizeof *finder);
    const trail_t start = {.way = {.tryout = {.steering = NOT_STEERED}}};
    *opening = (opening_t){.ways = {start.way}};
    finder->machine = machine;
    finder->opening = opening;
    finder->most_ways = most_ways;
    finder->last_frame = machine->frames_run + MOST_FRAMES;
    computer_machine_restart(machine);
    go_on(finder, &start, &(way_on_t){0});
    opening->gets_past = opening->way_count > 0 || (finder->is_demo && !finder->has_menu);
    opening->way_count = MAX(opening->way_count, 1);
    free(finder);
}
