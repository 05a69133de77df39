#include "harness/campaign/summary.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/campaign/status.h"
#include "harness/core/case.h"
#include "harness/report/finding_files.h"
#include "harness/store/doubt.h"
#include "harness/store/sample.h"
#include "models/common/util.h"

enum { MOST_TOLD = 30, MAX_TEXT_SIZE = 1 << 16 };

/* Unexplained findings, then bugs, then notes. */
static int rank_of(const verdict_t *verdict)
{
    return (verdict->severity == SEVERITY_BUG ? 0 : 2) + !verdict_is_unexplained(verdict);
}

enum { RANKS = 4 };

/* The indices of the findings in order of rank. The caller frees them. */
static size_t *ranked(const store_t *store)
{
    size_t *order = allocate(store->finding_count + 1, sizeof *order), count = 0;
    for (int rank = 0; rank < RANKS; rank++)
        for (size_t i = 0; i < store->finding_count; i++)
            if (rank_of(&store->findings[i].verdict) == rank)
                order[count++] = i;
    return order;
}

static uint64_t ungrouped_in(const search_stats_t *stats)
{
    return stats->unexplained - MIN(stats->unexplained_shrunk, stats->unexplained);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The runs with an unexplained difference, by its symptom or what set it off, in order of name. */
static json_t *unexplained_json(const search_stats_t *total)
{
    const char **keys = allocate(json_object_size(total->sightings) + 1, sizeof *keys), *key;
    size_t count = 0;
    json_t *sighting, *kinds = json_object();
    json_object_foreach (total->sightings, key, sighting)
        if (sample_key_is_rough(key) && strstr(key, CAUSE_UNEXPLAINED "-"))
            keys[count++] = key;
    qsort(keys, count, sizeof *keys, by_text);
    uint64_t rest = total->unexplained;
    for (size_t i = 0; i < count; i++) {
        const char *name = strstr(keys[i], CAUSE_UNEXPLAINED "-") + sizeof CAUSE_UNEXPLAINED;
        uint64_t runs = MIN(stats_sighting(total, keys[i]).count, rest);
        uint64_t sum = json_count_at(kinds, name) + runs;
        rest -= runs;
        json_object_set_new(kinds, name, json_integer((json_int_t)sum));
    }
    if (rest > 0)
        json_object_set_new(kinds, "unrecorded", json_integer((json_int_t)rest));
    free(keys);
    return kinds;
}

static json_t *finding_json(target_t *target, const finding_t *finding, const search_stats_t *total,
                            problem_t *problem)
{
    case_t opened;
    json_t *json = NULL;
    if (case_open(&opened, finding->case_path, target, problem)) {
        json = finding_to_json(target, opened.input, &finding->verdict);
        json_object_update_new(
            json,
            json_pack("{s:I, s:I, s:b, s:o}", "count", (json_int_t)finding_count(finding, total),
                      "first_run", (json_int_t)stats_sighting(total, finding->verdict.id).first_run,
                      "new", finding->is_new, "case", text_json(finding->case_path)));
    }
    case_close(&opened);
    return json;
}

static json_t *switches_json(const store_t *store, const search_stats_t *total)
{
    json_t *switches = json_object(), *name;
    size_t index;
    json_array_foreach (store->switches, index, name) {
        const char *text = json_string_value(name);
        json_object_set_new(switches, text, json_boolean(json_object_get(total->reached, text)));
    }
    return switches;
}

/* The caller frees it. Null if the target drew none. */
static char *sheet_path(const store_t *store)
{
    char *path = path_join(store->folder, STORE_SHEET);
    if (file_exists(path))
        return path;
    free(path);
    return NULL;
}

static json_t *survey_json(const store_t *store)
{
    json_t *survey = json_object();
    json_object_update(survey, json_object_get(store->survey, "figures"));
    json_object_set(survey, "sentence", json_object_get(store->survey, "sentence"));
    char *sheet = sheet_path(store);
    if (sheet)
        json_object_set_new(survey, "sheet", text_json(sheet));
    free(sheet);
    return survey;
}

bool summary_to_json(const store_writer_t *writer, json_t *result, problem_t *problem)
{
    const store_t *store = &writer->store;
    search_stats_t total = store_total(store);
    json_t *findings = json_array(), *first_seen = json_object();
    size_t *order = ranked(store);
    for (size_t i = 0; i < store->finding_count; i++) {
        const finding_t *finding = &store->findings[order[i]];
        json_array_append_new(findings, finding_json(writer->target, finding, &total, problem));
        uint64_t seen = stats_sighting(&total, finding->verdict.id).first_milliseconds;
        json_object_set_new(first_seen, finding->verdict.id, json_real((double)seen / 1000));
    }
    json_object_update_new(
        result,
        json_pack("{s:I, s:I, s:o, s:I, s:I, s:I, s:o, s:o*, s:o, s:{s:f, s:o}}", "runs",
                  (json_int_t)total.runs, "frame_pairs",
                  (json_int_t)frame_counts_total(&total.frames), "frames",
                  frame_counts_to_json(total.frames), "coverage",
                  (json_int_t)writer->corpus->coverage, "corpus", (json_int_t)writer->corpus->count,
                  "ungrouped", (json_int_t)ungrouped_in(&total), "switches_reached",
                  switches_json(store, &total), "survey", store->survey ? survey_json(store) : NULL,
                  "findings", findings, "timing", "seconds", (double)total.milliseconds / 1000,
                  "first_seen", first_seen));
    if (total.unexplained > 0)
        json_object_set_new(result, "unexplained", unexplained_json(&total));
    const doubts_t doubts = search_doubts(&writer->store, writer->target->caution);
    if (doubts.doubtful_runs > 0)
        json_object_set_new(result, "doubtful_runs",
                            json_integer((json_int_t)doubts.doubtful_runs));
    if (doubts.caution[0])
        json_object_set_new(result, "caution", text_json(doubts.caution));
    free(order);
    stats_free(&total);
    return !problem_is_set(problem);
}

static void print_line(const finding_t *finding, const search_stats_t *total)
{
    uint64_t count = finding_count(finding, total);
    text_print_line(stdout, "  %-4s %-28s %8ju run%-1s  %s",
                    severity_name(finding->verdict.severity), finding->verdict.id, (uintmax_t)count,
                    text_plural(count), finding->case_path);
}

json_t *finding_story_lines(const finding_t *finding)
{
    size_t size;
    char *path = path_join(finding->folder, FINDING_TEXT), *rest;
    char *text = (char *)file_read(path, MAX_TEXT_SIZE, &size, &(problem_t){0});
    json_t *lines = json_array();
    /* Its own replay command works only from inside its folder. */
    for (char *line = text ? strtok_r(text, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest))
        if (line[0] == ' ' && !strstr(line, "twinbeam replay"))
            json_array_append_new(lines, text_json(line));
    free(text);
    free(path);
    return lines;
}

static void print_story(const finding_t *finding, const search_stats_t *total)
{
    const verdict_t *verdict = &finding->verdict;
    text_print_line(stdout, "%s: %s%s%s%s", severity_name(verdict->severity), verdict->id,
                    verdict->alias[0] ? " (" : "", verdict->alias, verdict->alias[0] ? ")" : "");
    json_t *lines = finding_story_lines(finding), *line;
    size_t index;
    json_array_foreach (lines, index, line)
        puts(json_string_value(line));
    json_decref(lines);
    char *word = text_shell_word(finding->case_path);
    uint64_t count = finding_count(finding, total);
    text_print_line(stdout, "  Seen %ju time%s. Picture: %s/" FINDING_PICTURE, (uintmax_t)count,
                    text_plural(count), finding->folder);
    text_print_line(stdout, "  Replay: twinbeam replay %s", word);
    putchar('\n');
    free(word);
}

/* Notes get a line each, so that they do not bury the bugs. */
static void print_findings(const store_t *store, const search_stats_t *total, bool new_ones)
{
    size_t *order = ranked(store), count = 0;
    for (size_t i = 0; i < store->finding_count; i++)
        if (store->findings[order[i]].is_new == new_ones)
            order[count++] = order[i];
    if (count > 0)
        printf("%zu %s finding%s:\n%s", count, new_ones ? "new" : "earlier", text_plural(count),
               new_ones ? "\n" : "");
    else if (new_ones && store->finding_count > 0)
        puts("Nothing new.\n");
    bool listed = false;
    for (size_t i = 0; i < count; i++) {
        const finding_t *finding = &store->findings[order[i]];
        listed = !new_ones || i >= MOST_TOLD || finding->verdict.severity != SEVERITY_BUG;
        (listed ? print_line : print_story)(finding, total);
    }
    if (listed)
        putchar('\n');
    free(order);
}

void summary_print_unexplained(const search_stats_t *total)
{
    if (total->unexplained == 0)
        return;
    char list[1024] = "";
    const char *name;
    json_t *kinds = unexplained_json(total), *runs;
    json_object_foreach (kinds, name, runs)
        text_append(list, sizeof list, "%s%s %ju", *list ? ", " : "", name,
                    (uintmax_t)json_integer_value(runs));
    json_decref(kinds);
    const uint64_t ungrouped = ungrouped_in(total);
    text_print_line(stdout, "%ju run%s had an unexplained difference: %s.",
                    (uintmax_t)total->unexplained, text_plural(total->unexplained), list);
    if (ungrouped > 0)
        printf("The findings count the %ju that were shrunk. The other %ju may hide more faults: "
               "fix these, and run again.\n",
               (uintmax_t)(total->unexplained - ungrouped), (uintmax_t)ungrouped);
}

static void print_reach(const store_t *store, const search_stats_t *total)
{
    const char *sentence = json_string_value(json_object_get(store->survey, "sentence"));
    char *sheet = sheet_path(store);
    if (sentence && *sentence)
        text_print_line(stdout, "%s%s%s", sentence, sheet ? " See " : "", sheet ? sheet : "");
    free(sheet);
    summary_print_unexplained(total);
    if (store->finding_count >= STORE_WRITER_MAX_FINDINGS)
        puts("The folder is full, and takes no further findings: fix the most frequent first.");
}

void summary_print_caution(const target_t *target)
{
    if (target->caution)
        text_print_line(stdout, "This says little, as %s", target->caution);
}

static void print_doubts(const store_writer_t *writer)
{
    const doubts_t doubts = search_doubts(&writer->store, writer->target->caution);
    if (doubts.caution[0])
        text_print_line(stdout, "This says little, as %s", doubts.caution);
    else if (doubts.doubtful_runs > 0)
        text_print_line(stdout, "In %ju of %ju runs %s", (uintmax_t)doubts.doubtful_runs,
                        (uintmax_t)doubts.runs, doubts.commonest);
}

void summary_print(const store_writer_t *writer)
{
    const store_t *store = &writer->store;
    search_stats_t total = store_total(store);
    print_findings(store, &total, true);
    print_findings(store, &total, false);
    print_reach(store, &total);
    print_doubts(writer);
    const size_t bugs = store_bugs(store), notes = store->finding_count - bugs;
    text_print_line(stdout, "%s: %zu bug%s and %zu note%s in %ju run%s, %ju frame pairs and %s.",
                    store->title, bugs, text_plural(bugs), notes, text_plural(notes),
                    (uintmax_t)total.runs, text_plural(total.runs),
                    (uintmax_t)frame_counts_total(&total.frames),
                    duration_text(total.milliseconds + 500).text);
    char *word = text_shell_word(store->folder);
    if (store->finding_count > 0)
        text_print_line(stdout, "For the report: twinbeam triage %s", word);
    free(word);
    stats_free(&total);
}
