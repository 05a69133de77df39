/* JSON files that carry their format's name and version. */
#ifndef HARNESS_BASE_DOCUMENT_H
#define HARNESS_BASE_DOCUMENT_H

#include "harness/base/fields.h"

enum { DOCUMENT_MAX_SIZE = 16 << 20, DOCUMENT_MAX_DEPTH = 32 };

/* {"format": format, "version": version} */
json_t *document_new(const char *format, int version);
/* Null if the file cannot be read or is no JSON. */
json_t *document_load(const char *path, problem_t *problem);
json_t *document_parse(const uint8_t *bytes, size_t size, const char *origin, problem_t *problem);
/* Opens the top object, and refuses another format or a version past `newest`. */
fields_t document_fields(json_t *document, const char *origin, const char *format, int newest,
                         problem_t *problem);
bool document_save(const char *path, const json_t *document, problem_t *problem);
void document_print(const json_t *document);

#endif
