/* The video chip's frame: modes, counters, interrupts, and what each line does. */
#include "models/sega/vdp_internal.h"

#include "models/common/util.h"

enum { HEIGHT_M1 = 224, HEIGHT_M3 = 240 };

void vdp_reset(vdp_t *vdp, quirk_set_t quirks, bool pal)
{
    memset(vdp, 0, sizeof *vdp);
    vdp->quirks.enabled = quirks;
    vdp->renderer = renderer_best();
    vdp->pal = pal;
    vdp->regs[REG_LINE_COUNTER] = vdp->line_counter = 0xFF;
    vdp->line = (uint16_t)(vdp_lines_per_frame(vdp) - 1);
    vdp->height = vdp->counted_height = VDP_HEIGHT;
    memset(vdp->unwritten.vram, 0xFF, sizeof vdp->unwritten.vram);
    vdp->unwritten.cram = UINT32_MAX;
}

/* The counter has 256 values and the frame more lines, so it jumps back once, to end on $FF. */
uint8_t vdp_v_counter_on(const vdp_t *vdp, int line)
{
    int last_before_jump;
    if (vdp->counted_height == VDP_HEIGHT)
        last_before_jump = vdp->pal ? 0xF2 : 0xDA;
    else if (vdp->counted_height == HEIGHT_M1)
        last_before_jump = vdp->pal ? 0x102 : 0xEA;
    else
        last_before_jump = 0x10A; /* NTSC's sequence is uncertain, and ends before this. */
    return (uint8_t)(line - (line > last_before_jump ? vdp_lines_per_frame(vdp) : 0));
}

uint8_t vdp_running_v_counter(const vdp_t *vdp)
{
    return vdp_v_counter_on(vdp, vdp->line);
}

static bool counters_are_frozen(vdp_t *vdp)
{
    return vdp_asks_to_freeze_counters(vdp) && vdp_in_mode5(vdp);
}

uint8_t vdp_v_counter(vdp_t *vdp)
{
    return counters_are_frozen(vdp) ? vdp->mode5.frozen_v_counter : vdp_running_v_counter(vdp);
}

/* The 9-bit dot count runs 0-295 and 466-511, and is 490 as a line starts. A write acts earlier in
   its instruction than the read that defines cycle 0. */
void vdp_latch_h_counter(vdp_t *vdp, int cycle)
{
    enum { DOTS = 342 };
    if (counters_are_frozen(vdp))
        return;
    int dots = vdp_has(vdp, QUIRK_COUNTER_TIMING) ? 4 + (3 * cycle + 1) / 2 : vdp_dot(cycle);
    int count = (489 + dots % DOTS) & 511;
    if (count > 295 && count < 489)
        count += 466 - 296;
    vdp->h_counter = (uint8_t)(count >> 1);
}

static uint16_t mode_height(vdp_t *vdp)
{
    int bits = vdp->regs[REG_MODE1] & (MODE1_M1 | MODE1_M3);
    if ((bits != MODE1_M1 && bits != MODE1_M3) || !(vdp->regs[REG_MODE0] & MODE0_M2) ||
        !vdp_in_mode4(vdp))
        return VDP_HEIGHT;
    if (!vdp_has(vdp, QUIRK_TALL_MODES))
        return VDP_HEIGHT;
    if (bits == MODE1_M3)
        return HEIGHT_M3;
    return vdp_has(vdp, QUIRK_TALL_TEXT_MODE) ? VDP_HEIGHT : HEIGHT_M1;
}

static uint16_t counted_height(vdp_t *vdp)
{
    if (!vdp_in_mode5(vdp))
        return vdp->height;
    return vdp->regs[REG_MODE1] & MODE1_M3 ? HEIGHT_M3 : HEIGHT_M1;
}

static void record_displayed_mode(vdp_t *vdp)
{
    if (vdp_in_mode5(vdp))
        vdp->events |= QUIRK_BIT(QUIRK_MODE5);
    else if (!vdp_in_mode4(vdp))
        vdp_record_event(vdp, QUIRK_TMS_MODES);
    else if (vdp->regs[REG_MODE1] & MODE1_M1)
        vdp_record_event(vdp,
                         vdp->regs[REG_MODE0] & MODE0_M2 ? QUIRK_TALL_TEXT_MODE : QUIRK_TEXT_MODE);
}

static void count_line(vdp_t *vdp)
{
    vdp->line_counted = vdp->line_was_pending = false;
    if (vdp->line > vdp->counted_height) {
        vdp->line_counter = vdp->regs[REG_LINE_COUNTER];
    } else if (vdp->line_counter-- == 0) {
        vdp->line_counter = vdp->regs[REG_LINE_COUNTER];
        vdp->line_was_pending = vdp->line_pending;
        vdp->line_pending = vdp->line_counted = true;
    }
    if (vdp->line == vdp->counted_height + 1)
        vdp->status |= STATUS_FRAME;
}

static uint8_t backdrop_index(const vdp_t *vdp)
{
    return VDP_SPRITE_PALETTE + (vdp->regs[REG_BACKDROP] & 15);
}

/* Outside Mode 4 the line is black: the Genesis shows that, and the TMS modes are not drawn. */
static void run_blank_line(vdp_t *vdp, vdp_line_t *line, vdp_frame_t *frame)
{
    line->mask_width = VDP_WIDTH;
    if (vdp_in_mode4(vdp)) {
        vdp_scan_with_display_off(vdp);
        line->cram[0] = vdp->cram[backdrop_index(vdp)];
        if (vdp->unwritten.cram >> backdrop_index(vdp) & 1)
            vdp->unwritten.used |= vdp->unwritten.watch & UNWRITTEN_COLOUR;
    }
    if (frame)
        vdp_output_line(vdp, line, NULL, frame);
}

static inline void show_line(vdp_t *vdp, const vdp_line_t *line, const uint8_t *cells,
                             vdp_frame_t *frame)
{
    if (vdp_watches(vdp, UNWRITTEN_BACKGROUND | UNWRITTEN_COLOUR))
        vdp_note_picture_uses(vdp, line, cells);
    if (frame)
        vdp_output_line(vdp, line, cells, frame);
}

static inline void finish_line(vdp_t *vdp, vdp_line_t *line, vdp_frame_t *frame,
                               void (*plan_background)(vdp_t *vdp, vdp_line_t *line))
{
    int ninth = vdp_select_sprites(vdp, vdp->line, line);
    if (ninth)
        vdp_raise_overflow(vdp, ninth);
    plan_background(vdp, line);

    uint8_t buffer[VDP_WIDTH];
    show_line(vdp, line, vdp_buffer_picture_line(vdp, line, buffer) ? buffer : NULL, frame);
}

static void run_displayed_line(vdp_t *vdp, vdp_line_t *line, vdp_frame_t *frame)
{
    memcpy(line->cram, vdp->cram, sizeof line->cram);
    line->backdrop = backdrop_index(vdp);
    line->mask_width = vdp_masked(vdp) ? VDP_MASK_WIDTH : 0;
    finish_line(vdp, line, frame, vdp_plan_background);
}

/* Gives `line`, with the plan of a line of the picture; or null in the border. */
static vdp_line_t *start_line(vdp_t *vdp, vdp_line_t *line, vdp_frame_t *frame)
{
    if (vdp->overlaps.any)
        vdp_settle_overlaps(vdp, vdp_dot(VDP_CYCLES_PER_LINE));
    if (vdp->request.waits)
        vdp_carry_request_over(vdp);

    if (++vdp->line == vdp_lines_per_frame(vdp)) {
        vdp->line = 0;
        vdp->scroll_y = vdp->regs[REG_SCROLL_Y];
        vdp->written_blocks = 0;
    }
    vdp->height = mode_height(vdp);
    vdp->counted_height = counted_height(vdp);
    count_line(vdp);

    bool displaying = vdp_display_on(vdp) && vdp_in_mode4(vdp);
    if (vdp->line >= vdp->height) {
        if (displaying)
            vdp_buffer_border_line(vdp);
        return NULL;
    }
    if (vdp_display_on(vdp))
        record_displayed_mode(vdp);
    /* A copy, because compilers clear a struct of this size with a slow string instruction. */
    static const vdp_line_t empty;
    *line = empty;
    if (displaying)
        run_displayed_line(vdp, line, frame);
    else
        run_blank_line(vdp, line, frame);
    return line;
}

void vdp_start_line(vdp_t *vdp, vdp_frame_t *frame)
{
    vdp_line_t line;
    start_line(vdp, &line, frame);
}

/* With no access to a port in between, most lines decide nothing that the one above has not: all
   that have no sprites, but for their row of the background. Starts those, and counts them. */
static int start_alike_lines(vdp_t *vdp, vdp_line_t *line, vdp_frame_t *frame, int most)
{
    if (vdp->overlaps.any || vdp->request.waits || vdp->line == vdp->height ||
        vdp->counted_height != vdp->height)
        return 0;
    if (!line) {
        const int idle = vdp_idle_border_lines(vdp), count = MIN(most, idle);
        vdp->line = (uint16_t)(vdp->line + count);
        return count;
    }
    if (line->sprite_count > 0)
        return 0;
    const int without_sprites = vdp_lines_without_sprites(vdp, vdp->line + 1);
    most = MIN(most, vdp->height - 1 - vdp->line);
    const int count = MIN(most, without_sprites);
    for (int i = 0; i < count; i++) {
        vdp->line++;
        count_line(vdp);
        if (line->mask_width != VDP_WIDTH) {
            vdp_plan_next_background(vdp, line);
            show_line(vdp, line, NULL, frame);
        } else if (frame) {
            vdp_output_line(vdp, line, NULL, frame);
        }
    }
    return count;
}

/* Likewise, lines with sprites keep the mode and the colours of the one above. */
static int start_sprite_lines(vdp_t *vdp, vdp_line_t *line, vdp_frame_t *frame, int most)
{
    if (!line || vdp->request.waits || vdp->counted_height != vdp->height)
        return 0;
    most = MIN(most, vdp->height - 1 - vdp->line);
    int count = 0;
    for (; count < most && line->sprite_count > 0; count++) {
        if (vdp->overlaps.any)
            vdp_settle_overlaps(vdp, vdp_dot(VDP_CYCLES_PER_LINE));
        vdp->line++;
        count_line(vdp);
        memset(line->sprites, 0, sizeof line->sprites);
        finish_line(vdp, line, frame, vdp_plan_next_background);
    }
    return count;
}

void vdp_start_lines(vdp_t *vdp, vdp_frame_t *frame, int count)
{
    while (count-- > 0) {
        vdp_line_t room, *line = start_line(vdp, &room, frame);
        if (vdp->renderer == RENDERER_PLAIN)
            continue;
        count -= start_sprite_lines(vdp, line, frame, count);
        if (count > 1)
            count -= start_alike_lines(vdp, line, frame, count);
    }
}
