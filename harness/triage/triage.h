/* The findings of several campaigns, with their marks, in the order in which to look at them.
   Reading them runs nothing, so it works after a target's files have gone. */
#ifndef HARNESS_TRIAGE_TRIAGE_H
#define HARNESS_TRIAGE_TRIAGE_H

#include "harness/marks/state.h"
#include "harness/store/doubt.h"

typedef struct {
    store_t store;
    search_stats_t total;
    char *known_folder;
    json_t *sheet_damage; /* a message, if the picture of its survey cannot be read */
    bool has_figures;     /* false if its campaign.json is damaged */
    known_t known;
    bool is_listed; /* false for a gate that only speaks of a named campaign's findings */
} source_t;

typedef enum { GROUP_FIRST, GROUP_BUGS, GROUP_NOTES, GROUP_FIXED, GROUP_COUNT } group_t;

typedef struct {
    const source_t *source;
    finding_t finding; /* owns its folder's path */
    finding_facts_t facts;
    json_t *story;  /* its FINDING_STORY, without the pictures that are damaged; or null */
    json_t *damage; /* messages on those of its files that cannot be read */
} entry_t;

typedef struct {
    source_t *sources;
    size_t source_count, unlisted_count; /* the unlisted ones come after */
    entry_t *entries;
    size_t entry_count;
    json_t *damage; /* messages on the cases, marks and campaigns that had to be left out */
} triage_t;

/* Each folder is a campaign's, or holds campaigns' folders. A null `known_folder` is each target's
   default. Call triage_close() whatever this gives. */
bool triage_open(triage_t *triage, char *const *folders, size_t count, const char *known_folder,
                 problem_t *problem);
void triage_close(triage_t *triage);

/* All messages on files that cannot be read, those of the entries last. */
json_t *triage_damage(const triage_t *triage);
/* A running campaign saves a finding at once, and its count of runs only now and then. */
uint64_t source_runs(const triage_t *triage, const source_t *source);
/* Why a source's lack of bugs says nothing; its caution is empty if it has had one, or does say. */
doubts_t source_doubts(const triage_t *triage, const source_t *source);

group_t entry_group(const entry_t *entry);
finding_state_t entry_state(const entry_t *entry);
/* What to do about a state that is in doubt, as a sentence that leads to a command; or null. */
const char *entry_hint(const entry_t *entry);
/* The same with the command; or null. The caller frees it. */
char *entry_advice(const entry_t *entry);
/* An element of a result's `findings`. */
json_t *entry_to_json(const entry_t *entry);

#endif
