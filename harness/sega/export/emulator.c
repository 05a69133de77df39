#include "harness/sega/export/emulator.h"

#include <fcntl.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/process.h"

enum { LARGEST_RESULT = 64 << 20 };

static bool emulator_is_installed(const char *program)
{
    char *path = process_find(program);
    bool found = path != NULL;
    free(path);
    return found;
}

bool emulator_open(emulator_t *emulator, const char *program, problem_t *problem)
{
    char *found = process_find(program);
    if (!found)
        return problem_set(problem, "not installed; install the package %s", program);
    emulator->program = path_absolute(found);
    free(found);
    emulator->folder = folder_make_temporary(problem);
    return emulator->folder != NULL;
}

bool emulator_put(const emulator_t *emulator, const char *name, const void *bytes, size_t size,
                  problem_t *problem)
{
    char *path = path_join(emulator->folder, name), *folder = path_folder(path);
    bool written = folder_make(folder, problem) && file_write(path, bytes, size, problem);
    free(folder);
    free(path);
    return written;
}

/* Gives 0, which a process takes for /dev/null, if there is no such file. */
static int open_stream(const emulator_t *emulator, const char *name, int flags)
{
    if (!name)
        return 0;
    char *path = path_join(emulator->folder, name);
    int stream = open(path, flags | O_CLOEXEC, 0600);
    free(path);
    return stream < 0 ? 0 : stream;
}

bool emulator_run(const emulator_t *emulator, const char **arguments, const char *input,
                  int seconds, problem_t *problem)
{
    static const char *const environment[] = {
        "HOME=.",  "XDG_CONFIG_HOME",       "XDG_DATA_HOME",
        "DISPLAY", "SDL_VIDEODRIVER=dummy", "SDL_AUDIODRIVER=dummy",
        NULL};
    arguments[0] = emulator->program;
    const process_t process = {arguments,
                               environment,
                               emulator->folder,
                               {open_stream(emulator, input, O_RDONLY),
                                open_stream(emulator, "output", O_WRONLY | O_CREAT)}};
    pid_t child = process_start(&process, problem);
    for (int i = 0; i < 2; i++)
        if (process.streams[i])
            close(process.streams[i]);
    return child > 0 && (process_wait(child, seconds) != PROCESS_TIMED_OUT ||
                         problem_set(problem, "it had not finished after %d seconds", seconds));
}

uint8_t *emulator_get(const emulator_t *emulator, const char *name, size_t *size)
{
    char *path = path_join(emulator->folder, name);
    uint8_t *bytes = file_read(path, LARGEST_RESULT, size, &(problem_t){0});
    free(path);
    return bytes;
}

void emulator_close(emulator_t *emulator)
{
    if (emulator->folder)
        folder_remove(emulator->folder);
    free(emulator->folder);
    free(emulator->program);
}

const char *confirm_agreement(const target_t *target, agreement_t agreement)
{
    const char *const words[] = {"neither", target->sides[0], target->sides[1], "cannot tell"};
    return words[agreement];
}

bool confirm_has_sega_emulator(problem_t *problem)
{
    return emulator_is_installed("mame") || emulator_is_installed("blastem") ||
           problem_set(problem, "no emulator is installed; install the package mame or blastem");
}
