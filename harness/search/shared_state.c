#include "harness/search/shared_state.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/hash.h"
#include "harness/search/clock.h"
#include "models/common/util.h"

/* Room costs nothing until it is written. */
static size_t round_up(size_t size)
{
    return (size + 63) / 64 * 64;
}

static size_t message_room(size_t input_room)
{
    return round_up(sizeof(message_t)) + input_room + MAX(input_room, 2 * FEATURE_COUNT);
}

static size_t job_offset(size_t job_count, size_t input_room, size_t job)
{
    return round_up(sizeof(shared_state_t) + job_count * sizeof(job_t)) +
           job * (input_room + POST_SIZE * message_room(input_room));
}

static shared_state_t *map(int descriptor, size_t size, problem_t *problem)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (memory != MAP_FAILED)
        return memory;
    problem_set(problem, "cannot share memory with the workers: %s; try fewer --jobs",
                strerror(errno));
    return NULL;
}

shared_state_t *shared_state_create(size_t job_count, size_t max_encoded_size, size_t start_count,
                                    int *descriptor, problem_t *problem)
{
    size_t input_room = round_up(sizeof(size_t) + max_encoded_size);
    size_t size = job_offset(job_count, input_room, job_count) + start_count * input_room;
    *descriptor = memfd_create("twinbeam-board", 0);
    if (*descriptor < 0 || ftruncate(*descriptor, (off_t)size) != 0) {
        problem_set(problem, "cannot make %zu bytes of shared memory: %s; check ulimit -f", size,
                    strerror(errno));
        return NULL;
    }
    shared_state_t *shared = map(*descriptor, size, problem);
    if (!shared)
        return NULL;
    shared->size = size;
    shared->job_count = job_count;
    shared->input_room = input_room;
    shared->start_count = start_count;
    shared->supervisor = getpid();
    for (size_t i = 0; i < job_count; i++)
        shared->jobs[i].run = NO_RUN;
    return shared;
}

shared_state_t *shared_state_attach(int descriptor, problem_t *problem)
{
    struct stat status = {0};
    fstat(descriptor, &status);
    return map(descriptor, (size_t)status.st_size, problem);
}

void shared_state_detach(shared_state_t *shared)
{
    if (shared)
        munmap(shared, shared->size);
}

claim_t *shared_state_claim(shared_state_t *shared, const char *key)
{
    uint64_t hash = hash_bytes(key, strlen(key)) | 1;
    for (size_t probe = 0; probe < SHARED_STATE_CLAIMS; probe++) {
        claim_t *claim = &shared->claims[(hash / 2 + probe) % SHARED_STATE_CLAIMS];
        uint64_t holder = claim->key_hash;
        if (holder == 0 && atomic_compare_exchange_strong(&claim->key_hash, &holder, hash))
            return claim;
        if (holder == hash)
            return claim;
    }
    return NULL;
}

void shared_state_doubt(shared_state_t *shared, const char *doubt)
{
    const size_t length = MIN(strlen(doubt), sizeof shared->doubts->text - 1);
    const uint64_t hash = hash_bytes(doubt, length) | 1;
    for (doubt_count_t *place = shared->doubts; place < shared->doubts + SHARED_STATE_DOUBTS;
         place++) {
        uint64_t holder = 0;
        if (atomic_compare_exchange_strong(&place->text_hash, &holder, hash) || holder == hash) {
            memcpy(place->text, doubt, length);
            place->count++;
            return;
        }
    }
}

uint64_t shared_state_finished_runs(const shared_state_t *shared)
{
    /* A worker shows a run no later than its next before it takes one, so none is missed. */
    uint64_t finished = shared->next_run;
    for (size_t i = 0; i < shared->job_count; i++) {
        uint64_t run = shared->jobs[i].run;
        finished = MIN(finished, run);
    }
    return finished;
}

uint8_t *shared_state_job_input(shared_state_t *shared, size_t job)
{
    return (uint8_t *)shared + job_offset(shared->job_count, shared->input_room, job);
}

message_t *shared_state_message(shared_state_t *shared, size_t job, uint64_t number)
{
    return (message_t *)(shared_state_job_input(shared, job) + shared->input_room +
                         number % POST_SIZE * message_room(shared->input_room));
}

uint8_t *shared_state_message_part(const shared_state_t *shared, message_t *message, size_t part)
{
    return (uint8_t *)message + round_up(sizeof *message) + part * shared->input_room;
}

size_t *shared_state_start(shared_state_t *shared, size_t index)
{
    return (size_t *)(shared_state_job_input(shared, shared->job_count) +
                      index * shared->input_room);
}

bool shared_state_is_overdue(const shared_state_t *shared)
{
    const uint64_t now = clock_milliseconds();
    return now > shared->deadline && now - shared->deadline >= GRACE_MILLISECONDS;
}
