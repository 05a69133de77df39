#include "harness/marks/looks.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"

static void note(store_t *store, const known_finding_t *mark, json_t *look)
{
    for (const known_finding_t *item = mark->first; item; item = item->next)
        json_object_set(store->marks, hash_text(item->key.origin).digits, look);
    json_decref(look);
}

void looks_note_marks(store_t *store, const known_t *known)
{
    json_object_clear(store->marks);
    for (size_t i = 0; i < known->count; i++)
        if (known_should_be_gone(&known->items[i]))
            note(store, &known->items[i], json_pack("{s:b}", "fixed", true));
}

void looks_note_check(store_t *store, const known_finding_t *mark, proof_result_t seen,
                      const finding_t *found)
{
    note(store, mark,
         json_pack("{s:b, s:s, s:o*}", "fixed", known_should_be_gone(mark), "seen",
                   proof_result_names[seen], "finding",
                   found ? text_json(found->verdict.id) : NULL));
}

static hash_text_t sitting_of(const store_t *campaign)
{
    return hash_text(
        hash_more(spec_build(campaign->spec), &campaign->sittings, sizeof campaign->sittings));
}

static void note_campaign(store_t *store, const char *folder)
{
    store_t campaign;
    if (store_open_state(&campaign, folder, &(problem_t){0}) && !store_is_gate(&campaign))
        json_object_set_new(store->follows, sitting_of(&campaign).digits, json_true());
    store_close(&campaign);
}

void looks_note_campaigns(store_t *store)
{
    char *parent = path_folder(store->folder);
    char *usual = path_join(STORE_HOME, target_spec_short_name(store->spec));
    json_t *names = folder_list(parent), *name;
    size_t index;
    json_array_foreach (names, index, name) {
        char *folder = path_join(parent, json_string_value(name));
        note_campaign(store, folder);
        free(folder);
    }
    note_campaign(store, usual);
    json_decref(names);
    free(usual);
    free(parent);
}

look_t looks_at_mark(const store_t *store, const known_finding_t *mark)
{
    json_t *record = NULL;
    for (const known_finding_t *item = mark->first; item && !record; item = item->next)
        record = json_object_get(store->marks, hash_text(item->key.origin).digits);
    fields_t fields = fields_of_file(record, store->path, &(problem_t){0});
    look_t look = {field_flag(&fields, "fixed", false),
                   .is_checked = field_value(&fields, "seen") != NULL};
    look.seen = (proof_result_t)field_choice(&fields, "seen", proof_result_names, PROOF_UNREACHED);
    look.finding = field_text(&fields, "finding", NULL);
    return look;
}

bool looks_gate_is_current(const store_t *gate, const store_t *campaign)
{
    return spec_build(gate->spec) == spec_build(campaign->spec) ||
           json_object_get(gate->follows, sitting_of(campaign).digits);
}
