/* A shard's record of all that it collected, for the campaign that it is a part of. */
#ifndef HARNESS_STORE_JOURNAL_H
#define HARNESS_STORE_JOURNAL_H

#include "harness/store/sample.h"

typedef struct {
    const char *folder; /* the shard's; borrowed */
    size_t sample_count;
    json_t *counts; /* by sample key */
} journal_t;

journal_t journal_new(const char *folder);
void journal_free(journal_t *journal);

bool journal_add_sample(journal_t *journal, const target_t *target, const sample_t *sample,
                        problem_t *problem);
void journal_add_count(journal_t *journal, const char *key, uint64_t count);
bool journal_save(const journal_t *journal, problem_t *problem);

/* Whatever these two give, free the journal and the sample's example. */
bool journal_open(journal_t *journal, const char *folder, problem_t *problem);
bool journal_read_sample(const journal_t *journal, const target_t *target, size_t number,
                         sample_t *sample, problem_t *problem);

#endif
