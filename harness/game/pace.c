#include "harness/game/pace.h"

#include <string.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

enum { LONGEST_GAP = 2 }; /* a side with three buffers may differ on every third frame */

static bool one_side_moves(const judge_t *judge, const pace_t *pace, int frame)
{
    const frame_record_t *a = &judge->sides[0][frame - 1], *b = &judge->sides[1][frame - 1];
    return pace->loose_frames && frame > 1 &&
           (a->picture != a[-1].picture) != (b->picture != b[-1].picture);
}

/* Before the first press the sides can fall in step again; after it, they may have played different
   games. The caller frees the list, which is by frame. */
static bool *follow_pace(const judge_t *judge, const controls_t *controls, const pace_t *pace)
{
    bool *in_step = allocate((size_t)judge->frames + 1, sizeof *in_step), pressed = false;
    in_step[0] = true;
    for (int frame = 1; frame <= judge->frames; frame++) {
        const frame_record_t *a = &judge->sides[0][frame - 1], *b = &judge->sides[1][frame - 1];
        pressed |= controls[frame - 1] != 0;
        const bool slips = one_side_moves(judge, pace, frame) ||
                           (pace->loose_presses && pressed && a->clock != b->clock);
        in_step[frame] = (in_step[frame - 1] && !slips) || (!pressed && a->picture == b->picture);
    }
    return in_step;
}

void judge_at_pace(judge_t *judge, const controls_t *controls, pace_t *pace)
{
    const int last = MIN(judge->last_frame, judge->frames);
    const bool *in_step = pace->in_step = follow_pace(judge, controls, pace);
    bool *excused = allocate((size_t)judge->frames + 1, sizeof *excused);
    for (int frame = 1; frame <= last; frame++) {
        episode_t episode = {.first = frame, .last = frame};
        if (!judge_pictures_differ(judge, frame))
            continue;
        for (; frame <= MIN(last, episode.last + LONGEST_GAP + 1); frame++) {
            if (judge_pictures_differ(judge, frame)) {
                episode.last = frame;
                episode.differing++;
            }
        }
        /* A side that was merely late catches up with a change of its own, just after. */
        bool kept = true;
        for (int i = episode.first; i <= MIN(episode.last + judge->rules.lag + 1, judge->frames);
             i++)
            kept &= in_step[i] && !one_side_moves(judge, pace, i);
        frame = episode.last;
        memset(excused + episode.first, !kept, (size_t)frame - episode.first + 1);
        if (!kept && frame > pace->settling && !pace->lost.first)
            pace->lost = episode;
        pace->never_found |= !kept && frame + LONGEST_GAP >= last;
    }
    const int available = judge_frames_needed(judge);
    memset(&judge->judged, 0, sizeof *judge - offsetof(judge_t, judged));
    judge->frames = MAX(judge->frames, available);
    judge->excused = excused;
    judge_advance(judge, available);
    judge->excused = NULL;
    free(excused);
}
