#include "harness/atari/scroller/art.h"

#include "harness/base/text.h"
#include "models/atari/planar.h"

static bool copy_map(art_t *art, const twinbeam_level_t *level, char *error, size_t size)
{
    if (!level->tiles)
        text_format(error, size, "own_level gives a map without its tiles; set .tiles too");
    else if (level->columns < 1 || level->columns > LEVEL_MAX_COLUMNS || level->rows < 1 ||
             level->rows > LEVEL_MAX_ROWS)
        text_format(error, size, "own_level gives a map of %dx%d tiles; the limit is %dx%d",
                    level->columns, level->rows, LEVEL_MAX_COLUMNS, LEVEL_MAX_ROWS);
    for (int i = 0; !*error && i < level->columns * level->rows; i++)
        if ((art->map[i] = level->map[i]) >= level->tile_count)
            text_format(error, size,
                        "own_level has tile %d at column %d, row %d, and .tile_count is %d",
                        level->map[i], i % level->columns, i / level->columns, level->tile_count);
    art->columns = level->columns;
    art->rows = level->rows;
    return !*error;
}

static bool copy_image(art_t *art, int index, const twinbeam_image_t *image, char *error,
                       size_t size)
{
    if (image->width < 1 || image->width > SPRITE_MAX_SIZE || image->height < 1 ||
        image->height > SPRITE_MAX_SIZE)
        text_format(error, size, "own_level's image %d is %dx%d; give 1x1 to %dx%d", index,
                    image->width, image->height, SPRITE_MAX_SIZE, SPRITE_MAX_SIZE);
    else if (!image->pixels || !image->mask)
        text_format(error, size, "own_level's image %d lacks its pixels or its mask", index);
    if (*error || !image->pixels || !image->mask)
        return false;
    int groups = (image->width + 15) / 16;
    for (int i = 0; !*error && i < groups * image->height; i++) {
        uint16_t mask = twinbeam_word(image->mask[i]);
        art->pixels[index][i] = image->pixels[i];
        art->masks[index][i] = image->mask[i];
        if (mask & ~pixel_span(0, image->width - i % groups * 16) ||
            planar_load(&image->pixels[i]) & ~planar_spread(mask))
            text_format(error, size,
                        "own_level's image %d has pixels outside its mask or its width on line %d; "
                        "set a mask bit for each opaque pixel, and keep all words big-endian",
                        index, i / groups);
    }
    art->images[index] =
        (twinbeam_image_t){image->width, image->height, art->pixels[index], art->masks[index]};
    return !*error;
}

bool art_copy(art_t *art, const twinbeam_level_t *level, char *error, size_t size)
{
    if (!level)
        text_format(error, size, "own_level gives null; give a level, or leave .own_level out");
    else if (level->tiles && (level->tile_count < 1 || level->tile_count > ART_MAX_TILES))
        text_format(error, size, "own_level has %d tiles; set .tile_count, from 1 to %d",
                    level->tile_count, ART_MAX_TILES);
    else if (level->images && (level->image_count < 1 || level->image_count > ART_MAX_IMAGES))
        text_format(error, size, "own_level has %d images; set .image_count, from 1 to %d",
                    level->image_count, ART_MAX_IMAGES);
    if (!level || *error || (level->map && !copy_map(art, level, error, size)))
        return false;
    if (level->tiles) {
        art->tile_count = level->tile_count;
        memcpy(art->tiles, level->tiles, art->tile_count * sizeof *art->tiles);
    }
    art->has_palette = level->palette != NULL;
    for (int i = 0; level->palette && i < ST_COLOURS; i++)
        art->palette[i] = level->palette[i] & 0xFFF;
    for (; level->images && art->image_count < level->image_count; art->image_count++)
        if (!copy_image(art, art->image_count, &level->images[art->image_count], error, size))
            return false;
    return true;
}

void art_apply(const art_t *art, rules_t *rules)
{
    rules->art = art;
    if (art->columns) {
        rules->columns = art->columns;
        rules->rows = art->rows;
    }
    for (int i = 0; i < art->image_count; i++) {
        point_t size = {art->images[i].width, art->images[i].height};
        point_t least = i ? rules->smallest : size, most = i ? rules->largest : size;
        rules->smallest = (point_t){MIN(least.x, size.x), MIN(least.y, size.y)};
        rules->largest = (point_t){MAX(most.x, size.x), MAX(most.y, size.y)};
    }
}
