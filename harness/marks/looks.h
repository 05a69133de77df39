/* What a campaign or a gate saw of the marks, and which of the two looked last. Triage runs
   nothing, and no clock may decide a state, so each look leaves this record in its folder. */
#ifndef HARNESS_MARKS_LOOKS_H
#define HARNESS_MARKS_LOOKS_H

#include "harness/marks/known.h"
#include "harness/store/store.h"

/* For a campaign, whose findings have just been seen with these marks in force. */
void looks_note_marks(store_t *store, const known_t *known);
/* For a gate. `found` is the finding of its search that the mark spoke for; or null. */
void looks_note_check(store_t *store, const known_finding_t *mark, proof_result_t seen,
                      const finding_t *found);
/* For a gate: it comes after the campaigns beside it, as they now stand. */
void looks_note_campaigns(store_t *store);

typedef struct {
    bool was_marked_fixed;
    bool is_checked; /* by a gate; then the next two hold */
    proof_result_t seen;
    const char *finding; /* an id; or null */
} look_t;

look_t looks_at_mark(const store_t *store, const known_finding_t *mark);
/* Whether what a gate saw is no older than what this campaign holds. */
bool looks_gate_is_current(const store_t *gate, const store_t *campaign);

#endif
