#include "harness/core/examine.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/core/explain.h"
#include "harness/core/hinted.h"

static void set_rough_id(verdict_t *verdict)
{
    text_format(verdict->id, sizeof verdict->id, CAUSE_UNEXPLAINED "-%s", verdict->symptom);
}

static bool set_id_by_trigger(const target_t *target, const void *input, verdict_t *verdict)
{
    char name[VERDICT_WORD_SIZE];
    if (!target->kind->input->trigger ||
        !target->kind->input->trigger(target, input, name, sizeof name))
        return false;
    text_format(verdict->id, sizeof verdict->id, CAUSE_UNEXPLAINED "-%s", name);
    return true;
}

static difference_t compare_game(target_t *target, const void *input, trial_t trial)
{
    parts_t read = {0};
    trial.parts_read = &read;
    difference_t difference = target->kind->compare(target, input, &trial);
    target_note_harm(target, difference.severity == SEVERITY_BUG || difference.excused);
    if (difference.severity != SEVERITY_NONE)
        explain_game(target, input, &difference, &read, trial.named);
    for (const twin_t *twin = target->twins; twin < target->twins + target->twin_count; twin++)
        if (difference.consulted & twin->switches)
            explain_twin(target, input, twin, trial.named);
    drop_repaired(target, input, trial.named);
    return difference;
}

switches_t examine(target_t *target, const void *input, uint8_t *features, verdicts_t *verdicts)
{
    verdicts->count = 0;
    verdicts->doubt = NULL;
    const trial_t trial = {.features = features, .named = verdicts};
    difference_t difference = target->is_game ? compare_game(target, input, trial)
                                              : target->kind->compare(target, input, &trial);
    const char *unnamed_harm = verdicts->doubt;
    verdicts->doubt = difference.doubt;
    target_note_harm(target, difference.severity == SEVERITY_BUG || verdicts_have_bug(verdicts));
    if (target->kind->conclude)
        target->kind->conclude(target, input, verdicts);
    if (unnamed_harm)
        verdicts->doubt = unnamed_harm;
    if (target->is_game)
        return difference.consulted;

    if (difference.severity != SEVERITY_NONE)
        explain_exactly(target, input, &difference, verdicts);
    /* Campaigns shrink a few of each rough id. More ids let a rare fault out from behind a frequent
       one with the same symptom, where that many shrinks can be afforded. */
    for (verdict_t *it = verdicts->items; it < verdicts->items + verdicts->count; it++)
        if (verdict_is_unexplained(it) && (target->slow || !set_id_by_trigger(target, input, it)))
            set_rough_id(it);
    return difference.consulted;
}

const verdict_t *same_verdict(const verdicts_t *verdicts, const verdict_t *verdict)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        const verdict_t *other = &verdicts->items[i];
        bool same =
            verdict_is_unexplained(verdict)
                ? verdict_is_unexplained(other) && !strcmp(other->symptom, verdict->symptom)
                : verdict_has_same_causes(other, verdict) && verdict_is_same_fault(other, verdict);
        if (same && other->severity == verdict->severity)
            return other;
    }
    return NULL;
}

bool still_shows(target_t *target, const void *input, verdict_t *verdict)
{
    if (verdict->against_a && verdict->basis != BASIS_NAMED)
        return game_still_shows(target, input, verdict);

    verdicts_t verdicts;
    verdicts.count = 0;
    if (verdict->against_a)
        target->kind->conclude(target, input, &verdicts);
    else if (verdict->basis == BASIS_NAMED && !verdict_is_unexplained(verdict))
        target->kind->compare(target, input, &(trial_t){.named = &verdicts, .wanted = verdict});
    else
        examine(target, input, NULL, &verdicts);
    const verdict_t *shown = same_verdict(&verdicts, verdict);
    if (shown)
        *verdict = *shown;
    return shown != NULL;
}

void settle_id(const target_t *target, const void *input, verdict_t *verdict)
{
    if (!verdict_is_unexplained(verdict))
        return;
    if (set_id_by_trigger(target, input, verdict))
        return;
    set_rough_id(verdict);
    if (target->kind->input->signature) {
        uint64_t signature = target->kind->input->signature(target, input);
        text_append(verdict->id, sizeof verdict->id, "-%.6s",
                    hash_text(hash_bytes(&signature, sizeof signature)).digits);
    }
}

trial_t trial_for(const verdict_t *verdict, parts_t *parts)
{
    if (!verdict->against_a)
        return (trial_t){.flipped = verdict->background};
    *parts = (parts_t){0};
    for (size_t i = 0; i < verdict->part_count; i++)
        parts_add(parts, verdict->parts[i]);
    return (trial_t){.flipped = verdict->switches,
                     .parts = parts,
                     .site = verdict->site[0] ? verdict->site : NULL,
                     .against_a = true};
}

void tell_story(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    story_init(story);
    story->wants_traces = target->tells_traces;
    target->kind->describe(target, input, verdict, story);
    bool advised = json_array_size(story->sections[STORY_ADVICE]) > 0;
    for (size_t row = 0; row < target->switch_count; row++) {
        const switch_t *cause = &target->switches[row];
        if (!(verdict->switches & switch_bit(row)))
            continue;
        story_say(story, STORY_WHAT, "%s: %s", cause->name, cause->summary);
        story_say(story, STORY_EVIDENCE, "%s: %s. Source: %s.", cause->name, cause->evidence,
                  cause->source);
        if (cause->advice && !advised)
            story_say(story, STORY_ADVICE, "%s", cause->advice);
    }
    if (verdict_is_unexplained(verdict))
        story_say(story, STORY_WHAT,
                  "No known difference explains this. Such cases are grouped by the look of their "
                  "smallest form, and that grouping is provisional.");
    tell_of_hints(target, input, verdict, story);
}
