/* A machine runs one program, a frame at a time. This is all that the game code knows of hardware.
   Two functions are needed, and each of the rest buys a better search or a better answer.

       typedef struct { machine_t machine; int x; } toy_t;

       static void power_on(machine_t *machine, const setup_t *setup) { ((toy_t *)machine)->x = 0; }
       static void run_frame(machine_t *machine, const frame_job_t *job)
       {
           toy_t *toy = (toy_t *)machine;
           toy->x += (job->controls & CONTROL_RIGHT) != 0;
           picture_t picture = draw(toy);
           frame_job_take_picture(job, &picture);
       }
       static const machine_kind_t toy_kind = {.power_on = power_on, .run_frame = run_frame};
       toy->machine = (machine_t){&toy_kind, .identity = hash_bytes(program, size)};

   The same setup and controls must always give the same frames. */
#ifndef HARNESS_GAME_MACHINE_H
#define HARNESS_GAME_MACHINE_H

#include "harness/game/hints.h"
#include "harness/game/play.h"

typedef struct machine machine_t;

enum { EDGE_COUNT = 1 << 15, WATCHED_RAM_SIZE = 1 << 13, PROGRAM_BLOCK = 16, SCENERY_PARTS = 8 };

/* One run of one machine. It lasts as long as the run does. */
typedef struct {
    machine_t *machine;
    const play_t *play; /* for its power-on state */
    /* Of the whole run. Only a machine without snapshots may read ahead in these. */
    const controls_t *controls;
    int frames;
    switches_t switches;
    /* In the frames so marked, counting from 0, these switches are flipped back. May be null. */
    const bool *idle_frames;
    switches_t idling;
    uint32_t only_site;     /* unless 0, the machine's own name for the one site that is flipped */
    uint64_t spared;        /* unless 0, its own name for what the flipped switch leaves alone */
    uint8_t counter_series; /* unless 0, reads of the counter give this fixed series instead */
    int stolen_cycles; /* from each frame, to see whether timing matters; a machine may ignore it */

    /* For prepare() to fill in. */
    void *contents; /* starts with the cells; it is freed with free() */
    uint64_t
        start_hash; /* of all else that decides the first snapshot; by default, of the play's */
    uint64_t video_hash; /* of the memories that are not cells */
    uint8_t counter;
} setup_t;

/* How a program has stopped for good. STOP_BROKEN is the tool's own failure. */
typedef enum { STOP_NONE, STOP_CRASHED, STOP_HUNG, STOP_QUIT, STOP_BROKEN } stop_t;

/* All that is judged of one frame. What a machine cannot tell stays 0. */
typedef struct {
    uint64_t picture, sound; /* hashes */
    uint64_t inner_picture;  /* without a border in which the sides may differ */
    switches_t consulted;    /* whose setting mattered */
    switches_t events;       /* whose video modes it entered, which are not drawn */
    int32_t clock;           /* the machine's own time, if a frame is the program's tick */
    uint8_t stop;            /* a stop_t, in this frame and each after it */
    uint8_t crash_signs;     /* a bit for each way of running wild that it showed */
    uint8_t flags_read;      /* status flags that the program saw */
    uint8_t video_uses;      /* not 0 if it used a memory that is not cells, unwritten */
    uint8_t counter;         /* as the frame ended, if the program touched it */
    bool touched_counter, restarted;
    bool alive;     /* it read the controls, or wrote video or sound */
    bool reused;    /* not part of the result: no line had to be drawn */
    uint8_t own[2]; /* for the machine's own target */
} frame_record_t;

/* One frame to run. Each pointer may be null, and then that work can be skipped. */
typedef struct {
    controls_t controls;
    switches_t switches;
    frame_record_t *record; /* starts as zeros */
    picture_t *picture;     /* gets a new picture, for the caller to free */
    uint8_t *edges;         /* set one of EDGE_COUNT bytes to 1 for each way that a branch goes */
    uint8_t *executed;      /* set a 1 for each byte of the program run as code; has 1 KiB spare */
    int stolen_cycles;      /* as in setup_t */
    uint8_t *read;          /* set a 1 for each PROGRAM_BLOCK of the program read as data */
} frame_job_t;

/* For a machine that draws every frame: records the picture, and keeps or frees it. */
void frame_job_take_picture(const frame_job_t *job, picture_t *picture);

/* A machine between two frames. Whatever comes from its setup is best left out of the hash: the
   switches, unwritten memory and the counter. Then one run can serve several setups. */
typedef struct {
    void *state;
    uint64_t hash;
    const uint8_t *ram; /* WATCHED_RAM_SIZE bytes that hold the program's variables; or null */
    uint8_t counter;
    size_t size; /* the memory that it takes; 0 counts as 1 MiB */
} snapshot_t;

/* What the search can tell of a machine without drawing. */
typedef struct {
    /* Hashes of parts of what is on the screen, without the sprites: the tiles, the colours, some
       rows of the map. 0 for none. */
    uint64_t scenery[SCENERY_PARTS];
    uint8_t scroll[2];    /* across and down, in pixels */
    switches_t consulted; /* since power_on() or restore() */
    bool is_blank;        /* the display is off */
    bool crashed;         /* at any time since power-on */
} sight_t;

/* An instruction: its offset in the program, and whatever else the machine needs to name it. */
typedef struct {
    uint32_t offset, own;
} code_place_t;

/* A read of a cell that was never written. */
typedef struct {
    uint32_t cell;
    code_place_t reader;
    /* The player fills these in. */
    uint8_t value;
    int frames_before; /* its segment */
} cell_read_t;

/* What one instruction did. */
typedef struct {
    uint32_t first_unwritten; /* it read so many unwritten cells, from this one up */
    int unwritten_count;
    int compared_size; /* in bytes; 0 if it compared nothing */
    uint32_t compared[2];
} step_t;

typedef struct {
    void (*power_on)(machine_t *machine, const setup_t *setup);
    void (*run_frame)(machine_t *machine, const frame_job_t *job);

    /* All the rest are optional. This one works out what the machine holds at power-on. If `kept`
       is not null, only those cells take the play's values. */
    void (*prepare)(const machine_t *machine, setup_t *setup, const parts_t *kept);
    /* Snapshots, which let a run start where an earlier one was. After save(), the machine need be
       fit only for restore() or power_on(). Any machine of the same identity may restore one. */
    snapshot_t (*save)(machine_t *machine);
    void (*restore)(machine_t *machine, const setup_t *setup, const snapshot_t *snapshot);
    void (*discard)(void *state);
    /* The first read of each unwritten cell since power_on() or restore(), for the caller to free.
       Needs prepare(). */
    cell_read_t *(*list_reads)(const machine_t *machine, size_t *count);
    /* Runs one instruction, and gives whether that ended the frame. */
    bool (*step)(machine_t *machine, controls_t controls, step_t *step);
    /* A cell's symbol as a JSON string, or null; and a symbol's cell, if it has one. */
    json_t *(*name_cell)(const machine_t *machine, uint32_t cell);
    void (*find_cell)(const machine_t *machine, const char *symbol, uint32_t *cell);
    /* A variable's value now; 0 while it is unwritten. A machine that has this also has
       find_cell(), and follows its `hints` from power_on(). */
    uint32_t (*read_variable)(const machine_t *machine, const variable_t *variable);
    void (*look)(const machine_t *machine, sight_t *sight);
    /* The names of the functions that are not marked in a frame_job_t's `executed`, as a JSON
       array; or null without symbols. */
    json_t *(*list_unrun)(const machine_t *machine, const uint8_t *executed);
} machine_kind_t;

struct machine {
    const machine_kind_t *kind;
    /* A hash of the program, and of all else outside a setup that changes what the machine does. */
    uint64_t identity;

    /* The rest may stay 0. */
    hints_t hints;       /* they are a part of the identity */
    size_t program_size; /* if it has coverage: it fills in `edges` and `executed` */
    bool has_only_edges; /* it fills in `edges`, and has no program_size */
    /* The switches that decide whether a play's cells, other memories, registers and counter are
       used or cleared. */
    switches_t cell_switch, video_switch, register_switch, counter_switch;
    /* A free-running counter that programs take random numbers from. These bits count. */
    uint8_t counter_mask;
    switches_t counter_users; /* switches that read it when they are on */
};

static inline bool machine_has_edges(const machine_t *machine)
{
    return machine->program_size || machine->has_only_edges;
}

/* Takes setup->machine, play, controls, frames and switches. Free setup->contents afterwards. */
void setup_prepare(setup_t *setup, const parts_t *kept);

static inline uint8_t setup_cell(const setup_t *setup, uint32_t cell)
{
    return ((const uint8_t *)setup->contents)[cell];
}

/* For the frame after so many have been played. */
static inline switches_t setup_switches(const setup_t *setup, int played)
{
    return setup->switches ^ (setup->idle_frames && setup->idle_frames[played] ? setup->idling : 0);
}

#endif
