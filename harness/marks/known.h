/* Known findings: a folder, kept in the user's repository, of cases and what was decided. */
#ifndef HARNESS_MARKS_KNOWN_H
#define HARNESS_MARKS_KNOWN_H

#include "harness/core/fault.h"

enum { KNOWN_VERSION = 1 };

#define KNOWN_FORMAT "twinbeam-mark"
#define KNOWN_MARK "mark.json"

typedef enum { KNOWN_ACCEPTED, KNOWN_FIXED, KNOWN_DUPLICATE } known_state_t;

/* By state; ends with null. */
extern const char *const known_state_names[];

typedef struct {
    known_state_t state;
    const char *reason;
    const char *duplicate_of; /* an id; null in the other states */
    bool is_gone;             /* of a fix: the code is gone, so no play need get there */
} decision_t;

/* One marked case. A fault may have several. */
typedef struct known_finding {
    verdict_t verdict;
    fault_key_t key;
    decision_t decision;
    char *case_path;
    json_t *case_document;
    json_t *mark_document;                /* owns the decision's text */
    const struct known_finding *first;    /* of the cases of its fault */
    const struct known_finding *next;     /* likewise; or null */
    const struct known_finding *original; /* itself, or what a duplicate leads to; or null */
} known_finding_t;

typedef struct {
    known_finding_t *items;
    size_t count;
} known_t;

/* A stored finding, for looking up its mark. */
typedef struct {
    const verdict_t *verdict;
    fault_key_t key;
    json_t *spec;
    const char *origin; /* the file that holds the spec */
} fault_t;

/* twinbeam-known/NAME, for the target with this spec. The caller frees it. */
char *known_default_folder(const json_t *spec);
/* The same in another folder than the current one. */
char *known_folder_in(const char *project, const json_t *spec);
/* A folder that does not exist holds no findings. Call known_close() whatever this gives. */
bool known_open(known_t *known, const char *folder, problem_t *problem);
/* The same, but a mark that cannot be read is left out, with a message appended to `damage`. */
bool known_salvage(known_t *known, const char *folder, json_t *damage, problem_t *problem);
void known_close(known_t *known);

fault_t known_fault(const known_finding_t *item);
/* Whether they are one fault of one program, at any severity. */
bool faults_are_one(fault_t a, fault_t b);
/* The first case of the mark that speaks for it; or null. */
const known_finding_t *known_find(const known_t *known, fault_t fault);
/* The accepted or fixed finding that an id leads to, among those of this fault's program. */
const known_finding_t *known_named(const known_t *known, const char *id, fault_t fault);
/* It is marked as fixed, or as a duplicate of what is. */
bool known_should_be_gone(const known_finding_t *item);
/* Whether one of its cases, or of its original's, was made on that build. */
bool known_is_of_build(const known_finding_t *item, uint64_t build);

#endif
