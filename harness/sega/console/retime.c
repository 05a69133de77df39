#include "harness/sega/console/retime.h"

#include "harness/base/memory.h"
#include "models/common/util.h"

enum {
    PAUSE_BETWEEN_REPEATS = 90,
    LONGEST_WAIT = 3600, /* frames, for one cue */
    MOST_MISSED_CUES = 3,
    PATIENCE = 120, /* frames that an impatient player waits before tapping */
    TAP_PERIOD = 60,
    TAP_LENGTH = 6,
};

static void move_press(press_t *press, int frame, int length)
{
    int first = MAX(frame, 1);
    press->frame = (uint16_t)MIN(first, ROM_MAX_FRAMES + 1);
    press->length = (uint16_t)CLAMP(frame + length - first, 0, ROM_MAX_FRAMES);
}

void retime(rom_input_t *input, retiming_t retiming)
{
    const int count = input->press_count;
    int shift = retiming.shift, end = 0;
    for (int i = 0, last_frame = 0; i < count; i++) {
        press_t *press = &input->presses[i];
        shift += i > 0 && press->frame > last_frame ? retiming.spacing + retiming.hold : 0;
        last_frame = press->frame;
        move_press(press, press->frame + shift, press->length + retiming.hold);
        end = MAX(end, press->frame + press->length);
    }
    const int period = count ? end - input->presses[0].frame + PAUSE_BETWEEN_REPEATS : 0;
    for (int repeat = 1; repeat <= retiming.repeats; repeat++)
        for (const press_t *press = input->presses; press < input->presses + count; press++)
            rom_input_press(input, press->frame + repeat * period, press->length, press->buttons);
    input->frames += shift + retiming.hold + retiming.repeats * period;
    rom_input_tidy(input);
}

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

static void play_next_frame(landmark_watch_t *watch, const rom_input_t *play)
{
    buttons_t buttons = 0;
    for (const press_t *press = play->presses; press < play->presses + play->press_count; press++)
        if ((unsigned)(watch->frame + 1 - press->frame) < press->length)
            buttons = buttons_with(buttons, press->buttons);
    landmark_watch_frame(watch, buttons);
}

/* Gives whether it came. Taps are added to the play. */
static bool await_cue(landmark_watch_t *watch, rom_input_t *play, cue_t cue, int due,
                      bool impatient)
{
    while (watch->counts[cue.landmark] <= cue.burst) {
        int late = watch->frame - due;
        if (late > LONGEST_WAIT || watch->frame >= ROM_MAX_FRAMES)
            return false;
        if (impatient && late >= PATIENCE && late % TAP_PERIOD == 0)
            rom_input_press(play, watch->frame + 1, TAP_LENGTH,
                            late / TAP_PERIOD % 2 ? BUTTON_2 : BUTTON_1);
        play_next_frame(watch, play);
    }
    return true;
}

void retime_by_cues(game_t *game, const landmarks_t *landmarks, bool impatient, rom_input_t *input)
{
    rom_input_t *old = allocated(malloc(sizeof *old));
    *old = *input;
    input->press_count = 0;
    landmark_watch_t *watch = landmark_watch_open(game, old, landmarks);
    landmark_watch_t *saved = allocated(malloc(sizeof *saved));
    int shift = 0, missed = 0;
    /* One more turn than there are presses, to wait for the last landmark of all. */
    for (int i = 0; i <= old->press_count; i++) {
        const bool is_end = i == old->press_count;
        const press_t *press = &old->presses[i - is_end * (i > 0)];
        const int frame = is_end ? old->frames + 1 : press->frame;
        const cue_t cue = cue_between(landmarks, i ? old->presses[i - 1].frame : 0, frame);
        if (cue.frame && missed < MOST_MISSED_CUES) {
            const int press_count = input->press_count;
            *saved = *watch;
            if (await_cue(watch, input, cue, cue.frame + shift, impatient)) {
                shift = watch->bursts[cue.landmark][cue.burst] - cue.frame;
            } else {
                *watch = *saved;
                input->press_count = press_count;
                missed++;
            }
        }
        shift = MAX(shift, watch->frame + 1 - frame);
        if (is_end)
            break;
        while (watch->frame + 1 < MIN(frame + shift, ROM_MAX_FRAMES))
            play_next_frame(watch, input);
        rom_input_press(input, frame + shift, press->length, press->buttons);
    }
    input->frames = old->frames + shift;
    rom_input_tidy(input);
    free(saved);
    landmark_watch_close(watch);
    free(old);
}
