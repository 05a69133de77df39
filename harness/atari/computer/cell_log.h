/* All that happens to some cells of a scroll buffer, in order: who writes each, and for which place
   it is displayed. A cell is the eight bytes of 16 pixels. */
#ifndef HARNESS_ATARI_COMPUTER_CELL_LOG_H
#define HARNESS_ATARI_COMPUTER_CELL_LOG_H

#include "harness/atari/computer/computer_machine.h"
#include "harness/game/player.h"

enum { WRITER_CALLERS = 3 };

typedef struct {
    int frame;
    st_agent_t agent;
    uint32_t pc, callers[WRITER_CALLERS]; /* return addresses, the nearest first; 0 for none */
} st_writer_t;

/* A write lasts until one of its bytes is written again. A showing lasts until any other event. */
typedef struct {
    bool is_write;
    planar_t pixels;
    /* Of a write. */
    planar_t before;
    uint8_t written; /* a bit for each byte */
    st_writer_t writer;
    /* Of a showing. */
    uint32_t scene;
    int column, y, first_frame;
    bool is_at_edge; /* where a lone buffer may already hold the next place's scenery */
} cell_event_t;

typedef struct {
    bool is_wanted;
    int count, capacity;
    cell_event_t *events;
} cell_t;

typedef struct {
    computer_machine_t *machine;
    st_range_t range;
    cell_t *cells;
} cell_log_t;

/* The range is a whole number of cells, within RAM. */
cell_log_t cell_log_open(computer_machine_t *machine, st_range_t range);
void cell_log_close(cell_log_t *log);
/* Null if no cell of the log starts there. */
cell_t *cell_log_at(const cell_log_t *log, uint32_t address);
/* Logs the wanted cells while the machine plays these frames. The log keeps the machine's hooks
   until it is closed, so nothing else may play there meanwhile. */
void cell_log_play(cell_log_t *log, const controls_t *controls, int count);

/* Whether the same calls led to both. */
static inline bool same_callers(const st_writer_t *a, const st_writer_t *b)
{
    return memcmp(a->callers, b->callers, sizeof a->callers) == 0;
}

#endif
