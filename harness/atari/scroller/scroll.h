/* The scroll target: one engine as an STe and as an STf, each held to the reference. */
#ifndef HARNESS_ATARI_SCROLLER_SCROLL_H
#define HARNESS_ATARI_SCROLLER_SCROLL_H

#include "harness/atari/scroller/diagnose.h"
#include "harness/atari/scroller/undeclared.h"
#include "harness/core/target.h"

/* The target's state. Its input is a scroll_play_t. */
typedef struct {
    bench_t bench;
    scroll_runner_t *runner;
    diagnoser_t *diagnoser;
    art_t *art;              /* the engine's own level, in shared memory; or null */
    undeclared_t undeclared; /* found when a story first needs it */
} scroll_t;

extern const target_kind_t scroll_kind;

static inline const rules_t *scroll_rules(const target_t *target)
{
    return &((const scroll_t *)target->state)->bench.rules;
}

/* The state, with a runner and a diagnoser that belong to this process. */
scroll_t *scroll_ready(target_t *target);

/* The sign of a verdict in a diagnosis; or null. */
const scroll_sign_t *sign_of_verdict(const diagnosis_t *diagnosis, const verdict_t *verdict);
void scroll_describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story);

#endif
