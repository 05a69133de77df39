/* A verdict: one named thing that one input shows. A finding is all verdicts of one fault. */
#ifndef HARNESS_CORE_VERDICT_H
#define HARNESS_CORE_VERDICT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "harness/base/fields.h"

enum {
    VERDICT_ID_SIZE = 160,
    VERDICT_WORD_SIZE = 40,
    VERDICT_SITE_SIZE = 80,
    VERDICT_MAX_CAUSES = 24,
    VERDICT_MAX_PARTS = 128,
    MAX_VERDICTS = 48,
};

#define CAUSE_UNEXPLAINED "unexplained"
/* Starts the doubt of a run that twinbeam could not finish. Nothing that lies beyond was looked at,
   so one such run is enough to deny a pass. */
#define DOUBT_NEEDS "it needs "

typedef enum { SEVERITY_NONE, SEVERITY_NOTE, SEVERITY_BUG } severity_t;

typedef enum {
    BASIS_NAMED,       /* the target saw it happen, and named it */
    BASIS_EXPERIMENT,  /* flipping switches on side A brings it about */
    BASIS_UNEXPLAINED, /* it is what remains when the switches have explained all they can */
} basis_t;

/* Bit i is row i of the target's switch table. */
typedef uint64_t switches_t;

typedef struct {
    /* Its causes. In a store, a further fault with the same causes has a suffix: "mode5.2". */
    char id[VERDICT_ID_SIZE];
    char alias[VERDICT_ID_SIZE]; /* an id that survives a rebuild, made of symbols; or empty */
    /* Tells apart faults with the same causes: the routine, or the kind of sprite. It is the same
       for every input that shows one fault. It may be empty. */
    char site[VERDICT_SITE_SIZE];
    char causes[VERDICT_MAX_CAUSES][VERDICT_WORD_SIZE];
    size_t cause_count;
    severity_t severity;
    char symptom[VERDICT_WORD_SIZE]; /* what differs, as a word: "picture", "collision-flag" */
    int frame;                       /* where it first shows; frames count from 1 */
    int line;                        /* counts from 0; -1 when no one line is meant */
    uint64_t origin;                 /* see fault.h; 0 until a campaign follows it to a new build */

    /* How to show it again. Files do not hold these: examining the input finds them anew. */
    basis_t basis;
    switches_t switches;   /* the causes */
    switches_t background; /* flipped on side A to take other causes out of the comparison */
    bool against_a;        /* shown by side A against itself with the causes flipped */
    uint32_t parts[VERDICT_MAX_PARTS];
    size_t part_count;
} verdict_t;

typedef struct {
    size_t count;
    const char *doubt; /* as in difference_t */
    verdict_t items[MAX_VERDICTS];
} verdicts_t;

const char *severity_name(severity_t severity);

/* A verdict with no cause yet. */
verdict_t verdict_make(severity_t severity, const char *symptom, int frame, int line);
/* Appends a cause; the id is the causes joined by '+'. */
void verdict_add_cause(verdict_t *verdict, const char *cause);
bool verdict_has_cause(const verdict_t *verdict, const char *cause);
bool verdict_is_unexplained(const verdict_t *verdict);
/* Of an id without its suffix. */
size_t verdict_plain_length(const char *id);
/* 1 for an id that has no suffix. */
unsigned verdict_number(const verdict_t *verdict);
void verdict_set_number(verdict_t *verdict, unsigned number);
/* Whether their ids are the same but for the suffixes. */
bool verdict_has_same_causes(const verdict_t *a, const verdict_t *b);
/* Same alias if both have one; otherwise same causes. */
bool verdict_matches(const verdict_t *a, const verdict_t *b);
/* They match, and have the same site unless one has none. */
bool verdict_is_same_fault(const verdict_t *a, const verdict_t *b);

/* Keeps one verdict per id and site: the first, unless a later one is more severe. */
void verdicts_add(verdicts_t *verdicts, const verdict_t *verdict);
/* Adds a bug with one cause, for a target that names what it saw. */
void verdicts_add_bug(verdicts_t *verdicts, const char *cause, const char *symptom, int frame,
                      int line);
void verdicts_remove(verdicts_t *verdicts, size_t index);
/* The first that is the same fault, and no less severe; or null. */
const verdict_t *verdicts_find(const verdicts_t *verdicts, const verdict_t *like);
bool verdicts_have_bug(const verdicts_t *verdicts);

/* The keys id, alias, site, origin, severity, causes, symptom, frame and line. */
json_t *verdict_to_json(const verdict_t *verdict);
/* Reads those keys and leaves the object open. */
void verdict_from_fields(fields_t *fields, verdict_t *verdict);

#endif
