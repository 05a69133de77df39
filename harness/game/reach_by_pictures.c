#include "harness/game/reach_by_pictures.h"

#include "harness/core/frame_hashes.h"

typedef struct {
    viewer_t viewer;
    uint64_t wanted[2]; /* 0 for none */
    int shown_at;
} picture_search_t;

static void look_for_picture(viewer_t *viewer, int frame, const uint64_t hashes[2],
                             const picture_t pictures[2])
{
    (void)pictures;
    picture_search_t *search = (picture_search_t *)viewer;
    for (int i = 0; i < 4 && !search->shown_at; i++)
        if (search->wanted[i / 2] && hashes[i % 2] == search->wanted[i / 2])
            search->shown_at = frame;
}

static uint64_t picture_at_fault(const kept_case_t *kept, int side, bool must_be_new)
{
    const int frame = kept->verdict->frame;
    const uint64_t picture = frame_hash_at(kept->frame_hashes, frame, side);
    for (int earlier = 1; must_be_new && earlier < frame; earlier++)
        if (frame_hash_at(kept->frame_hashes, earlier, 0) == picture ||
            frame_hash_at(kept->frame_hashes, earlier, 1) == picture)
            return 0;
    return picture;
}

static bool shows_picture(const kept_case_t *kept, const void *input, bool must_be_new)
{
    target_t *target = kept->target;
    picture_search_t search = {
        {.last_picture = -1, .show = look_for_picture},
        .wanted = {picture_at_fault(kept, 0, must_be_new), picture_at_fault(kept, 1, must_be_new)}};
    if (search.wanted[0] || search.wanted[1])
        target->kind->compare(target, input, &(trial_t){.viewer = &search.viewer});
    int frames = (int)target->kind->input->measure(target, input).frames;
    int old_frames = (int)target->kind->input->measure(target, kept->input).frames;
    return search.shown_at && frames - search.shown_at >= old_frames - kept->verdict->frame;
}

bool shows_telling_picture(const kept_case_t *kept, const void *input)
{
    return shows_picture(kept, input, true);
}

/* A case that presses nothing has no button to miss, so any picture from its fault will do. */
bool arrives_by_pictures(const kept_case_t *kept, const void *input)
{
    return shows_picture(
        kept, input, kept->target->kind->input->measure(kept->target, kept->input).operations > 0);
}
