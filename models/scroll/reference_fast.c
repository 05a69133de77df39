/* The reference without pixels: it stays planar, and is compared with ST RAM where that lies. */
#include "models/common/util.h"
#include "models/scroll/reference.h"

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

void fast_reference_draw(fast_reference_t *reference, const view_t *view)
{
    const twinbeam_frame_t *frame = &view->world->frame;
    reference->fine_scroll = view->corner.x & 15;
    draw_scenery(reference, &view->world->level, view->corner.x >> 4, view->corner.y);
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        if (view_shows(view, sprite))
            image_draw(reference->groups, SCREEN_GROUPS + 1, sprite->image,
                       sprite->x - (view->corner.x & ~15), sprite->y - view->corner.y);
    }
}

/* Whether the line's pixels are a plain run of RAM, in this palette. */
static bool is_ordinary(const shifter_line_t *line, const uint16_t *palette)
{
    return line->blank == 0 && line->address <= ST_RAM_SIZE - SCREEN_LINE_BYTES - GROUP_BYTES &&
           memcmp(line->palette, palette, sizeof line->palette) == 0;
}

/* Those of the groups in `doubted` that have a pixel of the wrong colour in the play area. */
static uint32_t compare_by_pixel(const fast_reference_t *reference, area_t area, int y,
                                 const uint16_t *palette, const shifter_line_t *line,
                                 const uint8_t *ram, uint32_t doubted)
{
    uint32_t unlike = 0;
    for (; doubted; doubted &= doubted - 1) {
        int group = __builtin_ctz(doubted), left = 16 * group;
        uint32_t address = line->address + (left - line->blank) / 16 * GROUP_BYTES;
        planar_t seen = left < line->blank
                            ? 0
                            : planar_join(planar_fetch(ram, address),
                                          planar_fetch(ram, address + GROUP_BYTES), line->dropped);
        planar_t expected =
            planar_join(planar_load(&reference->groups[y][group]),
                        planar_load(&reference->groups[y][group + 1]), reference->fine_scroll);
        for (int x = MAX(area.left - left, 0); x < MIN(area.right - left, 16); x++)
            if (line->palette[planar_pixel(seen, x)] != palette[planar_pixel(expected, x)]) {
                unlike |= 1u << group;
                break;
            }
    }
    return unlike;
}

bool fast_reference_compare(const fast_reference_t *reference, const view_t *view,
                            const shifter_line_t lines[TWINBEAM_HEIGHT], const uint8_t *ram,
                            renderer_t renderer, errors_t *errors)
{
    const area_t area = view->rules->area;
    const uint32_t groups = (1u << (area.right + 15) / 16) - (1u << area.left / 16);
    uint32_t any = 0;
    *errors = (errors_t){0};
    for (int y = area.top; y < area.bottom; y++) {
        uint16_t own_palette[ST_COLOURS];
        const uint16_t *palette = view->palette;
        if (view->rules->raster_colours) {
            view_line_palette(view, y, &lines[y], own_palette);
            palette = own_palette;
        }
        /* In the right palette equal indices mean equal colours, though the reverse may not hold.
         */
        uint32_t doubted = groups;
        if (is_ordinary(&lines[y], palette))
            doubted &= planar_compare_lines(ram + lines[y].address, lines[y].dropped,
                                            reference->groups[y], reference->fine_scroll, renderer);
        if (doubted)
            any |= errors->lines[y] =
                compare_by_pixel(reference, area, y, palette, &lines[y], ram, doubted);
    }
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
