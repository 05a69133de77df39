#include "harness/triage/listing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "models/common/util.h"

enum { MAX_ID_COLUMN = 36 };

static int id_column(const triage_t *triage)
{
    size_t width = 0;
    for (size_t i = 0; i < triage->entry_count; i++)
        width = MAX(width, strlen(triage->entries[i].finding.verdict.id));
    return (int)MIN(width, MAX_ID_COLUMN);
}

static void print_entry(FILE *stream, const entry_t *entry, int id_width)
{
    const finding_t *finding = &entry->finding;
    uint64_t count = finding_count(finding, &entry->source->total);
    text_print_line(stream, "  %-4s  %-9s  %-*s  %8" PRIu64 " run%-1s  %s",
                    severity_name(finding->verdict.severity),
                    finding_state_names[entry_state(entry)], id_width, finding->verdict.id, count,
                    text_plural(count), finding->case_path);
    if (entry->facts.mark) {
        const decision_t *decision = &entry->facts.mark->decision;
        text_print_line(stream, "        %s%s%s: %s", known_state_names[decision->state],
                        decision->duplicate_of ? " of " : "",
                        decision->duplicate_of ? decision->duplicate_of : "", decision->reason);
    }
    char *advice = entry_advice(entry);
    if (advice)
        text_print_line(stream, "        %s", advice);
    free(advice);
}

static void print_totals(FILE *stream, const triage_t *triage)
{
    size_t bugs = 0, fresh = 0, fixed = 0;
    for (const entry_t *entry = triage->entries; entry < triage->entries + triage->entry_count;
         entry++) {
        fixed += entry_group(entry) == GROUP_FIXED;
        bugs += entry_group(entry) != GROUP_FIXED && entry->facts.severity == SEVERITY_BUG;
        fresh += entry_state(entry) == STATE_NEW;
    }
    size_t notes = triage->entry_count - fixed - bugs;
    fprintf(stream, "\n%zu bug%s and %zu note%s, %zu new.", bugs, text_plural(bugs), notes,
            text_plural(notes), fresh);
    if (fixed > 0)
        fprintf(stream, " %zu more fixed.", fixed);
    fputc('\n', stream);
}

static void print_source(FILE *stream, const triage_t *triage, const source_t *source)
{
    const store_t *store = &source->store;
    if (source->has_figures)
        text_print_line(stream, "%s: %s%" PRIu64 " run%s of %s%s", store->folder,
                        store->finished ? "" : "at least ", source_runs(triage, source),
                        text_plural(source_runs(triage, source)), store->title,
                        store->finished ? "" : " (still running, or cut short)");
    else
        text_print_line(stream, "%s: an unknown number of runs of %s", store->folder, store->title);
    const doubts_t doubts = source_doubts(triage, source);
    if (doubts.caution[0])
        text_print_line(stream, "  Finding no bug proves little, as %s.", doubts.caution);
}

void listing_print(FILE *stream, const triage_t *triage)
{
    static const char *const headings[GROUP_COUNT] = {"New and unexplained", "Bugs", "Notes",
                                                      "Fixed"};
    for (size_t i = 0; i < triage->source_count; i++)
        print_source(stream, triage, &triage->sources[i]);
    int id_width = id_column(triage);
    for (size_t i = 0; i < triage->entry_count; i++) {
        const entry_t *entry = &triage->entries[i];
        if (i == 0 || entry_group(entry) != entry_group(entry - 1))
            fprintf(stream, "\n%s\n", headings[entry_group(entry)]);
        print_entry(stream, entry, id_width);
    }
    print_totals(stream, triage);
}
