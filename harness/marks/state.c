#include "harness/marks/state.h"

const char *const finding_state_names[] = {"new",       "returned", "vanished", "doubtful", "open",
                                           "unreached", "accepted", "fixed",    "duplicate"};

static finding_state_t unmarked_state(const finding_facts_t *facts)
{
    if (facts->seen != PROOF_SHOWN)
        return facts->seen == PROOF_GONE ? STATE_FIXED : STATE_UNREACHED;
    return facts->was_fixed ? STATE_RETURNED : facts->is_new ? STATE_NEW : STATE_OPEN;
}

static finding_state_t state_of_fix(const finding_facts_t *facts)
{
    const known_finding_t *mark = facts->mark;
    const finding_state_t as_marked =
        mark->decision.state == KNOWN_DUPLICATE ? STATE_DUPLICATE : STATE_FIXED;
    if (facts->seen == PROOF_UNREACHED)
        return mark->decision.is_gone ? as_marked : STATE_UNREACHED;
    if (facts->seen == PROOF_GONE)
        return as_marked;
    if (facts->since_mark)
        return STATE_RETURNED;
    /* Hashes have no order, so a look at another build may be older than the fix, or newer. */
    return known_is_of_build(mark, facts->build) ? as_marked : STATE_DOUBTFUL;
}

finding_state_t finding_state(const finding_facts_t *facts)
{
    static const finding_state_t of_accepted[] = {[PROOF_SHOWN] = STATE_ACCEPTED,
                                                  [PROOF_GONE] = STATE_VANISHED,
                                                  [PROOF_UNREACHED] = STATE_UNREACHED};
    if (!facts->mark)
        return unmarked_state(facts);
    if (known_should_be_gone(facts->mark))
        return state_of_fix(facts);
    return facts->mark->decision.state == KNOWN_DUPLICATE ? STATE_DUPLICATE
                                                          : of_accepted[facts->seen];
}

bool finding_is_judged_anew(const finding_facts_t *facts)
{
    return finding_state(facts) == STATE_VANISHED && facts->build &&
           known_is_of_build(facts->mark, facts->build);
}

/* A note counts only once somebody has marked it. */
answer_t finding_answer(const finding_facts_t *facts)
{
    const finding_state_t state = finding_state(facts);
    const bool counts = facts->severity == SEVERITY_BUG || (facts->mark && state != STATE_DOUBTFUL);
    if (!counts || state > STATE_UNREACHED || finding_is_judged_anew(facts))
        return ANSWER_CLEAN;
    return state == STATE_UNREACHED ? ANSWER_CANNOT_TELL : ANSWER_FAILED;
}
