#include "harness/triage/page.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/core/exporter.h"
#include "harness/triage/blocks.h"

/* Once the page is this long, the findings that follow keep one frame and their story. */
enum { FULL_DETAIL_LIMIT = 12 << 20 };

/* The files of page/, joined by cmake/ReportPage.cmake. */
extern const unsigned char page_template[];
static const char data_place[] = "<!-- data -->";

/* A copy of a {file, ...} of the story, with the picture in place of its name; or null. */
static json_t *embed(blocks_t *blocks, const char *folder, json_t *reference)
{
    const char *name = json_string_value(json_object_get(reference, "file"));
    if (!name)
        return NULL;
    char *path = path_join(folder, name);
    json_t *picture = blocks_add_picture(blocks, path);
    free(path);
    if (!picture)
        return NULL;
    json_t *embedded = json_copy(reference);
    json_object_set_new(embedded, "picture", picture);
    return embedded;
}

/* As compact text, which the page offers as a file. */
static json_t *case_text(const char *path)
{
    json_t *document = case_load(path, &(problem_t){0});
    char *text = json_dumps(document, JSON_COMPACT);
    json_t *string = json_string(text);
    free(text);
    json_decref(document);
    return string;
}

static void add_extras(blocks_t *blocks, const entry_t *entry, json_t *detail)
{
    const char *folder = entry->finding.folder;
    json_t *figures = json_array(), *figure;
    size_t index;
    json_array_foreach (json_object_get(entry->story, "figures"), index, figure)
        json_array_append_new(figures, embed(blocks, folder, figure));
    json_object_set_new(detail, "figures", figures);
    json_object_set_new(detail, "film",
                        embed(blocks, folder, json_object_get(entry->story, "film")));
    json_object_set_new(detail, "case", case_text(entry->finding.case_path));
}

static void add_detail(blocks_t *blocks, const char *id, const entry_t *entry)
{
    json_t *still = embed(blocks, entry->finding.folder, json_object_get(entry->story, "still"));
    bool has_room = ftell(blocks->page) < FULL_DETAIL_LIMIT;
    const char *notice = NULL;
    if (!still && !(has_room && json_object_get(entry->story, "film")))
        notice = "This finding's folder has no pictures; replay it to see it.";
    else if (!has_room)
        notice = "To keep this page small, it has one frame of this finding and not its input.";
    json_t *detail =
        json_pack("{s:O*, s:O*, s:o*, s:s*, s:O}", "sides", json_object_get(entry->story, "sides"),
                  "story", json_object_get(entry->story, "story"), "still", still, "notice", notice,
                  "damage", entry->damage);
    if (has_room)
        add_extras(blocks, entry, detail);
    blocks_add_json(blocks, id, detail);
    json_decref(detail);
}

/* The page's commands must mean the same in any folder. */
static json_t *path_json(const char *path)
{
    char *normal = path_normal(path);
    json_t *json = text_json(normal);
    free(normal);
    return json;
}

static json_t *add_findings(blocks_t *blocks, const triage_t *triage)
{
    static const char *const groups[GROUP_COUNT] = {"first", "bugs", "notes", "fixed"};
    json_t *findings = json_array();
    for (size_t i = 0; i < triage->entry_count; i++) {
        const entry_t *entry = &triage->entries[i];
        char id[32];
        text_format(id, sizeof id, "detail-%zu", i);
        add_detail(blocks, id, entry);
        json_t *finding = entry_to_json(entry);
        json_object_update_new(finding, json_pack("{s:s, s:s, s:i}", "detail", id, "group",
                                                  groups[entry_group(entry)], "campaign",
                                                  (int)(entry->source - triage->sources)));
        const known_finding_t *mark = entry->facts.mark;
        json_object_update_new(
            finding, json_pack("{s:o, s:o*, s:s*}", "case", path_json(entry->finding.case_path),
                               "marked_case", mark ? path_json(mark->case_path) : NULL, "hint",
                               entry_hint(entry)));
        json_array_append_new(findings, finding);
    }
    return findings;
}

static json_t *switches_json(const source_t *source)
{
    json_t *switches = json_array(), *name;
    size_t row;
    json_array_foreach (source->store.switches, row, name) {
        bool reached = json_object_get(source->total.reached, json_string_value(name));
        json_array_append_new(switches, json_pack("{s:O, s:b}", "name", name, "reached", reached));
    }
    return switches;
}

static json_t *survey_json(blocks_t *blocks, const source_t *source)
{
    const store_t *store = &source->store;
    char *sheet = path_join(store->folder, STORE_SHEET);
    json_t *survey =
        json_pack("{s:O*, s:o*}", "sentence", json_object_get(store->survey, "sentence"), "picture",
                  source->sheet_damage ? NULL : blocks_add_picture(blocks, sheet));
    free(sheet);
    return survey;
}

static void note_abilities(json_t *campaign, const json_t *spec)
{
    const target_kind_t *kind = target_spec_kind(spec);
    json_t *exports = json_object();
    const exporter_t *exporter = kind ? exporter_of(kind) : NULL;
    for (const export_form_t *form = exporter ? exporter->forms : NULL; form && form->ending;
         form++)
        json_object_set_new(exports, form->ending, json_string(form->description));
    json_object_update_new(campaign, json_pack("{s:o, s:b}", "exports", exports, "can_confirm",
                                               exporter && exporter->confirm));
}

/* What links call a campaign: the way to it from the page, which no other campaign affects. */
static json_t *link_name(const char *page_path, const store_t *store)
{
    char *page_folder = path_folder(page_path), *way = path_relative(page_folder, store->folder);
    char *whole = path_normal(store->folder);
    char *name = strcmp(way, ".") == 0 ? text_new("../%s", basename(whole)) : text_new("%s", way);
    json_t *json = text_json(name);
    free(name);
    free(whole);
    free(way);
    free(page_folder);
    return json;
}

static json_t *add_campaign(blocks_t *blocks, const triage_t *triage, const source_t *source)
{
    const store_t *store = &source->store;
    json_t *campaign = json_pack(
        "{s:o, s:o, s:o, s:b, s:I, s:I, s:I, s:o, s:o, s:o}", "title", text_json(store->title),
        "folder", path_json(store->folder), "known", path_json(source->known_folder), "finished",
        store->finished, "runs", (json_int_t)source_runs(triage, source), "frame_pairs",
        (json_int_t)frame_counts_total(&source->total.frames), "milliseconds",
        (json_int_t)source->total.milliseconds, "history", stats_history_to_json(&source->total),
        "switches", switches_json(source), "survey", survey_json(blocks, source));
    json_t *names = json_array(), *name;
    size_t index;
    json_array_foreach (json_object_get(store->spec, "names"), index, name)
        if (json_is_string(name))
            json_array_append_new(names, text_json(basename(json_string_value(name))));
    json_object_update_new(campaign,
                           json_pack("{s:o, s:b, s:b, s:I}", "names", names, "has_figures",
                                     source->has_figures, "is_gate", store_is_gate(store),
                                     "coverage", (json_int_t)corpus_coverage(store->folder)));
    const doubts_t doubts = source_doubts(triage, source);
    if (doubts.caution[0])
        json_object_set_new(campaign, "caution", text_json(doubts.caution));
    note_abilities(campaign, store->spec);
    return campaign;
}

static void add_data(FILE *page, const char *path, const triage_t *triage)
{
    blocks_t blocks = {page, json_object()};
    json_t *campaigns = json_array();
    for (const source_t *it = triage->sources; it < triage->sources + triage->source_count; it++) {
        json_t *campaign = add_campaign(&blocks, triage, it);
        json_object_set_new(campaign, "link", link_name(path, &it->store));
        json_array_append_new(campaigns, campaign);
    }
    json_t *report = json_pack("{s:o, s:o, s:o, s:b}", "campaigns", campaigns, "findings",
                               add_findings(&blocks, triage), "damage", triage_damage(triage),
                               "is_partial", json_array_size(triage->damage) > 0);
    blocks_add_json(&blocks, "report", report);
    json_decref(report);
    json_decref(blocks.pictures);
}

bool page_save(const char *path, const triage_t *triage, problem_t *problem)
{
    char *bytes;
    size_t size;
    FILE *page = allocated(open_memstream(&bytes, &size));
    const char *template = (const char *)page_template, *place = strstr(template, data_place);
    fwrite(template, 1, (size_t)(place - template), page);
    add_data(page, path, triage);
    fputs(place + strlen(data_place), page);
    fclose(page);
    bool saved = file_write(path, bytes, size, problem);
    free(bytes);
    return saved;
}
