#include "harness/campaign/store.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/core/whereabouts.h"
#include "models/common/util.h"

enum { MAX_TALLIES = 1 << 16, MAX_EARLIER = 1 << 20 };

static const char store_format[] = "twinbeam-campaign", store_file[] = "campaign.json";

char *finding_folder_name(const char *id)
{
    /* Windows and the artifact stores of CI services refuse a colon. */
    char *name = text_new("%s", id);
    bool lossy = id[0] == '\0';
    for (char *letter = name; *letter; letter++) {
        if (!isalnum((unsigned char)*letter) && (letter == name || !strchr("+-_.", *letter))) {
            lossy = lossy || *letter != ':';
            *letter = letter == name ? '_' : '-';
        }
    }
    if (!lossy)
        return name;
    char *unique = text_new("%s-%.8s", name, hash_text(hash_bytes(id, strlen(id))).digits);
    free(name);
    return unique;
}

uint64_t finding_count(const finding_t *finding, const tally_t *total)
{
    return MAX(tally_sighting(total, finding->verdict.id).count, 1);
}

static size_t place_of(const store_t *store, const char *id)
{
    size_t place = store->finding_count;
    while (place > 0 && strcmp(store->findings[place - 1].verdict.id, id) >= 0)
        place--;
    return place;
}

finding_t *store_find(const store_t *store, const char *id)
{
    size_t place = place_of(store, id);
    bool found = place < store->finding_count && !strcmp(store->findings[place].verdict.id, id);
    return found ? &store->findings[place] : NULL;
}

const finding_t *store_find_like(const store_t *store, const verdict_t *verdict)
{
    for (size_t i = 0; i < store->finding_count; i++)
        if (verdict_matches(&store->findings[i].verdict, verdict) &&
            store->findings[i].verdict.severity >= verdict->severity)
            return &store->findings[i];
    return NULL;
}

static finding_t *note_in_folder(store_t *store, const verdict_t *verdict, const char *name)
{
    finding_t *finding = store_find(store, verdict->id);
    if (!finding) {
        size_t place = place_of(store, verdict->id);
        store->findings = reallocate(store->findings, store->finding_count + 1, sizeof *finding);
        finding = &store->findings[place];
        memmove(finding + 1, finding, (store->finding_count++ - place) * sizeof *finding);
        finding->folder = text_new("%s/" STORE_FINDINGS "/%s", store->folder, name);
        finding->case_path = path_join(finding->folder, FINDING_CASE);
    }
    finding->verdict = *verdict;
    finding->is_new = !json_object_get(store->earlier, verdict->id);
    return finding;
}

finding_t *store_note(store_t *store, const verdict_t *verdict)
{
    char *name = finding_folder_name(verdict->id);
    finding_t *finding = note_in_folder(store, verdict, name);
    free(name);
    return finding;
}

void store_forget(store_t *store, finding_t *finding)
{
    free(finding->folder);
    free(finding->case_path);
    size_t after = --store->finding_count - (size_t)(finding - store->findings);
    memmove(finding, finding + 1, after * sizeof *finding);
}

tally_t *store_tally(store_t *store, const tally_t *like)
{
    size_t place = 0;
    while (place < store->tally_count && tally_compare_search(&store->tallies[place], like) < 0)
        place++;
    if (place == store->tally_count || tally_compare_search(&store->tallies[place], like) != 0) {
        store->tallies = reallocate(store->tallies, store->tally_count + 1, sizeof *like);
        memmove(&store->tallies[place + 1], &store->tallies[place],
                (store->tally_count++ - place) * sizeof *like);
        store->tallies[place] = tally_clone(like);
    }
    return &store->tallies[place];
}

tally_t store_total(const store_t *store)
{
    tally_t total = tally_new("", 0, 0);
    for (size_t i = 0; i < store->tally_count; i++)
        tally_add(&total, &store->tallies[i]);
    return total;
}

static bool read_state(store_t *store, json_t *document, problem_t *problem)
{
    fields_t top = document_fields(document, store->path, store_format, STORE_VERSION, problem);
    field_require(&top, "target");
    store->spec = json_incref(field_object(&top, "target").object);
    whereabouts_follow(store->spec, store->path);
    text_format(store->title, sizeof store->title, "%s", field_text(&top, "title", ""));
    json_array_extend(store->switches, field_texts(&top, "switches", MAX_SWITCHES));
    store->survey = json_incref(field_object(&top, "survey").object);
    store->finished = field_flag(&top, "finished", false);
    json_t *earlier = field_texts(&top, "earlier", MAX_EARLIER), *id;
    size_t index;
    json_array_foreach (earlier, index, id)
        json_object_set_new(store->earlier, json_string_value(id), json_true());
    size_t count = field_count(&top, "searches", MAX_TALLIES);
    for (size_t i = 0; i < count; i++) {
        fields_t fields = field_item(&top, "searches", i);
        tally_t tally = tally_from_fields(&fields);
        fields_close(&fields);
        store_tally(store, &tally);
        tally_free(&tally);
    }
    return fields_close(&top);
}

json_t *store_case_paths(const store_t *store, const char *part)
{
    char *folder = path_join(store->folder, part);
    json_t *names = folder_list(folder), *name, *paths = json_object();
    size_t index;
    json_array_foreach (names, index, name) {
        char *path = text_new("%s/%s/" FINDING_CASE, folder, json_string_value(name));
        if (file_exists(path))
            json_object_set_new_nocheck(paths, json_string_value(name), json_string_nocheck(path));
        free(path);
    }
    json_decref(names);
    free(folder);
    return paths;
}

static bool read_findings(store_t *store, problem_t *problem)
{
    json_t *paths = store_case_paths(store, STORE_FINDINGS), *path;
    const char *name;
    json_object_foreach (paths, name, path) {
        verdict_t verdict;
        json_t *document = case_load_finding(json_string_value(path), &verdict, problem);
        if (document)
            note_in_folder(store, &verdict, name);
        json_decref(document);
    }
    json_decref(paths);
    return !problem_is_set(problem);
}

bool store_exists(const char *folder)
{
    char *path = path_join(folder, store_file);
    bool exists = file_exists(path);
    free(path);
    return exists;
}

void store_init(store_t *store, const char *folder)
{
    *store = (store_t){.switches = json_array(), .earlier = json_object()};
    store->folder = text_new("%s", folder);
    for (size_t end = strlen(folder); end > 1 && folder[end - 1] == '/'; end--)
        store->folder[end - 1] = '\0';
    store->path = path_join(store->folder, store_file);
}

/* People name the program, or the folder of all campaigns, in place of one campaign's. */
static bool refuse_folder(const char *folder, problem_t *problem)
{
    char *usual = path_join(STORE_HOME, basename(folder));
    if (!folder_exists(folder) && store_exists(usual))
        problem_set(problem, "%s: is no campaign's folder; did you mean %s?", folder, usual);
    free(usual);
    return problem_set(problem,
                       "%s: holds no %s; name the folder of one campaign, such as " STORE_HOME
                       "/game.sms",
                       folder, store_file);
}

bool store_open(store_t *store, const char *folder, problem_t *problem)
{
    store_init(store, folder);
    if (!store_exists(folder))
        return refuse_folder(folder, problem);
    json_t *document = document_load(store->path, problem);
    bool read = document && read_state(store, document, problem) && read_findings(store, problem);
    json_decref(document);
    return read;
}

void store_close(store_t *store)
{
    while (store->finding_count > 0)
        store_forget(store, &store->findings[store->finding_count - 1]);
    for (size_t i = 0; i < store->tally_count; i++)
        tally_free(&store->tallies[i]);
    free(store->findings);
    free(store->tallies);
    json_decref(store->spec);
    json_decref(store->switches);
    json_decref(store->survey);
    json_decref(store->earlier);
    free(store->path);
    free(store->folder);
    *store = (store_t){0};
}

bool store_save(const store_t *store, problem_t *problem)
{
    json_t *earlier = json_array(), *searches = json_array();
    for (size_t i = 0; i < store->finding_count; i++)
        if (!store->findings[i].is_new)
            json_array_append_new(earlier, json_string(store->findings[i].verdict.id));
    for (size_t i = 0; i < store->tally_count; i++)
        json_array_append_new(searches, tally_to_json(&store->tallies[i]));
    json_t *document = document_new(store_format, STORE_VERSION),
           *spec = json_deep_copy(store->spec);
    whereabouts_record(spec, store->path);
    json_object_update_new(document,
                           json_pack("{s:o, s:o, s:O, s:O*, s:b, s:o, s:o}", "target", spec,
                                     "title", text_json(store->title), "switches", store->switches,
                                     "survey", store->survey, "finished", store->finished,
                                     "earlier", earlier, "searches", searches));
    bool saved = document_save(store->path, document, problem);
    json_decref(document);
    return saved;
}
