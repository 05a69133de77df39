#include "harness/cli/margins_own.h"

#include <ctype.h>

#include "harness/atari/scroller/declarations.h"
#include "harness/atari/scroller/vary.h"
#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/report/finding_files.h"
#include "harness/store/store.h"

enum { WIDEST_MARGIN = 64, MAX_VALUE = 1 << 20, MAX_VALUES = 256, MAX_NAME = 100 };

static bool is_macro_name(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    return length > 0 && length <= MAX_NAME && !name[length] && !isdigit((unsigned char)*name);
}

static void read_values(fields_t *options, variation_t *variation)
{
    const point_t largest = scroll_rules(variation->target)->largest;
    /* A sprite that overhangs by its whole size is off the screen anyway. */
    variation->high = variation->is_guard ? MAX(MAX(largest.x, largest.y) - 1, 1) : WIDEST_MARGIN;
    variation->step = 1;
    const char *text = field_text(options, "values", NULL);
    if (!text)
        return;
    char *rest;
    long low = strtol(text, &rest, 10), high = *rest == '-' ? strtol(rest + 1, &rest, 10) : low;
    long step = *rest == '/' ? strtol(rest + 1, &rest, 10) : 1;
    int most = is_guard_setting(variation->name) ? MAX_GUARD : MAX_VALUE;
    if (*rest || !isdigit((unsigned char)*text) || high <= low || high > most || step < 1 ||
        step > high - low || (high - low) / step >= MAX_VALUES) {
        field_refuse(options, "values",
                     "\"%.40s\" is no range of 2 to %d values from 0 to %d; give one such as 0-32, "
                     "or 0-64/16 for every 16th",
                     text, MAX_VALUES, most);
        return;
    }
    variation->low = (int)low;
    variation->high = (int)(high - (high - low) % step);
    variation->step = (int)step;
}

static bool read_variation(fields_t *options, variation_t *variation)
{
    const char *guard = field_text(options, "vary-guard", NULL);
    const char *margin = field_text(options, "vary-margin", NULL);
    if (!guard == !margin)
        return problem_set(options->problem,
                           "%s: say which one value to vary, with --vary-guard NAME or "
                           "--vary-margin NAME",
                           variation->target->title);
    variation->is_guard = guard != NULL;
    variation->name = guard ? guard : margin;
    if (guard && !is_macro_name(guard) && !is_guard_setting(guard))
        return field_refuse(
            options, "vary-guard",
            "\"%.40s\" is no name; give a macro's, or guard, ste-guard or stf-guard", guard);
    if (margin && (!is_macro_name(margin) || is_guard_setting(margin)))
        return field_refuse(options, "vary-margin",
                            "\"%.40s\" is no macro that holds a margin; give one such as MARGIN",
                            margin);
    if (json_object_get(variation->target->settings, "base"))
        return field_refuse(options, "base", "does not apply here; leave it out");
    read_values(options, variation);
    return !problem_is_set(options->problem);
}

/* Gives the case's path, or null. Each value has its own folder, so no file in one is stale. */
static char *save_failure(invocation_t *invocation, const variation_t *variation,
                          const boundary_t *boundary)
{
    char *usual = text_new(STORE_HOME "/%s.margins", basename(target_name(variation->target, 0)));
    char *folder = text_new("%s/%s-%d", field_text(&invocation->options, "out", usual),
                            variation->name, boundary->failing);
    char *path = path_join(folder, "case.json");
    problem_t *problem = invocation->problem;
    bool saved =
        folder_make(folder, problem) &&
        case_save(path, boundary->target, boundary->play, &boundary->verdict, problem) &&
        finding_save_files(folder, boundary->target, boundary->play, &boundary->verdict, problem);
    free(folder);
    free(usual);
    if (saved)
        return path;
    free(path);
    return NULL;
}

static void print_json(const variation_t *variation, const boundary_t *boundary, const char *path)
{
    json_t *result = result_new(), *findings = json_array();
    if (path) {
        json_t *finding = finding_to_json(boundary->target, boundary->play, &boundary->verdict);
        json_object_update_new(finding,
                               json_pack("{s:i, s:o}", "count", 1, "case", text_json(path)));
        json_array_append_new(findings, finding);
    }
    json_object_update_new(
        result,
        json_pack("{s:I, s:s, s:o?, s:o?, s:o}", "runs", (json_int_t)variation->runs, "varied",
                  variation->name, "safe", boundary->has_safe ? json_integer(boundary->safe) : NULL,
                  "failing", path ? json_integer(boundary->failing) : NULL, "findings", findings));
    document_print(result);
    json_decref(result);
}

static void print_text(const variation_t *variation, const boundary_t *boundary, const char *path)
{
    const char *name = variation->name;
    if (boundary->has_safe)
        printf("%s, with no divergence in %ju plays, is %s=%d.\n",
               variation->is_guard ? "The guard that hides least" : "The narrowest margin",
               (uintmax_t)variation->runs, name, boundary->safe);
    else
        printf("No value of %s from %d to %d is clean, so it cannot cure this fault.\n", name,
               variation->low, variation->high);
    if (!path) {
        printf("That is the %s value tried, so no case fails.\n",
               variation->is_guard ? "largest" : "smallest");
        return;
    }
    printf("\nWith %s=%d:\n", name, boundary->failing);
    story_t story;
    tell_story(boundary->target, boundary->play, &boundary->verdict, &story);
    finding_print(stdout, &boundary->verdict, &story, path);
    story_free(&story);
}

status_t margins_of_own_engine(invocation_t *invocation, target_t *target, uint64_t seed,
                               uint64_t runs)
{
    variation_t variation = {.target = target, .seed = seed, .runs = runs};
    boundary_t boundary = {0};
    char *path = NULL;
    if (read_variation(&invocation->options, &variation) &&
        find_boundary(&variation, &boundary, invocation->problem) && boundary.target)
        path = save_failure(invocation, &variation, &boundary);
    status_t status = STATUS_TROUBLE;
    if (!problem_is_set(invocation->problem)) {
        bool as_json = field_flag(&invocation->options, "json", false);
        (as_json ? print_json : print_text)(&variation, &boundary, path);
        status = boundary.has_safe ? STATUS_CLEAN : STATUS_BUG;
    }
    free(path);
    boundary_free(&boundary);
    return status;
}
