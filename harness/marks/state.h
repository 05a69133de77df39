/* The state of a finding. The gate, recheck and triage all ask here, and so cannot disagree. */
#ifndef HARNESS_MARKS_STATE_H
#define HARNESS_MARKS_STATE_H

#include "harness/core/proof.h"
#include "harness/marks/known.h"

/* The most pressing first. */
typedef enum {
    STATE_NEW,
    STATE_RETURNED,
    STATE_VANISHED,
    STATE_DOUBTFUL,
    STATE_OPEN,
    STATE_UNREACHED,
    STATE_ACCEPTED,
    STATE_FIXED,
    STATE_DUPLICATE,
} finding_state_t;

extern const char *const finding_state_names[];

/* All that is known of one finding. */
typedef struct {
    severity_t severity;
    proof_result_t seen; /* at the latest look */
    uint64_t build;      /* on which that was */
    bool is_new, was_fixed;
    const known_finding_t *mark; /* or null */
    bool since_mark;             /* that look came after it was marked as fixed */
} finding_facts_t;

/* The three answers, in the order in which they outrank each other. */
typedef enum { ANSWER_CLEAN, ANSWER_CANNOT_TELL, ANSWER_FAILED } answer_t;

finding_state_t finding_state(const finding_facts_t *facts);
/* It was accepted, and has vanished from the very same build: so only twinbeam has changed. */
bool finding_is_judged_anew(const finding_facts_t *facts);
answer_t finding_answer(const finding_facts_t *facts);

#endif
