#include "harness/marks/retrial.h"

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/core/input.h"

bool retrial_open(retrial_t *retrial, const char *folder, target_t *target, problem_t *problem)
{
    *retrial = (retrial_t){0};
    char *path = path_join(folder, FINDING_CASE);
    bool opened = prover_open(&retrial->prover, path, target, problem) &&
                  examples_load(&retrial->before, target, folder, problem);
    retrial->prover.program = PROGRAM_SAME; /* a folder follows whatever it is told to */
    free(path);
    return opened;
}

static void drop_examples(retrial_t *retrial)
{
    while (retrial->example_count > 0)
        example_free(&retrial->examples[--retrial->example_count]);
}

/* Whether an input that shows this verdict is worth keeping. A surer match displaces the rest. */
static bool wants(retrial_t *retrial, const verdict_t *shown, match_level_t match)
{
    if (match > retrial->match) {
        drop_examples(retrial);
        retrial->match = match;
    }
    return shown && match == retrial->match &&
           (retrial->example_count == 0 || verdict_is_unexplained(shown) ||
            verdict_is_same_fault(shown, &retrial->examples[0].verdict));
}

/* Only a shrunk input speaks for a split: an original shows all sorts of other things. */
static void note_offshoots(retrial_t *retrial, const void *input, const verdicts_t *verdicts,
                           const verdict_t *shown)
{
    for (const verdict_t *it = verdicts->items; it < verdicts->items + verdicts->count; it++) {
        if (it == shown || it->severity < retrial->prover.kept.verdict->severity)
            continue;
        retrial->offshoots =
            reallocate(retrial->offshoots, retrial->offshoot_count + 1, sizeof(offshoot_t));
        retrial->offshoots[retrial->offshoot_count++] = (offshoot_t){input, *it};
    }
}

static bool try_example(retrial_t *retrial, const example_t *old, bool shrunk,
                        const prover_t *const *rivals, size_t rival_count)
{
    target_t *target = retrial->prover.kept.target;
    const void *input = shrunk ? old->input : old->original;
    verdicts_t verdicts;
    match_level_t match;
    examine(target, input, NULL, &verdicts);
    const verdict_t *shown =
        prover_pick(&retrial->prover, rivals, rival_count, input, &verdicts, &match);
    if (shrunk)
        note_offshoots(retrial, input, &verdicts, shown);
    if (!wants(retrial, shown, match))
        return false;
    retrial->examples[retrial->example_count++] =
        shrunk && !verdict_is_unexplained(shown)
            ? (example_t){input_clone(target, input), input_clone(target, old->original), *shown,
                          old->original_verdict, .examined = true}
            : example_by_shrinking(target, input, shown);
    return true;
}

static void take_proof(retrial_t *retrial, proof_t proof)
{
    if (proof.match > retrial->match && wants(retrial, &proof.verdict, proof.match))
        retrial->examples[retrial->example_count++] =
            example_by_shrinking(retrial->prover.kept.target, proof.input, &proof.verdict);
    retrial->result = retrial->example_count > 0 ? PROOF_SHOWN : proof.result;
    proof_free(&proof);
}

void retrial_run(retrial_t *retrial, const prover_t *const *rivals, size_t rival_count)
{
    const examples_t *before = &retrial->before;
    for (const example_t *old = before->items; old < before->items + before->count; old++)
        if (!try_example(retrial, old, true, rivals, rival_count))
            try_example(retrial, old, false, rivals, rival_count);
    if (retrial->match < MATCH_BY_ID)
        take_proof(retrial, prove(&retrial->prover, rivals, rival_count));
}

void retrial_try_case(retrial_t *retrial, const char *path)
{
    prover_t other = {0};
    if (retrial->result == PROOF_UNREACHED &&
        prover_open(&other, path, retrial->prover.kept.target, &(problem_t){0}))
        take_proof(retrial, prove(&other, NULL, 0));
    prover_close(&other);
}

void retrial_close(retrial_t *retrial)
{
    drop_examples(retrial);
    free(retrial->offshoots);
    examples_free(&retrial->before);
    prover_close(&retrial->prover);
}
