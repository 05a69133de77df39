/* Clocks, samples and the other tools of the speed benchmark. */
#include "bench/speed/bench.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "harness/base/process.h"
#include "models/common/util.h"

double own_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double children_seconds(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

double program_seconds(bench_t *bench, const char *const *argv, const char *output,
                       int worst_status)
{
    /* A process counts only once it is waited for, and AFL++ leaves its target an orphan. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    double before = children_seconds();
    int file = open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    const char *const environment[] = {"SDL_VIDEODRIVER=dummy", NULL};
    const process_t process = {argv, environment, bench->folder, {0, file, 0}};
    pid_t child = process_start(&process, &bench->problem);
    int status = child < 0 ? worst_status + 1 : process_wait(child, 0);
    close(file);
    while (wait(NULL) > 0)
        continue;
    if (status <= worst_status)
        return children_seconds() - before;
    problem_set(&bench->problem, "%s %s %s: ended with status %d; run it by hand to see why",
                argv[0], argv[1], argv[2], status);
    return 0;
}

target_t *open_target(bench_t *bench, const char *name, int frames)
{
    json_t *settings = frames ? json_pack("{s:i}", "frames", frames) : json_object();
    json_t *spec = target_spec_from_names((char *const *)&name, 1, settings, &bench->problem);
    target_t *target = spec ? target_open(spec, NULL, &bench->problem) : NULL;
    json_decref(spec);
    json_decref(settings);
    return target;
}

void samples_add(samples_t *samples, double value)
{
    if (samples->count < MAX_SAMPLES)
        samples->values[samples->count++] = value;
}

static int ascending(const void *first, const void *second)
{
    return ORDER_OF(*(const double *)first, *(const double *)second);
}

static bool reaches(double value, speed_goal_t goal, double bound)
{
    return goal == AT_LEAST ? value >= bound : value <= bound;
}

void summary_row(FILE *summary, const char *measure, samples_t samples, speed_goal_t goal,
                 double bound)
{
    size_t count = samples.count;
    fprintf(summary, "| %s | at %s %g | ", measure, goal == AT_LEAST ? "least" : "most", bound);
    if (count == 0) {
        fputs("| | 0 | nothing to measure |\n", summary);
        return;
    }
    qsort(samples.values, count, sizeof *samples.values, ascending);
    double median = (samples.values[(count - 1) / 2] + samples.values[count / 2]) / 2;
    double worst = samples.values[goal == AT_LEAST ? 0 : count - 1];
    fprintf(summary, "%.3g | %.3g | %zu | %s |\n", median, worst, count,
            reaches(worst, goal, bound)    ? "yes"
            : reaches(median, goal, bound) ? "at the median"
                                           : "no");
}
