#include "models/scroll/reference.h"

#include "models/scroll/play.h"

static void draw_sprite(screen_t *screen, const twinbeam_image_t *image, int left, int top,
                        const uint16_t *palette)
{
    int groups = (image->width + 15) / 16;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            int group = y * groups + x / 16;
            bool opaque = twinbeam_word(image->mask[group]) >> (15 - x % 16) & 1;
            if (opaque && left + x >= 0 && left + x < TWINBEAM_WIDTH && top + y >= 0 &&
                top + y < TWINBEAM_HEIGHT)
                screen->pixels[top + y][left + x] =
                    palette[planar_pixel(planar_load(&image->pixels[group]), x % 16)];
        }
}

void reference_draw(screen_t *screen, const twinbeam_level_t *level, const twinbeam_frame_t *frame,
                    int guard)
{
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        for (int x = 0; x < TWINBEAM_WIDTH; x++) {
            point_t at = {frame->camera_x + x, frame->camera_y + y};
            const twinbeam_tile_t *tile = twinbeam_tile(level, at.x >> 4, at.y >> 4);
            screen->pixels[y][x] =
                level->palette[planar_pixel(planar_load(&tile->line[at.y & 15]), at.x & 15)];
        }
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        if (sprite_is_shown(frame, sprite, guard))
            draw_sprite(screen, sprite->image, sprite->x - frame->camera_x,
                        sprite->y - frame->camera_y, level->palette);
    }
}

void line_capture(uint16_t colours[TWINBEAM_WIDTH], const shifter_line_t *line, const uint8_t *ram)
{
    uint8_t indices[TWINBEAM_WIDTH];
    shifter_draw_line(line, ram, indices);
    for (int x = 0; x < TWINBEAM_WIDTH; x++)
        colours[x] = line->palette[indices[x]];
}

void screen_capture(screen_t *screen, const shifter_line_t lines[TWINBEAM_HEIGHT],
                    const uint8_t *ram)
{
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        line_capture(screen->pixels[y], &lines[y], ram);
}

uint32_t line_compare(const uint16_t a[TWINBEAM_WIDTH], const uint16_t b[TWINBEAM_WIDTH])
{
    uint32_t unlike = 0;
    for (int group = 0; group < SCREEN_GROUPS; group++)
        if (memcmp(a + 16 * group, b + 16 * group, 16 * sizeof *a) != 0)
            unlike |= 1u << group;
    return unlike;
}

bool screen_compare(const screen_t *screen, const screen_t *expected, errors_t *errors)
{
    uint32_t any = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        any |= errors->lines[y] = line_compare(screen->pixels[y], expected->pixels[y]);
    return any != 0;
}
