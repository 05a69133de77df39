#include "harness/campaign/launch.h"

#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/process.h"

enum { LOG_SIZE = 1 << 16, ORPHAN_SECONDS = 10 };

static const char libfuzzer_program[] = "twinbeam-libfuzzer", afl_program[] = "twinbeam-afl",
                  afl_mutator[] = "twinbeam-afl-mutator.so";

static bool is_beside_program(const char *name, problem_t *problem)
{
    char *path = path_beside_program(name);
    if (!file_exists(path))
        problem_set(problem, "%s: is missing; build or install twinbeam again", path);
    free(path);
    return !problem_is_set(problem);
}

bool launch_check(fuzzer_t fuzzer, problem_t *problem)
{
    if (fuzzer != FUZZER_AFL)
        return fuzzer == FUZZER_RANDOM || is_beside_program(libfuzzer_program, problem);
    char *found = process_find("afl-fuzz");
    if (!found)
        problem_set(problem, "afl-fuzz: not found; install the package afl++, or use libfuzzer");
    free(found);
    return is_beside_program(afl_program, problem) && is_beside_program(afl_mutator, problem);
}

static pid_t start(const launch_t *launch, process_t process, problem_t *problem)
{
    process.streams[STDOUT_FILENO] = process.streams[STDERR_FILENO] = launch->log;
    return process_start(&process, problem);
}

static pid_t start_afl(const launch_t *launch, const target_t *target, const char *place,
                       problem_t *problem)
{
    /* Its fork server and worker then fall to us, and their processor time counts as ours. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    char *seeds = path_join(launch->scratch, "seeds"), *seed = path_join(seeds, "zero");
    char *program = path_beside_program(afl_program), *mutator = path_beside_program(afl_mutator);
    char *library = text_new("AFL_CUSTOM_MUTATOR_LIBRARY=%s", mutator);
    char *max_size = text_new("%zu", target->kind->input->max_encoded_size);
    /* The real first inputs come through the mutator. A run includes its shrinking, so hangs are
       left to the target and the supervisor. */
    const char *const argv[] = {"afl-fuzz", "-i",       seeds,   "-o",   launch->scratch,
                                "-t",       "86400000", "-m",    "none", "-G",
                                max_size,   "--",       program, NULL};
    const char *const environment[] = {
        place,
        library,
        "AFL_CUSTOM_MUTATOR_ONLY=1",
        "AFL_DISABLE_TRIM=1", /* cutting bytes off an encoded input makes another input */
        "AFL_FAST_CAL=1",
        "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
        "AFL_SKIP_CPUFREQ=1",
        target->slow ? "AFL_NO_AFFINITY=1" : "AFL_TRY_AFFINITY=1",
        "AFL_NO_UI=1",
        "AFL_NO_COLOR=1",
        "AFL_NO_CRASH_README=1",
        "AFL_DEBUG_CHILD=1", /* what the worker prints reaches the log */
        "AFL_TMPDIR",
        "ASAN_OPTIONS",
        "LSAN_OPTIONS",
        "MSAN_OPTIONS",
        NULL,
    };
    pid_t process =
        folder_make(seeds, problem) && file_write(seed, "", 1, problem)
            ? start(launch, (process_t){.argv = argv, .environment = environment}, problem)
            : -1;
    free(max_size);
    free(library);
    free(mutator);
    free(program);
    free(seed);
    free(seeds);
    return process;
}

static pid_t start_plain(const launch_t *launch, const char *place, problem_t *problem)
{
    bool guided = launch->fuzzer == FUZZER_LIBFUZZER;
    char *program = path_beside_program(guided ? libfuzzer_program : "twinbeam");
    const char *const argv[] = {program, guided ? NULL : "worker", NULL};
    const char *const environment[] = {place, NULL};
    pid_t process = start(launch, (process_t){.argv = argv, .environment = environment}, problem);
    free(program);
    return process;
}

bool launch_start(launch_t *launch, const target_t *target, problem_t *problem)
{
    /* In memory and of a fixed size, however much a user's code prints. */
    launch->log = memfd_create("twinbeam-log", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (ftruncate(launch->log, LOG_SIZE) == 0)
        fcntl(launch->log, F_ADD_SEALS, F_SEAL_GROW);
    char *place = text_new(SHARED_STATE_VARIABLE "=%d %zu", launch->shared, launch->job);
    pid_t process = launch->fuzzer == FUZZER_AFL ? start_afl(launch, target, place, problem)
                                                 : start_plain(launch, place, problem);
    free(place);
    if (process > 0)
        launch->process = process;
    else
        close(launch->log);
    return process > 0;
}

void launch_end(launch_t *launch, const job_t *job)
{
    if (!launch->process)
        return;
    process_kill(launch->process);
    if (launch->fuzzer == FUZZER_AFL && job->started) {
        process_wait(job->parent, ORPHAN_SECONDS);
        process_wait(job->process, ORPHAN_SECONDS);
    }
    launch->process = 0;
    close(launch->log);
    folder_remove(launch->scratch);
}

/* The line with which AFL++, a sanitizer or libc gave up; or null. */
static const char *complaint_in(char *log)
{
    static const char *const signs[] = {
        "PROGRAM ABORT", "SYSTEM ERROR", "ERROR: ",     "runtime error",
        "Assertion",     "twinbeam: ",   "error while", NULL};
    char *rest;
    for (char *line = strtok_r(log, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        for (const char *const *sign = signs; *sign; sign++)
            if (strstr(line, *sign))
                return line;
    return NULL;
}

bool launch_has_died(const launch_t *launch, char *cause, size_t size)
{
    siginfo_t end = {0};
    if (waitid(P_PID, (id_t)launch->process, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || !end.si_pid)
        return false;
    if (end.si_code == CLD_EXITED)
        text_format(cause, size, "exit status %d", end.si_status);
    else
        text_format(cause, size, "%s", strsignal(end.si_status));
    char *log = allocate(LOG_SIZE + 1, 1);
    const char *complaint = pread(launch->log, log, LOG_SIZE, 0) > 0 ? complaint_in(log) : NULL;
    if (complaint)
        text_append(cause, size, ", %s", complaint);
    free(log);
    return true;
}

size_t launch_memory(const launch_t *launch)
{
    char path[64], text[128] = "", *resident = NULL;
    text_format(path, sizeof path, "/proc/%d/statm", launch->process);
    FILE *stream = fopen(path, "re");
    if (stream && fgets(text, sizeof text, stream))
        resident = strchr(text, ' ');
    if (stream)
        fclose(stream);
    return resident ? strtoul(resident, NULL, 10) * (size_t)getpagesize() : 0;
}

size_t launch_disk(const launch_t *launch)
{
    size_t bytes = 0;
    FTS *walk = fts_open((char *[]){launch->scratch, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F)
            bytes += (size_t)entry->fts_statp->st_blocks * S_BLKSIZE;
    if (walk)
        fts_close(walk);
    return bytes;
}
