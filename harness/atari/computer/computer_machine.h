/* Our own ST as a machine for games. Beside the computer it keeps what has been displayed so far,
   and its snapshots hold both. */
#ifndef HARNESS_ATARI_COMPUTER_COMPUTER_MACHINE_H
#define HARNESS_ATARI_COMPUTER_COMPUTER_MACHINE_H

#include "harness/atari/computer/snapshot.h"
#include "harness/atari/computer/software.h"
#include "harness/game/machine.h"

enum {
    ST_FRAMES_A_SECOND = 50,
    VARIABLE_CHUNK = 16,
    VARIABLE_CHUNKS = WATCHED_RAM_SIZE / VARIABLE_CHUNK,

    /* Switches. With the first, free RAM starts with junk. With the second, a picture's hash is of
       its colours, which is slow; otherwise it is of its planes and its palettes. */
    ST_JUNK = 1,
    ST_TRUE_PICTURES = 2,

    /* In a frame record's `own`. */
    ST_RECORD_SUSPECTS = 0, /* how many the frame has */
};

/* What has been displayed, provided that each frame was recorded or run as an experiment. Frames
 * count from 1, and only a change of pixels is motion. */
typedef struct {
    uint64_t hash; /* of the start and of all controls since */
    int frames;
    st_camera_t camera;
    uint32_t lines[TWINBEAM_HEIGHT];
    uint64_t colours, picture;

    bool has_picture;  /* the running program has shown more than a few lines of text */
    uint32_t programs; /* that had started by then */
    int last_motion, last_cut, last_fade;
    uint64_t motion;                /* bit i: there was some, i frames before the last */
    int moving_frames, busy_frames; /* with any motion, and with most lines changed */
    int stopped_at, file_missed_at;
    char missed_file[ST_PATH_SIZE];
    bool read_junk;
    /* Of reads where only a real TOS has a variable: how many frames had one, and the last. */
    int private_frames, last_private_frame;
    uint32_t private_address;
} st_history_t;

typedef struct {
    machine_t machine;
    const atari_software_t *software;
    computer_t *st;
    st_scenery_t *scenery;
    st_tracker_t tracker;
    st_snapshot_t *boot;
    uint32_t text, programs;             /* where its program lies, once so many have started */
    st_range_t junk;                     /* where ST_JUNK acts */
    uint32_t variables[VARIABLE_CHUNKS]; /* the addresses of what the search takes for them */
    uint64_t frames_run;                 /* by plays and experiments alike */

    st_history_t history;
    /* Of the last frame that was run. */
    st_frame_t frame;
    suspects_t suspects;
} computer_machine_t;

void computer_machine_open(computer_machine_t *machine, const atari_software_t *software,
                           bool is_ste, int megabytes);
void computer_machine_close(computer_machine_t *machine);

/* For experiments. Their frames leave no mark on the scenery, so no play may go on from them. */
void computer_machine_restart(computer_machine_t *machine);
void computer_machine_run(computer_machine_t *machine, controls_t controls, uint8_t *edges);
snapshot_t computer_machine_save(computer_machine_t *machine);
void computer_machine_restore(computer_machine_t *machine, const snapshot_t *snapshot);
void computer_machine_discard(const snapshot_t *snapshot);
/* These stand in for its own until it is given null. */
void computer_machine_watch(computer_machine_t *machine, const st_hooks_t *hooks);

/* Takes for variables whatever the loaded program's code holds the address of. From then on a cell
   is an offset in that program. */
void computer_machine_find_variables(computer_machine_t *machine);
/* Of its text, data and BSS. */
uint32_t computer_machine_program_size(const computer_machine_t *machine);
/* Call it once, when the machine has been given its hints. */
void computer_machine_take_hints(computer_machine_t *machine);

int count_new_edges(const uint8_t *edges, const uint8_t *known);
/* Of two histories' lines. */
int count_changed_lines(const uint32_t *lines, const uint32_t *others);

static inline computer_machine_t *computer_machine_of(const setup_t *setup)
{
    return (computer_machine_t *)setup->machine;
}

static inline const char *computer_machine_name(const computer_machine_t *machine)
{
    return machine->st->setup.is_ste ? "STe" : "STf";
}

#endif
