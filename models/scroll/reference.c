#include "models/scroll/reference.h"

static uint8_t expected_index(const view_t *view, point_t at)
{
    const twinbeam_frame_t *frame = &view->world->frame;
    for (int i = frame->sprite_count - 1; i >= 0; i--) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        const twinbeam_image_t *image = sprite->image;
        int x = at.x - sprite->x, y = at.y - sprite->y;
        if (x < 0 || x >= image->width || y < 0 || y >= image->height || !view_shows(view, sprite))
            continue;
        int group = y * ((image->width + 15) / 16) + x / 16;
        if (twinbeam_word(image->mask[group]) >> (15 - x % 16) & 1)
            return planar_pixel(planar_load(&image->pixels[group]), x % 16);
    }
    const twinbeam_tile_t *tile = twinbeam_tile(&view->world->level, at.x >> 4, at.y >> 4);
    return planar_pixel(planar_load(&tile->line[at.y & 15]), at.x & 15);
}

void reference_draw(screen_t *screen, const view_t *view,
                    const shifter_line_t lines[TWINBEAM_HEIGHT], const uint8_t *ram)
{
    const area_t area = view->rules->area;
    screen_capture(screen, lines, ram);
    for (int y = area.top; y < area.bottom; y++) {
        uint16_t palette[ST_COLOURS];
        view_line_palette(view, y, &lines[y], palette);
        for (int x = area.left; x < area.right; x++)
            screen->pixels[y][x] =
                palette[expected_index(view, (point_t){view->corner.x + x, view->corner.y + y})];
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
