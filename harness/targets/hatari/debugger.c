#include "harness/targets/hatari/debugger.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/base/bytes.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/process.h"
#include "models/common/util.h"

enum {
    SILENCE_SECONDS = 300, /* only a Hatari that is itself stuck is quiet for so long */
    /* A CPU in STOP reaches no breakpoint, so Hatari is told to quit unless it hears from us. */
    BOOT_VBLS = 6000,
    RENEWAL_VBLS = 500,
    LINE_SIZE = 256,
    BITMAP_MAX_SIZE = 8 << 20,
    BITMAP_PIXELS_AT = 10,
};

/* Files in the private folder, where Hatari runs. Its debugger cannot take a path with spaces. */
#define DRIVE "drive"
#define FIRST_COMMANDS "first.ini"
#define KEYBOARD "keyboard"
#define RAM_FILE "ram.bin"
#define SCREENSHOT "frame.bmp"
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
    {"--confirm-quit", "off"},   {"--cmd-fifo", KEYBOARD},
    {"--parse", FIRST_COMMANDS}, {"--debug-except", "nohandler"},
};

static bool give_up(debugger_t *debugger, const char *cause)
{
    debugger->state = DEBUGGER_BROKEN;
    return problem_set(debugger->problem,
                       "Hatari %s%s%s; check the files given, and that Hatari is 2.4 or later",
                       cause, debugger->complaint[0] ? ": " : "", debugger->complaint);
}

/* Unlike file_write(), this does not wait for the disk. */
static bool put_file(debugger_t *debugger, const char *name, int flags, const void *bytes,
                     size_t size)
{
    char *path = path_join(debugger->folder, name);
    int file = open(path, O_WRONLY | O_CLOEXEC | flags, 0600);
    bool written = file >= 0 && write(file, bytes, size) == (ssize_t)size;
    if (!written) {
        problem_set(debugger->problem, "%s: %s; set TMPDIR to a folder with free space", path,
                    strerror(errno));
        debugger->state = DEBUGGER_BROKEN;
    }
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

static bool prepare_folder(debugger_t *debugger, const launch_t *launch, const char *file)
{
    char *drive = path_join(debugger->folder, DRIVE);
    char *commands = text_new("b %s :once :quiet\n", launch->first_stop);
    bool ready = folder_make(drive, debugger->problem) &&
                 put_file(debugger, file, O_CREAT, launch->file, launch->file_size) &&
                 put_file(debugger, FIRST_COMMANDS, O_CREAT, commands, strlen(commands));
    if (ready && launch->data_folder)
        link_data_files(drive, launch->data_folder);
    char *clock = path_beside_program("share/twinbeam/" STILL_CLOCK);
    link_file(debugger->folder, STILL_CLOCK, clock);
    free(clock);
    free(commands);
    free(drive);
    return ready;
}

static pid_t start_process(const debugger_t *debugger, const launch_t *launch, const char *file,
                           int channel)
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

    char *home = text_new("HOME=%s", debugger->folder);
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
    process_t process = {argv, environment, debugger->folder, {channel, 0, channel}};
    pid_t child = process_start(&process, debugger->problem);
    free(home);
    return child;
}

/* The channel has closed or stayed silent. */
static void note_end(debugger_t *debugger, bool silent)
{
    if (silent) {
        give_up(debugger, "no longer answers");
        return;
    }
    int status = process_wait(debugger->process, 0);
    debugger->process = 0;
    if (strstr(debugger->complaint, "CPU halted"))
        debugger->state = DEBUGGER_HALTED;
    else if (strstr(debugger->complaint, "unsupported in test mode"))
        debugger->state = DEBUGGER_LACKS_TOS;
    else if (debugger->pc == 0 && status != 0)
        give_up(debugger, "did not start");
    else if (status == 128 + SIGSEGV || status == 128 + SIGABRT || status == 128 + SIGKILL)
        give_up(debugger, "was killed or crashed");
    else
        debugger->state = debugger->out_of_vbls ? DEBUGGER_ASLEEP : DEBUGGER_QUIT;
}

/* A very long line comes in pieces. */
static bool read_line(debugger_t *debugger, char line[LINE_SIZE])
{
    char *end;
    while (!(end = memchr(debugger->unread, '\n', debugger->unread_size)) &&
           debugger->unread_size < sizeof debugger->unread) {
        ssize_t size =
            TEMP_FAILURE_RETRY(read(debugger->channel, debugger->unread + debugger->unread_size,
                                    sizeof debugger->unread - debugger->unread_size));
        if (size <= 0) {
            note_end(debugger, size < 0 && errno == EAGAIN);
            return false;
        }
        debugger->unread_size += (size_t)size;
    }
    size_t length = end ? (size_t)(end - debugger->unread) : debugger->unread_size - 1;
    text_format(line, LINE_SIZE, "%.*s", (int)length, debugger->unread);
    debugger->unread_size -= length + 1;
    memmove(debugger->unread, debugger->unread + length + 1, debugger->unread_size);
    return true;
}

static long number_after(const char *line, const char *label, int base)
{
    const char *found = strstr(line, label);
    return found ? strtol(found + strlen(label), NULL, base) : 0;
}

static void note_line(debugger_t *debugger, const char *line)
{
    if ((text_starts_with(line, "ERROR") || text_starts_with(line, "Error") ||
         text_starts_with(line, "FATAL")) &&
        !strstr(line, "symbol"))
        text_format(debugger->complaint, sizeof debugger->complaint, "%s", line);
    debugger->out_of_vbls |= text_starts_with(line, "INFO : SPEED");
    if (text_starts_with(line, "Uninitialized exception handler"))
        debugger->exception = (int)number_after(line, "#", 10);
}

static bool await_line(debugger_t *debugger, const char *start, char line[LINE_SIZE])
{
    while (debugger->state == DEBUGGER_STOPPED && read_line(debugger, line)) {
        if (text_starts_with(line, start))
            return true;
        note_line(debugger, line);
    }
    return false;
}

static bool await_stop(debugger_t *debugger)
{
    char line[LINE_SIZE];
    debugger->exception = 0;
    if (!await_line(debugger, "CPU=$", line))
        return false;
    debugger->pc = (uint32_t)number_after(line, "CPU=$", 16) & 0xFFFFFF;
    debugger->vbl = (int)number_after(line, "VBL=", 10);
    return true;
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

static bool connect_process(debugger_t *debugger, const launch_t *launch, const char *file)
{
    /* Unlike a pipe, a socket has a time limit and can be written without risk of SIGPIPE. */
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return problem_set(debugger->problem, "cannot talk to Hatari: %s", strerror(errno));
    struct timeval patience = {.tv_sec = SILENCE_SECONDS};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    debugger->channel = ends[0];
    debugger->process = start_process(debugger, launch, file, ends[1]);
    close(ends[1]);
    return debugger->process > 0;
}

bool debugger_open(debugger_t *debugger, const launch_t *launch, problem_t *problem)
{
    *debugger = (debugger_t){.state = DEBUGGER_BROKEN, .problem = problem, .channel = -1};
    if (!is_installed(problem))
        return false;
    debugger->folder = folder_make_temporary(problem);
    char *file = path_join(DRIVE, launch->file_name);
    if (debugger->folder && prepare_folder(debugger, launch, file) &&
        connect_process(debugger, launch, file))
        debugger->state = DEBUGGER_STOPPED;
    free(file);
    return await_stop(debugger);
}

void debugger_close(debugger_t *debugger)
{
    if (debugger->process > 0)
        process_kill(debugger->process);
    if (debugger->channel >= 0)
        close(debugger->channel);
    if (debugger->folder)
        folder_remove(debugger->folder);
    free(debugger->folder);
}

void debugger_command(debugger_t *debugger, const char *format, ...)
{
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    text_append(line, sizeof line, "\n");
    if (debugger->state == DEBUGGER_STOPPED) /* a failure shows at the next read */
        TEMP_FAILURE_RETRY(send(debugger->channel, line, strlen(line), MSG_NOSIGNAL));
}

void debugger_stop_at_exceptions(debugger_t *debugger)
{
    debugger_command(debugger, "setopt --debug");
}

bool debugger_resume(debugger_t *debugger)
{
    if (!debugger->renewed_vbl || debugger->vbl > debugger->renewed_vbl + RENEWAL_VBLS) {
        debugger_command(debugger, "setopt --run-vbls %d", 2 * RENEWAL_VBLS);
        debugger->renewed_vbl = debugger->vbl + 1;
    }
    debugger_command(debugger, "c");
    return await_stop(debugger);
}

uint32_t debugger_evaluate(debugger_t *debugger, const char *expression)
{
    char line[LINE_SIZE];
    debugger_command(debugger, "e %s", expression);
    return await_line(debugger, "= %", line) ? (uint32_t)number_after(line, "$", 16) : 0;
}

uint32_t debugger_read_long(debugger_t *debugger, uint32_t address)
{
    char expression[16];
    text_format(expression, sizeof expression, "($%x)", address);
    return debugger_evaluate(debugger, expression);
}

void debugger_write_ram(debugger_t *debugger, uint32_t address, const uint8_t *bytes, size_t size)
{
    char line[LINE_SIZE];
    if (debugger->state != DEBUGGER_STOPPED ||
        !put_file(debugger, RAM_FILE, O_CREAT | O_TRUNC, bytes, size))
        return;
    debugger_command(debugger, "loadbin " RAM_FILE " $%x", address);
    await_line(debugger, "  Read ", line);
}

/* Hatari has no joystick command, but passes on any byte as a key going down. */
void debugger_send_from_keyboard(debugger_t *debugger, uint8_t first, uint8_t second)
{
    char *events =
        text_new("hatari-event keydown 0x%02x\nhatari-event keydown 0x%02x\n", first, second);
    if (debugger->state == DEBUGGER_STOPPED)
        put_file(debugger, KEYBOARD, O_NONBLOCK, events, strlen(events));
    free(events);
}

/* SDL writes 24 bits a pixel, bottom line first. Compressing a PNG would halve our speed. */
static bool decode_bitmap(const uint8_t *bytes, size_t size, picture_t *picture)
{
    reader_t header = {bytes, size, MIN(size, BITMAP_PIXELS_AT)};
    size_t start = read_u32(&header);
    read_u32(&header);
    size_t width = read_u32(&header) & 0xFFFF;
    size_t height = read_u32(&header) & 0xFFFF;
    size_t depth = read_u32(&header) >> 16;
    size_t pitch = (width * 3 + 3) / 4 * 4;
    if (depth != 24 || pitch * height == 0 || start + pitch * height > size)
        return false;
    for (size_t y = 0; y < ATARI_HEIGHT; y++) {
        const uint8_t *line = bytes + start + (height - 1 - y * height / ATARI_HEIGHT) * pitch;
        for (size_t x = 0; x < ATARI_WIDTH; x++) {
            const uint8_t *at = line + x * width / ATARI_WIDTH * 3;
            picture->pixels[y * ATARI_WIDTH + x] = (uint32_t)(at[2] << 16 | at[1] << 8 | at[0]);
        }
    }
    return true;
}

bool debugger_picture(debugger_t *debugger, picture_t *picture)
{
    char line[LINE_SIZE];
    debugger_command(debugger, "screenshot " SCREENSHOT);
    if (!await_line(debugger, "Screen dump", line))
        return false;
    char *path = path_join(debugger->folder, SCREENSHOT);
    size_t size = 0;
    uint8_t *bytes = file_read(path, BITMAP_MAX_SIZE, &size, debugger->problem);
    bool decoded = bytes && decode_bitmap(bytes, size, picture);
    unlink(path); /* some file systems flush a file that is overwritten */
    free(bytes);
    free(path);
    return decoded || give_up(debugger, "wrote a screenshot that cannot be read");
}
