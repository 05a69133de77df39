#include "models/scroll/world.h"

#include "models/common/rng.h"
#include "models/common/util.h"

enum { STREAM_TILES, STREAM_MAP, STREAM_IMAGE };
enum { SOLID_EDGE = 14, SOLID_INSIDE = 15 };

/* Sixteen different colours that both machines can show. Neighbours contrast, for flat columns. */
static const uint16_t palette[ST_COLOURS] = {
    0x001, 0x622, 0x266, 0x642, 0x226, 0x662, 0x426, 0x362,
    0x625, 0x253, 0x555, 0x321, 0x467, 0x135, 0x000, 0x777,
};

static uint16_t random_pixels(rng_t *rng)
{
    return (uint16_t)rng_next(rng);
}

/* Speckles make each line of each tile unique, so that a cell of memory says where it is from. */
static void paint_textured_tile(twinbeam_tile_t *tile, unsigned colour, rng_t *rng)
{
    for (int y = 0; y < 16; y++) {
        uint16_t speckles = random_pixels(rng);
        speckles &= random_pixels(rng);
        speckles |= (uint16_t)(0x0101 << y % 8);
        planar_store(&tile->line[y], planar_cover(planar_flat(colour), rng_next(rng), speckles));
    }
}

void world_init(world_t *world, const art_t *art)
{
    if (art->tile_count) {
        memcpy(world->tiles, art->tiles, art->tile_count * sizeof *art->tiles);
        return;
    }
    rng_t rng = rng_stream(0, STREAM_TILES);
    for (unsigned i = 0; i < TEXTURED_TILES; i++)
        paint_textured_tile(&world->tiles[i], i % (COLUMN_COLOURS + 1), &rng);
    for (unsigned i = 0; i < COLUMN_COLOURS; i++)
        for (int y = 0; y < 16; y++)
            planar_store(&world->tiles[TEXTURED_TILES + i].line[y], planar_flat(1 + i));
}

/* Like a real map it has runs of one tile, which engines like to skip. */
static void make_map(uint8_t *map, int seed, const rules_t *rules)
{
    size_t size = (size_t)rules->columns * rules->rows;
    const art_t *art = rules->art;
    int tiles = rules_tile_count(rules);
    if (art->columns) {
        memcpy(map, art->map, size);
        return;
    }
    if (seed == LEVEL_OF_COLUMNS) {
        for (int column = 0; column < rules->columns; column++)
            map[column] = (uint8_t)(art->tile_count ? column % tiles
                                                    : TEXTURED_TILES + column % COLUMN_COLOURS);
        for (int row = 1; row < rules->rows; row++)
            memcpy(map + row * rules->columns, map, rules->columns);
        return;
    }
    rng_t rng = rng_stream(seed, STREAM_MAP);
    uint64_t bits = 0;
    uint8_t tile = 0;
    for (size_t i = 0; i < size; i++, bits >>= 8) {
        if (i % 8 == 0)
            bits = rng_next(&rng);
        if (bits & 0xC0)
            tile = (uint8_t)(art->tile_count ? rng_below(&rng, tiles) : bits % TEXTURED_TILES);
        map[i] = tile;
    }
}

/* A solid look is a box. The others are all colours at random: in a box, a diamond or with holes.
 */
static planar_t paint_image_group(const actor_t *actor, int x, int y, rng_t *rng, uint16_t *mask)
{
    int from_edge = MIN(y, actor->height - 1 - y);
    *mask = pixel_span(-x, actor->width - x);
    if (actor->look == LOOK_SOLID)
        return planar_cover(planar_flat(SOLID_EDGE), planar_flat(SOLID_INSIDE),
                            from_edge > 0 ? pixel_span(1 - x, actor->width - 1 - x) : 0);
    int outline = actor->look % LOOK_COUNT % 3;
    if (outline == 1) {
        int inset = (actor->width - 1) * ((actor->height - 1) / 2 - from_edge) / actor->height;
        *mask = pixel_span(inset - x, actor->width - inset - x);
    } else if (outline == 2) {
        rng_t holes = rng_stream(actor->look % LOOK_COUNT, y * SPRITE_MAX_SIZE + x);
        *mask &= random_pixels(&holes);
    }
    return rng_next(rng);
}

static void make_image(world_t *world, int id, const actor_t *actor)
{
    rng_t rng = rng_stream(actor->look, STREAM_IMAGE);
    twinbeam_group_t *pixels = world->image_pixels[id];
    uint16_t *masks = world->image_masks[id];
    world->images[id] =
        (twinbeam_image_t){(int16_t)actor->width, (int16_t)actor->height, pixels, masks};
    for (int y = 0; y < actor->height; y++)
        for (int x = 0; x < actor->width; x += 16) {
            uint16_t mask;
            planar_t group = paint_image_group(actor, x, y, &rng, &mask);
            planar_store(pixels++, group & planar_spread(mask));
            *masks++ = twinbeam_word(mask);
        }
}

void world_start(world_t *world, const scroll_play_t *play, const rules_t *rules)
{
    make_map(world->map, play->level, rules);
    const art_t *art = rules->art;
    for (int id = 0; id < play->actor_count; id++)
        if (art->image_count)
            world->images[id] = art->images[play->actors[id].look % LOOK_COUNT];
        else
            make_image(world, id, &play->actors[id]);
    world->level = (twinbeam_level_t){
        .columns = (int16_t)rules->columns,
        .rows = (int16_t)rules->rows,
        .map = world->map,
        .tiles = world->tiles,
        .images = art->image_count ? art->images : world->images,
        .tile_count =
            (int16_t)(art->tile_count ? art->tile_count : TEXTURED_TILES + COLUMN_COLOURS),
        .image_count = (int16_t)(art->image_count ? art->image_count : play->actor_count),
        .palette = art->has_palette ? art->palette : palette};
    world->frame = (twinbeam_frame_t){.sprites = world->sprites, .edits = world->edits};
    world->edits_made = 0;
}

static void make_edits(world_t *world, const scroll_play_t *play)
{
    world->frame.edit_count = 0;
    for (; world->edits_made < play->edit_count; world->edits_made++) {
        const edit_t *edit = &play->edits[world->edits_made];
        if (edit->frame > world->frame.number)
            break;
        uint8_t *tile = &world->map[edit->row * world->level.columns + edit->column];
        world->replaced[world->edits_made] = *tile;
        *tile = (uint8_t)edit->tile;
        world->edits[world->frame.edit_count++] =
            (twinbeam_edit_t){(int16_t)edit->column, (int16_t)edit->row, *tile};
    }
}

void world_step(world_t *world, const scroll_play_t *play, const rules_t *rules, uint32_t cast)
{
    twinbeam_frame_t *frame = &world->frame;
    point_t camera = play->camera[frame->number++];
    frame->camera_x = (int16_t)camera.x;
    frame->camera_y = (int16_t)camera.y;
    frame->sprite_count = 0;
    for (int id = 0; id < play->actor_count; id++) {
        const actor_t *actor = &play->actors[id];
        if (!(cast >> id & 1) || frame->number < actor->first || frame->number > actor->last)
            continue;
        point_t at = scroll_play_actor_at(play, rules, actor, frame->number);
        int image = rules->art->image_count ? actor->look % LOOK_COUNT : id;
        world->sprites[frame->sprite_count++] = (twinbeam_sprite_t){
            (int16_t)at.x, (int16_t)at.y, (int16_t)id, &world->level.images[image]};
    }
    make_edits(world, play);
}

planar_t level_pixels(const twinbeam_level_t *level, point_t at)
{
    const twinbeam_tile_t *left = twinbeam_tile(level, at.x >> 4, at.y >> 4);
    const twinbeam_tile_t *right = twinbeam_tile(level, (at.x >> 4) + 1, at.y >> 4);
    return planar_join(planar_load(&left->line[at.y & 15]), planar_load(&right->line[at.y & 15]),
                       at.x & 15);
}

void image_draw(void *groups, int width, const twinbeam_image_t *image, int left, int top)
{
    int end_group = MIN((left + image->width + 15) >> 4, width);
    int end_line = MIN(top + image->height, TWINBEAM_HEIGHT);
    for (int group = MAX(left >> 4, 0); group < end_group; group++)
        for (int y = MAX(top, 0); y < end_line; y++)
            image_draw_group((twinbeam_group_t *)groups + y * width + group, image,
                             16 * group - left, y - top);
}
