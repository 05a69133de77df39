/* What became of one finding in a gate, and how that is put to people. */
#ifndef HARNESS_GATE_CHECK_H
#define HARNESS_GATE_CHECK_H

#include "harness/marks/state.h"
#include "harness/store/store.h"

typedef struct {
    const verdict_t *verdict;
    finding_facts_t facts;
    const char *case_path;
    const finding_t *found; /* by the search; or null */
    const char *obstacle;   /* why it is unreached, if more is known; or null */
    char *command;          /* that settles it, unless it passed; otherwise null */
    char *play_command;     /* the other way to settle one that is unreached; otherwise null */
} check_t;

/* Fills in its commands. */
void check_advise(check_t *check, const char *known_folder, const target_t *target);
void check_free(check_t *check);
/* Its state, or "note". */
const char *check_outcome(const check_t *check);
/* One sentence on why it came out as it did. */
const char *check_sentence(const check_t *check);
/* The details of one that did not pass, as an array of lines: what it is, and what to type. */
json_t *check_lines(const check_t *check);

#endif
