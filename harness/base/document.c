#include "harness/base/document.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"

json_t *document_new(const char *format, int version)
{
    return json_pack("{s:s, s:i}", "format", format, "version", version);
}

json_t *document_load(const char *path, problem_t *problem)
{
    size_t size;
    uint8_t *bytes = file_read(path, DOCUMENT_MAX_SIZE, &size, problem);
    json_t *document = bytes ? document_parse(bytes, size, path, problem) : NULL;
    free(bytes);
    return document;
}

static bool nests_within(json_t *value, int levels)
{
    if (levels < 0)
        return false;
    const char *key;
    size_t index;
    json_t *inner;
    json_object_foreach (value, key, inner)
        if (!nests_within(inner, levels - 1))
            return false;
    json_array_foreach (value, index, inner)
        if (!nests_within(inner, levels - 1))
            return false;
    return true;
}

json_t *document_parse(const uint8_t *bytes, size_t size, const char *origin, problem_t *problem)
{
    if (size == 0) {
        problem_set(problem, "%s: the file is empty; copy it again", origin);
        return NULL;
    }
    if (memchr(bytes, '\0', size)) {
        problem_set(problem, "%s: is binary, or UTF-16; name a JSON file, saved as UTF-8", origin);
        return NULL;
    }
    size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *document =
        json_loadb((const char *)bytes + mark, size - mark, JSON_REJECT_DUPLICATES, &error);
    if (!document) {
        bool cut = json_error_code(&error) == json_error_premature_end_of_input;
        problem_set(
            problem, "%s: line %d, column %d: %s; %s", origin, error.line, error.column, error.text,
            cut ? "the file is truncated, so copy it again" : "it must be JSON, saved as UTF-8");
    } else if (!nests_within(document, DOCUMENT_MAX_DEPTH)) {
        problem_set(problem, "%s: nested more than %d levels deep; is it the right file?", origin,
                    DOCUMENT_MAX_DEPTH);
        json_decref(document);
        return NULL;
    }
    return document;
}

fields_t document_fields(json_t *document, const char *origin, const char *format, int newest,
                         problem_t *problem)
{
    fields_t fields = fields_of_file(document, origin, problem);
    if (strcmp(field_text(&fields, "format", ""), format) != 0)
        problem_set(problem, "%s: its \"format\" is not \"%s\"; is it the right file?", origin,
                    format);
    int64_t version = field_number(&fields, "version", 0, INT64_MAX, 0);
    if (version > newest)
        problem_set(problem, "%s: version %jd is newer than this twinbeam reads (%d); upgrade it",
                    origin, (intmax_t)version, newest);
    else if (version == 0)
        problem_set(problem, "%s: its \"version\" is missing or 0; the current one is %d", origin,
                    newest);
    return fields;
}

bool document_save(const char *path, const json_t *document, problem_t *problem)
{
    char *text = json_dumps(document, JSON_INDENT(2));
    if (!text)
        return problem_set(problem, "%s: would hold a path that is not UTF-8; rename that", path);
    size_t length = strlen(text);
    text[length] = '\n';
    bool saved = file_write(path, text, length + 1, problem);
    free(text);
    return saved;
}

void document_print(const json_t *document)
{
    json_dumpf(document, stdout, JSON_INDENT(2));
    putchar('\n');
}
