#include "harness/store/journal.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/input.h"

enum { JOURNAL_VERSION = 1, MAX_SAMPLES = 1 << 20 };

static const char journal_format[] = "twinbeam-journal";

journal_t journal_new(const char *folder)
{
    return (journal_t){.folder = folder, .counts = json_object()};
}

void journal_free(journal_t *journal)
{
    json_decref(journal->counts);
    *journal = (journal_t){0};
}

static char *index_path(const journal_t *journal)
{
    return path_join(journal->folder, "journal/index.json");
}

/* Each sample is a file of its own, since there may be many and each may be large. */
static char *sample_path(const journal_t *journal, size_t number)
{
    return text_new("%s/journal/%zu.json", journal->folder, number);
}

/* Takes over the path and the contents. */
static bool save(char *path, json_t *contents, problem_t *problem)
{
    json_t *document = document_new(journal_format, JOURNAL_VERSION);
    json_object_update_new(document, contents);
    char *folder = path_folder(path);
    bool saved = folder_make(folder, problem) && document_save(path, document, problem);
    json_decref(document);
    free(folder);
    free(path);
    return saved;
}

static json_t *shown_to_json(const target_t *target, const void *input, const verdict_t *verdict)
{
    return json_pack("{s:o, s:o}", "input", target->kind->input->to_json(target, input), "verdict",
                     verdict_to_json(verdict));
}

bool journal_add_sample(journal_t *journal, const target_t *target, const sample_t *sample,
                        problem_t *problem)
{
    const example_t *example = &sample->example;
    json_t *contents =
        json_pack("{s:s, s:I, s:I, s:o, s:o}", "key", sample->key.text, "run",
                  (json_int_t)sample->run, "milliseconds", (json_int_t)sample->milliseconds,
                  "shrunk", shown_to_json(target, example->input, &example->verdict), "original",
                  shown_to_json(target, example->original, &example->original_verdict));
    return save(sample_path(journal, journal->sample_count++), contents, problem);
}

void journal_add_count(journal_t *journal, const char *key, uint64_t count)
{
    uint64_t total = json_count_at(journal->counts, key) + count;
    json_object_set_new(journal->counts, key, json_integer((json_int_t)total));
}

bool journal_save(const journal_t *journal, problem_t *problem)
{
    json_t *contents = json_pack("{s:I, s:O}", "samples", (json_int_t)journal->sample_count,
                                 "counts", journal->counts);
    return save(index_path(journal), contents, problem);
}

bool journal_open(journal_t *journal, const char *folder, problem_t *problem)
{
    *journal = journal_new(folder);
    char *path = index_path(journal);
    json_t *document = document_load(path, problem), *count;
    fields_t top = document_fields(document, path, journal_format, JOURNAL_VERSION, problem);
    journal->sample_count = field_int(&top, "samples", 0, MAX_SAMPLES, 0);
    json_t *counts = field_object(&top, "counts").object;
    const char *key;
    json_object_foreach (counts, key, count) {
        fields_t each = field_object(&top, "counts");
        journal_add_count(journal, key, field_number(&each, key, 0, INT64_MAX, 0));
    }
    bool opened = fields_close(&top);
    json_decref(document);
    free(path);
    return opened;
}

static void *read_shown(const target_t *target, fields_t *top, const char *key, verdict_t *verdict)
{
    void *input = input_new(target);
    fields_t shown = field_object(top, key);
    fields_t input_fields = field_object(&shown, "input");
    fields_t verdict_fields = field_object(&shown, "verdict");
    target->kind->input->from_json(target, &input_fields, input);
    verdict_from_fields(&verdict_fields, verdict);
    fields_close(&input_fields);
    fields_close(&verdict_fields);
    fields_close(&shown);
    return input;
}

bool journal_read_sample(const journal_t *journal, const target_t *target, size_t number,
                         sample_t *sample, problem_t *problem)
{
    char *path = sample_path(journal, number);
    json_t *document = document_load(path, problem);
    fields_t top = document_fields(document, path, journal_format, JOURNAL_VERSION, problem);
    *sample = (sample_t){0};
    const char *key = field_text(&top, "key", "");
    if (!*key || strlen(key) >= sizeof sample->key.text)
        field_refuse(&top, "key", "must have 1 to %zu characters", sizeof sample->key.text - 1);
    text_format(sample->key.text, sizeof sample->key.text, "%s", key);
    sample->run = field_number(&top, "run", 0, INT64_MAX, 0);
    sample->milliseconds = field_number(&top, "milliseconds", 0, INT64_MAX, 0);
    example_t *example = &sample->example;
    example->input = read_shown(target, &top, "shrunk", &example->verdict);
    example->original = read_shown(target, &top, "original", &example->original_verdict);
    bool read = fields_close(&top);
    json_decref(document);
    free(path);
    return read;
}
