#include "harness/atari/scroller/layout.h"

enum {
    STILL_FRAMES = 3, /* enough to see every buffer */
    MARKER_LOOK = 3,  /* a box of random colours */
};

/* Frames for which the camera must stand still, for every buffer to have been on display. */
static int still_frames(const machine_rules_t *machine)
{
    return machine->lag + machine->phase + STILL_FRAMES * machine->period;
}

int measure_ring(scroll_runner_t *runner, scroll_play_t *scratch)
{
    const rules_t *rules = &runner->bench->rules;
    const machine_rules_t *machine = side_rules(runner, SIDE_STE);
    const area_t area = rules->area;
    int still = still_frames(machine), height = area_size(area).y;
    int frames = rules->speed.y ? rules_camera_limit(rules).y / rules->speed.y + 1 : 0;
    *scratch = (scroll_play_t){.level = 1, .frame_count = MIN(still + frames, PLAY_MAX_FRAMES)};
    for (int i = still; i < scratch->frame_count; i++)
        scratch->camera[i].y = INT16_MAX;
    scroll_play_normalise(scratch, rules);

    uint32_t at_top[STILL_FRAMES * TWINBEAM_HEIGHT];
    const side_t *side = &runner->sides[SIDE_STE];
    int count = 0;
    scroll_runner_start(runner, scratch, 0, 1u << SIDE_STE);
    for (int frame = 1; scroll_runner_step(runner) && side->is_running; frame++) {
        const shifter_line_t *lines = side->machine->lines + area.top;
        bool is_new =
            machine_drawn_frame(machine, frame) != machine_drawn_frame(machine, frame - 1);
        for (int line = 0; is_new && frame <= still && line < height; line++)
            at_top[count++] = lines[line].address;
        int down = view_window(&side->view).top - rules_window(rules, (point_t){0, 0}).top;
        for (int line = 0; frame > still && line < height; line += height - 1)
            for (int i = 0; i < count; i++) {
                int period = down + line - i % height;
                if (at_top[i] == lines[line].address && period > 0)
                    return period >= height ? period : 0;
            }
    }
    return 0;
}

bool measure_copying(scroll_runner_t *runner, scroll_play_t *scratch)
{
    const machine_rules_t *machine = side_rules(runner, SIDE_STE);
    const side_t *ste = &runner->sides[SIDE_STE], *stf = &runner->sides[SIDE_STF];
    if (machine->period > 1 || machine->lag > 0)
        return false;
    *scratch = (scroll_play_t){
        .level = 1, .ram = 2, .frame_count = still_frames(side_rules(runner, SIDE_STF))};
    scroll_runner_start(runner, scratch, 0, BOTH_MACHINES);
    const area_t area = runner->bench->rules.area;
    while (scroll_runner_step(runner) && ste->is_running && stf->is_running) {
        const shifter_line_t *lines = ste->machine->lines;
        uint32_t first = lines[area.top].address, stride = lines[area.top + 1].address - first;
        size_t size = (size_t)stride * (size_t)area_size(area).y / 2;
        if (stride > SCREEN_LINE_BYTES && first + size <= ST_RAM_SIZE &&
            memcmp(ste->ram + first, stf->ram + first, size) == 0)
            return true;
    }
    return false;
}

/* A sprite in the play area, on a wrong cell's line, that starts at the edge of a cell. It is at
   another place on each frame, so that no buffer has it from before. */
static actor_t marker_for(const wrong_cell_t *wrong_cell, const rules_t *rules,
                          const scroll_play_t *play)
{
    const art_t *art = rules->art;
    actor_t marker = {.first = wrong_cell->drawn,
                      .last = wrong_cell->drawn,
                      .width = art->image_count ? art->images[0].width : rules->largest.x,
                      .height = art->image_count ? art->images[0].height : rules->largest.y,
                      .look = art->image_count ? 0 : MARKER_LOOK};
    area_t window = rules_window(rules, play->camera[wrong_cell->drawn - 1]);
    int places = MAX((area_size(window).x - marker.width) / 16 - 2, 1);
    marker.x = window.left + ((wrong_cell->at.x - window.left) & 15) +
               16 * (1 + wrong_cell->drawn % places);
    marker.y =
        CLAMP(wrong_cell->at.y - marker.height / 2, window.top, window.bottom - marker.height);
    return marker;
}

static void look_for_marker(wrong_cell_t *wrong_cell, const scroll_runner_t *runner,
                            const actor_t *marker)
{
    const side_t *side = &runner->sides[wrong_cell->side];
    const twinbeam_level_t *level = &runner->world->level;
    point_t at = {marker->x, wrong_cell->at.y};
    uint16_t mask;
    planar_t pixels = image_pixels(&runner->world->images[0], 0, at.y - marker->y, &mask);
    /* With the scenery before it, the marker is unlike a copy of its image. */
    planar_t before = level_pixels(level, (point_t){at.x - 16, at.y});
    planar_t marked = planar_cover(level_pixels(level, at), pixels, mask);
    int x = at.x - side->view.corner.x;
    if (marked == level_pixels(level, at) ||
        displayed_pixels(runner, wrong_cell->side, wrong_cell->line, x) == marked)
        return;
    twinbeam_group_t cells[2];
    planar_store(&cells[0], before);
    planar_store(&cells[1], marked);
    const uint8_t *found = memmem(side->ram, ST_RAM_SIZE, cells, sizeof cells);
    if (!found)
        return;
    wrong_cell->is_misfetched = true;
    int cell = (x - 16 + side->machine->lines[wrong_cell->line].dropped) >> 4;
    wrong_cell->drawn_at = (uint32_t)(found - side->ram - cell * GROUP_BYTES);
}

/* An STf has only its base to get wrong, and that moves the first line too. */
static bool is_suspect(const wrong_cell_t *wrong_cell, const rules_t *rules)
{
    return wrong_cell->leads_frame && wrong_cell->wrong && !wrong_cell->is_displaced &&
           !wrong_cell->is_in_strip &&
           (wrong_cell->side == SIDE_STE || wrong_cell->line == rules->area.top);
}

void find_misfetched(scroll_evidence_t *evidence, scroll_runner_t *runner,
                     const scroll_play_t *play, scroll_play_t *scratch)
{
    const rules_t *rules = &runner->bench->rules;
    wrong_cell_t *suspects[PLAY_MAX_FRAMES + 1] = {0}; /* by the frame that was drawn */
    int last_frame = 0, side = evidence->items->side;
    for (wrong_cell_t *each = evidence->items; each < evidence->items + evidence->count; each++)
        if (is_suspect(each, rules) && !suspects[each->drawn]) {
            suspects[each->drawn] = each;
            last_frame = each->frame;
        }
    if (!last_frame)
        return;
    *scratch = *play;
    scratch->level = MAX(play->level, 1);
    scratch->edit_count = 0;
    scratch->actor_count = 1;
    scratch->actors[0] = marker_for(evidence->items, rules, play);
    scroll_runner_start(runner, scratch, EVERY_ACTOR, 1u << side);
    for (int frame = 1; frame <= last_frame; frame++) {
        scratch->actors[0].last = 0;
        if (suspects[frame])
            scratch->actors[0] = marker_for(suspects[frame], rules, play);
        if (!scroll_runner_step(runner) || !runner->sides[side].is_running)
            break;
        wrong_cell_t *wrong_cell = suspects[machine_drawn_frame(side_rules(runner, side), frame)];
        if (wrong_cell && wrong_cell->frame == frame) {
            const actor_t marker = marker_for(wrong_cell, rules, play);
            look_for_marker(wrong_cell, runner, &marker);
        }
    }
    /* A picture that stays for several frames is wrong in the same way on each. */
    for (wrong_cell_t *each = evidence->items; each < evidence->items + evidence->count; each++)
        if (suspects[each->drawn] && suspects[each->drawn]->is_misfetched) {
            each->is_misfetched = true;
            each->drawn_at = suspects[each->drawn]->drawn_at;
        }
}
