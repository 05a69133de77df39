/* The memory that a supervisor shares with its workers. Whatever a worker publishes is complete
   first, so one that dies at any moment leaves nothing torn, and its successor carries on. */
#ifndef HARNESS_SEARCH_SHARED_STATE_H
#define HARNESS_SEARCH_SHARED_STATE_H

#include <stdatomic.h>
#include <sys/types.h>

#include "harness/store/corpus.h"
#include "harness/store/sample.h"

/* How a worker finds its place: "DESCRIPTOR JOB". */
#define SHARED_STATE_VARIABLE "TWINBEAM_JOB"
#define NO_RUN UINT64_MAX

enum {
    SHARED_STATE_MAX_JOBS = 1024,
    SHARED_STATE_CLAIMS = 1 << 14,
    SHARED_STATE_DOUBTS = 32,
    SHARED_STATE_MAX_INPUTS = 2 * FEATURE_COUNT,
    SHARED_STATE_TEXT_SIZE = 1 << 16,
    GRACE_MILLISECONDS = 1500, /* past the deadline, for the runs in hand */
    POST_SIZE = 128,           /* more than the messages of one run */
};

typedef enum {
    MESSAGE_COVERAGE, /* an input, then the features that it reached */
    MESSAGE_SAMPLE,   /* an input, then what it shrank to */
    MESSAGE_LOST,     /* an input that killed its worker twice */
} message_type_t;

typedef struct {
    message_type_t type;
    uint64_t run, milliseconds;
    sample_key_t key;
    verdict_t verdicts[2];
    size_t sizes[2];
} message_t;

/* One kind of verdict. */
typedef struct {
    _Atomic uint64_t key_hash; /* 0 while the place is free */
    _Atomic uint64_t count;    /* since the supervisor last took it */
    _Atomic uint64_t sampled;  /* a run that some worker took as a sample, plus 1 */
    bool has_small_case;       /* among the starting inputs, so that shrinking would gain nothing */
} claim_t;

/* One reason why runs say nothing. The text is whole before the count first rises. */
typedef struct {
    _Atomic uint64_t text_hash; /* 0 while the place is free */
    _Atomic uint64_t count;     /* since the supervisor last took it */
    char text[256];
} doubt_count_t;

typedef struct {
    _Alignas(64) _Atomic uint64_t run; /* the one in hand, or NO_RUN */
    _Atomic uint64_t posted, collected;
    _Atomic uint64_t drawn_twice, drawn_once, reused, explored, consulted;
    atomic_bool started;    /* its process has found the shared state */
    atomic_bool advanced;   /* its process has finished a run */
    atomic_bool shows_harm; /* the run in hand does, whether or not its cause is known yet */
    atomic_bool shrinking;
    atomic_bool retiring; /* it is to end after this run, for a fresh one to take over */
    atomic_bool ended;    /* it has ended in good order */
    atomic_bool failed;   /* the target broke, as `failure` says */
    problem_t failure;
    pid_t process, parent;
    unsigned attempts; /* at the run in hand */
    size_t input_size; /* of the input in hand; 0 if its run number gives it */
    uint64_t starts;   /* how often it has been started */
} job_t;

typedef struct {
    uint64_t hash;
    size_t job; /* the one that found it, and so need not read it */
} shared_input_t;

typedef struct {
    /* Set before any worker starts. */
    size_t size, job_count, input_room, start_count;
    pid_t supervisor;
    int build; /* the supervisor's descriptor from pinned_export() */
    uint64_t seed, first_run, end_run;
    uint64_t first_index; /* of the generated input that follows the starting inputs */
    uint64_t deadline;    /* by clock_milliseconds() */
    bool is_gate;
    char spec[SHARED_STATE_TEXT_SIZE], folder[SHARED_STATE_TEXT_SIZE];

    atomic_bool stopping;
    atomic_bool corpus_measured; /* some worker has run every shared input */
    _Alignas(64) _Atomic uint64_t next_run;
    _Alignas(64) _Atomic uint64_t next_opening; /* guided workers share out the first inputs */
    _Atomic size_t shared_count;
    shared_input_t shared[SHARED_STATE_MAX_INPUTS];
    atomic_bool reached[FEATURE_COUNT];
    claim_t claims[SHARED_STATE_CLAIMS];
    doubt_count_t doubts[SHARED_STATE_DOUBTS];
    job_t jobs[];
} shared_state_t;

/* Gives null on failure. Children inherit `descriptor`, which the caller closes. */
shared_state_t *shared_state_create(size_t job_count, size_t max_encoded_size, size_t start_count,
                                    int *descriptor, problem_t *problem);
shared_state_t *shared_state_attach(int descriptor, problem_t *problem);
void shared_state_detach(shared_state_t *shared);

/* Finds or makes a key's place; null when there is no room. */
claim_t *shared_state_claim(shared_state_t *shared, const char *key);
/* Counts one run with this doubt. */
void shared_state_doubt(shared_state_t *shared, const char *doubt);
/* Whether the deadline and the grace after it are over. */
bool shared_state_is_overdue(const shared_state_t *shared);
/* Every run before this one is over. */
uint64_t shared_state_finished_runs(const shared_state_t *shared);

/* The buffers after the jobs. A part has room for any input, or for all features. */
uint8_t *shared_state_job_input(shared_state_t *shared, size_t job);
message_t *shared_state_message(shared_state_t *shared, size_t job, uint64_t number);
uint8_t *shared_state_message_part(const shared_state_t *shared, message_t *message, size_t part);
/* A starting input: its size, then its bytes. */
size_t *shared_state_start(shared_state_t *shared, size_t index);

#endif
