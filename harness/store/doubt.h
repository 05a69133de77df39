/* Whether a search that found no bug says anything. */
#ifndef HARNESS_STORE_DOUBT_H
#define HARNESS_STORE_DOUBT_H

#include "harness/store/store_writer.h"

/* Of the searches on the present build. */
typedef struct {
    uint64_t runs, doubtful_runs;
    const char *commonest; /* the doubt of most of those runs; lasts as long as the store */
    const char *need;      /* one that starts with DOUBT_NEEDS; or null */
    char caution[512];     /* why finding no bug means nothing, as a clause; or empty */
} doubts_t;

/* `caution` is the target's, where one is open. */
doubts_t search_doubts(const store_t *store, const char *caution);
/* Every command asks this before it calls a search with no bug clean. */
bool search_is_conclusive(const store_writer_t *writer, problem_t *problem);

#endif
