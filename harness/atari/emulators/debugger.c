#include "harness/atari/emulators/debugger.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/process.h"
#include "models/common/util.h"

enum {
    SILENCE_SECONDS = 300, /* only a Hatari that is itself stuck is quiet for so long */
    RENEWAL_VBLS = 500,    /* Hatari quits unless given more: a CPU in STOP reaches no breakpoint */
    LINE_SIZE = 256,
};

#define RAM_FILE "ram.bin"
#define SCREENSHOT "frame.bmp"

static bool give_up(debugger_t *debugger, const char *cause)
{
    debugger->state = DEBUGGER_BROKEN;
    return problem_set(debugger->problem,
                       "Hatari %s%s%s; check the files given, and that Hatari is 2.4 or later",
                       cause, debugger->complaint[0] ? ": " : "", debugger->complaint);
}

static bool put_file(debugger_t *debugger, const char *name, int flags, const void *bytes,
                     size_t size)
{
    bool written = startup_put(debugger->folder, name, flags, bytes, size, debugger->problem);
    if (!written)
        debugger->state = DEBUGGER_BROKEN;
    return written;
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

/* Bounded, so that sums and differences of counts cannot overflow. */
static int count_after(const char *line, const char *label)
{
    long count = number_after(line, label, 10);
    return (int)CLAMP(count, 0, INT_MAX / 2);
}

static void note_line(debugger_t *debugger, const char *line)
{
    if ((text_starts_with(line, "ERROR") || text_starts_with(line, "Error") ||
         text_starts_with(line, "FATAL")) &&
        !strstr(line, "symbol"))
        text_format(debugger->complaint, sizeof debugger->complaint, "%s", line);
    debugger->out_of_vbls |= text_starts_with(line, "INFO : SPEED");
    if (text_starts_with(line, "Uninitialized exception handler"))
        debugger->exception = count_after(line, "#");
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
    debugger->vbl = count_after(line, "VBL=");
    return true;
}

static bool connect_process(debugger_t *debugger, const hatari_launch_t *launch)
{
    /* Unlike a pipe, a socket has a time limit and can be written without risk of SIGPIPE. */
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return problem_set(debugger->problem, "cannot talk to Hatari: %s", strerror(errno));
    struct timeval patience = {.tv_sec = SILENCE_SECONDS};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    debugger->channel = ends[0];
    debugger->process = startup_launch(launch, debugger->folder, ends[1], debugger->problem);
    close(ends[1]);
    return debugger->process > 0;
}

bool debugger_open(debugger_t *debugger, const hatari_launch_t *launch, problem_t *problem)
{
    *debugger = (debugger_t){.state = DEBUGGER_BROKEN, .problem = problem, .channel = -1};
    debugger->folder = folder_make_temporary(problem);
    if (debugger->folder && connect_process(debugger, launch))
        debugger->state = DEBUGGER_STOPPED;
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
void debugger_send_from_keyboard(debugger_t *debugger, const uint8_t *bytes, size_t count)
{
    char events[PIPE_BUF] = "";
    for (size_t i = 0; i < count; i++)
        text_append(events, sizeof events, "hatari-event keydown 0x%02x\n", bytes[i]);
    if (count && debugger->state == DEBUGGER_STOPPED)
        put_file(debugger, STARTUP_KEYBOARD, O_NONBLOCK, events, strlen(events));
}

bool debugger_picture(debugger_t *debugger, picture_t *picture)
{
    char line[LINE_SIZE];
    debugger_command(debugger, "screenshot " SCREENSHOT);
    if (!await_line(debugger, "Screen dump", line))
        return false;
    char *path = path_join(debugger->folder, SCREENSHOT);
    size_t size = 0;
    uint8_t *bytes = file_read(path, SCREENSHOT_MAX_SIZE, &size, debugger->problem);
    bool decoded = bytes && screenshot_decode(bytes, size, picture);
    unlink(path); /* some file systems flush a file that is overwritten */
    free(bytes);
    free(path);
    return decoded || give_up(debugger, "wrote a screenshot that cannot be read");
}
