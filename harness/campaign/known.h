/* Known findings: a folder, kept in the user's repository, of cases and what was decided. */
#ifndef HARNESS_CAMPAIGN_KNOWN_H
#define HARNESS_CAMPAIGN_KNOWN_H

#include "harness/base/hash.h"
#include "harness/core/target.h"

enum { KNOWN_VERSION = 1 };

typedef enum { KNOWN_ACCEPTED, KNOWN_FIXED, KNOWN_DUPLICATE } known_state_t;

/* By state; ends with null. */
extern const char *const known_state_names[];

typedef struct {
    known_state_t state;
    const char *reason;
    const char *duplicate_of; /* an id; null in the other states */
} decision_t;

typedef struct {
    verdict_t verdict;
    decision_t decision;
    char *case_path;
    char build[sizeof(hash_text_t)]; /* the hash of the program that its case was made with */
    json_t *document;                /* owns the decision's text */
} known_finding_t;

typedef struct {
    known_finding_t *items;
    size_t count;
} known_t;

/* twinbeam-known/NAME, for the target with this spec. The caller frees it. */
char *known_default_folder(const json_t *spec);
/* A folder that does not exist holds no findings. Call known_close() whatever this gives. */
bool known_open(known_t *known, const char *folder, problem_t *problem);
void known_close(known_t *known);
/* By verdict_matches(); or null. */
const known_finding_t *known_find(const known_t *known, const verdict_t *verdict);
/* The finding itself or, for a duplicate, the one that it leads to; null if that is not kept. */
const known_finding_t *known_original(const known_t *known, const known_finding_t *item);
/* Whether it is marked as fixed, but on the evidence of another build than this spec's. */
bool known_fixed_elsewhere(const known_t *known, const known_finding_t *item, const json_t *spec);

/* Copies the case into the folder with the decision, in place of any earlier one on its finding.
   It runs nothing: the gate is what proves a fix. */
bool known_mark(const char *folder, const char *case_path, decision_t decision, problem_t *problem);
/* The command line that does so, for people to copy. The caller frees it. */
char *known_mark_command(const char *folder, const char *case_path, known_state_t state);

#endif
