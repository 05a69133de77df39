/* Plays an input on one set-up, a segment at a time, running only what the cache lacks. */
#ifndef HARNESS_SEGA_CONSOLE_RUNNER_H
#define HARNESS_SEGA_CONSOLE_RUNNER_H

#include "harness/sega/console/segment.h"

enum { EDGE_COUNT = 1 << 15 };

typedef struct {
    vdp_frame_t frame;
    uint64_t hash;
} canvas_t;

/* Working space that runners share. Starts as zeros. */
typedef struct {
    segment_cache_t cache;
    console_t console;
    canvas_t canvases[2]; /* one a side, so that each keeps its unchanged lines */
    uint8_t edges[EDGE_COUNT];
    console_place_t readers[CONSOLE_CELLS];
} workbench_t;

typedef struct {
    workbench_t *bench;
    int side;
    const setup_t *setup;
    const buttons_t *buttons;
    int frames, played;
    const segment_t *segment; /* the last one played */
    bool ran;                 /* it was not in the cache */
    uint8_t r;
} runner_t;

runner_t runner_start(workbench_t *bench, int side, const setup_t *setup, const buttons_t *buttons,
                      int frames);
/* Plays the next segment and gives its length. `pictures`, unless null, gets each of its frames. */
int runner_advance(runner_t *runner, picture_t pictures[SEGMENT_FRAMES]);
/* The whole machine after the frames played so far. */
void runner_console(const runner_t *runner, console_t *console);
/* Carries on from an edited machine instead. Spoils the console. */
void runner_resume_from(runner_t *runner, console_t *console);
/* Plays on from there until `frames` frames are over, and gives the machine then. */
void runner_seek(runner_t *runner, int frames, console_t *console);

/* The cells that a whole run reads before writing them, in order of the segment that first does. */
typedef struct {
    size_t count;
    uint16_t cells[CONSOLE_CELLS];
    cell_set_t set;
    console_place_t readers[CONSOLE_CELLS]; /* by cell */
    uint16_t segment_starts[CONSOLE_CELLS]; /* by cell: the frames played before that segment */
} cell_reads_t;

/* Adds to `reads`, or to new ones if that is null, and gives them. The caller frees them. */
cell_reads_t *runner_collect_reads(runner_t runner, cell_reads_t *reads);

#endif
