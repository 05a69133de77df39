#include "harness/campaign/board.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/hash.h"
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
    return round_up(sizeof(board_t) + job_count * sizeof(job_t)) +
           job * (input_room + POST_SIZE * message_room(input_room));
}

static board_t *map(int descriptor, size_t size, problem_t *problem)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (memory != MAP_FAILED)
        return memory;
    problem_set(problem, "cannot share memory with the workers: %s; try fewer --jobs",
                strerror(errno));
    return NULL;
}

board_t *board_create(size_t job_count, size_t max_encoded_size, size_t start_count,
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
    board_t *board = map(*descriptor, size, problem);
    if (!board)
        return NULL;
    board->size = size;
    board->job_count = job_count;
    board->input_room = input_room;
    board->start_count = start_count;
    board->supervisor = getpid();
    for (size_t i = 0; i < job_count; i++)
        board->jobs[i].run = NO_RUN;
    return board;
}

board_t *board_attach(int descriptor, problem_t *problem)
{
    struct stat status = {0};
    fstat(descriptor, &status);
    return map(descriptor, (size_t)status.st_size, problem);
}

void board_detach(board_t *board)
{
    if (board)
        munmap(board, board->size);
}

claim_t *board_claim(board_t *board, const char *key)
{
    uint64_t hash = hash_bytes(key, strlen(key)) | 1;
    for (size_t probe = 0; probe < BOARD_CLAIMS; probe++) {
        claim_t *claim = &board->claims[(hash / 2 + probe) % BOARD_CLAIMS];
        uint64_t holder = claim->key_hash;
        if (holder == 0 && atomic_compare_exchange_strong(&claim->key_hash, &holder, hash))
            return claim;
        if (holder == hash)
            return claim;
    }
    return NULL;
}

void board_doubt(board_t *board, const char *doubt)
{
    const size_t length = MIN(strlen(doubt), sizeof board->doubts->text - 1);
    const uint64_t hash = hash_bytes(doubt, length) | 1;
    for (doubt_count_t *place = board->doubts; place < board->doubts + BOARD_DOUBTS; place++) {
        uint64_t holder = 0;
        if (atomic_compare_exchange_strong(&place->text_hash, &holder, hash) || holder == hash) {
            memcpy(place->text, doubt, length);
            place->count++;
            return;
        }
    }
}

uint64_t board_finished_runs(const board_t *board)
{
    /* A worker shows a run no later than its next before it takes one, so none is missed. */
    uint64_t finished = board->next_run;
    for (size_t i = 0; i < board->job_count; i++) {
        uint64_t run = board->jobs[i].run;
        finished = MIN(finished, run);
    }
    return finished;
}

uint8_t *board_job_input(board_t *board, size_t job)
{
    return (uint8_t *)board + job_offset(board->job_count, board->input_room, job);
}

message_t *board_message(board_t *board, size_t job, uint64_t number)
{
    return (message_t *)(board_job_input(board, job) + board->input_room +
                         number % POST_SIZE * message_room(board->input_room));
}

uint8_t *board_message_part(const board_t *board, message_t *message, size_t part)
{
    return (uint8_t *)message + round_up(sizeof *message) + part * board->input_room;
}

size_t *board_start(board_t *board, size_t index)
{
    return (size_t *)(board_job_input(board, board->job_count) + index * board->input_room);
}
