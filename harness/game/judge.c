#include "harness/game/judge.h"

#include "models/common/util.h"

static const char *const symptom_names[SYMPTOM_COUNT] = {
    [SYMPTOM_NONE] = "",           [SYMPTOM_UNFINISHED] = "unfinished",
    [SYMPTOM_FLAG] = "flag",       [SYMPTOM_SOUND] = "sound",
    [SYMPTOM_LAG] = "lag",         [SYMPTOM_START_UP] = "start-up",
    [SYMPTOM_FLICKER] = "flicker", [SYMPTOM_DRIFT] = "drift",
    [SYMPTOM_RANDOM] = "random",   [SYMPTOM_PICTURE] = "picture",
    [SYMPTOM_HANG] = "hang",       [SYMPTOM_VIDEO_MODE] = "video-mode",
    [SYMPTOM_CRASH] = "crash",     [SYMPTOM_STALL] = "stall",
    [SYMPTOM_EXIT] = "exit",
};

judge_rules_t judge_usual_rules(int frames_a_second)
{
    return (judge_rules_t){frames_a_second, .lasting = frames_a_second, .lag = JUDGE_LAG_FRAMES,
                           .start_up = 3 * frames_a_second, .excuses_drift = true};
}

static const frame_record_t *record(const judge_t *judge, int side, int frame)
{
    return &judge->sides[side][frame - 1];
}

static bool is_garbled(const judge_t *judge, int side, int frame)
{
    return record(judge, side, frame)->events & judge->differing & judge->rules.garbling;
}

/* A garbled frame is drawn as if it were sound, but is wrong whatever it holds. */
static uint64_t picture_of(const judge_t *judge, int side, int frame)
{
    const frame_record_t *shown = record(judge, side, frame);
    uint64_t drawn = judge->rules.ignores_border ? shown->inner_picture : shown->picture;
    return is_garbled(judge, side, frame) ? ~drawn : drawn;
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
    return judge->signs[side] & ~judge->signs[!side];
}

static bool has_crashed(const judge_t *judge)
{
    return judge_crash_signs(judge, 0) || judge_crash_signs(judge, 1);
}

static bool shown_nearby(const judge_t *judge, int side, int frame)
{
    uint64_t picture = picture_of(judge, side, frame);
    int last = MIN(frame + judge->rules.lag, judge->frames);
    for (int other = MAX(frame - judge->rules.lag, 1); other <= last; other++)
        if (picture_of(judge, !side, other) == picture)
            return true;
    return false;
}

bool judge_pictures_differ(const judge_t *judge, int frame)
{
    int unmatched = !shown_nearby(judge, 0, frame) + !shown_nearby(judge, 1, frame);
    /* Near the end, the side that leads has pictures that the other has yet to reach. */
    return unmatched >= (frame + judge->rules.lag > judge->frames ? 2 : 1);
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
    return frame <= judge->rules.start_up;
}

static void extend_episode(judge_t *judge, int frame)
{
    episode_t *episode = &judge->episode;
    if (!episode->differing || frame - episode->last > JUDGE_GAP_FRAMES) {
        *episode = (episode_t){.first = frame};
        judge->episode_drifts |= judge->changed_late[0] && judge->changed_late[1] &&
                                 judge->rules.excuses_drift && judge->first_press &&
                                 judge->first_press < frame;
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
    if (episode->differing < judge->rules.lasting || within_start_up(judge, frame)) {
        observe(judge, SYMPTOM_UNFINISHED, episode->first);
    } else if (judge->symptom < SYMPTOM_DRIFT) {
        judge->worst = *episode;
        bool undrawn = is_garbled(judge, 0, frame) || is_garbled(judge, 1, frame);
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
    if (!same && judge_pictures_differ(judge, frame)) {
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
        judge->signs[side] |= record(judge, side, frame)->crash_signs;
        judge->silent[side] = record(judge, side, frame)->alive ? 0 : judge->silent[side] + 1;
    }
    if (!judge->counter_first_read && a->touched_counter)
        judge->counter_first_read = frame;
    if (!judge->counter_parted &&
        (a->counter != b->counter || a->touched_counter != b->touched_counter))
        judge->counter_parted = frame;
    if ((a->events | b->events) & judge->differing & ~judge->rules.garbling)
        observe(judge, SYMPTOM_VIDEO_MODE, frame);
    if (a->flags_read != b->flags_read)
        observe(judge, SYMPTOM_FLAG, frame);
    if (a->sound != b->sound)
        observe(judge, SYMPTOM_SOUND, frame);
    if (!judge->excused || !judge->excused[frame])
        judge_pictures(judge, frame, picture_of(judge, 0, frame) == picture_of(judge, 1, frame));
}

static void judge_ending(judge_t *judge)
{
    if (judge->symptom < SYMPTOM_DRIFT)
        return;
    int hang = JUDGE_HANG_SECONDS * judge->rules.frames_a_second;
    if (has_crashed(judge))
        observe(judge, SYMPTOM_CRASH, judge->frame);
    else if (MAX(judge->silent[0], judge->silent[1]) >= hang &&
             MIN(judge->silent[0], judge->silent[1]) < judge->rules.frames_a_second)
        observe(judge, SYMPTOM_HANG, judge->frame);
}

static bool has_seen_enough(const judge_t *judge)
{
    symptom_t least = judge->enough == SEVERITY_NOTE ? SYMPTOM_UNFINISHED : SYMPTOM_DRIFT;
    return (judge->enough != SEVERITY_NONE && judge->symptom >= least) ||
           judge->judged == judge->last_frame ||
           (judge->signs[0] & judge->rules.final_signs &&
            judge->signs[1] & judge->rules.final_signs);
}

/* Pictures are judged only up to the first stop. */
static void find_stops(judge_t *judge, int available)
{
    while (judge->scanned < MIN(available, judge_frames_needed(judge))) {
        const int frame = ++judge->scanned;
        for (int side = 0; side < 2; side++)
            judge->stops[side] = record(judge, side, frame)->stop;
        if (!judge->stopped_at && (judge->stops[0] || judge->stops[1])) {
            judge->stopped_at = frame;
            judge->frames = frame - 1;
        }
    }
}

int judge_frames_needed(const judge_t *judge)
{
    if (judge->stops[0] && judge->stops[1])
        return judge->scanned;
    return judge->stopped_at ? judge->stopped_at + judge->rules.stop_slack : judge->frames;
}

static symptom_t symptom_of_stops(stop_t a, stop_t b)
{
    const unsigned either = 1U << a | 1U << b;
    if (either & 1U << STOP_BROKEN)
        return SYMPTOM_NONE;
    if (either & 1U << STOP_CRASHED)
        return SYMPTOM_CRASH;
    if (a == b)
        return a == STOP_HUNG ? SYMPTOM_STALL : SYMPTOM_NONE;
    return either & 1U << STOP_HUNG ? SYMPTOM_HANG : SYMPTOM_EXIT;
}

void judge_advance(judge_t *judge, int available)
{
    find_stops(judge, available);
    while (!judge->done && judge->judged < MIN(available, judge->frames)) {
        int frame = judge->judged + 1;
        if (picture_of(judge, 0, frame) != picture_of(judge, 1, frame) &&
            available < MIN(frame + judge->rules.lag, judge->frames))
            return;
        judge->judged = frame;
        judge_frame(judge, frame);
        judge->done = has_seen_enough(judge) || frame == judge->frames;
        if (frame == judge->frames && judge->enough == SEVERITY_NONE)
            judge_ending(judge);
    }
    if (judge->stopped_at && available >= judge_frames_needed(judge)) {
        judge->ending = symptom_of_stops(judge->stops[0], judge->stops[1]);
        observe(judge, judge->ending, judge->stopped_at);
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
        .fatal = symptom >= SYMPTOM_EXIT,
        .excused = symptom == SYMPTOM_DRIFT || symptom == SYMPTOM_RANDOM,
    };
}

void judge_tell(const judge_t *judge, story_t *story)
{
    static const char *const formats[SYMPTOM_COUNT][2] = {
        [SYMPTOM_UNFINISHED] = {"The pictures differ from", "; the input ends too soon to judge"},
        [SYMPTOM_FLAG] = {"The game reads other status flags on", ", and shows the same pictures"},
        [SYMPTOM_SOUND] = {"The game writes other sounds from", ", and shows the same pictures"},
        [SYMPTOM_LAG] = {"The same pictures come a few frames apart from", ""},
        [SYMPTOM_START_UP] = {"The pictures differ from", ", and agree again while it starts up"},
        [SYMPTOM_FLICKER] = {"The pictures differ briefly from", ""},
        [SYMPTOM_DRIFT] = {"The two games drift apart from",
                           ": one runs late, so it meets the presses at other moments"},
        [SYMPTOM_PICTURE] = {"The player sees a different picture from",
                             ", and the difference lasts"},
        [SYMPTOM_VIDEO_MODE] = {"The game enters a video mode that the machines do not share on",
                                ". Such a mode is not drawn, so the pictures here do not show it"},
        [SYMPTOM_HANG] = {"The game hangs on one machine; the player sees it from", ""},
        [SYMPTOM_STALL] = {"The game hangs on both sides from", ""},
        [SYMPTOM_EXIT] = {"The game quits on one side alone, on", ""},
        [SYMPTOM_CRASH] = {"The game crashes; the player sees it from", ""},
    };
    const char *const *words = formats[judge->symptom];
    if (words[0])
        story_say(story, STORY_WHAT, "%s frame %d%s.", words[0], judge->frame, words[1]);
    /* A lasting difference often begins with a few pixels, or with a blank screen. */
    if (judge->symptom >= SYMPTOM_DRIFT)
        story->telling_frame = judge->worst.last;
}
