#include "harness/core/explain.h"

/* Trying pairs takes a trial for each, so it is kept for short lists. */
enum { MAX_SWITCHES_TO_PAIR = 8 };

typedef struct {
    target_t *target;
    const void *input;
} subject_t;

/* What still differs from side B with these switches flipped on side A. */
typedef struct {
    switches_t flipped;
    difference_t rest;
} attempt_t;

static attempt_t attempt(const subject_t *subject, switches_t flipped)
{
    trial_t trial = {.flipped = flipped, .enough = SEVERITY_BUG};
    return (attempt_t){flipped,
                       subject->target->kind->compare(subject->target, subject->input, &trial)};
}

static bool reproduces(const attempt_t *tried)
{
    return tried->rest.severity == SEVERITY_NONE;
}

static bool agrees_longer(const attempt_t *a, const attempt_t *b)
{
    if (reproduces(a) || reproduces(b))
        return !reproduces(b);
    return a->rest.frame != b->rest.frame ? a->rest.frame > b->rest.frame
                                          : a->rest.line > b->rest.line;
}

static switches_t untried(const subject_t *subject, const attempt_t *tried)
{
    return tried->rest.consulted & subject->target->flippable & ~tried->flipped;
}

/* Flipping a switch may lead the run to consult others. */
static attempt_t flip_all_consulted(const subject_t *subject, attempt_t tried)
{
    while (!reproduces(&tried) && untried(subject, &tried))
        tried = attempt(subject, tried.flipped | untried(subject, &tried));
    return tried;
}

/* The best attempt that flips `depth` more of `choices`, or `best` if none beats it. */
static attempt_t best_step(const subject_t *subject, switches_t flipped, switches_t choices,
                           int depth, attempt_t best)
{
    if (depth == 0) {
        attempt_t tried = attempt(subject, flipped);
        return agrees_longer(&tried, &best) ? tried : best;
    }
    for (; choices && !reproduces(&best); choices &= choices - 1)
        best = best_step(subject, flipped | (choices & -choices), choices & (choices - 1),
                         depth - 1, best);
    return best;
}

/* For a side B that has only some of the differences: flips whatever puts off the first one. */
static attempt_t climb(const subject_t *subject, attempt_t best)
{
    for (switches_t before = ~best.flipped; !reproduces(&best) && best.flipped != before;) {
        before = best.flipped;
        switches_t choices = untried(subject, &best);
        best = best_step(subject, before, choices, 1, best);
        if (best.flipped == before && __builtin_popcountll(choices) <= MAX_SWITCHES_TO_PAIR)
            best = best_step(subject, before, choices, 2, best);
    }
    return best;
}

/* Drops what is not needed, last rows first so that the table's order breaks ties. Leaves in
   without[row] the last attempt made without each switch that stays. */
static switches_t prune(const subject_t *subject, const attempt_t *plain, switches_t set,
                        attempt_t *without)
{
    for (size_t row = subject->target->switch_count; row-- > 0;) {
        switches_t others = set & ~switch_bit(row);
        if (others == set)
            continue;
        without[row] = others ? attempt(subject, others) : *plain;
        if (reproduces(&without[row]))
            set = others;
    }
    return set;
}

static bool works_alone(const subject_t *subject, size_t row)
{
    trial_t trial = {.flipped = switch_bit(row), .against_a = true, .enough = SEVERITY_NOTE};
    return subject->target->kind->compare(subject->target, subject->input, &trial).severity !=
           SEVERITY_NONE;
}

static void add_verdict(const subject_t *subject, switches_t causes, const attempt_t *shown_by,
                        verdicts_t *verdicts)
{
    const difference_t *rest = &shown_by->rest;
    verdict_t verdict = verdict_make(rest->severity, rest->symptom, rest->frame, rest->line);
    verdict.basis = causes ? BASIS_EXPERIMENT : BASIS_UNEXPLAINED;
    verdict.switches = causes;
    verdict.background = shown_by->flipped;
    for (size_t row = 0; row < subject->target->switch_count; row++)
        if (causes & switch_bit(row))
            verdict_add_cause(&verdict, subject->target->switches[row].name);
    if (!causes)
        verdict_add_cause(&verdict, CAUSE_UNEXPLAINED);
    verdicts_add(verdicts, &verdict);
}

/* One verdict for each cause that works alone. If none does, the case counts towards the first of
   them, shown with the others flipped: a finding for each combination would repeat the others. */
static void split(const subject_t *subject, const attempt_t *plain, switches_t set,
                  attempt_t *without, verdicts_t *verdicts)
{
    bool any = false;
    for (size_t row = 0; row < subject->target->switch_count; row++) {
        switches_t others = set & ~switch_bit(row);
        if (others == set || (others && !works_alone(subject, row)))
            continue;
        if (without[row].flipped != others)
            without[row] = others ? attempt(subject, others) : *plain;
        if (!reproduces(&without[row])) {
            add_verdict(subject, switch_bit(row), &without[row], verdicts);
            any = true;
        }
    }
    if (!any) {
        attempt_t others = attempt(subject, set & (set - 1));
        add_verdict(subject, set & -set, reproduces(&others) ? plain : &others, verdicts);
    }
}

void explain_exactly(target_t *target, const void *input, const difference_t *difference,
                     verdicts_t *verdicts)
{
    const subject_t subject = {target, input};
    const attempt_t plain = {0, *difference};
    attempt_t best = flip_all_consulted(&subject, plain);
    if (!reproduces(&best) && best.flipped) {
        attempt_t climbed = climb(&subject, plain);
        bool tie_goes_to_fewer = target->b_is_foreign && !agrees_longer(&best, &climbed);
        best = agrees_longer(&climbed, &best) || tie_goes_to_fewer ? climbed : best;
    }
    if (!reproduces(&best)) {
        add_verdict(&subject, 0, &best, verdicts);
        return;
    }
    attempt_t without[MAX_SWITCHES];
    split(&subject, &plain, prune(&subject, &plain, best.flipped, without), without, verdicts);
}
