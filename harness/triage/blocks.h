/* Data inside an HTML page: inert script elements, which its script finds by id. */
#ifndef HARNESS_TRIAGE_BLOCKS_H
#define HARNESS_TRIAGE_BLOCKS_H

#include "harness/base/text.h"

typedef struct {
    FILE *page;
    json_t *pictures; /* an object whose keys are the ids of those written */
} blocks_t;

/* No text in the value can end the element. */
void blocks_add_json(blocks_t *blocks, const char *id, const json_t *value);
/* Adds a PNG file in base64, once however often its bytes are given, and gives its id as a string.
   Gives null if the file cannot be read. */
json_t *blocks_add_picture(blocks_t *blocks, const char *path);

#endif
