/* One sitting of a search: what was asked for, and what has come of it so far. */
#ifndef HARNESS_CAMPAIGN_CAMPAIGN_H
#define HARNESS_CAMPAIGN_CAMPAIGN_H

#include "harness/campaign/status.h"
#include "harness/store/journal.h"
#include "harness/store/store_writer.h"

typedef enum { FUZZER_LIBFUZZER, FUZZER_AFL, FUZZER_RANDOM, FUZZER_BOTH } fuzzer_t;

/* By fuzzer; ends with null. */
extern const char *const fuzzer_names[];

typedef struct campaign campaign_t;

typedef struct {
    const char *folder;
    fuzzer_t fuzzer;
    uint64_t seed, first_run;
    uint64_t runs;         /* of the whole search, earlier sittings included; 0 for no limit */
    uint64_t milliseconds; /* of this sitting; 0 for no limit */
    size_t jobs;
    json_t *until;      /* an array of ids; or null */
    const void *starts; /* inputs to run first, end to end */
    size_t start_count;
    const verdict_t *reserved; /* as in store_writer_t */
    size_t reserved_count;
    const verdict_t *shrunk; /* what those starts show that have been shrunk already */
    size_t shrunk_count;
    const char *corpus_folder; /* another campaign's folder, whose corpus to take in; or null */
    const char *hosts;         /* in GNU parallel's sshlogin syntax; null for this machine */
    const char *known_folder;  /* of a gate that was given another than the default; or null */
    bool (*run_elsewhere)(campaign_t *campaign, problem_t *problem); /* with hosts */
    bool is_shard; /* it keeps a journal, for the campaign that it is a part of */
    bool is_gate;  /* it starts from an empty folder */
} plan_t;

struct campaign {
    plan_t plan;
    store_writer_t writer;
    search_stats_t *stats; /* this search's, in the store */
    search_stats_t before; /* as the sitting found it */
    uint64_t started;      /* by clock_milliseconds(), as are the next two */
    uint64_t saved, last_discovery;
    status_line_t status;
    journal_t journal; /* kept only by a shard */
    size_t shrinking;  /* the jobs that are at it now */
    size_t restarts, lost_inputs;
    json_t *reported; /* by id, the severities of the findings that its first run makes old */
};

/* Runs until a budget is spent or the user interrupts. Call campaign_close() whatever this
   gives, and search_is_conclusive() before taking no bug for a pass. */
bool campaign_run(campaign_t *campaign, const plan_t *plan, target_t *target, problem_t *problem);
void campaign_close(campaign_t *campaign);

/* For whatever does the runs. */
uint64_t campaign_next_run(const campaign_t *campaign);
/* These two give UINT64_MAX where there is no limit. */
uint64_t campaign_end_run(const campaign_t *campaign);
uint64_t campaign_deadline(const campaign_t *campaign);
/* How often the user has asked it to stop. */
int campaign_interruptions(void);
bool campaign_should_stop(const campaign_t *campaign);
/* Shows the status and saves the figures, when each is due. */
bool campaign_tick(campaign_t *campaign, problem_t *problem);

#endif
