/* One job of a campaign, steered by libFuzzer. `twinbeam fuzz` starts it. */
#include <unistd.h>

#include "harness/search/mutator.h"

int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*run)(const uint8_t *bytes, size_t size));
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *parent, size_t parent_size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *bytes, size_t max_size, unsigned seed);

/* libFuzzer clears these before each run and reads them after it. */
__attribute__((used, section("__libfuzzer_extra_counters"),
               aligned(64))) static uint8_t counters[FEATURE_COUNT];

static worker_t *worker;
static mutator_t mutator;
static bool fresh;

static int run(const uint8_t *bytes, size_t size)
{
    feature_list_t features = worker_examine(worker, bytes, size, fresh);
    fresh = false;
    for (size_t i = 0; i < features.count; i++)
        counters[features.items[i]] = 1;
    return 0;
}

/* Between runs, where no coverage is counted. */
static size_t next_input(reader_t parent, reader_t donor, uint8_t *bytes)
{
    worker_settle(worker);
    if (worker_is_done(worker)) {
        worker_close(worker);
        _exit(0); /* libFuzzer takes exit() for a fault */
    }
    fresh = true;
    return mutator_next(&mutator, parent, donor, bytes);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed)
{
    (void)max_size, (void)seed;
    return next_input((reader_t){.bytes = bytes, .size = size}, (reader_t){0}, bytes);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *parent, size_t parent_size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *bytes, size_t max_size, unsigned seed)
{
    (void)max_size, (void)seed;
    return next_input((reader_t){.bytes = parent, .size = parent_size},
                      (reader_t){.bytes = donor, .size = donor_size}, bytes);
}

int main(int argc, char **argv)
{
    (void)argc;
    problem_t problem = {0};
    worker = worker_open(&problem);
    if (!worker) {
        fprintf(stderr, "%s: %s\n", argv[0], problem.message);
        return 2;
    }
    mutator = mutator_new(worker);

    /* Signals, timers and limits are left to the target and the supervisor. The corpus comes
       through the mutator, in an order that repeats; a seed of 0 would mean the clock. */
    const char *flags[] = {
        argv[0],
        text_new("-seed=%u", rng_below(&mutator.scheduler.rng, INT32_MAX) + 1),
        text_new("-max_len=%zu", worker->target->kind->input->max_encoded_size),
        "-timeout=0",
        "-report_slow_units=2000000000", /* it would leave them in the user's folder */
        "-rss_limit_mb=0",
        "-detect_leaks=0",
        "-handle_segv=0",
        "-handle_bus=0",
        "-handle_abrt=0",
        "-handle_ill=0",
        "-handle_fpe=0",
        "-handle_int=0",
        "-handle_term=0",
        "-handle_xfsz=0",
        "-handle_usr1=0",
        "-handle_usr2=0",
        "-reload=0",
        "-use_cmp=0",
        "-verbosity=0",
        "-print_funcs=0",
        "-mutate_depth=1",
        "-purge_allocator_interval=-1",
        NULL,
    };
    int count = (int)(sizeof flags / sizeof *flags) - 1;
    return LLVMFuzzerRunDriver(&count, &(char **){(char **)flags}, run);
}
