#include "harness/sega/view.h"

picture_t sega_picture(const uint8_t *pixels, int height)
{
    picture_t picture = picture_new(VDP_WIDTH, height);
    uint32_t colours[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++)
        colours[i] = vdp_colour_rgb((uint8_t)i);
    for (int i = 0; i < VDP_WIDTH * height; i++)
        picture.pixels[i] = colours[pixels[i]];
    return picture;
}

rect_t sega_sprite_area(const vdp_t *vdp, int number, bool zooms)
{
    const uint8_t *table = &vdp->vram[vdp_sprite_table(vdp->regs)];
    int scale = zooms && (vdp->regs[REG_MODE1] & MODE1_ZOOM) ? 2 : 1;
    rect_t area = {
        .x = table[SPRITE_TABLE_PAIRS + 2 * number] -
             (vdp->regs[REG_MODE0] & MODE0_SHIFT_SPRITES ? 8 : 0),
        .y = table[number] + 1,
        .width = 8 * scale,
        .height = (vdp->regs[REG_MODE1] & MODE1_TALL_SPRITES ? 16 : 8) * scale,
    };
    if (area.y > vdp->height)
        area.y -= 256;
    return area;
}

/* The sprites before the terminator. */
static int sega_sprite_count(const vdp_t *vdp)
{
    const uint8_t *table = &vdp->vram[vdp_sprite_table(vdp->regs)];
    int count = 0;
    while (count < VDP_SPRITES && (vdp->height != VDP_HEIGHT || table[count] != SPRITE_TERMINATOR))
        count++;
    return count;
}

uint64_t sega_mark_sprites(story_t *story, const vdp_t *vdp, int frame)
{
    if (vdp->regs[REG_MODE0] & MODE0_MASK)
        story_mark(story, MARK_AREA, "masked column", frame,
                   (rect_t){0, 0, VDP_MASK_WIDTH, vdp->height});

    int y = vdp->line > vdp->height ? vdp->line - vdp_lines_per_frame(vdp) : vdp->line;
    bool zooms = vdp->quirks.enabled & QUIRK_BIT(QUIRK_SPRITE_ZOOM);
    uint64_t marked = 0;
    for (int number = 0, count = sega_sprite_count(vdp); number < count; number++) {
        rect_t area = sega_sprite_area(vdp, number, zooms);
        if (y < area.y || y >= area.y + area.height)
            continue;
        char label[24];
        text_format(label, sizeof label, "sprite %d", number);
        story_mark(story, MARK_SPRITE, label, frame, area);
        marked |= (uint64_t)1 << number;
    }
    return marked;
}
