/* A campaign's visits_t, in features/visits. Every job maps the one file. */
#ifndef HARNESS_STORE_VISITS_FILE_H
#define HARNESS_STORE_VISITS_FILE_H

#include "harness/core/explorer.h"

/* Makes the file if need be. If that fails, as on a full disk, the memory is this process's own. */
visits_t *visits_map(const char *folder, size_t size);
void visits_unmap(visits_t *visits, size_t size);
/* A copy for the caller to free; null if there is none of that size. */
visits_t *visits_read(const char *folder, size_t size);
/* Adds those of another folder on the same build. */
void visits_absorb(const char *folder, const char *other);
void visits_remove(const char *folder);

#endif
