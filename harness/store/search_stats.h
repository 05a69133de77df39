/* The figures of one search: one fuzzer, from one seed, starting at one run. */
#ifndef HARNESS_STORE_SEARCH_STATS_H
#define HARNESS_STORE_SEARCH_STATS_H

#include "harness/core/target.h"

enum { STATS_MAX_MOMENTS = 100 };

/* In place of a fuzzer: the sum of all searches before the target was last rebuilt. */
#define STATS_EARLIER_BUILDS "earlier-builds"
#define STATS_GATE "gate"

/* A point on the plot of progress. */
typedef struct {
    uint64_t milliseconds, runs, coverage, findings;
} stats_point_t;

/* Runs are numbered from 0. */
typedef struct {
    uint64_t count, first_run, first_milliseconds;
} sighting_t;

typedef struct {
    /* Which search it is. */
    char fuzzer[32];
    uint64_t seed, first_run;

    uint64_t runs, milliseconds;
    /* Unexplained verdicts: all, and those that were shrunk and so count towards a finding. */
    uint64_t unexplained, unexplained_shrunk;
    frame_counts_t frames;
    uint64_t lost;     /* runs that ended their worker twice */
    bool stopped;      /* it was the folder's last search, and did not spend its budget */
    json_t *doubts;    /* by the clause that says why: how many runs' silence means nothing */
    json_t *reached;   /* its keys are the names of the switches that some run consulted */
    json_t *sightings; /* by id; read it with stats_sighting() */
    json_t *sampled;   /* by sample key: {run, finding}, for the search to carry on from */
    stats_point_t history[STATS_MAX_MOMENTS];
    size_t moment_count;
} search_stats_t;

search_stats_t stats_new(const char *fuzzer, uint64_t seed, uint64_t first_run);
search_stats_t stats_clone(const search_stats_t *stats);
void stats_free(search_stats_t *stats);
/* Orders searches, whatever their figures; 0 for the same search. */
int stats_compare_search(const search_stats_t *a, const search_stats_t *b);

/* All zero if the id was never seen. */
sighting_t stats_sighting(const search_stats_t *stats, const char *id);
/* Adds to the count; the first sighting stays the first. */
void stats_note_sighting(search_stats_t *stats, const char *id, sighting_t sighting);
/* `new_ids` gives each finding's new id by its old one. Those that it lacks are dropped. */
void stats_rename(search_stats_t *stats, const json_t *new_ids);
/* Thins out the history when it is full. */
void stats_record(search_stats_t *stats, stats_point_t moment);
void stats_doubt(search_stats_t *stats, const char *doubt, uint64_t runs);
/* Adds runs, doubts, frames and switches, but neither time nor findings. */
void stats_add_work(search_stats_t *stats, const search_stats_t *more);
/* Adds all the figures of a search that came after. */
void stats_add(search_stats_t *stats, const search_stats_t *later);

json_t *frame_counts_to_json(frame_counts_t frames);
json_t *stats_history_to_json(const search_stats_t *stats);
json_t *stats_to_json(const search_stats_t *stats);
/* Reports through the fields, which the caller closes. */
search_stats_t stats_from_fields(fields_t *fields);

#endif
