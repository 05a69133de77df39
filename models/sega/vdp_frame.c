/* Puts lines into a picture, and skips those that are there already.

   A line's pixels follow from its vdp_line_t and from the VRAM blocks that it reads. So it can stay
   if the first is the same as in the last picture, and none of the second has changed since. */
#include "models/sega/vdp_internal.h"

#include "models/common/util.h"

_Static_assert(sizeof(vdp_line_t) == VDP_CRAM_SIZE + 24 + VDP_SPRITES_PER_LINE * 8,
               "lines are compared as words, so they must have no padding");

/* Not memcmp: fuzzers intercept that, and would trace every call. */
static inline bool same_words(const void *first, const void *second, size_t size)
{
    typedef uint64_t pair_t __attribute__((vector_size(16), aligned(1), may_alias));
    pair_t difference = {0};
#pragma GCC unroll 16
    for (size_t at = 0; at < size; at += sizeof difference) {
        size_t from = MIN(at, size - sizeof difference);
        difference |= *(const pair_t *)((const char *)first + from) ^
                      *(const pair_t *)((const char *)second + from);
    }
    return (difference[0] | difference[1]) == 0;
}

static uint64_t update_vram_copy(uint8_t *copy, const uint8_t *vram)
{
    uint64_t changed = 0;
    for (int address = 0; address < VDP_VRAM_SIZE; address += VRAM_BLOCK_SIZE) {
        if (!same_words(copy + address, vram + address, VRAM_BLOCK_SIZE)) {
            memcpy(copy + address, vram + address, VRAM_BLOCK_SIZE);
            changed |= vdp_block_bit(address);
        }
    }
    return changed;
}

static void begin_picture(const vdp_t *vdp, vdp_frame_t *frame)
{
    vdp_frame_memo_t *memo = &frame->memo;
    /* Blocks written during the last picture were not as in the copy for all of its lines. */
    memo->stale_blocks = memo->written_blocks | update_vram_copy(memo->vram, vdp->vram);
    memo->rows_valid = frame->height;
    frame->height = frame->lines_drawn = 0;
}

static bool can_keep(const vdp_frame_memo_t *memo, int y, const vdp_line_t *line)
{
    uint64_t blocks = memo->blocks_read[y];
    return y < memo->rows_valid && blocks &&
           !(blocks & (memo->stale_blocks | memo->written_blocks)) &&
           same_words(&memo->lines[y], line, sizeof *line);
}

static uint64_t draw(const vdp_t *vdp, const vdp_line_t *line, const uint8_t *cells,
                     uint8_t *pixels)
{
    if (cells) {
        vdp_draw_cells(vdp->vram, line, cells, pixels);
        return 0;
    }
    if (line->mask_width == VDP_WIDTH && vdp->renderer != RENDERER_PLAIN) {
        memset(pixels, line->cram[line->backdrop], VDP_WIDTH);
        return vdp_block_bit(0); /* It reads none, but 0 would mean that it cannot be kept. */
    }
    return vdp_kernels(vdp)->draw(vdp->vram, line, pixels);
}

void vdp_output_line(const vdp_t *vdp, const vdp_line_t *line, const uint8_t *cells,
                     vdp_frame_t *frame)
{
    int y = vdp->line;
    if (y == 0)
        begin_picture(vdp, frame);
    /* A tall mode that is set in the bottom border does not reopen the picture. */
    if (y != frame->height)
        return;
    frame->height++;

    vdp_frame_memo_t *memo = &frame->memo;
    memo->written_blocks = vdp->written_blocks;
    if (!cells && vdp->renderer != RENDERER_PLAIN && can_keep(memo, y, line))
        return;
    memo->blocks_read[y] = draw(vdp, line, cells, frame->pixels[y]);
    memo->lines[y] = *line;
    frame->lines_drawn++;
}
