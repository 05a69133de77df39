/* twinbeam margins */
#include "harness/atari/scroller/margins.h"
#include "harness/base/document.h"
#include "harness/cli/margins_own.h"

enum { DEFAULT_RUNS = 10000, GUARD_STEP = 16 };

static json_t *guard_to_json(int guard)
{
    return guard == TWINBEAM_NO_GUARD ? json_string("none") : json_integer(guard);
}

static json_t *row_for(const margin_search_t *search, int guard)
{
    json_t *row = json_pack("{s:o}", "guard", guard_to_json(guard));
    design_t found;
    if (find_smallest_margins(search, guard, &found))
        json_object_update_new(
            row, json_pack("{s:i, s:i, s:i, s:i}", "left_margin", found.left_margin, "right_margin",
                           found.right_margin, "stride", design_stride(&found), "bytes",
                           (int)design_memory(&found, scroll_rules(search->target), TWINBEAM_STE)));
    return row;
}

/* No guard, the target's own, and each whole number of columns. */
static json_t *margins_table(const margin_search_t *search)
{
    const rules_t *rules = scroll_rules(search->target);
    json_t *rows = json_pack("[o]", row_for(search, TWINBEAM_NO_GUARD));
    for (int guard = MAX(rules->largest.x, rules->largest.y) - 1; guard >= 0; guard--)
        if (guard % GUARD_STEP == 0 || guard == rules->machines[TWINBEAM_STE].guard[TWINBEAM_LEFT])
            json_array_append_new(rows, row_for(search, guard));
    return rows;
}

static void print_result(const json_t *result, const design_t *design)
{
    printf("The smallest margins with no divergence in %d plays:\n\n", json_int_at(result, "runs"));
    puts("  guard  left  right  stride    bytes");
    const json_t *rows = json_object_get(result, "margins");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (json_is_string(json_object_get(row, "guard")))
            printf("   none");
        else
            printf("%7d", json_int_at(row, "guard"));
        if (json_object_get(row, "stride"))
            printf("%6d%7d%8d%9d\n", json_int_at(row, "left_margin"),
                   json_int_at(row, "right_margin"), json_int_at(row, "stride"),
                   json_int_at(row, "bytes"));
        else
            puts("  no margins are enough");
    }
    const json_t *guard = json_object_get(result, "guard");
    printf("\nWith margins of %d and %d, ", design->left_margin, design->right_margin);
    if (json_is_integer(guard))
        printf("the guard that hides least is --guard %d.\n", json_int_at(result, "guard"));
    else
        puts(json_is_null(guard) ? "no guard is enough." : "no guard is needed.");
}

static status_t margins_of_bundled(fields_t *options, const margin_search_t *search)
{
    static const char *const only_for_own[] = {"vary-guard", "vary-margin", "values", "out"};
    for (size_t i = 0; i < COUNT_OF(only_for_own); i++)
        if (field_value(options, only_for_own[i]))
            field_refuse(options, only_for_own[i], "is for your own engine; leave it out");
    if (problem_is_set(options->problem))
        return STATUS_TROUBLE;
    json_t *result = result_new();
    json_object_set_new(result, "runs", json_integer((json_int_t)search->runs));
    json_object_set_new(result, "margins", margins_table(search));
    int guard;
    bool has_guard = find_mildest_guard(search, &guard);
    json_object_set_new(result, "guard", has_guard ? guard_to_json(guard) : json_null());
    if (field_flag(options, "json", false))
        document_print(result);
    else
        print_result(result, &scroll_ready(search->target)->bench.design);
    json_decref(result);
    return STATUS_CLEAN;
}

static status_t run(invocation_t *invocation)
{
    fields_t *options = &invocation->options;
    uint64_t seed = field_number(options, "seed", 0, INT64_MAX, 1);
    uint64_t runs = field_int(options, "runs", 1, INT32_MAX, 0);
    target_t *target = problem_is_set(invocation->problem) ? NULL : invocation_target(invocation);
    if (!target)
        return STATUS_TROUBLE;
    status_t status = STATUS_TROUBLE;
    if (target->kind != &scroll_kind)
        problem_set(invocation->problem,
                    "%s: has no margins to vary; give a scroller's sources, or scroll-fixed",
                    invocation->operands[0]);
    else if (((const scroll_t *)target->state)->bench.plugin.name)
        status = margins_of_own_engine(invocation, target, seed, runs ? runs : target->gate_runs);
    else
        status = margins_of_bundled(options,
                                    &(margin_search_t){target, seed, runs ? runs : DEFAULT_RUNS});
    target_close(target);
    return status;
}

const command_t margins_command = {
    .name = "margins",
    .operands = "SCROLLER...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Find the cheapest guard or margin at which a scroller shows no bug",
    .example = "twinbeam margins engine.c --vary-guard GUARD",
    .options =
        (const option_t[]){
            {"vary-guard", OPTION_TEXT, "NAME",
             "vary this macro, or the setting guard, ste-guard or stf-guard"},
            {"vary-margin", OPTION_TEXT, "NAME", "vary this macro, which holds your margin"},
            {"values", OPTION_TEXT, "LOW-HIGH/STEP",
             "the values to try (default: every guard, or margins 0-64)"},
            {"runs", OPTION_NUMBER, "N",
             "plays that a value must pass (default 1200; 10000 for a bundled scroller)"},
            {"seed", OPTION_NUMBER, "N", "another seed gives other plays (default 1)"},
            {"out", OPTION_FILE, "DIR",
             "where the failing case goes (default twinbeam-out/TARGET.margins)"},
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .takes_settings = true,
    .run = run,
};
