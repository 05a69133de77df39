#include "harness/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"

enum { POLLS_A_SECOND = 200, EXIT_NOT_STARTED = 127 };

/* Returns only on failure, with errno set. */
static void become(const process_t *process, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        return;
    setpgid(0, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGTTOU, SIG_IGN); /* outside the foreground group it may still print */

    int sources[3];
    for (int i = 0; i < 3; i++)
        sources[i] = process->streams[i] ? fcntl(process->streams[i], F_DUPFD_CLOEXEC, 3)
                                         : open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int i = 0; i < 3; i++)
        dup2(sources[i], i);
    for (const char *const *entry = process->environment; entry && *entry; entry++)
        putenv((char *)*entry);
    if (!process->folder || chdir(process->folder) == 0)
        execvp(process->argv[0], (char *const *)process->argv);
}

pid_t process_start(const process_t *process, problem_t *problem)
{
    signal(SIGCHLD, SIG_DFL); /* if our parent left it ignored, no child's status would be kept */
    /* The pipe closes unwritten when the program starts, and carries errno when it does not. */
    int report[2];
    pid_t parent = getpid();
    bool piped = pipe2(report, O_CLOEXEC) == 0;
    pid_t child = piped ? fork() : -1;
    int cause = errno;
    if (child == 0) {
        become(process, parent);
        cause = errno;
        _exit(write(report[1], &cause, sizeof cause) > 0 ? EXIT_NOT_STARTED : EXIT_FAILURE);
    }
    if (piped) {
        close(report[1]);
        if (child > 0 && TEMP_FAILURE_RETRY(read(report[0], &cause, sizeof cause)) > 0) {
            process_wait(child, 0);
            child = -1;
        }
        close(report[0]);
    }
    if (child < 0)
        problem_set(problem, "cannot start %s: %s; is it installed?", process->argv[0],
                    strerror(cause));
    return child;
}

int process_wait(pid_t child, int seconds)
{
    int status = 0;
    for (int polls = 0; TEMP_FAILURE_RETRY(waitpid(child, &status, seconds ? WNOHANG : 0)) == 0;
         polls++) {
        if (polls == seconds * POLLS_A_SECOND) {
            process_kill(child);
            return PROCESS_TIMED_OUT;
        }
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / POLLS_A_SECOND}, NULL);
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void process_kill(pid_t child)
{
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
}

char *process_find(const char *program)
{
    const char *path = getenv("PATH");
    char *folders = text_new("%s:/usr/games", path ? path : "");
    char *found = NULL, *rest;
    for (char *folder = strtok_r(folders, ":", &rest); folder && !found;
         folder = strtok_r(NULL, ":", &rest)) {
        found = path_join(folder, program);
        if (access(found, X_OK) != 0) {
            free(found);
            found = NULL;
        }
    }
    free(folders);
    return found;
}
