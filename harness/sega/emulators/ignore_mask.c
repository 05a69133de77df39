#include "harness/sega/emulators/ignore_mask.h"

#include <string.h>

#include "models/common/util.h"

enum { MODE0_EXTERNAL_SYNC = 0x01 };

static int height_of(const uint8_t *regs)
{
    int bits = regs[REG_MODE0] & MODE0_M2 ? regs[REG_MODE1] & (MODE1_M1 | MODE1_M3) : 0;
    return bits == MODE1_M1 ? 224 : bits == MODE1_M3 ? VDP_MAX_HEIGHT : VDP_HEIGHT;
}

static bool is_drawn(const uint8_t *regs, quirk_set_t quirks, bool pal)
{
    bool is_text = (regs[REG_MODE1] & MODE1_M1) &&
                   (!(regs[REG_MODE0] & MODE0_M2) || (quirks & QUIRK_BIT(QUIRK_TALL_TEXT_MODE)));
    return (regs[REG_MODE0] & (MODE0_MODE4 | MODE0_EXTERNAL_SYNC)) == MODE0_MODE4 &&
           !(regs[REG_MODE1] & MODE1_MODE5) && !is_text &&
           (pal || height_of(regs) != VDP_MAX_HEIGHT);
}

/* The model shows a write from the next line. A chip shows it from the next pixel, or, as it
   fetches sprites ahead, from the line after next. */
static void disturb(ignore_mask_t *mask, int line)
{
    mask->disturbed[line] = mask->disturbed[line + 1] = true;
}

static void write_register(ignore_mask_t *mask, const script_t *script, quirk_set_t quirks,
                           int line, uint8_t *regs, int number, uint8_t value)
{
    /* When these three are sampled is known. */
    if (number == REG_SCROLL_X || number == REG_SCROLL_Y || number >= REG_LINE_COUNTER)
        return;
    int height = height_of(regs);
    regs[number] = value;
    mask->allows_overflow |= !(regs[REG_MODE1] & MODE1_DISPLAY);
    disturb(mask, line);
    if (height_of(regs) != height || !is_drawn(regs, quirks, script->pal))
        mask->end = MIN(mask->end, line);
}

/* No SMS2 has been measured on the farthest sprites that wrap on to line 0: at Y = $E0, or in the
   taller modes up to $F0. Gives how many lines they reach. */
static int doubtful_wrap(const vdp_t *vdp)
{
    const uint8_t *y_bytes = &vdp->vram[vdp_sprite_table(vdp->regs)];
    const int mode = vdp->regs[REG_MODE1];
    const int height = (mode & MODE1_TALL_SPRITES ? 16 : 8) << (mode & MODE1_ZOOM);
    const bool is_tall = height_of(vdp->regs) != VDP_HEIGHT;
    int lines = 0;
    for (int i = 0; i < VDP_SPRITES && (is_tall || y_bytes[i] != SPRITE_TERMINATOR); i++)
        if (y_bytes[i] <= (is_tall ? 0xF0 : 0xE0))
            lines = MAX(lines, y_bytes[i] + 1 + height - 256);
    return lines;
}

static void disturb_wrapped_lines(ignore_mask_t *mask, const script_t *script, quirk_set_t quirks)
{
    scene_player_t player;
    line_reading_t lines[VDP_LINES_PAL];
    scene_player_start(&player, script,
                       &(scene_machine_t){&scene_model_chip, quirks, renderer_best()});
    for (int frame = 0; frame < script->frames; frame++) {
        int before = doubtful_wrap(&player.vdp);
        scene_player_play_frame(&player, NULL, lines);
        for (int line = MAX(before, doubtful_wrap(&player.vdp)); line-- > 0;)
            mask->disturbed[frame * mask->lines_per_frame + line] = true;
    }
}

void ignore_mask_assess(ignore_mask_t *mask, const script_t *script, sega_machine_t machine,
                        quirk_set_t doubts)
{
    const quirk_set_t quirks = sega_machine_quirks(machine);
    const int lines = script_lines_per_frame(script);
    uint8_t regs[VDP_REGISTERS];
    memcpy(regs, script->regs, sizeof regs);
    bool counts = is_drawn(regs, quirks, script->pal) && !(doubts & QUIRK_BIT(QUIRK_LOST_WRITES));
    memset(mask, 0, sizeof *mask);
    mask->lines_per_frame = lines;
    mask->end = counts ? script->frames * lines : 0;
    mask->hides_gap = doubts & QUIRK_BIT(QUIRK_GAP_PATTERN);
    mask->hides_border_collisions = doubts & QUIRK_BIT(QUIRK_TOP_BORDER_COLLISION);
    mask->allows_overflow = !(regs[REG_MODE1] & MODE1_DISPLAY);

    const access_t *half = NULL; /* the first byte of a command */
    for (const access_t *access = script->accesses;
         access < script->accesses + script->access_count; access++) {
        int line = access->frame * lines + access->line;
        if (half && (half->line != access->line || half->frame != access->frame))
            half = NULL;
        mask->polled[line] |= access->kind == ACCESS_READ_STATUS;
        if (access->kind == ACCESS_WRITE_DATA)
            disturb(mask, line);
        if (access->kind == ACCESS_WRITE_CONTROL && half && access->value >> 6 == CODE_REGISTER)
            write_register(mask, script, quirks, line, regs, access->value & 15, half->value);
        if (access->kind != ACCESS_READ_V_COUNTER && access->kind != ACCESS_READ_INTERRUPT)
            half = access->kind == ACCESS_WRITE_CONTROL && !half ? access : NULL;
    }
    /* Some SMS1s raise it with no sprites while the display is off. */
    mask->allows_overflow &= machine.model == MACHINE_SMS1;
    if (machine.model == MACHINE_SMS2)
        disturb_wrapped_lines(mask, script, quirks);
}

static unsigned ignored_flags(const ignore_mask_t *mask, int frame, int row, int height)
{
    int line = frame * mask->lines_per_frame + row;
    if (line >= mask->end)
        return 0xFF;
    if (mask->disturbed[line])
        return STATUS_COLLISION | STATUS_OVERFLOW;
    bool in_doubt = mask->polled[line] || (mask->hides_border_collisions && row > height);
    return in_doubt ? STATUS_COLLISION : 0;
}

static unsigned blend(unsigned theirs, unsigned ours, unsigned ignored)
{
    return (theirs & ~ignored) | (ours & ignored);
}

static unsigned blend_status(const ignore_mask_t *mask, unsigned theirs, unsigned ours,
                             unsigned ignored)
{
    return blend(theirs, ours, ignored | (mask->allows_overflow ? STATUS_OVERFLOW & ~ours : 0));
}

static void apply_to_frame(const ignore_mask_t *mask, int frame, const recorded_frame_t *ours,
                           recorded_frame_t *theirs)
{
    const int first = frame * mask->lines_per_frame;
    /* A core's frame comes in one piece, so a change of mode spoils all of it. */
    bool spoilt = first + mask->lines_per_frame > mask->end;
    if (spoilt)
        theirs->height = ours->height;
    for (int row = 0; row < MIN(ours->height, theirs->height); row++) {
        size_t width = spoilt || mask->disturbed[first + row] ? VDP_WIDTH
                       : mask->hides_gap                      ? VDP_MASK_WIDTH - 1
                                                              : 0;
        memcpy(theirs->own_pixels + row * VDP_WIDTH, ours->own_pixels + row * VDP_WIDTH, width);
    }
    for (int row = 0; row < mask->lines_per_frame; row++) {
        line_reading_t *line = &theirs->lines[row];
        line->status = (uint16_t)blend_status(mask, line->status, ours->lines[row].status,
                                              ignored_flags(mask, frame, row, ours->height));
        if (first + row >= mask->end)
            line->interrupt = ours->lines[row].interrupt;
    }
}

void ignore_mask_apply(const ignore_mask_t *mask, const script_t *script, const recording_t *ours,
                       recording_t *theirs)
{
    for (int frame = 0; frame < script->frames; frame++)
        apply_to_frame(mask, frame, &ours->frames[frame], &theirs->frames[frame]);
    for (size_t i = 0; i < script->access_count; i++) {
        const access_t *access = &script->accesses[i];
        unsigned ignored =
            ignored_flags(mask, access->frame, access->line, ours->frames[access->frame].height);
        if (access->kind == ACCESS_READ_STATUS || ignored == 0xFF)
            theirs->readings[i] =
                (uint8_t)blend_status(mask, theirs->readings[i], ours->readings[i], ignored);
    }
}
