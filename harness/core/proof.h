/* What has become of a kept case's fault on the build that is open. There are three answers, and a
   fix is one only if some play gets to where the fault was and does no harm.

       prover_t prover;
       if (prover_open(&prover, "known/mode5/case.json", target, problem)) {
           proof_t proof = prove(&prover, NULL, 0);
           ...
           proof_free(&proof);
       }
       prover_close(&prover);
*/
#ifndef HARNESS_CORE_PROOF_H
#define HARNESS_CORE_PROOF_H

#include "harness/core/case.h"
#include "harness/core/reach.h"
#include "harness/core/same_program.h"

typedef enum { PROOF_SHOWN, PROOF_GONE, PROOF_UNREACHED } proof_result_t;

/* By result; ends with null. */
extern const char *const proof_result_names[];

/* How sure it is that a verdict is the kept fault. */
typedef enum {
    MATCH_NONE,
    MATCH_POSSIBLE, /* enough to deny a fix, and not to pass as accepted */
    MATCH_BY_ID,    /* for a case that holds no evidence */
    MATCH_SURE,
} match_level_t;

typedef struct {
    proof_result_t result;
    /* If it is shown. */
    match_level_t match;
    void *input;
    verdict_t verdict;
    bool needed_help; /* the case as it stands no longer gets there */
} proof_t;

typedef struct {
    case_t stored, play;
    void *original;
    kept_case_t kept, kept_play;
    program_match_t program;
} prover_t;

/* Reads a case for `target`, with the files beside it. Call prover_close() whatever this gives. */
bool prover_open(prover_t *prover, const char *path, target_t *target, problem_t *problem);
/* The same, for a case that has been loaded and given to case_complete(). */
bool prover_from_json(prover_t *prover, json_t *document, const char *path, target_t *target,
                      problem_t *problem);
void prover_close(prover_t *prover);

/* For a verdict that examining this input gave. */
match_level_t prover_match(const prover_t *prover, const void *input, const verdict_t *verdict);
/* The rivals are the other kept cases: what is surely theirs is not possibly this one's. Gives the
   verdict that is most likely the kept fault, and as severe; or null. */
const verdict_t *prover_pick(const prover_t *prover, const prover_t *const *rivals,
                             size_t rival_count, const void *input, const verdicts_t *verdicts,
                             match_level_t *match);
/* Look at target->failure afterwards. */
proof_t prove(const prover_t *prover, const prover_t *const *rivals, size_t rival_count);
void proof_free(proof_t *proof);

/* Makes the document of a CASE_PLAY from the author's play, which it changes; or gives null if the
   play plainly does not get there. */
json_t *prover_adopt(const prover_t *prover, void *play);

#endif
