#include "harness/sega/emulators/scorecard.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/case.h"

/* Null for a case of any other kind. */
static const char *core_kind_for(const json_t *spec)
{
    const char *kind = json_string_value(json_object_get(spec, "kind"));
    if (kind && (!strcmp(kind, "sms") || !strcmp(kind, SCENE_CORE_KIND)))
        return SCENE_CORE_KIND;
    return kind && (!strcmp(kind, "rom") || !strcmp(kind, ROM_CORE_KIND)) ? ROM_CORE_KIND : NULL;
}

/* The case's own target gives the game's path, which may be relative to the case. */
static target_t *open_with_core(const target_t *own, const char *kind, json_t *settings,
                                problem_t *problem)
{
    json_t *spec = json_pack("{s:s, s:O, s:o}", "kind", kind, "names", own->names, "settings",
                             json_copy(settings));
    for (const char *const *key = (const char *const[]){"mapper", "lasting", NULL}; *key; key++)
        if (json_object_get(own->settings, *key))
            json_object_set(json_object_get(spec, "settings"), *key,
                            json_object_get(own->settings, *key));
    target_t *target = target_open(spec, NULL, problem);
    json_decref(spec);
    return target;
}

static void list_bugs(const target_t *target, const verdicts_t *verdicts, score_t *score)
{
    quirk_set_t quirks = sega_machine_quirks(core_machine_of(target));
    for (const verdict_t *verdict = verdicts->items; verdict < verdicts->items + verdicts->count;
         verdict++) {
        const char *verb = !verdict->switches                   ? ""
                           : (verdict->switches & quirks) == 0  ? "wrongly has "
                           : (verdict->switches & ~quirks) == 0 ? "lacks "
                                                                : "differs in ";
        if (verdict->severity == SEVERITY_BUG)
            text_append(score->detail, sizeof score->detail, "%s%s%s", *score->detail ? "; " : "",
                        verb, verdict->switches ? verdict->id : verdict->causes[0]);
        if (verdict_is_unexplained(verdict))
            text_append(score->detail, sizeof score->detail, " %s", verdict->symptom);
    }
}

/* Agreement means little if the case is about something that is not compared. */
static bool is_beyond_judging(const case_t *opened, const target_t *target)
{
    const verdict_t *expected = &opened->expected;
    for (size_t i = 0; opened->expects_verdict && i < expected->cause_count; i++) {
        quirk_t quirk = quirk_find(expected->causes[i], strcspn(expected->causes[i], ":"));
        if (quirk == QUIRK_COUNT || !(core_blind_spots(core_machine_of(target)) & QUIRK_BIT(quirk)))
            return false;
    }
    return opened->expects_verdict;
}

static void play(const case_t *opened, target_t *target, score_t *score, problem_t *problem)
{
    const case_t on_core = {.target = target, .input = opened->input};
    replay_t *replay = allocate(1, sizeof *replay);
    if (case_replay(&on_core, replay, problem)) {
        memcpy(score->sides, target->sides, sizeof score->sides);
        score->kind = verdicts_have_bug(&replay->verdicts) ? SCORE_DIFFERS : SCORE_AGREES;
        list_bugs(target, &replay->verdicts, score);
    }
    bool compared_nothing = target_frame_pairs(target) == 0 || replay->verdicts.count > 0;
    if (score->kind == SCORE_AGREES && (compared_nothing || is_beyond_judging(opened, target))) {
        score->kind = SCORE_NOT_JUDGED;
        text_format(score->detail, sizeof score->detail, "our model is no judge of this");
    }
    if (score->kind == SCORE_AGREES && replay->verdicts.doubt) {
        score->kind = SCORE_NOT_JUDGED;
        text_format(score->detail, sizeof score->detail, "%s", replay->verdicts.doubt);
    }
    free(replay);
}

static void score_opened(const case_t *opened, const char *kind, json_t *settings, score_t *score,
                         problem_t *problem)
{
    bool is_pal = json_is_true(json_object_get(opened->target->settings, "pal"));
    if (is_pal && !json_is_true(json_object_get(settings, "pal"))) {
        score->kind = SCORE_NOT_JUDGED;
        text_format(score->detail, sizeof score->detail, "needs --pal");
        return;
    }
    target_t *target = open_with_core(opened->target, kind, settings, problem);
    if (target)
        play(opened, target, score, problem);
    target_close(target);
}

bool score_case(const char *path, json_t *settings, score_t *score, problem_t *problem)
{
    json_t *document = case_load(path, problem);
    const char *kind = core_kind_for(json_object_get(document, "target"));
    score->applies = kind && json_object_get(document, "input");
    case_t opened = {0};
    if (score->applies && case_from_json(&opened, document, path, NULL, problem))
        score_opened(&opened, kind, settings, score, problem);
    case_close(&opened);
    json_decref(document);
    return !problem_is_set(problem);
}
