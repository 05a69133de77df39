/* One job of a campaign, steered by AFL++ in persistent mode. `twinbeam fuzz` starts it under
   afl-fuzz. Given a case, as under afl-showmap, it reports that one input's coverage. */
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <unistd.h>

#include "fuzz/afl_handoff.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/core/examine.h"
#include "harness/search/mutator.h"

/* What afl-clang-fast's macros would expand to, so that any compiler can build this file. */
extern uint8_t *__afl_area_ptr, *__afl_fuzz_ptr;
extern uint32_t *__afl_fuzz_len, __afl_map_size;
void __afl_manual_init(void);
int __afl_persistent_loop(unsigned count);
void __sanitizer_cov_trace_pc_guard_init(uint32_t *first, uint32_t *end);
int __afl_sharedmem_fuzzing = 1;
__attribute__((used)) static const char persistent[] = "##SIG_AFL_PERSISTENT##";
__attribute__((used)) static const char deferred[] = "##SIG_AFL_DEFER_FORKSRV##";

/* AFL++ reads only the part of its map that it handed out, so features must ask for places. */
static uint32_t places[FEATURE_COUNT];

__attribute__((constructor)) static void reserve_places(void)
{
    __sanitizer_cov_trace_pc_guard_init(places, places + FEATURE_COUNT);
}

static int refuse(const char *program, const problem_t *problem)
{
    fprintf(stderr, "%s: %s\n", program, problem->message);
    return 2;
}

static int show_case(char **argv)
{
    static uint8_t features[FEATURE_COUNT];
    static verdicts_t verdicts;
    problem_t problem = {0};
    case_t opened;
    bool read = case_open(&opened, argv[1], NULL, &problem);
    if (read)
        examine(opened.target, opened.input, features, &verdicts);
    case_close(&opened);
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        __afl_area_ptr[places[i]] |= features[i];
    return read ? 0 : refuse(argv[0], &problem);
}

/* afl-fuzz cleans up only when it is asked to stop. Even after kill -9, no process and no shared
   segment may stay behind. */
static void follow_parent(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent || parent == 1)
        _exit(2);
}

static void free_segment_after_use(const char *variable)
{
    const char *id = getenv(variable);
    if (id)
        shmctl((int)strtol(id, NULL, 10), IPC_RMID, NULL);
}

static reader_t reader_of(const handoff_input_t *input)
{
    return (reader_t){.bytes = input->size ? input->bytes : NULL, .size = input->size};
}

static void serve(worker_t *worker, handoff_t *handoff)
{
    mutator_t mutator = mutator_new(worker);
    uint8_t *unread_map = allocate(__afl_map_size, 1);
    while (!worker_is_done(worker) && __afl_persistent_loop(UINT_MAX)) {
        bool fresh = handoff->fresh;
        handoff->fresh = false;
        feature_list_t features = worker_examine(worker, __afl_fuzz_ptr, *__afl_fuzz_len, fresh);
        uint8_t *map = __afl_area_ptr;
        for (size_t i = 0; i < features.count; i++)
            map[places[features.items[i]]] = 1;

        __afl_area_ptr = unread_map;
        worker_settle(worker);
        if (handoff->next.size == 0)
            handoff->next.size = mutator_next(&mutator, reader_of(&handoff->parent),
                                              reader_of(&handoff->donor), handoff->next.bytes);
        __afl_area_ptr = map;
    }
    free(unread_map);
}

int main(int argc, char **argv)
{
    const pid_t server = getpid();
    const char *descriptor = getenv(HANDOFF_VARIABLE);
    if (descriptor) {
        follow_parent(getppid());
        free_segment_after_use("__AFL_SHM_ID");
        free_segment_after_use("__AFL_SHM_FUZZ_ID");
    }
    __afl_manual_init();
    if (argc > 1)
        return show_case(argv);

    /* The target is opened after the fork, which its timers and children would not survive. */
    if (descriptor)
        follow_parent(server);
    problem_t problem = {0};
    worker_t *worker = worker_open(&problem);
    if (!worker || !descriptor)
        return refuse(argv[0], &problem);
    handoff_t *handoff = mmap(NULL, sizeof *handoff, PROT_READ | PROT_WRITE, MAP_SHARED,
                              (int)strtol(descriptor, NULL, 10), 0);
    serve(worker, allocated(handoff == MAP_FAILED ? NULL : handoff));
    worker_close(worker);
    for (;;)
        pause(); /* until the supervisor ends afl-fuzz, which would only start another */
}
