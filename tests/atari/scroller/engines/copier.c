/* Builds on slip.c, a variant of the example. Its STf copies its screen from the STe's strip. */
#define twinbeam_scroller example
#include "slip.c"
#undef twinbeam_scroller

static void copy_from_strip(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    frame_ste(st, frame);
    if (st->machine == TWINBEAM_STE)
        return;
    twinbeam_group_t *screen = (void *)(st->ram + (st->ram_end - 32000) / 256 * 256);
    const twinbeam_group_t *first =
        strips[frame->number & 1].cells + frame->camera_y * STRIDE + frame->camera_x / 16;
    for (int i = 0; i < TWINBEAM_HEIGHT * SCREEN_COLUMNS; i++) {
        const twinbeam_group_t *cell = first + i / SCREEN_COLUMNS * STRIDE + i % SCREEN_COLUMNS;
        for (int p = 0; p < 4; p++)
            screen[i].plane[p] = join(cell[0].plane[p], cell[1].plane[p], frame->camera_x & 15);
    }
    show(st, screen);
}

const twinbeam_scroller_t twinbeam_scroller = {
    .version = TWINBEAM_SCROLLER_VERSION, .guard = GUARD, .start = start, .frame = copy_from_strip};
