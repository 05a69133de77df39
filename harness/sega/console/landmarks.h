/* Landmarks: the rare branches that a play took on its way to a fault, and how often. They show
   whether a play on a later build took the same course, and they are the cues for its presses. */
#ifndef HARNESS_SEGA_CONSOLE_LANDMARKS_H
#define HARNESS_SEGA_CONSOLE_LANDMARKS_H

#include "harness/sega/console/fingerprint.h"
#include "harness/sega/console/rom.h"

/* A burst is a run of frames in each of which the program passes the landmark. */
enum { MAX_LANDMARKS = 48, MAX_BURSTS = 8 };

typedef enum { PASS_ANY_WAY, PASS_BRANCHING, PASS_FALLING_THROUGH } passing_t;

typedef struct {
    fingerprint_t print;
    passing_t passing;
    int needed; /* bursts that a play must have; 0 for one that is only a cue */
    bool exact; /* it answers a press, so more bursts would mean another choice */
    int burst_count, bursts[MAX_BURSTS]; /* the frames on which they began */
    location_t location;                 /* in the build that is open */
} landmark_t;

typedef struct {
    size_t count;
    landmark_t items[MAX_LANDMARKS];
} landmarks_t;

/* The moment up to which a play is followed. */
typedef struct {
    int frame;
    uint32_t offset; /* within that frame, the first run of this instruction; or 0 for its end */
} play_end_t;

/* Whether a changed play is as good as the one that is being recorded. If so, gives its end. */
typedef bool play_test_t(void *context, const play_t *input, play_end_t *end);

/* Keeps what both sides of the trial pass, in this play and in others like it that pass the test.
 */
void landmarks_record(rom_t *rom, const play_t *input, const trial_t *trial, play_end_t end,
                      play_test_t *test, void *context, landmarks_t *landmarks);
json_t *landmarks_to_json(const landmarks_t *landmarks);
void landmarks_from_field(fields_t *fields, const char *key, landmarks_t *landmarks);

/* Side A, played a frame at a time. A copy is a snapshot, and shares the map. */
typedef struct {
    const landmarks_t *landmarks;
    uint8_t *executed; /* by ROM offset */
    int frame;
    int counts[MAX_LANDMARKS], last_passed[MAX_LANDMARKS];
    int bursts[MAX_LANDMARKS][MAX_BURSTS];
    console_t console;
} landmark_watch_t;

landmark_watch_t *landmark_watch_open(rom_t *rom, const play_t *input,
                                      const landmarks_t *landmarks);
void landmark_watch_close(landmark_watch_t *watch);
void landmark_watch_frame(landmark_watch_t *watch, controls_t buttons);

/* Plays it, and holds each press back until the landmark that came before it has come again. If
   `impatient`, taps the buttons while it waits, as for a title screen that is new. */
void retime_by_cues(rom_t *rom, const landmarks_t *landmarks, bool impatient, play_t *play);

#endif
