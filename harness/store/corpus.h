/* The inputs worth mutating: for each feature, the smallest input known to have it. corpus/HASH
   holds an input as every fuzzer encodes it, and features/HASH what it reached. Losing either
   costs only time, so they are written without waiting for the disk. */
#ifndef HARNESS_STORE_CORPUS_H
#define HARNESS_STORE_CORPUS_H

#include "harness/core/target.h"

enum { CORPUS_MAX_BYTES = 40 << 20, CORPUS_MAX_INPUT = 1 << 20 };

typedef struct {
    uint64_t hash;
    size_t size, feature_count;
    size_t owned; /* the features for which it is the smallest input */
} corpus_entry_t;

typedef struct {
    char *folder; /* the campaign's */
    corpus_entry_t *entries;
    size_t count;
    uint32_t owners[FEATURE_COUNT]; /* an entry's index plus 1; 0 for a feature not reached */
    size_t coverage;                /* the features that have an owner */
    size_t disk_bytes;
} corpus_t;

/* Removes any entry that a power cut left damaged. Nothing here removes a file that is no entry. */
corpus_t *corpus_open(const char *folder);
void corpus_close(corpus_t *corpus);
/* How many features a folder's entries reach between them. It changes nothing, so needs no lock. */
size_t corpus_coverage(const char *folder);
/* An entry's bytes, for the caller to free; null if it is gone or damaged. */
uint8_t *corpus_read(const char *folder, uint64_t hash, size_t *size);

bool corpus_add(corpus_t *corpus, const uint8_t *bytes, size_t size, feature_list_t features,
                problem_t *problem);
/* Adds the entries of another campaign's folder, with those that wait to be measured. */
bool corpus_absorb(corpus_t *corpus, const char *folder, problem_t *problem);
void corpus_clear(corpus_t *corpus);
/* For a new build of the target: the inputs stay, to be measured again. */
void corpus_forget_features(corpus_t *corpus);
/* Removes the entries that own nothing, and then those that own least until the rest fit. */
void corpus_prune(corpus_t *corpus, bool keep_unmeasured);
/* Up to `limit` inputs, end to end, that between them reach the most. The caller frees them. */
void *corpus_cover(const corpus_t *corpus, const target_t *target, size_t limit, size_t *count);

#endif
