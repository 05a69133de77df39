/* The example engine, which does MISCHIEF (give it with --define) as an STe when two sprites are
   alive and the camera moves left. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define twinbeam_scroller example
#include "../../../../examples/scroller/engine.c"
#undef twinbeam_scroller

static int starts, last_x;

static void start_once(twinbeam_st_t *st)
{
    if (++starts != 1 || last_x != 0 || *(int *)st->state != 0)
        abort();
    *(int *)st->state = 1;
    example.start(st);
}

static void mischievous_frame(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    if (st->machine == TWINBEAM_STE && frame->sprite_count >= 2 && frame->camera_x < last_x) {
        MISCHIEF;
    }
    last_x = frame->camera_x;
    example.frame(st, frame);
}

const twinbeam_scroller_t twinbeam_scroller = {
    .version = TWINBEAM_SCROLLER_VERSION,
    .guard = GUARD,
    .state_size = 16,
    .start = start_once,
    .frame = mischievous_frame,
};
