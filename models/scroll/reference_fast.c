/* The reference without pixels: it stays planar, and is compared with ST RAM where that lies. */
#include "models/common/util.h"
#include "models/scroll/reference.h"
#include "models/scroll/world.h"

static void draw_scenery(fast_reference_t *reference, const twinbeam_level_t *level, int column,
                         int top)
{
    for (int y = 0, count; y < TWINBEAM_HEIGHT; y += count) {
        int first = (top + y) & 15;
        count = MIN(16 - first, TWINBEAM_HEIGHT - y);
        for (int group = 0; group <= SCREEN_GROUPS; group++) {
            const twinbeam_tile_t *tile = twinbeam_tile(level, column + group, (top + y) >> 4);
            if (count == 16) {
#pragma GCC unroll 16
                for (int i = 0; i < 16; i++)
                    reference->groups[y + i][group] = tile->line[i];
            } else {
                for (int i = 0; i < count; i++)
                    reference->groups[y + i][group] = tile->line[first + i];
            }
        }
    }
}

void fast_reference_draw(fast_reference_t *reference, const twinbeam_level_t *level,
                         const twinbeam_frame_t *frame, int guard)
{
    reference->fine_scroll = frame->camera_x & 15;
    reference->palette = level->palette;
    draw_scenery(reference, level, frame->camera_x >> 4, frame->camera_y);
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        if (sprite_is_shown(frame, sprite, guard))
            image_draw(reference->groups, SCREEN_GROUPS + 1, sprite->image,
                       sprite->x - (frame->camera_x & ~15), sprite->y - frame->camera_y);
    }
}

/* Whether the line's pixels are a plain run of RAM, in this palette. */
static bool is_ordinary(const shifter_line_t *line, const uint16_t *palette)
{
    return line->blank == 0 && line->address <= ST_RAM_SIZE - SCREEN_LINE_BYTES - GROUP_BYTES &&
           memcmp(line->palette, palette, sizeof line->palette) == 0;
}

static uint32_t compare_by_pixel(const fast_reference_t *reference, int y,
                                 const shifter_line_t *line, const uint8_t *ram)
{
    uint16_t seen[TWINBEAM_WIDTH], expected[TWINBEAM_WIDTH];
    line_capture(seen, line, ram);
    for (int x = 0, at = reference->fine_scroll; x < TWINBEAM_WIDTH; x++, at++)
        expected[x] =
            reference->palette[planar_pixel(planar_load(&reference->groups[y][at >> 4]), at & 15)];
    return line_compare(seen, expected);
}

bool fast_reference_compare(const fast_reference_t *reference,
                            const shifter_line_t lines[TWINBEAM_HEIGHT], const uint8_t *ram,
                            renderer_t renderer, errors_t *errors)
{
    /* The level's colours all differ, so in its palette equal indices mean equal colours. */
    uint32_t any = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        any |= errors->lines[y] =
            is_ordinary(&lines[y], reference->palette)
                ? planar_compare_lines(ram + lines[y].address, lines[y].dropped,
                                       reference->groups[y], reference->fine_scroll, renderer)
                : compare_by_pixel(reference, y, &lines[y], ram);
    return any != 0;
}

bool fast_compare_displays(const shifter_line_t a[TWINBEAM_HEIGHT], const uint8_t *a_ram,
                           const shifter_line_t b[TWINBEAM_HEIGHT], const uint8_t *b_ram,
                           renderer_t renderer, errors_t *errors)
{
    uint32_t any = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++) {
        errors->lines[y] = 0;
        if (is_ordinary(&a[y], b[y].palette) && is_ordinary(&b[y], a[y].palette) &&
            !planar_compare_lines(a_ram + a[y].address, a[y].dropped, b_ram + b[y].address,
                                  b[y].dropped, renderer))
            continue;
        uint16_t a_colours[TWINBEAM_WIDTH], b_colours[TWINBEAM_WIDTH];
        line_capture(a_colours, &a[y], a_ram);
        line_capture(b_colours, &b[y], b_ram);
        any |= errors->lines[y] = line_compare(a_colours, b_colours);
    }
    return any != 0;
}
