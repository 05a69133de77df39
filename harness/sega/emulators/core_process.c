#include "harness/sega/emulators/core_process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "harness/base/process.h"
#include "harness/sega/emulators/core_host.h"
#include "models/common/util.h"

enum { FIXED_ARGUMENTS = 4, STOP_SECONDS = 5 };

static pid_t start_host(const core_process_t *core, int socket, int memory, problem_t *problem)
{
    size_t count = json_array_size(core->options);
    const char **argv = allocate(FIXED_ARGUMENTS + count + 1, sizeof *argv);
    char *program = path_beside_program("twinbeam");
    argv[0] = program;
    argv[1] = CORE_HOST_COMMAND;
    argv[2] = "--";
    argv[3] = core->loaded_path;
    for (size_t i = 0; i < count; i++)
        argv[FIXED_ARGUMENTS + i] = json_string_value(json_array_get(core->options, i));
    pid_t host = process_start(&(process_t){.argv = argv, .streams = {socket, memory}}, problem);
    free(program);
    free(argv);
    return host;
}

static core_job_t *map_job(int memory)
{
    if (memory < 0 || ftruncate(memory, sizeof(core_job_t)) != 0)
        return NULL;
    void *job = mmap(NULL, sizeof(core_job_t), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    return job == MAP_FAILED ? NULL : job;
}

static bool start(core_process_t *core, problem_t *problem)
{
    core_process_stop(core);
    core->loaded_path = pinned_path(core->path);
    int sockets[2], memory = memfd_create("twinbeam-core", MFD_CLOEXEC);
    core_job_t *job = map_job(memory);
    if (job && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0) {
        core->job = job;
        core->socket = sockets[0];
        core->owner = getpid();
        core->host = start_host(core, sockets[1], memory, problem);
        close(sockets[1]);
    } else {
        problem_set(problem, "%s: cannot start its process: %s; close other programs", core->path,
                    strerror(errno));
    }
    if (memory >= 0)
        close(memory);
    return core->host > 0;
}

void core_process_stop(core_process_t *core)
{
    if (!core->job)
        return;
    if (core->owner == getpid() && core->host > 0) {
        shutdown(core->socket, SHUT_RDWR);
        process_wait(core->host, STOP_SECONDS);
    }
    close(core->socket);
    munmap(core->job, sizeof *core->job);
    core->job = NULL;
    core->owner = core->host = 0;
    core->outcome.frames_done = 0; /* their hashes and pictures have gone */
}

static void copy_or_clear(void *to, const void *from, size_t size)
{
    if (from)
        memcpy(to, from, size);
    else
        memset(to, 0, size);
}

static void write_job(const core_process_t *core, const core_request_t *request)
{
    core_job_t *job = core->job;
    job->plan = request->plan;
    job->geometry = core->geometry;
    job->timeout_ms = core->timeout_ms;
    job->rom_size = (uint32_t)request->rom_size;
    memcpy(job->rom, request->rom, request->rom_size);
    copy_or_clear(job->first_ram, request->ram, sizeof job->first_ram);
    copy_or_clear(job->buttons, request->buttons, request->plan.frames * sizeof(buttons_t));
    memset(&job->outcome, 0, sizeof job->outcome);
}

static void make_safe(char *text, size_t size)
{
    text[size - 1] = '\0';
    text_make_safe(text);
}

static void read_outcome(core_process_t *core, const core_plan_t *plan, int status)
{
    core_outcome_t *outcome = &core->outcome;
    *outcome = core->job->outcome;
    make_safe(outcome->problem.message, sizeof outcome->problem.message);
    make_safe(outcome->name, sizeof outcome->name);
    make_safe(outcome->complaint, sizeof outcome->complaint);
    make_safe(outcome->picture_options, sizeof outcome->picture_options);
    outcome->frames_done = CLAMP(outcome->frames_done, 0, plan->frames);

    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal == SIGPROF || signal == SIGALRM)
        core->ending = CORE_HUNG;
    else
        core->ending = outcome->finished && !signal ? CORE_FINISHED : CORE_CRASHED;
    if (signal)
        text_format(core->last_words, sizeof core->last_words, "%s", strsignal(signal));
    else
        text_format(core->last_words, sizeof core->last_words, "exit status %d",
                    WEXITSTATUS(status));
    if (outcome->complaint[0])
        text_append(core->last_words, sizeof core->last_words, ", after it said \"%s\"",
                    outcome->complaint);
}

bool core_process_run(core_process_t *core, const core_request_t *request, problem_t *problem)
{
    if ((core->owner != getpid() || core->host <= 0) && !start(core, problem))
        return false;
    write_job(core, request);
    int status;
    if (TEMP_FAILURE_RETRY(send(core->socket, "", 1, MSG_NOSIGNAL)) != 1 ||
        TEMP_FAILURE_RETRY(recv(core->socket, &status, sizeof status, MSG_WAITALL)) !=
            sizeof status)
        return problem_set(problem,
                           "%s: the process that runs it has ended; check that $TMPDIR is "
                           "writable and that memory is free",
                           core->path);
    if (pinned_path(core->path) != core->loaded_path) /* rebuilt: this run may have had either */
        return start(core, problem) && core_process_run(core, request, problem);
    read_outcome(core, &request->plan, status);
    return !problem_is_set(&core->outcome.problem) ||
           problem_set(problem, "%s: %s", core->path, core->outcome.problem.message);
}

const core_picture_t *core_process_picture(core_process_t *core, int index)
{
    core_picture_t *picture = &core->job->pictures[index];
    picture->height = CLAMP(picture->height, VDP_HEIGHT, VDP_MAX_HEIGHT);
    return picture;
}

picture_t core_process_screenshot(const core_process_t *core, int index)
{
    const core_screenshot_t *screenshot = &core->job->screenshots[index];
    picture_t picture = picture_new(CLAMP(screenshot->width, 1, SCREENSHOT_MAX_WIDTH),
                                    CLAMP(screenshot->height, 1, SCREENSHOT_MAX_HEIGHT));
    for (int y = 0; y < picture.height; y++)
        memcpy(picture.pixels + y * picture.width, screenshot->pixels[y],
               picture.width * sizeof *picture.pixels);
    return picture;
}
