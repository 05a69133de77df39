/* A campaign's folder, read into memory. Reading needs neither the target nor the lock. */
#ifndef HARNESS_STORE_STORE_H
#define HARNESS_STORE_STORE_H

#include "harness/core/fault.h"
#include "harness/core/proof.h"
#include "harness/store/search_stats.h"

enum { STORE_VERSION = 1 };

#define STORE_HOME "twinbeam-out" /* where campaigns go unless told */
#define STORE_GATE_ENDING ".gate" /* of a gate's folder there */
#define STORE_FINDINGS "findings"
#define STORE_FIXED "fixed"
#define STORE_UNREACHED "unreached"
#define STORE_PREVIOUS "previous-findings" /* of a gate's run before */
#define STORE_SHEET "survey.png"           /* the picture of the target's survey, if it drew one */

typedef struct {
    verdict_t verdict; /* as its case expects it; replay the case to learn how to show it again */
    char *folder;      /* holds its picture, its text and its examples */
    char *case_path;   /* the smallest example */
    bool is_new;       /* no earlier campaign on this folder has reported it */
    fault_key_t key;
    proof_result_t seen; /* which part of the folder holds it */
} finding_t;

typedef struct {
    char *folder;
    char *path;   /* of campaign.json: the origin to give target_open() */
    json_t *spec; /* of the target */
    char title[128];
    json_t *switches;  /* an array of the names of all the target's switches */
    json_t *survey;    /* {sentence, figures}; or null */
    json_t *earlier;   /* an object whose keys are the ids that are not new */
    json_t *returned;  /* likewise, those that had been fixed */
    char *known;       /* the marks given to recheck or a gate, from this folder; or null */
    char *started_in;  /* the current folder of the command that made it; or null */
    uint64_t sittings; /* of fuzz and recheck; 0 in a folder whose findings have no evidence yet */
    json_t *marks, *follows; /* see looks.h */
    bool finished;           /* the last campaign got as far as its summary */
    search_stats_t *searches;
    size_t search_count;
    finding_t *findings; /* by id */
    size_t finding_count;
    finding_t *absent; /* those in STORE_UNREACHED, then those in STORE_FIXED */
    size_t absent_count;
} store_t;

/* An empty one, in memory. */
void store_init(store_t *store, const char *folder);
/* Call store_close() whatever this gives. */
bool store_open(store_t *store, const char *folder, problem_t *problem);
/* The same for a report: a file that cannot be read is left out, and a message on it is appended to
   `damage`. Without its campaign.json a store has no `sittings` or searches. */
bool store_salvage(store_t *store, const char *folder, json_t *damage, problem_t *problem);
/* As store_open(), without its findings. */
bool store_open_state(store_t *store, const char *folder, problem_t *problem);
/* Lists the absent findings afresh. */
bool store_read_absent(store_t *store, problem_t *problem);
void store_close(store_t *store);
bool store_exists(const char *folder);
size_t store_unreached_bugs(const store_t *store);
size_t store_bugs(const store_t *store);
bool store_is_gate(const store_t *store);
/* The folder that its owner works in, as an absolute path, wherever we are. The caller frees it. */
char *store_project_folder(const store_t *store);
/* Writes campaign.json. The caller holds the folder's lock. */
bool store_save(const store_t *store, problem_t *problem);

/* The cases in a part such as STORE_FIXED: their paths, by the names of their folders. */
json_t *store_case_paths(const store_t *store, const char *part);
finding_t *store_find(const store_t *store, const char *id);
/* The one with the causes and site of a verdict on its own build; or null. */
finding_t *store_find_fault(const store_t *store, const verdict_t *verdict);
/* Lists a finding whose files are in that folder, or updates its verdict. */
finding_t *store_note_in(store_t *store, const verdict_t *verdict, const char *folder);
void store_forget(store_t *store, finding_t *finding);
/* The absent finding in that folder; all of them for null. */
void store_forget_absent(store_t *store, const char *folder);
/* The stats of the same search as `like`; a copy of `like` is added if there is none. */
search_stats_t *store_stats(store_t *store, const search_stats_t *like);
/* All stats as one, their histories end to end. Free it with stats_free(). */
search_stats_t store_total(const store_t *store);

/* What results give as a finding's count: at least 1, since its case is there. */
uint64_t finding_count(const finding_t *finding, const search_stats_t *total);
/* A path in `parent` for the folder of a finding with this id, which nothing has yet. The caller
   frees it. */
char *finding_folder_unused(const char *parent, const char *id);

#endif
