#include "harness/sega/console/judge.h"

#include "models/common/util.h"

static const char *const symptom_names[SYMPTOM_COUNT] = {
    [SYMPTOM_NONE] = "",           [SYMPTOM_UNFINISHED] = "unfinished",
    [SYMPTOM_FLAG] = "flag",       [SYMPTOM_SOUND] = "sound",
    [SYMPTOM_LAG] = "lag",         [SYMPTOM_START_UP] = "start-up",
    [SYMPTOM_FLICKER] = "flicker", [SYMPTOM_DRIFT] = "drift",
    [SYMPTOM_RANDOM] = "random",   [SYMPTOM_PICTURE] = "picture",
    [SYMPTOM_HANG] = "hang",       [SYMPTOM_VIDEO_MODE] = "video-mode",
    [SYMPTOM_CRASH] = "crash",
};

/* A restart is left out: games end that way on purpose. */
enum { CRASH_SIGNS = 1 << SIGN_DEAD_HALT | 1 << SIGN_RAN_UNWRITTEN | 1 << SIGN_RAN_NOTHING };

static const frame_record_t *record(const judge_t *judge, int side, int frame)
{
    return &judge->sides[side][frame - 1];
}

static bool shows_mode5(const judge_t *judge, int side, int frame)
{
    return record(judge, side, frame)->events & judge->differing & QUIRK_BIT(QUIRK_MODE5);
}

/* A line shown in Mode 5 is drawn as in Mode 4, but is wrong whatever it holds. */
static uint64_t picture_of(const judge_t *judge, int side, int frame)
{
    uint64_t drawn = record(judge, side, frame)->picture;
    return shows_mode5(judge, side, frame) ? ~drawn : drawn;
}

static void observe(judge_t *judge, symptom_t symptom, int frame)
{
    if (symptom <= judge->symptom)
        return;
    judge->symptom = symptom;
    judge->frame = frame;
    judge->certain_at = judge->judged;
}

unsigned judge_crash_signs(const judge_t *judge, int side)
{
    return judge->signs[side] & ~judge->signs[!side] & CRASH_SIGNS;
}

static bool has_crashed(const judge_t *judge)
{
    return judge_crash_signs(judge, 0) || judge_crash_signs(judge, 1);
}

static bool shown_nearby(const judge_t *judge, int side, int frame)
{
    uint64_t picture = picture_of(judge, side, frame);
    int last = MIN(frame + JUDGE_LAG_FRAMES, judge->frames);
    for (int other = MAX(frame - JUDGE_LAG_FRAMES, 1); other <= last; other++)
        if (picture_of(judge, !side, other) == picture)
            return true;
    return false;
}

static bool really_differs(const judge_t *judge, int frame)
{
    int unmatched = !shown_nearby(judge, 0, frame) + !shown_nearby(judge, 1, frame);
    /* Near the end, the side that leads has pictures that the other has yet to reach. */
    return unmatched >= (frame + JUDGE_LAG_FRAMES > judge->frames ? 2 : 1);
}

static bool changed(const judge_t *judge, int side, int frame)
{
    return frame > 1 && picture_of(judge, side, frame) != picture_of(judge, side, frame - 1);
}

static void follow_lag(judge_t *judge, int frame, bool same)
{
    bool together = same && changed(judge, 0, frame) && changed(judge, 1, frame);
    for (int side = 0; side < 2; side++)
        judge->changed_late[side] =
            !together && (judge->changed_late[side] || changed(judge, side, frame));
}

static bool within_start_up(const judge_t *judge, int frame)
{
    return frame <= JUDGE_START_UP_SECONDS * judge->frames_a_second;
}

static void extend_episode(judge_t *judge, int frame)
{
    episode_t *episode = &judge->episode;
    if (!episode->differing || frame - episode->last > JUDGE_GAP_FRAMES) {
        *episode = (episode_t){.first = frame};
        judge->episode_drifts |= judge->changed_late[0] && judge->changed_late[1] &&
                                 judge->first_press && judge->first_press < frame;
    }
    episode->unbroken = episode->last == frame - 1 ? episode->unbroken + 1 : 1;
    if (episode->unbroken > episode->longest) {
        episode->longest = episode->unbroken;
        episode->onset = frame - episode->unbroken + 1;
    }
    episode->last = frame;
    episode->differing++;
    if (episode->first == judge->worst.first ||
        (judge->symptom < SYMPTOM_DRIFT && episode->differing > judge->worst.differing))
        judge->worst = *episode;
    if (episode->differing < judge->lasting || within_start_up(judge, frame)) {
        observe(judge, SYMPTOM_UNFINISHED, episode->first);
    } else if (judge->symptom < SYMPTOM_DRIFT) {
        judge->worst = *episode;
        bool undrawn = shows_mode5(judge, 0, frame) || shows_mode5(judge, 1, frame);
        observe(judge,
                has_crashed(judge)      ? SYMPTOM_CRASH
                : undrawn               ? SYMPTOM_VIDEO_MODE
                : judge->episode_drifts ? SYMPTOM_DRIFT
                                        : SYMPTOM_PICTURE,
                episode->first);
    }
}

static void judge_pictures(judge_t *judge, int frame, bool same)
{
    if (!same && really_differs(judge, frame)) {
        extend_episode(judge, frame);
        return;
    }
    const episode_t *episode = &judge->episode;
    if (episode->differing && episode->last == frame - 1) {
        if (same)
            observe(judge, within_start_up(judge, frame - 1) ? SYMPTOM_START_UP : SYMPTOM_FLICKER,
                    episode->first);
        return; /* one side leaving an episode is no sign that it runs late */
    }
    follow_lag(judge, frame, same);
    if (same && !judge->changed_late[0] && !judge->changed_late[1])
        judge->episode_drifts = false;
    if (!same)
        observe(judge, SYMPTOM_LAG, frame);
}

static void judge_frame(judge_t *judge, int frame)
{
    const frame_record_t *a = record(judge, 0, frame), *b = record(judge, 1, frame);
    for (int side = 0; side < 2; side++) {
        judge->signs[side] |= record(judge, side, frame)->signs;
        judge->silent[side] = record(judge, side, frame)->alive ? 0 : judge->silent[side] + 1;
    }
    if (!judge->r_first_read && a->touched_r)
        judge->r_first_read = frame;
    if (!judge->r_parted && (a->r != b->r || a->touched_r != b->touched_r))
        judge->r_parted = frame;
    if ((a->events | b->events) & judge->differing & ~QUIRK_BIT(QUIRK_MODE5))
        observe(judge, SYMPTOM_VIDEO_MODE, frame);
    if (a->flags_read != b->flags_read)
        observe(judge, SYMPTOM_FLAG, frame);
    if (a->sound != b->sound)
        observe(judge, SYMPTOM_SOUND, frame);
    judge_pictures(judge, frame, picture_of(judge, 0, frame) == picture_of(judge, 1, frame));
}

static void judge_ending(judge_t *judge)
{
    if (judge->symptom < SYMPTOM_DRIFT)
        return;
    int hang = JUDGE_HANG_SECONDS * judge->frames_a_second;
    if (has_crashed(judge))
        observe(judge, SYMPTOM_CRASH, judge->frame);
    else if (MAX(judge->silent[0], judge->silent[1]) >= hang &&
             MIN(judge->silent[0], judge->silent[1]) < judge->frames_a_second)
        observe(judge, SYMPTOM_HANG, judge->frame);
}

static bool has_seen_enough(const judge_t *judge)
{
    symptom_t least = judge->enough == SEVERITY_NOTE ? SYMPTOM_UNFINISHED : SYMPTOM_DRIFT;
    return (judge->enough != SEVERITY_NONE && judge->symptom >= least) ||
           judge->judged == judge->last_frame;
}

void judge_advance(judge_t *judge, int available)
{
    while (!judge->done && judge->judged < available) {
        int frame = judge->judged + 1;
        if (picture_of(judge, 0, frame) != picture_of(judge, 1, frame) &&
            available < MIN(frame + JUDGE_LAG_FRAMES, judge->frames))
            return;
        judge->judged = frame;
        judge_frame(judge, frame);
        judge->done = has_seen_enough(judge) || frame == judge->frames;
        if (frame == judge->frames && judge->enough == SEVERITY_NONE)
            judge_ending(judge);
    }
}

difference_t judge_difference(const judge_t *judge)
{
    symptom_t symptom = judge->symptom;
    return (difference_t){
        .severity = symptom >= SYMPTOM_PICTURE ? SEVERITY_BUG
                    : symptom != SYMPTOM_NONE  ? SEVERITY_NOTE
                                               : SEVERITY_NONE,
        .symptom = symptom_names[symptom],
        .frame = judge->frame,
        .line = -1,
        .certain_at = judge->certain_at,
        .fatal = symptom >= SYMPTOM_HANG,
        .excused = symptom == SYMPTOM_DRIFT || symptom == SYMPTOM_RANDOM,
    };
}
