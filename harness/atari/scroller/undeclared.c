#include "harness/atari/scroller/undeclared.h"

#include "harness/atari/scroller/declarations.h"
#include "harness/atari/scroller/scenery_fit.h"
#include "harness/atari/scroller/sprite_kinds.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"

/* Runs a still play of one sprite, or of none, until its first picture. */
static void show_sprite(scroll_runner_t *runner, int side, const actor_t *actor,
                        scroll_play_t *play)
{
    const machine_rules_t *machine = side_rules(runner, side);
    *play = (scroll_play_t){
        .level = 1, .frame_count = machine->lag + machine->phase + 1, .actor_count = actor != NULL};
    if (actor) {
        play->actors[0] = *actor;
        play->actors[0].first = 1;
        play->actors[0].last = play->frame_count;
    }
    scroll_runner_seek(runner, play, 1u << side, play->frame_count);
}

static bool is_right_with(scroll_runner_t *runner, int side, uint32_t shown)
{
    view_t view = runner->sides[side].view;
    view.shown = shown;
    return runner->sides[side].is_running &&
           !scroll_runner_compare(runner, side, &view, &(errors_t){0});
}

/* Pushes a sprite out over an edge. Gives the declared guard, unless another fits and it does not.
 */
static int fit_guard(scroll_runner_t *runner, int side, int edge, scroll_play_t *play)
{
    const int declared = side_rules(runner, side)->guard[edge];
    actor_t actor = extreme_sprite(&runner->bench->rules, true);
    area_t window = rules_window(&runner->bench->rules, (point_t){0, 0});
    int size = edge < TWINBEAM_TOP ? actor.width : actor.height;
    int least = 0, most = size - 1; /* the guards that fit so far */
    for (int overhang = 0; overhang < size; overhang++) {
        place_at_edge(&actor, window, edge, overhang);
        show_sprite(runner, side, &actor, play);
        if (!is_right_with(runner, side, 1))
            most = MIN(most, overhang - 1);
        if (!is_right_with(runner, side, 0))
            least = overhang;
    }
    int as_declared = declared == TWINBEAM_NO_GUARD ? size - 1 : MIN(declared, size - 1);
    if (least > most || (least <= as_declared && as_declared <= most))
        return declared;
    return most == size - 1 ? TWINBEAM_NO_GUARD : most;
}

static uint64_t hash_display(scroll_runner_t *runner, int side, const actor_t *actor,
                             scroll_play_t *play)
{
    show_sprite(runner, side, actor, play);
    screen_capture(&runner->seen, runner->sides[side].machine->lines, runner->sides[side].ram);
    return hash_bytes(&runner->seen, sizeof runner->seen);
}

/* Whether it draws a sprite, and the same one whatever image it is handed. */
static bool ignores_images(scroll_runner_t *runner, int side, scroll_play_t *play)
{
    actor_t speckled = extreme_sprite(&runner->bench->rules, true);
    place_in_middle(&speckled, rules_window(&runner->bench->rules, (point_t){0, 0}));
    actor_t solid = speckled;
    solid.look = LOOK_SOLID;
    if (runner->bench->rules.art->image_count)
        return false;
    uint64_t picture = hash_display(runner, side, &solid, play);
    return picture == hash_display(runner, side, &speckled, play) &&
           picture != hash_display(runner, side, NULL, play);
}

static void measure(undeclared_t *undeclared, scroll_runner_t *runner, rules_t *rules)
{
    rules_t *fitted = &undeclared->rules;
    *fitted = *rules;
    scenery_fit_t fits[MACHINE_COUNT] = {SCENERY_UNSTEADY, SCENERY_UNSTEADY};
    for (int side = 0; side < MACHINE_COUNT; side++)
        if (side_rules(runner, side)->runs)
            fits[side] = fit_scenery(runner, side, fitted);
    *rules = *fitted;
    scroll_play_t *play = allocate(1, sizeof *play);
    for (int side = 0; side < MACHINE_COUNT; side++) {
        machine_rules_t *machine = &fitted->machines[side_machine_type(side)];
        undeclared->has_own_scenery |= fits[side] == SCENERY_IS_OWN;
        if (fits[side] == SCENERY_ABSENT && fits[!side] == SCENERY_FITS)
            machine->runs = false;
        if (fits[side] != SCENERY_FITS)
            continue;
        undeclared->has_own_images |= ignores_images(runner, side, play);
        for (int edge = 0;
             rules->enemies > 0 && !rules->enemies_stay_on_screen && edge < EDGE_COUNT; edge++)
            machine->guard[edge] = fit_guard(runner, side, edge, play);
    }
    free(play);
    undeclared->is_measured = true;
}

/* Whether the sign is gone under the runner's present rules. */
static bool is_gone(scroll_runner_t *runner, const scroll_play_t *play, const scroll_sign_t *sign)
{
    const wrong_cell_t *wrong_cell = &sign->wrong_cell;
    errors_t errors;
    if (!side_rules(runner, wrong_cell->side)->runs)
        return true;
    if (sign->fault.kind != FAULT_NONE)
        return false;
    scroll_runner_seek(runner, play, 1u << wrong_cell->side, wrong_cell->frame);
    return !scroll_runner_find_errors(runner, wrong_cell->side, &errors) ||
           !errors.lines[wrong_cell->line];
}

static void tell_settings(const rules_t *declared, const rules_t *fitted, story_t *story)
{
    char settings[400];
    write_declarations(declared, fitted, settings, sizeof settings);
    if (!*settings)
        return;
    story_say(story, STORY_WHAT,
              "A design that the engine does not declare explains this. If it is meant, add to "
              ".settings: \"%s\"",
              settings);
    json_object_set_new(story->facts, "declare", json_string(settings));
}

void tell_undeclared(undeclared_t *undeclared, scroll_runner_t *runner, rules_t *rules,
                     const scroll_play_t *play, const scroll_sign_t *sign, story_t *story)
{
    const rules_t declared = *rules;
    if (sign->fault.kind == FAULT_REGISTER && sign->fault.value == REFUSED_NO_BLITTER) {
        rules_t fitted = declared;
        fitted.machines[TWINBEAM_STE].has_blitter = true;
        fitted.machines[TWINBEAM_STF].runs &= !(sign->sides >> SIDE_STF & 1);
        if (!fitted.machines[TWINBEAM_STE].runs)
            fitted.machines[TWINBEAM_STF].runs = fitted.machines[TWINBEAM_STF].has_blitter = true;
        tell_settings(&declared, &fitted, story);
        return;
    }
    if (sign->cause == SCROLL_HANG && sign->wrong_cell.frame > 1)
        return;
    if (!undeclared->is_measured)
        measure(undeclared, runner, rules);
    *rules = undeclared->rules;
    if (is_gone(runner, play, sign)) {
        tell_settings(&declared, rules, story);
    } else if (sign->fault.kind == FAULT_NONE &&
               (undeclared->has_own_scenery ||
                (undeclared->has_own_images && sign->wrong_cell.covered))) {
        story_say(story, STORY_WHAT,
                  "The engine draws %s of its own, whatever it is handed. If that is meant, give "
                  "them from a function and add to twinbeam_scroller: .own_level = that_function",
                  undeclared->has_own_scenery ? "tiles and a map" : "sprite images");
        json_object_set_new(story->facts, "declare", json_string(".own_level"));
    }
    *rules = declared;
}
