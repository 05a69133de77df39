/* The findings of several campaigns, with their marks, in the order in which to look at them.
   Reading them runs nothing, so it works after a target's files have gone. */
#ifndef HARNESS_TRIAGE_TRIAGE_H
#define HARNESS_TRIAGE_TRIAGE_H

#include "harness/campaign/known.h"
#include "harness/campaign/store.h"

typedef struct {
    store_t store;
    tally_t total;
    char *known_folder;
    known_t known;
} source_t;

typedef enum { GROUP_FIRST, GROUP_BUGS, GROUP_NOTES, GROUP_COUNT } group_t;

typedef struct {
    const source_t *source;
    const finding_t *finding;
    const known_finding_t *mark; /* or null */
    json_t *story;               /* its FINDING_STORY; null if the folder has none */
} entry_t;

typedef struct {
    source_t *sources;
    size_t source_count;
    entry_t *entries;
    size_t entry_count;
} triage_t;

/* Each folder is a campaign's, or holds campaigns' folders. A null `known_folder` is each target's
   default. Call triage_close() whatever this gives. */
bool triage_open(triage_t *triage, char *const *folders, size_t count, const char *known_folder,
                 problem_t *problem);
void triage_close(triage_t *triage);

group_t entry_group(const entry_t *entry);
/* Marked as fixed on another build. Hashes have no order, so either the finding has returned or
   its campaign is older than the fix. */
bool entry_is_doubtful(const entry_t *entry);
/* It has a mark, and that is not in doubt. */
bool entry_is_settled(const entry_t *entry);
/* The mark, or else "new", "open" or "doubtful". */
const char *entry_state(const entry_t *entry);
/* An element of a result's `findings`. */
json_t *entry_to_json(const entry_t *entry);

#endif
