#include "harness/atari/emulators/startup.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/process.h"
#include "models/common/util.h"

/* A CPU in STOP reaches no breakpoint, so Hatari quits after so many unless it hears from us. */
enum { BOOT_VBLS = 6000 };

#define DRIVE "drive"
#define FIRST_COMMANDS "first.ini"
#define STILL_CLOCK "still-clock.so"

static const char *const fixed_options[][2] = {
    {"--sound", "off"},          {"--fast-forward", "on"},
    {"--fast-boot", "on"},       {"--fastfdc", "on"},
    {"--frameskips", "0"},       {"--borders", "off"},
    {"--statusbar", "off"},      {"--drive-led", "off"},
    {"--monitor", "rgb"},        {"--zoom", "1"},
    {"--max-width", "320"},      {"--max-height", "200"},
    {"--joy0", "none"},          {"--joy1", "none"},
    {"--protect-hd", "on"},      {"--protect-floppy", "on"},
    {"--log-level", "info"},     {"--alert-level", "fatal"},
    {"--confirm-quit", "off"},   {"--cmd-fifo", STARTUP_KEYBOARD},
    {"--parse", FIRST_COMMANDS}, {"--debug-except", "nohandler"},
};

bool startup_put(const char *folder, const char *name, int flags, const void *bytes, size_t size,
                 problem_t *problem)
{
    char *path = path_join(folder, name);
    int file = open(path, O_WRONLY | O_CLOEXEC | flags, 0600);
    bool written = file >= 0 && write(file, bytes, size) == (ssize_t)size;
    if (!written)
        problem_set(problem, "%s: %s; set TMPDIR to a folder with free space", path,
                    strerror(errno));
    if (file >= 0)
        close(file);
    free(path);
    return written;
}

static bool link_file(const char *folder, const char *name, const char *original)
{
    char *path = path_join(folder, name);
    bool linked = symlink(original, path) == 0;
    free(path);
    return linked;
}

/* Leaves out what TOS would run or obey at boot. */
static void link_data_files(const char *drive, const char *data_folder)
{
    json_t *names = folder_list(data_folder), *entry;
    size_t index;
    json_array_foreach (names, index, entry) {
        const char *name = json_string_value(entry);
        if (strcasecmp(name, "auto") == 0 || text_ends_with(name, ".acc") ||
            text_ends_with(name, ".inf"))
            continue;
        char *original = path_join(data_folder, name);
        link_file(drive, name, original);
        free(original);
    }
    json_decref(names);
}

static bool prepare_folder(const hatari_launch_t *launch, const char *folder, const char *file,
                           problem_t *problem)
{
    char *drive = path_join(folder, DRIVE);
    char *commands = text_new("b %s :once :quiet\n", launch->first_stop);
    bool ready = folder_make(drive, problem) &&
                 startup_put(folder, file, O_CREAT, launch->file, launch->file_size, problem) &&
                 startup_put(folder, FIRST_COMMANDS, O_CREAT, commands, strlen(commands), problem);
    if (ready && launch->data_folder)
        link_data_files(drive, launch->data_folder);
    char *clock = path_beside_program("share/twinbeam/" STILL_CLOCK);
    link_file(folder, STILL_CLOCK, clock);
    free(clock);
    free(commands);
    free(drive);
    return ready;
}

static pid_t start_process(const hatari_launch_t *launch, const char *folder, const char *file,
                           int channel, problem_t *problem)
{
    char megabytes[16], vbls[16], auto_start[32];
    text_format(megabytes, sizeof megabytes, "%d", launch->megabytes);
    text_format(vbls, sizeof vbls, "%d", BOOT_VBLS);
    const char *argv[2 * COUNT_OF(fixed_options) + 16] = {
        "hatari",    "--tos",     launch->tos ? launch->tos : "none",
        "--memsize", megabytes,   "--run-vbls",
        vbls,        "--machine", launch->machine == ATARI_STE ? "ste" : "st",
    };
    const char **next = argv;
    while (*next)
        next++;
    next = mempcpy(next, fixed_options, sizeof fixed_options);
    if (launch->auto_start) {
        text_format(auto_start, sizeof auto_start, "A:\\%s", launch->auto_start);
        *next++ = "--auto";
        *next++ = auto_start;
    }
    if (launch->is_disk)
        *next++ = "--disk-a";
    *next = file;

    char *home = text_new("HOME=%s", folder);
    const char *const environment[] = {
        home,
        "XDG_CONFIG_HOME",
        "INPUTRC=/dev/null",
        "TERM=dumb",
        "TZ=UTC",
        "LC_ALL=C",
        "SDL_VIDEODRIVER=dummy",
        "SDL_AUDIODRIVER=dummy",
        ("LD_PRELOAD=./" STILL_CLOCK),
        NULL,
    };
    process_t process = {argv, environment, folder, {channel, 0, channel}};
    pid_t child = process_start(&process, problem);
    free(home);
    return child;
}

static bool is_installed(problem_t *problem)
{
    char *path = process_find("hatari");
    bool installed = path != NULL;
    free(path);
    return installed ||
           problem_set(problem, "Hatari is not installed; install the package hatari, as with "
                                "'sudo apt install hatari'");
}

pid_t startup_launch(const hatari_launch_t *launch, const char *folder, int channel,
                     problem_t *problem)
{
    char *file = path_join(DRIVE, launch->file_name);
    bool ready = is_installed(problem) && prepare_folder(launch, folder, file, problem);
    pid_t child = ready ? start_process(launch, folder, file, channel, problem) : -1;
    free(file);
    return child;
}
