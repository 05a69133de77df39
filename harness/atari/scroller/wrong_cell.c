#include "harness/atari/scroller/wrong_cell.h"

#include <stdlib.h>

static const view_t *view_for(const wrong_cell_t *wrong_cell, const scroll_runner_t *runner)
{
    return &runner->sides[wrong_cell->side].view;
}

static const world_t *world_for(const wrong_cell_t *wrong_cell, const scroll_runner_t *runner)
{
    return view_for(wrong_cell, runner)->world;
}

static uint16_t matches(const wrong_cell_t *wrong_cell, planar_t pixels, uint16_t mask)
{
    return mask & (uint16_t)~planar_unlike(wrong_cell->content, pixels);
}

static uint16_t matches_image(const wrong_cell_t *wrong_cell, const twinbeam_image_t *image,
                              point_t corner, point_t cell)
{
    uint16_t mask;
    planar_t pixels = image_pixels(image, cell.x - corner.x, cell.y - corner.y, &mask);
    return matches(wrong_cell, pixels, mask);
}

static int stride_near(const shifter_line_t *lines, area_t area, int line)
{
    /* Of two steps, at most one is the jump back at a ring's end. */
    lines += MIN(line, area.bottom - 3);
    int first = (int)(lines[1].address - lines[0].address);
    int second = (int)(lines[2].address - lines[1].address);
    int bytes = MAX(first, second);
    return bytes >= SCREEN_LINE_BYTES && bytes % GROUP_BYTES == 0 ? bytes / GROUP_BYTES : 0;
}

/* A cell at the screen's edge is judged whole, since a few pixels match anything by chance. But an
   engine need not draw the unseen part of a sprite. */
static uint16_t wrong_pixels(const wrong_cell_t *wrong_cell, const scroll_runner_t *runner,
                             uint16_t visible)
{
    const twinbeam_frame_t *frame = &world_for(wrong_cell, runner)->frame;
    planar_t expected = level_pixels(&world_for(wrong_cell, runner)->level, wrong_cell->at);
    uint16_t judged = ALL_PIXELS;
    for (const twinbeam_sprite_t *sprite = frame->sprites;
         sprite < frame->sprites + frame->sprite_count; sprite++) {
        uint16_t mask;
        planar_t pixels = image_pixels(sprite->image, wrong_cell->at.x - sprite->x,
                                       wrong_cell->at.y - sprite->y, &mask);
        judged &= visible | (uint16_t)~mask;
        if (view_shows(view_for(wrong_cell, runner), sprite))
            expected = planar_cover(expected, pixels, mask);
    }
    uint16_t wrong = planar_unlike(wrong_cell->content, expected);
    return wrong & visible ? wrong & judged : 0;
}

planar_t displayed_pixels(const scroll_runner_t *runner, int side, int line, int x)
{
    const shifter_line_t *scan = &runner->sides[side].machine->lines[line];
    int fetched = x - scan->blank + scan->dropped;
    uint32_t address = scan->address + (uint32_t)((fetched >> 4) * GROUP_BYTES);
    const uint8_t *ram = runner->sides[side].ram;
    planar_t pixels = planar_join(planar_fetch(ram, address),
                                  planar_fetch(ram, address + GROUP_BYTES), fetched & 15);
    return pixels & planar_spread(pixel_span(scan->blank - x, 16));
}

/* Moves an STf's wrong cell to the cell of the strip that its pixel was copied from, if it was. */
static void follow_to_strip(wrong_cell_t *wrong_cell, const scroll_runner_t *runner)
{
    const view_t *view = view_for(wrong_cell, runner);
    const area_t area = view->rules->area;
    point_t camera = frame_camera(&view->world->frame);
    point_t ste_corner = view_corner_for(&runner->sides[SIDE_STE].view, camera);
    int column = (view->corner.x + wrong_cell->x) >> 4, left = 16 * column - view->corner.x;
    int line = wrong_cell->at.y - ste_corner.y, shown = CLAMP(line, area.top, area.bottom - 1);
    const shifter_line_t *lines = runner->recent_lines[wrong_cell->drawn % RECENT_FRAMES];
    int stride = stride_near(lines, area, shown);
    int cell = (line - shown) * stride + column - (ste_corner.x >> 4);
    uint32_t address = lines[shown].address + (uint32_t)(cell * GROUP_BYTES);
    planar_t content = planar_fetch(runner->sides[SIDE_STF].ram, address);
    uint16_t visible = pixel_span(area.left - left, area.right - left);
    if (planar_unlike(content, displayed_pixels(runner, SIDE_STF, wrong_cell->line, left)) &
        visible)
        return;
    wrong_cell->is_in_strip = true;
    wrong_cell->address = address;
    wrong_cell->at.x = 16 * column;
    wrong_cell->stride = stride;
    wrong_cell->content = content;
    wrong_cell->wrong = wrong_pixels(wrong_cell, runner, visible);
}

wrong_cell_t wrong_cell_at(const scroll_runner_t *runner, int side, int line, int x)
{
    const view_t *view = &runner->sides[side].view;
    const area_t area = view->rules->area;
    const shifter_line_t *lines = runner->sides[side].machine->lines, *scan = &lines[line];
    bool is_blank = x < scan->blank;
    int cell = is_blank ? 0 : (x - scan->blank + scan->dropped) / 16;
    int left = is_blank ? 0 : scan->blank - scan->dropped + 16 * cell;
    wrong_cell_t wrong_cell = {.side = side,
                               .frame = runner->world->frame.number,
                               .drawn = view->world->frame.number,
                               .line = line,
                               .x = x,
                               .address = scan->address + cell * GROUP_BYTES,
                               .at = {view->corner.x + left, view->corner.y + line},
                               .stride = stride_near(lines, area, line),
                               .top_sprite = -1};
    wrong_cell.content = is_blank ? 0 : planar_fetch(runner->sides[side].ram, wrong_cell.address);
    int first_visible = MAX(is_blank ? 0 : scan->blank, area.left) - left;
    if (line < area.top || line >= area.bottom)
        return wrong_cell;
    wrong_cell.wrong =
        wrong_pixels(&wrong_cell, runner, pixel_span(first_visible, area.right - left));
    if (side == SIDE_STF && runner->stf_copies_strip && runner->sides[SIDE_STE].is_running)
        follow_to_strip(&wrong_cell, runner);
    return wrong_cell;
}

wrong_cell_t wrong_cell_find(const scroll_runner_t *runner, int side, int line, int group)
{
    const area_t area = runner->bench->rules.area;
    wrong_cell_t first = wrong_cell_at(runner, side, line, MAX(16 * group, area.left));
    return first.wrong ? first
                       : wrong_cell_at(runner, side, line, MIN(16 * group + 16, area.right) - 1);
}

static point_t folded(const wrong_cell_t *wrong_cell, int across, int down)
{
    return (point_t){wrong_cell->at.x + across * 16 * wrong_cell->stride,
                     wrong_cell->at.y - across + down * wrong_cell->ring};
}

point_t wrong_cell_alias(const wrong_cell_t *wrong_cell, int origin)
{
    if (origin == ORIGIN_TOUCHED_ALIAS)
        return wrong_cell->touched_alias;
    return folded(wrong_cell, (origin - ORIGIN_ALIAS) % 3 - 1, (origin - ORIGIN_ALIAS) / 3 - 1);
}

static bool same_point(point_t a, point_t b)
{
    return a.x == b.x && a.y == b.y;
}

/* The pixels that the tiles at a position had before they were edited. */
static uint16_t matches_old_tiles(const wrong_cell_t *wrong_cell, const scroll_runner_t *runner,
                                  point_t cell)
{
    const world_t *world = world_for(wrong_cell, runner);
    uint16_t found = 0;
    for (int i = 0; i < world->edits_made; i++) {
        const edit_t *edit = &runner->play->edits[i];
        int offset = edit->column * 16 - cell.x;
        if (edit->row != cell.y >> 4 || abs(offset) >= 16)
            continue;
        planar_t tile = planar_load(&world->tiles[world->replaced[i]].line[cell.y & 15]);
        found |= matches(wrong_cell, planar_join(tile, tile, -offset & 15),
                         pixel_span(offset, offset + 16));
    }
    return found;
}

/* Also counts the pixels in `drawn`, which sprites put over it. */
static uint16_t matches_scenery(const wrong_cell_t *wrong_cell, const scroll_runner_t *runner,
                                point_t cell, uint16_t drawn)
{
    uint16_t found =
        matches(wrong_cell, level_pixels(&world_for(wrong_cell, runner)->level, cell), ALL_PIXELS) |
        matches_old_tiles(wrong_cell, runner, cell);
    /* Scenery is written a group at a time, so a few matching pixels among others are chance. */
    uint16_t sprites = drawn | wrong_cell->covered | wrong_cell->explains[ORIGIN_OLD_SPRITE];
    bool is_whole = __builtin_popcount(found | sprites) >= CONVINCING_PIXELS;
    return is_whole ? drawn | (found & (uint16_t)~wrong_cell->covered) : drawn;
}

/* 0, -1, 1, -2, 2... */
static int outwards(int step)
{
    return step % 2 ? -(step + 1) / 2 : step / 2;
}

static int nearest_multiple(int distance, int period)
{
    return period ? (distance + (distance < 0 ? -period : period) / 2) / period : 0;
}

bool wrong_cell_is_reached(const wrong_cell_t *wrong_cell, point_t corner, point_t size,
                           point_t *name)
{
    int across =
        nearest_multiple(corner.x + size.x / 2 - wrong_cell->at.x, 16 * wrong_cell->stride);
    int down =
        nearest_multiple(corner.y + size.y / 2 - wrong_cell->at.y + across, wrong_cell->ring);
    *name = folded(wrong_cell, across, down);
    /* Engines round to whole groups, and many always take one more. */
    return name->x > corner.x - 16 && name->x < corner.x + size.x + 32 && name->y >= corner.y &&
           name->y < corner.y + size.y;
}

static bool touches_alias(const wrong_cell_t *wrong_cell, point_t corner, point_t size,
                          point_t *alias)
{
    return wrong_cell_is_reached(wrong_cell, corner, size, alias) &&
           !same_point(*alias, wrong_cell->at);
}

static void add_touched_alias(wrong_cell_t *wrong_cell, point_t alias, uint16_t pixels)
{
    uint16_t *known = &wrong_cell->explains[ORIGIN_TOUCHED_ALIAS];
    if (__builtin_popcount(pixels & wrong_cell->wrong) >
        __builtin_popcount(*known & wrong_cell->wrong))
        wrong_cell->touched_alias = alias;
    *known |= pixels;
}

static void trace_old_sprite(wrong_cell_t *wrong_cell, const scroll_runner_t *runner, int id,
                             point_t corner, int frame)
{
    /* A software scroller's leftovers keep their place on the screen, not in the world. */
    const twinbeam_image_t *image = &world_for(wrong_cell, runner)->images[id];
    const view_t *view = view_for(wrong_cell, runner);
    point_t then = view_corner_for(view, runner->play->camera[frame - 1]), now = view->corner;
    point_t on_screen = {wrong_cell->at.x - now.x + then.x, wrong_cell->at.y - now.y + then.y};
    uint16_t pixels = matches_image(wrong_cell, image, corner, wrong_cell->at);
    if (wrong_cell->stride < VISIBLE_COLUMNS && !wrong_cell->is_in_strip)
        pixels |= matches_image(wrong_cell, image, corner, on_screen);
    wrong_cell->explains[ORIGIN_OLD_SPRITE] |= pixels;
    if (pixels & wrong_cell->wrong)
        wrong_cell->old_sprites |= 1u << id;
}

bool cell_is_in_view(point_t cell, area_t window)
{
    return cell.x >= window.left && cell.x + 16 <= window.right && cell.y >= window.top &&
           cell.y < window.bottom;
}

/* Gives the pixels that match what an actor has drawn under another of the cell's names. */
static uint16_t trace_actor(wrong_cell_t *wrong_cell, const scroll_runner_t *runner, int id)
{
    const actor_t *actor = &runner->play->actors[id];
    uint16_t drawn = 0;
    for (int frame = MIN(wrong_cell->drawn, actor->last); frame >= actor->first; frame--) {
        point_t corner = scroll_play_actor_at(runner->play, &runner->bench->rules, actor, frame),
                alias;
        if (frame < wrong_cell->drawn)
            trace_old_sprite(wrong_cell, runner, id, corner, frame);
        /* What was drawn in full view was drawn in the right place. */
        if (!touches_alias(wrong_cell, corner, (point_t){actor->width, actor->height}, &alias) ||
            cell_is_in_view(alias,
                            rules_window(&runner->bench->rules, runner->play->camera[frame - 1])))
            continue;
        uint16_t pixels =
            matches_image(wrong_cell, &world_for(wrong_cell, runner)->images[id], corner, alias);
        add_touched_alias(wrong_cell, alias, matches_scenery(wrong_cell, runner, alias, pixels));
        drawn |= pixels;
    }
    if (drawn & wrong_cell->wrong)
        wrong_cell->alias_sprites |= 1u << id;
    return drawn;
}

bool wrong_cell_find_alias(const wrong_cell_t *wrong_cell, const scroll_runner_t *runner,
                           planar_t pixels, point_t *alias)
{
    const twinbeam_level_t *level = &world_for(wrong_cell, runner)->level;
    /* A buffer may still hold the cell's own tile from before an edit, which an alias can have too.
     */
    wrong_cell_t holding = *wrong_cell;
    holding.content = pixels;
    if (!wrong_cell->stride || pixels == level_pixels(level, wrong_cell->at) ||
        matches_old_tiles(&holding, runner, wrong_cell->at) == ALL_PIXELS)
        return false;
    /* Nearest first, as far as a margin beyond the level. */
    for (int i = 0; i <= 2 * (level->columns / wrong_cell->stride + 1); i++)
        for (int j = 0; j <= (wrong_cell->ring ? 2 : 0); j++) {
            *alias = folded(wrong_cell, outwards(i), outwards(j));
            if (abs(alias->x / 16 - level->columns / 2) <=
                    level->columns / 2 + wrong_cell->stride &&
                level_pixels(level, *alias) == pixels)
                return true;
        }
    return false;
}

static void trace_history(wrong_cell_t *wrong_cell, const scroll_runner_t *runner)
{
    uint16_t drawn_at_aliases = 0;
    for (int id = 0; id < runner->play->actor_count; id++)
        if (runner->cast >> id & 1)
            drawn_at_aliases |= trace_actor(wrong_cell, runner, id);
    for (int i = 0; i < world_for(wrong_cell, runner)->edits_made; i++) {
        point_t corner = {runner->play->edits[i].column * 16, runner->play->edits[i].row * 16},
                alias;
        if (touches_alias(wrong_cell, corner, (point_t){16, 16}, &alias))
            add_touched_alias(wrong_cell, alias, matches_scenery(wrong_cell, runner, alias, 0));
    }
    for (int origin = ORIGIN_ALIAS; origin < ORIGIN_OLD_TILE; origin++) {
        point_t alias = wrong_cell_alias(wrong_cell, origin);
        if (origin != ORIGIN_TOUCHED_ALIAS && !same_point(alias, wrong_cell->at))
            wrong_cell->explains[origin] =
                matches_scenery(wrong_cell, runner, alias, drawn_at_aliases);
    }
    point_t far;
    if (!(wrong_cell_fits(wrong_cell) & ANY_ALIAS) &&
        wrong_cell_find_alias(wrong_cell, runner, wrong_cell->content, &far))
        add_touched_alias(wrong_cell, far, ALL_PIXELS);
    /* Leftovers are drawn over by the sprites of this frame. */
    wrong_cell->explains[ORIGIN_OLD_SPRITE] &= (uint16_t)~wrong_cell->covered;
    wrong_cell->explains[ORIGIN_OLD_TILE] =
        matches_old_tiles(wrong_cell, runner, wrong_cell->at) & (uint16_t)~wrong_cell->covered;
}

static void trace_present(wrong_cell_t *wrong_cell, const scroll_runner_t *runner)
{
    const twinbeam_frame_t *frame = &world_for(wrong_cell, runner)->frame;
    uint16_t *explains = wrong_cell->explains, covered = 0;
    for (int i = frame->sprite_count - 1; i >= 0; i--) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        uint16_t mask;
        planar_t pixels = image_pixels(sprite->image, wrong_cell->at.x - sprite->x,
                                       wrong_cell->at.y - sprite->y, &mask);
        if (view_shows(view_for(wrong_cell, runner), sprite)) {
            explains[ORIGIN_LOWER_SPRITE] |= matches(wrong_cell, pixels, mask & covered);
            if (wrong_cell->top_sprite < 0 && mask & wrong_cell->wrong)
                wrong_cell->top_sprite = sprite->id;
            covered |= mask;
        } else {
            explains[ORIGIN_HIDDEN_SPRITE] |= matches(wrong_cell, pixels, mask);
            if (matches(wrong_cell, pixels, mask) & wrong_cell->wrong)
                wrong_cell->hidden_sprites |= 1u << sprite->id;
        }
    }
    explains[ORIGIN_UNDERNEATH] =
        explains[ORIGIN_LOWER_SPRITE] |
        matches(wrong_cell, level_pixels(&world_for(wrong_cell, runner)->level, wrong_cell->at),
                covered);
    wrong_cell->covered = covered;
}

static int first_wrong_colour(const wrong_cell_t *wrong_cell, const scroll_runner_t *runner)
{
    const shifter_line_t *line = &runner->sides[wrong_cell->side].machine->lines[wrong_cell->line];
    uint16_t palette[ST_COLOURS];
    view_line_palette(view_for(wrong_cell, runner), wrong_cell->line, line, palette);
    for (int colour = 0; colour < ST_COLOURS; colour++)
        if (line->palette[colour] != palette[colour])
            return colour;
    return -1;
}

void wrong_cell_trace(wrong_cell_t *wrong_cell, const scroll_runner_t *runner, int ring)
{
    wrong_cell->ring = wrong_cell->side == SIDE_STE || wrong_cell->is_in_strip ? ring : 0;
    wrong_cell->wrong_colour = first_wrong_colour(wrong_cell, runner);
    if (!wrong_cell->wrong)
        return;
    trace_present(wrong_cell, runner);
    trace_history(wrong_cell, runner);
}

unsigned wrong_cell_fits(const wrong_cell_t *wrong_cell)
{
    unsigned fits = 0;
    for (int origin = 0; origin < ORIGIN_COUNT; origin++)
        if (!(wrong_cell->wrong & ~wrong_cell->explains[origin]))
            fits |= 1u << origin;
    return fits;
}

int likeliest_origin(unsigned origins)
{
    /* A sprite's pixels fit every alias, and flat columns fit those above and below as well. */
    static const int from_middle[] = {0, -1, 1, -3, 3};
    for (size_t i = 0; i < COUNT_OF(from_middle); i++)
        if (origins >> (ORIGIN_TOUCHED_ALIAS + from_middle[i]) & 1)
            return ORIGIN_TOUCHED_ALIAS + from_middle[i];
    return __builtin_ctz(origins);
}

enum { MIN_DISPLACED_CELLS = 5 };

static bool show_scenery_from(const wrong_cell_t *cells, int count, const scroll_runner_t *runner,
                              point_t offset)
{
    /* Sprites may cover some. */
    int misses_left = count - MAX(MIN_DISPLACED_CELLS, (count + 1) / 2);
    for (int i = 0; i < count && misses_left >= 0; i++) {
        point_t at = {cells[i].at.x + offset.x, cells[i].at.y + offset.y};
        misses_left -= cells[i].content != level_pixels(&world_for(cells, runner)->level, at);
    }
    return misses_left >= 0;
}

void wrong_cell_check_scroll(wrong_cell_t *wrong_cell, const scroll_runner_t *runner)
{
    wrong_cell_t cells[SCREEN_GROUPS];
    int count = 0;
    for (int x = runner->bench->rules.area.left; x < runner->bench->rules.area.right; x += 16) {
        cells[count] = wrong_cell_at(runner, wrong_cell->side, wrong_cell->line, x);
        /* Where sprites are missing the scenery is in its place, and may look the same nearby. */
        count += cells[count].wrong &&
                 cells[count].content !=
                     level_pixels(&world_for(wrong_cell, runner)->level, cells[count].at);
    }
    wrong_cell->leads_frame = true;
    /* Far enough for a picture that is two frames late, and a group out. Nearest first. */
    int late = 2 * view_for(wrong_cell, runner)->machine->period;
    point_t reach = {late * runner->bench->rules.speed.x + 16,
                     late * runner->bench->rules.speed.y + 2};
    for (int down = 0; count >= MIN_DISPLACED_CELLS && down <= 2 * reach.y; down++)
        for (int across = down == 0; across <= 2 * reach.x; across++) {
            wrong_cell->displacement = (point_t){outwards(across), outwards(down)};
            wrong_cell->is_displaced =
                show_scenery_from(cells, count, runner, wrong_cell->displacement);
            if (wrong_cell->is_displaced)
                return;
        }
}
