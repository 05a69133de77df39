#include "harness/store/store.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/core/whereabouts.h"
#include "models/common/util.h"

enum { MAX_SEARCHES = 1 << 16, MAX_EARLIER = 1 << 20 };

static const char store_format[] = "twinbeam-campaign", store_file[] = "campaign.json";

static char *finding_folder_name(const char *id)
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

char *finding_folder_unused(const char *parent, const char *id)
{
    char *name = finding_folder_name(id), *path = path_join(parent, name);
    for (unsigned number = 2; file_exists(path); number++) {
        free(path);
        path = text_new("%s/%s_%u", parent, name, number);
    }
    free(name);
    return path;
}

uint64_t finding_count(const finding_t *finding, const search_stats_t *total)
{
    return MAX(stats_sighting(total, finding->verdict.id).count, 1);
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

/* A play that ends just as a bug begins gives such a note, which is no fault of its own. */
static bool is_unplaced_note(const verdict_t *verdict)
{
    return verdict->severity == SEVERITY_NOTE && !verdict->site[0];
}

finding_t *store_find_fault(const store_t *store, const verdict_t *verdict)
{
    finding_t *found = NULL;
    for (size_t i = 0; i < store->finding_count; i++) {
        finding_t *it = &store->findings[i];
        if (!verdict_has_same_causes(&it->verdict, verdict))
            continue;
        if (strcmp(it->verdict.site, verdict->site) == 0)
            return it;
        if (!found && (is_unplaced_note(verdict) || is_unplaced_note(&it->verdict)))
            found = it;
    }
    return found;
}

finding_t *store_note_in(store_t *store, const verdict_t *verdict, const char *folder)
{
    finding_t *finding = store_find(store, verdict->id);
    if (!finding) {
        size_t place = place_of(store, verdict->id);
        store->findings = reallocate(store->findings, store->finding_count + 1, sizeof *finding);
        finding = &store->findings[place];
        memmove(finding + 1, finding, (store->finding_count++ - place) * sizeof *finding);
        *finding = (finding_t){.folder = text_new("%s", folder),
                               .case_path = path_join(folder, FINDING_CASE)};
    }
    finding->verdict = *verdict;
    finding->is_new = !json_object_get(store->earlier, verdict->id);
    return finding;
}

static void remove_finding(finding_t *findings, size_t *count, finding_t *finding)
{
    free(finding->folder);
    free(finding->case_path);
    size_t after = --*count - (size_t)(finding - findings);
    memmove(finding, finding + 1, after * sizeof *finding);
}

void store_forget(store_t *store, finding_t *finding)
{
    remove_finding(store->findings, &store->finding_count, finding);
}

void store_forget_absent(store_t *store, const char *folder)
{
    for (size_t i = store->absent_count; i-- > 0;)
        if (!folder || strcmp(store->absent[i].folder, folder) == 0)
            remove_finding(store->absent, &store->absent_count, &store->absent[i]);
}

search_stats_t *store_stats(store_t *store, const search_stats_t *like)
{
    size_t place = 0;
    while (place < store->search_count && stats_compare_search(&store->searches[place], like) < 0)
        place++;
    if (place == store->search_count || stats_compare_search(&store->searches[place], like) != 0) {
        store->searches = reallocate(store->searches, store->search_count + 1, sizeof *like);
        memmove(&store->searches[place + 1], &store->searches[place],
                (store->search_count++ - place) * sizeof *like);
        store->searches[place] = stats_clone(like);
    }
    return &store->searches[place];
}

search_stats_t store_total(const store_t *store)
{
    search_stats_t total = stats_new("", 0, 0);
    for (size_t i = 0; i < store->search_count; i++)
        stats_add(&total, &store->searches[i]);
    return total;
}

static void read_ids(fields_t *top, const char *key, json_t *set)
{
    json_t *ids = field_texts(top, key, MAX_EARLIER), *id;
    size_t index;
    json_array_foreach (ids, index, id)
        json_object_set_new(set, json_string_value(id), json_true());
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
    read_ids(&top, "earlier", store->earlier);
    read_ids(&top, "returned", store->returned);
    read_ids(&top, "follows", store->follows);
    json_object_update(store->marks, field_object(&top, "marks").object);
    store->sittings = (uint64_t)field_number(&top, "sittings", 0, INT64_MAX / 2, 0);
    const char *known = field_text(&top, "known", NULL);
    store->known = known ? text_new("%s", known) : NULL;
    const char *started_in = field_text(&top, "started_in", NULL);
    store->started_in = started_in ? text_new("%s", started_in) : NULL;
    size_t count = field_count(&top, "searches", MAX_SEARCHES);
    for (size_t i = 0; i < count; i++) {
        fields_t fields = field_item(&top, "searches", i);
        search_stats_t stats = stats_from_fields(&fields);
        fields_close(&fields);
        store_stats(store, &stats);
        stats_free(&stats);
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

static finding_t *add_absent(store_t *store, const verdict_t *verdict, const char *folder)
{
    store->absent = reallocate(store->absent, store->absent_count + 1, sizeof *store->absent);
    finding_t *finding = &store->absent[store->absent_count++];
    *finding =
        (finding_t){*verdict, text_new("%s", folder), .case_path = path_join(folder, FINDING_CASE)};
    return finding;
}

/* With `damaged`, it goes on past a case that cannot be read. */
static bool read_findings(store_t *store, const char *part, proof_result_t seen, json_t *damaged,
                          problem_t *problem)
{
    json_t *paths = store_case_paths(store, part), *path;
    const char *name;
    json_object_foreach (paths, name, path) {
        verdict_t verdict;
        problem_t damage = {0};
        json_t *document = case_load_finding(json_string_value(path), &verdict, &damage);
        char *folder = path_folder(json_string_value(path));
        if (document) {
            finding_t *finding =
                (seen == PROOF_SHOWN ? store_note_in : add_absent)(store, &verdict, folder);
            finding->key = fault_key_of(document, &verdict);
            finding->seen = seen;
            if (!store->spec)
                store->spec = json_incref(json_object_get(document, "target"));
        } else if (damaged) {
            json_array_append_new(damaged, text_json(damage.message));
        } else if (seen != PROOF_GONE) {
            problem_set(problem, "%s", damage.message);
        }
        free(folder);
        json_decref(document);
    }
    json_decref(paths);
    return !problem_is_set(problem);
}

bool store_read_absent(store_t *store, problem_t *problem)
{
    store_forget_absent(store, NULL);
    return read_findings(store, STORE_UNREACHED, PROOF_UNREACHED, NULL, problem) &&
           read_findings(store, STORE_FIXED, PROOF_GONE, NULL, problem);
}

size_t store_bugs(const store_t *store)
{
    size_t count = 0;
    for (size_t i = 0; i < store->finding_count; i++)
        count += store->findings[i].verdict.severity == SEVERITY_BUG;
    return count;
}

size_t store_unreached_bugs(const store_t *store)
{
    size_t count = 0;
    for (size_t i = 0; i < store->absent_count; i++)
        count += store->absent[i].seen == PROOF_UNREACHED &&
                 store->absent[i].verdict.severity == SEVERITY_BUG;
    return count;
}

bool store_is_gate(const store_t *store)
{
    for (size_t i = 0; i < store->search_count; i++)
        if (strcmp(store->searches[i].fuzzer, STATS_GATE) != 0)
            return false;
    return store->search_count > 0;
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
    *store = (store_t){.switches = json_array(),
                       .earlier = json_object(),
                       .returned = json_object(),
                       .marks = json_object(),
                       .follows = json_object()};
    /* Loops add a count to each of these, which is undefined on a null pointer. */
    store->findings = allocate(1, sizeof *store->findings);
    store->absent = allocate(1, sizeof *store->absent);
    store->searches = allocate(1, sizeof *store->searches);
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

bool store_open_state(store_t *store, const char *folder, problem_t *problem)
{
    store_init(store, folder);
    if (!store_exists(folder))
        return refuse_folder(folder, problem);
    json_t *document = document_load(store->path, problem);
    bool read = document && read_state(store, document, problem);
    json_decref(document);
    return read;
}

bool store_open(store_t *store, const char *folder, problem_t *problem)
{
    return store_open_state(store, folder, problem) &&
           read_findings(store, STORE_FINDINGS, PROOF_SHOWN, NULL, problem) &&
           store_read_absent(store, problem);
}

bool store_salvage(store_t *store, const char *folder, json_t *damage, problem_t *problem)
{
    store_init(store, folder);
    if (!store_exists(folder))
        return refuse_folder(folder, problem);
    problem_t unreadable = {0};
    json_t *document = document_load(store->path, &unreadable);
    if (document)
        read_state(store, document, problem);
    json_decref(document);
    if (problem_is_set(problem))
        return false;
    read_findings(store, STORE_FINDINGS, PROOF_SHOWN, damage, problem);
    read_findings(store, STORE_UNREACHED, PROOF_UNREACHED, damage, problem);
    read_findings(store, STORE_FIXED, PROOF_GONE, damage, problem);
    if (!problem_is_set(&unreadable))
        return true;
    if (!store->spec)
        return problem_set(problem, "%s", unreadable.message);
    json_array_append_new(damage, text_json(unreadable.message));
    text_format(store->title, sizeof store->title, "%s", target_spec_short_name(store->spec));
    for (size_t i = 0; i < store->finding_count; i++)
        store->findings[i].is_new = false;
    return true;
}

static bool lies_in(const char *path, const char *folder)
{
    char *way = path_relative(folder, path);
    const bool is_inside = !text_starts_with(way, "../") && strcmp(way, "..") != 0;
    free(way);
    return is_inside;
}

/* Where it lies says more than where it was started, since projects are moved and copied. */
char *store_project_folder(const store_t *store)
{
    char *here = allocated(realpath(".", NULL));
    char *folder = path_normal(store->folder), *home = NULL, *project;
    for (char *next = folder; (next = strstr(next, "/" STORE_HOME "/")); next++)
        home = next;
    const char *start = store->started_in;
    if (home)
        project = text_new("%.*s", home == folder ? 1 : (int)(home - folder), folder);
    else if (start && folder_exists(start) && (lies_in(folder, start) || !lies_in(folder, here)))
        project = text_new("%s", start);
    else
        project = text_new("%s", here);
    free(folder);
    free(here);
    return project;
}

void store_close(store_t *store)
{
    while (store->finding_count > 0)
        store_forget(store, &store->findings[store->finding_count - 1]);
    for (size_t i = 0; i < store->search_count; i++)
        stats_free(&store->searches[i]);
    store_forget_absent(store, NULL);
    free(store->absent);
    free(store->findings);
    free(store->known);
    free(store->started_in);
    json_decref(store->returned);
    json_decref(store->marks);
    json_decref(store->follows);
    free(store->searches);
    json_decref(store->spec);
    json_decref(store->switches);
    json_decref(store->survey);
    json_decref(store->earlier);
    free(store->path);
    free(store->folder);
    *store = (store_t){0};
}

/* Null if there are none. */
static json_t *ids_to_json(json_t *set)
{
    json_t *ids = json_object_size(set) ? json_array() : NULL, *value;
    const char *id;
    json_object_foreach (set, id, value)
        json_array_append_new(ids, json_string(id));
    return ids;
}

bool store_save(const store_t *store, problem_t *problem)
{
    json_t *earlier = json_array(), *searches = json_array();
    for (size_t i = 0; i < store->finding_count; i++)
        if (!store->findings[i].is_new)
            json_array_append_new(earlier, json_string(store->findings[i].verdict.id));
    for (size_t i = 0; i < store->search_count; i++)
        json_array_append_new(searches, stats_to_json(&store->searches[i]));
    json_t *document = document_new(store_format, STORE_VERSION),
           *spec = json_deep_copy(store->spec);
    whereabouts_record(spec, store->path);
    json_object_update_new(document,
                           json_pack("{s:o, s:o, s:O, s:O*, s:b, s:o, s:o}", "target", spec,
                                     "title", text_json(store->title), "switches", store->switches,
                                     "survey", store->survey, "finished", store->finished,
                                     "earlier", earlier, "searches", searches));
    json_object_update_new(
        document, json_pack("{s:I, s:o*, s:o*, s:O*, s:o*}", "sittings",
                            (json_int_t)store->sittings, "returned", ids_to_json(store->returned),
                            "known", store->known ? json_string(store->known) : NULL, "marks",
                            json_object_size(store->marks) ? store->marks : NULL, "follows",
                            ids_to_json(store->follows)));
    if (store->started_in)
        json_object_set_new(document, "started_in", text_json(store->started_in));
    bool saved = document_save(store->path, document, problem);
    json_decref(document);
    return saved;
}
