#include "harness/atari/computer/way_on.h"

#include "harness/atari/computer/controls.h"
#include "harness/base/memory.h"

enum {
    ANSWER_FRAMES = 40,
    HOLD_FRAMES = 3 * ST_FRAMES_A_SECOND,
    SEEN_WORTH = 1000, /* edges */
    NEW_SCREEN_LINES = 120,
    NEW_SCREEN_EDGES = 16,
    MENU_STEPS = 6,
    /* A fast mouse goes 8 pixels a frame, and a slow one 2. So the clicks are 32 by 12 apart. */
    HOMING_FRAMES = 44,
    CLICK_COLUMNS = 10,
    COLUMN_FRAMES = 4,
    CLICK_ROWS = 16,
    ROW_FRAMES = 6,
    CLICK_FRAMES = 4,

    ONE_KEY = 0x02,
    F1_KEY = 0x3B,
};

#define MOUSE(direction) ((controls_t)(direction) << ST_MOUSE_SHIFT)
#define FAST_MOUSE(direction) MOUSE((direction) | CONTROL_FIRE)
#define LEFT_BUTTON ((controls_t)1 << ST_BUTTON_SHIFT)
#define PAD_A ((controls_t)CONTROL_FIRE << ST_JOYPAD_SHIFT)

typedef struct {
    computer_machine_t *machine;
    uint8_t known[EDGE_COUNT], edges[EDGE_COUNT];
    int least_lines, least_edges;
    st_script_t walk; /* to where the machine stands */
    way_on_t best;
    int worth;
} way_chooser_t;

bool is_go_on_control(controls_t control)
{
    return control == CONTROL_FIRE || control == CONTROL_FIRE_2 || control == LEFT_BUTTON ||
           control == st_key(ST_RETURN_KEY);
}

static void try_script(way_chooser_t *chooser, const st_script_t *script)
{
    computer_machine_t *machine = chooser->machine;
    const controls_t last = script->presses[script->count - 1].held;
    const snapshot_t start = computer_machine_save(machine);
    memset(chooser->edges, 0, sizeof chooser->edges);
    script_run(script, machine, chooser->edges);
    const st_history_t pressed = machine->history;
    chooser->best.ends_slowly |= pressed.stopped_at && is_go_on_control(last);
    const int most = count_new_edges(chooser->edges, chooser->known);
    if (!pressed.stopped_at && most >= chooser->least_edges && most + SEEN_WORTH > chooser->worth) {
        computer_machine_restore(machine, &start);
        script_run(&(st_script_t){.frames = script->frames}, machine, chooser->known);
        const int edges = count_new_edges(chooser->edges, chooser->known);
        const bool shows = pressed.picture != machine->history.picture;
        const int lines = MAX(count_changed_lines(pressed.lines, machine->history.lines), shows);
        const int worth = edges + (shows ? SEEN_WORTH : 0);
        if (edges >= chooser->least_edges && lines >= chooser->least_lines &&
            worth > chooser->worth) {
            chooser->worth = worth;
            chooser->best.script = chooser->walk;
            script_append(&chooser->best.script, script);
            chooser->best.shows = shows;
        }
    }
    computer_machine_restore(machine, &start);
    computer_machine_discard(&start);
}

static void try_press(way_chooser_t *chooser, controls_t control, int frames, int frames_after)
{
    st_script_t script = {0};
    script_hold(&script, control, frames);
    script_hold(&script, 0, frames_after);
    try_script(chooser, &script);
}

static void try_password(way_chooser_t *chooser, const password_t *password)
{
    for (int presses_return = 0; password->length && presses_return < 2; presses_return++) {
        st_script_t script = password_script(password, presses_return);
        script_hold(&script, 0, ANSWER_FRAMES);
        try_script(chooser, &script);
    }
}

static void walk(way_chooser_t *chooser, controls_t control, int frames)
{
    st_script_t step = {0};
    script_hold(&step, control, frames);
    script_run(&step, chooser->machine, chooser->known);
    script_append(&chooser->walk, &step);
}

static void try_items(way_chooser_t *chooser, const tryout_t *tryout, const snapshot_t *start)
{
    const controls_t fire =
        tryout->steering == STEERED_BY_MOUSE ? LEFT_BUTTON
        : tryout->steering == STEERED_BY_JOYPAD || tryout->steering == STEERED_BY_PORT_0
            ? (controls_t)CONTROL_FIRE << steering_shift(tryout->steering)
            : CONTROL_FIRE;
    const controls_t buttons[] = {fire, CONTROL_FIRE_2, st_key(ST_RETURN_KEY)};
    const st_history_t *history = &chooser->machine->history;
    for (int way = 0; way < tryout->steer_count; way++) {
        /* The first item is tried once. */
        for (int step = way > 0; step <= MENU_STEPS && !history->stopped_at; step++) {
            const uint64_t before = history->picture;
            if (step > 0) {
                walk(chooser, tryout->steers[way], TRYOUT_PRESS_FRAMES / 2);
                walk(chooser, 0, TRYOUT_PRESS_FRAMES);
            }
            if (step > 1 && history->picture == before)
                break;
            for (size_t i = 0; i < COUNT_OF(buttons); i++)
                try_press(chooser, buttons[i], TRYOUT_PRESS_FRAMES, ANSWER_FRAMES);
        }
        computer_machine_restore(chooser->machine, start);
        chooser->walk = (st_script_t){0};
    }
}

static void try_clicks(way_chooser_t *chooser)
{
    walk(chooser, FAST_MOUSE(CONTROL_UP | CONTROL_LEFT), HOMING_FRAMES);
    for (int row = 0; row < CLICK_ROWS; row++) {
        walk(chooser, MOUSE(CONTROL_DOWN), ROW_FRAMES);
        const snapshot_t start = computer_machine_save(chooser->machine);
        const st_script_t way_down = chooser->walk;
        for (int column = 0; column < CLICK_COLUMNS; column++) {
            walk(chooser, FAST_MOUSE(CONTROL_RIGHT), column ? COLUMN_FRAMES : COLUMN_FRAMES / 2);
            try_press(chooser, LEFT_BUTTON, CLICK_FRAMES, 2 * CLICK_FRAMES);
        }
        computer_machine_restore(chooser->machine, &start);
        computer_machine_discard(&start);
        chooser->walk = way_down;
    }
}

static way_chooser_t *chooser_open(computer_machine_t *machine, const uint8_t *known)
{
    way_chooser_t *chooser = allocate(1, sizeof *chooser);
    chooser->machine = machine;
    chooser->least_edges = 1;
    memcpy(chooser->known, known, sizeof chooser->known);
    return chooser;
}

static way_on_t chooser_close(way_chooser_t *chooser)
{
    const way_on_t best = chooser->best;
    free(chooser);
    return best;
}

way_on_t way_on_find(computer_machine_t *machine, const tryout_t *tryout, const uint8_t *known)
{
    way_chooser_t *chooser = chooser_open(machine, known);
    const snapshot_t start = computer_machine_save(machine);
    chooser->least_lines =
        tryout->kind == SCREEN_PLAY ? NEW_SCREEN_LINES : tryout->kind != SCREEN_UNSTEERED;
    chooser->least_edges = tryout->kind == SCREEN_PLAY ? NEW_SCREEN_EDGES : 1;
    try_password(chooser, &tryout->password);
    for (int i = 0; i < tryout->answer_count && !(tryout->is_typing && chooser->worth); i++) {
        bool steers = false;
        for (int way = 0; way < tryout->steer_count; way++)
            steers |= tryout->steers[way] == tryout->answers[i];
        steers |=
            tryout->steering < STEERED_BY_OTHER_KEYS && tryout->answers[i] & MOUSE(ST_DIRECTIONS);
        if (!steers || (tryout->steering == STEERED_BY_OTHER_KEYS && tryout->kind == SCREEN_MENU))
            try_press(chooser, tryout->answers[i], TRYOUT_PRESS_FRAMES, ANSWER_FRAMES);
    }
    if (tryout->kind == SCREEN_MENU)
        try_items(chooser, tryout, &start);
    if (tryout->kind == SCREEN_POINTER)
        try_clicks(chooser);
    computer_machine_restore(machine, &start);
    computer_machine_discard(&start);
    return chooser_close(chooser);
}

way_on_t way_on_by_holding(computer_machine_t *machine, const uint8_t *known)
{
    const controls_t controls[] = {CONTROL_FIRE_2, CONTROL_FIRE,   st_key(ST_RETURN_KEY), PAD_A,
                                   LEFT_BUTTON,    st_key(F1_KEY), st_key(ONE_KEY)};
    way_chooser_t *chooser = chooser_open(machine, known);
    chooser->least_lines = 1;
    for (size_t i = 0; i < COUNT_OF(controls); i++)
        try_press(chooser, controls[i], HOLD_FRAMES, ANSWER_FRAMES);
    return chooser_close(chooser);
}
