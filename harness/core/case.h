/* Case files: a target, an input and what it is expected to show. */
#ifndef HARNESS_CORE_CASE_H
#define HARNESS_CORE_CASE_H

#include "harness/core/target.h"

enum { CASE_VERSION = 1 };

/* The files of a finding's folder that hold cases. */
#define FINDING_CASE "case.json"
#define CASE_EXAMPLE_PREFIX "example-"
#define CASE_ORIGINAL_PREFIX "original-"
#define CASE_ORIGINAL "original.json" /* of a marked case */
#define CASE_PLAY "play.json"         /* that the author says gets to a marked case's fault */

typedef struct {
    target_t *target;
    bool owns_target;
    bool target_changed; /* the user's program is not the one that the case was made with */
    void *input;
    bool expects_verdict; /* false for a near miss, and for a case that expects nothing */
    verdict_t expected;
    json_t *frame_hashes, *reach; /* as stored, or null */
    sketch_t sketch;              /* of the program that it was made with */
} case_t;

typedef struct {
    verdicts_t verdicts;    /* with settled ids */
    const verdict_t *shown; /* the expected one among them, or null */
    bool hashes_match;      /* true also when the case stores none */
} replay_t;

/* A case's document, with the files of its target where they are now; or null. */
json_t *case_load(const char *path, problem_t *problem);
bool case_write(const char *path, json_t *document, problem_t *problem);

/* Reads the input for `target` if one is given, which must be of the case's kind; otherwise opens
   the case's own. Call case_close() whatever this gives. */
bool case_open(case_t *opened, const char *path, target_t *target, problem_t *problem);
/* The same, for a document in memory. `origin` names it in messages. */
bool case_from_json(case_t *opened, json_t *document, const char *origin, target_t *target,
                    problem_t *problem);
/* Reads a case's finding without opening its target. Gives the whole document, or null. */
json_t *case_load_finding(const char *path, verdict_t *finding, problem_t *problem);
void case_close(case_t *opened);
/* Fails only when the target breaks. */
bool case_replay(const case_t *opened, replay_t *replay, problem_t *problem);

/* A case that expects nothing, and so needs no run. */
json_t *case_without_result(const target_t *target, const void *input);
/* Runs the input for its frame hashes. A null verdict makes a near miss. */
json_t *case_to_json(target_t *target, const void *input, const verdict_t *verdict);
bool case_save(const char *path, target_t *target, const void *input, const verdict_t *verdict,
               problem_t *problem);
/* With what shows that it reached the fault. The verdict comes from examining this input. */
json_t *case_with_reach(target_t *target, const void *input, const verdict_t *verdict);
/* Gives a loaded case the evidence that it lacks, if its own build is still to be had. */
void case_complete(json_t *document, const char *path);
/* Of the case beside this one that it was shrunk from; or null. The caller frees it. */
char *case_original_path(const char *path, const json_t *document);

/* One element of a result's `findings`, without count and case. */
json_t *finding_to_json(const target_t *target, const void *input, const verdict_t *verdict);

#endif
