/* Re-times a play by its landmarks. */
#include "harness/base/memory.h"
#include "harness/sega/console/landmarks.h"
#include "models/common/util.h"

enum {
    LONGEST_WAIT = 3600, /* frames, for one cue */
    MOST_MISSED_CUES = 3,
    PATIENCE = 120, /* frames that an impatient player waits before tapping */
    TAP_PERIOD = 60,
    TAP_LENGTH = 6,
};

typedef struct {
    size_t landmark;
    int burst, frame; /* the frame is 0 if there is no cue */
} cue_t;

/* The last burst after frame `after` and before `before`, of the landmarks that this build has. */
static cue_t cue_between(const landmarks_t *landmarks, int after, int before)
{
    cue_t cue = {0};
    for (size_t i = 0; i < landmarks->count; i++) {
        const landmark_t *landmark = &landmarks->items[i];
        for (int burst = 0; burst < landmark->burst_count; burst++)
            if (landmark->location.how == LOCATED_INTACT && landmark->bursts[burst] < before &&
                landmark->bursts[burst] > MAX(after, cue.frame))
                cue = (cue_t){i, burst, landmark->bursts[burst]};
    }
    return cue;
}

static void play_next_frame(landmark_watch_t *watch, const play_t *play)
{
    controls_t controls = 0;
    for (const press_t *press = play->presses; press < play->presses + play->press_count; press++)
        if ((unsigned)(watch->frame + 1 - press->frame) < press->length)
            controls = controls_with(play->format, controls, press->held);
    landmark_watch_frame(watch, controls);
}

/* Gives whether it came. Taps are added to the play. */
static bool await_cue(landmark_watch_t *watch, play_t *play, cue_t cue, int due, bool impatient)
{
    while (watch->counts[cue.landmark] <= cue.burst) {
        int late = watch->frame - due;
        if (late > LONGEST_WAIT || watch->frame >= PLAY_MAX_FRAMES)
            return false;
        if (impatient && late >= PATIENCE && late % TAP_PERIOD == 0)
            play_press(play, watch->frame + 1, TAP_LENGTH,
                       late / TAP_PERIOD % 2 ? CONTROL_FIRE_2 : CONTROL_FIRE);
        play_next_frame(watch, play);
    }
    return true;
}

void retime_by_cues(rom_t *rom, const landmarks_t *landmarks, bool impatient, play_t *play)
{
    play_t *old = allocated(malloc(sizeof *old));
    *old = *play;
    play->press_count = 0;
    landmark_watch_t *watch = landmark_watch_open(rom, old, landmarks);
    landmark_watch_t *saved = allocated(malloc(sizeof *saved));
    int shift = 0, missed = 0;
    /* One more turn than there are presses, to wait for the last landmark of all. */
    for (int i = 0; i <= old->press_count; i++) {
        const bool is_end = i == old->press_count;
        const press_t *press = &old->presses[i - is_end * (i > 0)];
        const int frame = is_end ? old->frames + 1 : press->frame;
        const cue_t cue = cue_between(landmarks, i ? old->presses[i - 1].frame : 0, frame);
        if (cue.frame && missed < MOST_MISSED_CUES) {
            const int press_count = play->press_count;
            *saved = *watch;
            if (await_cue(watch, play, cue, cue.frame + shift, impatient)) {
                shift = watch->bursts[cue.landmark][cue.burst] - cue.frame;
            } else {
                *watch = *saved;
                play->press_count = press_count;
                missed++;
            }
        }
        shift = MAX(shift, watch->frame + 1 - frame);
        if (is_end)
            break;
        while (watch->frame + 1 < MIN(frame + shift, PLAY_MAX_FRAMES))
            play_next_frame(watch, play);
        play_press(play, frame + shift, press->length, press->held);
    }
    play->frames = old->frames + shift;
    play_tidy(play);
    free(saved);
    landmark_watch_close(watch);
    free(old);
}
