#include "harness/sega/emulators/core_host.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/sega/emulators/frontend.h"

static void become_core(const frontend_setup_t *setup, core_job_t *job)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0); /* a campaign may see thousands of crashes */
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    if (chdir(setup->folder) == 0)
        frontend_run(setup, job);
    else
        problem_set(&job->outcome.problem, "its folder %s has gone; run again", setup->folder);
    _exit(EXIT_SUCCESS);
}

static bool serve_one(const frontend_setup_t *setup, core_job_t *job)
{
    char request;
    if (TEMP_FAILURE_RETRY(read(STDIN_FILENO, &request, 1)) != 1)
        return false;
    pid_t child = fork();
    if (child == 0)
        become_core(setup, job);
    int status;
    return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child &&
           send(STDIN_FILENO, &status, sizeof status, MSG_NOSIGNAL) == sizeof status;
}

bool core_host_serve(const char *core, char *const *options, size_t option_count,
                     problem_t *problem)
{
    core_job_t *job = mmap(NULL, sizeof *job, PROT_READ | PROT_WRITE, MAP_SHARED, STDOUT_FILENO, 0);
    if (job == MAP_FAILED)
        return problem_set(problem, CORE_HOST_COMMAND " is for twinbeam's own use; try --core");
    /* However twinbeam ends, the socket closes, and this process stays to remove the folder. */
    prctl(PR_SET_PDEATHSIG, 0);
    char *made = folder_make_temporary(problem);
    if (!made)
        return false;
    char *folder = path_absolute(made);
    const frontend_setup_t setup = {core, folder, options, option_count};
    while (serve_one(&setup, job))
        continue;
    folder_remove(folder);
    free(folder);
    free(made);
    return true;
}
