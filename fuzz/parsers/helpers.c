/* What the parsers' fuzzers share. */
#include <stdlib.h>

#include "fuzz/parsers/parsers.h"
#include "harness/base/document.h"

void insist(bool holds, const char *claim)
{
    if (holds)
        return;
    fprintf(stderr, "It is not true that %s.\n", claim);
    abort();
}

bool outcome(bool succeeded, const problem_t *problem)
{
    insist(succeeded != problem_is_set(problem),
           "a parser sets the problem if and only if it fails");
    return succeeded;
}

json_t *parse_document(const uint8_t *bytes, size_t size)
{
    problem_t problem = {0};
    json_t *document = document_parse(bytes, size, "input", &problem);
    outcome(document != NULL, &problem);
    return document;
}

void replace_file(const char *path, const uint8_t *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    insist(file != NULL, "the folder has been prepared");
    fwrite(bytes, 1, size, file);
    fclose(file);
}

target_t *open_target(const char *name)
{
    problem_t problem = {0};
    json_t *settings = json_object();
    json_t *spec = target_spec_from_names((char *const *)&name, 1, settings, &problem);
    target_t *target = spec ? target_open(spec, NULL, &problem) : NULL;
    insist(target != NULL, "a bundled target opens");
    json_decref(spec);
    json_decref(settings);
    return target;
}
