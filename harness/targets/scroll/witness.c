#include "harness/targets/scroll/witness.h"

#include <stdlib.h>

static const view_t *view_for(const witness_t *witness, const rig_t *rig)
{
    return &rig->sides[witness->side].view;
}

static const world_t *world_for(const witness_t *witness, const rig_t *rig)
{
    return view_for(witness, rig)->world;
}

static uint16_t matches(const witness_t *witness, planar_t pixels, uint16_t mask)
{
    return mask & (uint16_t)~planar_unlike(witness->content, pixels);
}

static uint16_t matches_image(const witness_t *witness, const twinbeam_image_t *image,
                              point_t corner, point_t cell)
{
    uint16_t mask;
    planar_t pixels = image_pixels(image, cell.x - corner.x, cell.y - corner.y, &mask);
    return matches(witness, pixels, mask);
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
static uint16_t wrong_pixels(const witness_t *witness, const rig_t *rig, uint16_t visible)
{
    const twinbeam_frame_t *frame = &world_for(witness, rig)->frame;
    planar_t expected = level_pixels(&world_for(witness, rig)->level, witness->at);
    uint16_t judged = ALL_PIXELS;
    for (const twinbeam_sprite_t *sprite = frame->sprites;
         sprite < frame->sprites + frame->sprite_count; sprite++) {
        uint16_t mask;
        planar_t pixels = image_pixels(sprite->image, witness->at.x - sprite->x,
                                       witness->at.y - sprite->y, &mask);
        judged &= visible | (uint16_t)~mask;
        if (view_shows(view_for(witness, rig), sprite))
            expected = planar_cover(expected, pixels, mask);
    }
    uint16_t wrong = planar_unlike(witness->content, expected);
    return wrong & visible ? wrong & judged : 0;
}

planar_t displayed_pixels(const rig_t *rig, int side, int line, int x)
{
    const shifter_line_t *scan = &rig->sides[side].machine->lines[line];
    int fetched = x - scan->blank + scan->dropped;
    uint32_t address = scan->address + (uint32_t)((fetched >> 4) * GROUP_BYTES);
    const uint8_t *ram = rig->sides[side].ram;
    planar_t pixels = planar_join(planar_fetch(ram, address),
                                  planar_fetch(ram, address + GROUP_BYTES), fetched & 15);
    return pixels & planar_spread(pixel_span(scan->blank - x, 16));
}

/* Moves an STf's witness to the cell of the strip that its pixel was copied from, if it was. */
static void follow_to_strip(witness_t *witness, const rig_t *rig)
{
    const view_t *view = view_for(witness, rig);
    const area_t area = view->rules->area;
    point_t camera = frame_camera(&view->world->frame);
    point_t ste_corner = view_corner_for(&rig->sides[SIDE_STE].view, camera);
    int column = (view->corner.x + witness->x) >> 4, left = 16 * column - view->corner.x;
    int line = witness->at.y - ste_corner.y, shown = CLAMP(line, area.top, area.bottom - 1);
    const shifter_line_t *lines = rig->recent_lines[witness->drawn % RECENT_FRAMES];
    int stride = stride_near(lines, area, shown);
    int cell = (line - shown) * stride + column - (ste_corner.x >> 4);
    uint32_t address = lines[shown].address + (uint32_t)(cell * GROUP_BYTES);
    planar_t content = planar_fetch(rig->sides[SIDE_STF].ram, address);
    uint16_t visible = pixel_span(area.left - left, area.right - left);
    if (planar_unlike(content, displayed_pixels(rig, SIDE_STF, witness->line, left)) & visible)
        return;
    witness->is_in_strip = true;
    witness->address = address;
    witness->at.x = 16 * column;
    witness->stride = stride;
    witness->content = content;
    witness->wrong = wrong_pixels(witness, rig, visible);
}

witness_t witness_at(const rig_t *rig, int side, int line, int x)
{
    const view_t *view = &rig->sides[side].view;
    const area_t area = view->rules->area;
    const shifter_line_t *lines = rig->sides[side].machine->lines, *scan = &lines[line];
    bool is_blank = x < scan->blank;
    int cell = is_blank ? 0 : (x - scan->blank + scan->dropped) / 16;
    int left = is_blank ? 0 : scan->blank - scan->dropped + 16 * cell;
    witness_t witness = {.side = side,
                         .frame = rig->world->frame.number,
                         .drawn = view->world->frame.number,
                         .line = line,
                         .x = x,
                         .address = scan->address + cell * GROUP_BYTES,
                         .at = {view->corner.x + left, view->corner.y + line},
                         .stride = stride_near(lines, area, line),
                         .top_sprite = -1};
    witness.content = is_blank ? 0 : planar_fetch(rig->sides[side].ram, witness.address);
    int first_visible = MAX(is_blank ? 0 : scan->blank, area.left) - left;
    if (line < area.top || line >= area.bottom)
        return witness;
    witness.wrong = wrong_pixels(&witness, rig, pixel_span(first_visible, area.right - left));
    if (side == SIDE_STF && rig->stf_copies_strip && rig->sides[SIDE_STE].is_running)
        follow_to_strip(&witness, rig);
    return witness;
}

witness_t witness_find(const rig_t *rig, int side, int line, int group)
{
    const area_t area = rig->bench->rules.area;
    witness_t first = witness_at(rig, side, line, MAX(16 * group, area.left));
    return first.wrong ? first : witness_at(rig, side, line, MIN(16 * group + 16, area.right) - 1);
}

static point_t folded(const witness_t *witness, int across, int down)
{
    return (point_t){witness->at.x + across * 16 * witness->stride,
                     witness->at.y - across + down * witness->ring};
}

point_t witness_alias(const witness_t *witness, int origin)
{
    if (origin == ORIGIN_TOUCHED_ALIAS)
        return witness->touched_alias;
    return folded(witness, (origin - ORIGIN_ALIAS) % 3 - 1, (origin - ORIGIN_ALIAS) / 3 - 1);
}

static bool same_point(point_t a, point_t b)
{
    return a.x == b.x && a.y == b.y;
}

/* The pixels that the tiles at a position had before they were edited. */
static uint16_t matches_old_tiles(const witness_t *witness, const rig_t *rig, point_t cell)
{
    const world_t *world = world_for(witness, rig);
    uint16_t found = 0;
    for (int i = 0; i < world->edits_made; i++) {
        const edit_t *edit = &rig->play->edits[i];
        int offset = edit->column * 16 - cell.x;
        if (edit->row != cell.y >> 4 || abs(offset) >= 16)
            continue;
        planar_t tile = planar_load(&world->tiles[world->replaced[i]].line[cell.y & 15]);
        found |= matches(witness, planar_join(tile, tile, -offset & 15),
                         pixel_span(offset, offset + 16));
    }
    return found;
}

/* Also counts the pixels in `drawn`, which sprites put over it. */
static uint16_t matches_scenery(const witness_t *witness, const rig_t *rig, point_t cell,
                                uint16_t drawn)
{
    uint16_t found =
        matches(witness, level_pixels(&world_for(witness, rig)->level, cell), ALL_PIXELS) |
        matches_old_tiles(witness, rig, cell);
    /* Scenery is written a group at a time, so a few matching pixels among others are chance. */
    uint16_t sprites = drawn | witness->covered | witness->explains[ORIGIN_OLD_SPRITE];
    bool is_whole = __builtin_popcount(found | sprites) >= CONVINCING_PIXELS;
    return is_whole ? drawn | (found & (uint16_t)~witness->covered) : drawn;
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

bool witness_is_reached(const witness_t *witness, point_t corner, point_t size, point_t *name)
{
    int across = nearest_multiple(corner.x + size.x / 2 - witness->at.x, 16 * witness->stride);
    int down = nearest_multiple(corner.y + size.y / 2 - witness->at.y + across, witness->ring);
    *name = folded(witness, across, down);
    /* Engines round to whole groups, and many always take one more. */
    return name->x > corner.x - 16 && name->x < corner.x + size.x + 32 && name->y >= corner.y &&
           name->y < corner.y + size.y;
}

static bool touches_alias(const witness_t *witness, point_t corner, point_t size, point_t *alias)
{
    return witness_is_reached(witness, corner, size, alias) && !same_point(*alias, witness->at);
}

static void add_touched_alias(witness_t *witness, point_t alias, uint16_t pixels)
{
    uint16_t *known = &witness->explains[ORIGIN_TOUCHED_ALIAS];
    if (__builtin_popcount(pixels & witness->wrong) > __builtin_popcount(*known & witness->wrong))
        witness->touched_alias = alias;
    *known |= pixels;
}

static void trace_old_sprite(witness_t *witness, const rig_t *rig, int id, point_t corner,
                             int frame)
{
    /* A software scroller's leftovers keep their place on the screen, not in the world. */
    const twinbeam_image_t *image = &world_for(witness, rig)->images[id];
    const view_t *view = view_for(witness, rig);
    point_t then = view_corner_for(view, rig->play->camera[frame - 1]), now = view->corner;
    point_t on_screen = {witness->at.x - now.x + then.x, witness->at.y - now.y + then.y};
    uint16_t pixels = matches_image(witness, image, corner, witness->at);
    if (witness->stride < VISIBLE_COLUMNS && !witness->is_in_strip)
        pixels |= matches_image(witness, image, corner, on_screen);
    witness->explains[ORIGIN_OLD_SPRITE] |= pixels;
    if (pixels & witness->wrong)
        witness->old_sprites |= 1u << id;
}

bool cell_is_in_view(point_t cell, area_t window)
{
    return cell.x >= window.left && cell.x + 16 <= window.right && cell.y >= window.top &&
           cell.y < window.bottom;
}

/* Gives the pixels that match what an actor has drawn under another of the cell's names. */
static uint16_t trace_actor(witness_t *witness, const rig_t *rig, int id)
{
    const actor_t *actor = &rig->play->actors[id];
    uint16_t drawn = 0;
    for (int frame = MIN(witness->drawn, actor->last); frame >= actor->first; frame--) {
        point_t corner = play_actor_at(rig->play, &rig->bench->rules, actor, frame), alias;
        if (frame < witness->drawn)
            trace_old_sprite(witness, rig, id, corner, frame);
        /* What was drawn in full view was drawn in the right place. */
        if (!touches_alias(witness, corner, (point_t){actor->width, actor->height}, &alias) ||
            cell_is_in_view(alias, rules_window(&rig->bench->rules, rig->play->camera[frame - 1])))
            continue;
        uint16_t pixels =
            matches_image(witness, &world_for(witness, rig)->images[id], corner, alias);
        add_touched_alias(witness, alias, matches_scenery(witness, rig, alias, pixels));
        drawn |= pixels;
    }
    if (drawn & witness->wrong)
        witness->alias_sprites |= 1u << id;
    return drawn;
}

bool witness_find_alias(const witness_t *witness, const rig_t *rig, planar_t pixels, point_t *alias)
{
    const twinbeam_level_t *level = &world_for(witness, rig)->level;
    /* A buffer may still hold the cell's own tile from before an edit, which an alias can have too.
     */
    witness_t holding = *witness;
    holding.content = pixels;
    if (!witness->stride || pixels == level_pixels(level, witness->at) ||
        matches_old_tiles(&holding, rig, witness->at) == ALL_PIXELS)
        return false;
    /* Nearest first, as far as a margin beyond the level. */
    for (int i = 0; i <= 2 * (level->columns / witness->stride + 1); i++)
        for (int j = 0; j <= (witness->ring ? 2 : 0); j++) {
            *alias = folded(witness, outwards(i), outwards(j));
            if (abs(alias->x / 16 - level->columns / 2) <= level->columns / 2 + witness->stride &&
                level_pixels(level, *alias) == pixels)
                return true;
        }
    return false;
}

static void trace_history(witness_t *witness, const rig_t *rig)
{
    uint16_t drawn_at_aliases = 0;
    for (int id = 0; id < rig->play->actor_count; id++)
        if (rig->cast >> id & 1)
            drawn_at_aliases |= trace_actor(witness, rig, id);
    for (int i = 0; i < world_for(witness, rig)->edits_made; i++) {
        point_t corner = {rig->play->edits[i].column * 16, rig->play->edits[i].row * 16}, alias;
        if (touches_alias(witness, corner, (point_t){16, 16}, &alias))
            add_touched_alias(witness, alias, matches_scenery(witness, rig, alias, 0));
    }
    for (int origin = ORIGIN_ALIAS; origin < ORIGIN_OLD_TILE; origin++) {
        point_t alias = witness_alias(witness, origin);
        if (origin != ORIGIN_TOUCHED_ALIAS && !same_point(alias, witness->at))
            witness->explains[origin] = matches_scenery(witness, rig, alias, drawn_at_aliases);
    }
    point_t far;
    if (!(witness_fits(witness) & ANY_ALIAS) &&
        witness_find_alias(witness, rig, witness->content, &far))
        add_touched_alias(witness, far, ALL_PIXELS);
    /* Leftovers are drawn over by the sprites of this frame. */
    witness->explains[ORIGIN_OLD_SPRITE] &= (uint16_t)~witness->covered;
    witness->explains[ORIGIN_OLD_TILE] =
        matches_old_tiles(witness, rig, witness->at) & (uint16_t)~witness->covered;
}

static void trace_present(witness_t *witness, const rig_t *rig)
{
    const twinbeam_frame_t *frame = &world_for(witness, rig)->frame;
    uint16_t *explains = witness->explains, covered = 0;
    for (int i = frame->sprite_count - 1; i >= 0; i--) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        uint16_t mask;
        planar_t pixels = image_pixels(sprite->image, witness->at.x - sprite->x,
                                       witness->at.y - sprite->y, &mask);
        if (view_shows(view_for(witness, rig), sprite)) {
            explains[ORIGIN_LOWER_SPRITE] |= matches(witness, pixels, mask & covered);
            if (witness->top_sprite < 0 && mask & witness->wrong)
                witness->top_sprite = sprite->id;
            covered |= mask;
        } else {
            explains[ORIGIN_HIDDEN_SPRITE] |= matches(witness, pixels, mask);
            if (matches(witness, pixels, mask) & witness->wrong)
                witness->hidden_sprites |= 1u << sprite->id;
        }
    }
    explains[ORIGIN_UNDERNEATH] =
        explains[ORIGIN_LOWER_SPRITE] |
        matches(witness, level_pixels(&world_for(witness, rig)->level, witness->at), covered);
    witness->covered = covered;
}

static int first_wrong_colour(const witness_t *witness, const rig_t *rig)
{
    const shifter_line_t *line = &rig->sides[witness->side].machine->lines[witness->line];
    uint16_t palette[ST_COLOURS];
    view_line_palette(view_for(witness, rig), witness->line, line, palette);
    for (int colour = 0; colour < ST_COLOURS; colour++)
        if (line->palette[colour] != palette[colour])
            return colour;
    return -1;
}

void witness_trace(witness_t *witness, const rig_t *rig, int ring)
{
    witness->ring = witness->side == SIDE_STE || witness->is_in_strip ? ring : 0;
    witness->wrong_colour = first_wrong_colour(witness, rig);
    if (!witness->wrong)
        return;
    trace_present(witness, rig);
    trace_history(witness, rig);
}

unsigned witness_fits(const witness_t *witness)
{
    unsigned fits = 0;
    for (int origin = 0; origin < ORIGIN_COUNT; origin++)
        if (!(witness->wrong & ~witness->explains[origin]))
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

static bool show_scenery_from(const witness_t *cells, int count, const rig_t *rig, point_t offset)
{
    /* Sprites may cover some. */
    int misses_left = count - MAX(MIN_DISPLACED_CELLS, (count + 1) / 2);
    for (int i = 0; i < count && misses_left >= 0; i++) {
        point_t at = {cells[i].at.x + offset.x, cells[i].at.y + offset.y};
        misses_left -= cells[i].content != level_pixels(&world_for(cells, rig)->level, at);
    }
    return misses_left >= 0;
}

void witness_check_scroll(witness_t *witness, const rig_t *rig)
{
    witness_t cells[SCREEN_GROUPS];
    int count = 0;
    for (int x = rig->bench->rules.area.left; x < rig->bench->rules.area.right; x += 16) {
        cells[count] = witness_at(rig, witness->side, witness->line, x);
        count += cells[count].wrong != 0;
    }
    witness->leads_frame = true;
    /* Far enough for a picture that is two frames late, and a group out. Nearest first. */
    int late = 2 * view_for(witness, rig)->machine->period;
    point_t reach = {late * rig->bench->rules.speed.x + 16, late * rig->bench->rules.speed.y + 2};
    for (int down = 0; count >= MIN_DISPLACED_CELLS && down <= 2 * reach.y; down++)
        for (int across = down == 0; across <= 2 * reach.x; across++) {
            witness->displacement = (point_t){outwards(across), outwards(down)};
            witness->is_displaced = show_scenery_from(cells, count, rig, witness->displacement);
            if (witness->is_displaced)
                return;
        }
}
