/* The figures of one search: one fuzzer, from one seed, starting at one run. */
#ifndef HARNESS_CAMPAIGN_TALLY_H
#define HARNESS_CAMPAIGN_TALLY_H

#include "harness/core/target.h"

enum { TALLY_MAX_MOMENTS = 100 };

/* In place of a fuzzer: the sum of all searches before the target was last rebuilt. */
#define TALLY_EARLIER_BUILDS "earlier-builds"
#define TALLY_GATE "gate"

/* A point on the plot of progress. */
typedef struct {
    uint64_t milliseconds, runs, coverage, findings;
} moment_t;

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
    json_t *sightings; /* by id; read it with tally_sighting() */
    json_t *sampled;   /* by sample key: {run, finding}, for the search to carry on from */
    moment_t history[TALLY_MAX_MOMENTS];
    size_t moment_count;
} tally_t;

tally_t tally_new(const char *fuzzer, uint64_t seed, uint64_t first_run);
tally_t tally_clone(const tally_t *tally);
void tally_free(tally_t *tally);
/* Orders searches, whatever their figures; 0 for the same search. */
int tally_compare_search(const tally_t *a, const tally_t *b);

/* All zero if the id was never seen. */
sighting_t tally_sighting(const tally_t *tally, const char *id);
/* Adds to the count; the first sighting stays the first. */
void tally_sight(tally_t *tally, const char *id, sighting_t sighting);
/* `new_ids` gives each finding's new id by its old one. Those that it lacks are dropped. */
void tally_rename(tally_t *tally, const json_t *new_ids);
/* Thins out the history when it is full. */
void tally_record(tally_t *tally, moment_t moment);
void tally_doubt(tally_t *tally, const char *doubt, uint64_t runs);
/* Adds runs, doubts, frames and switches, but neither time nor findings. */
void tally_add_work(tally_t *tally, const tally_t *more);
/* Adds all the figures of a search that came after. */
void tally_add(tally_t *tally, const tally_t *later);

json_t *frame_counts_to_json(frame_counts_t frames);
json_t *tally_history_to_json(const tally_t *tally);
json_t *tally_to_json(const tally_t *tally);
/* Reports through the fields, which the caller closes. */
tally_t tally_from_fields(fields_t *fields);

#endif
