#include "harness/atari/scroller/sandbox.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/process.h"

/* An engine that sleeps uses no processor time, so only a clock can tell. It is read in short
   waits, of which a suspended campaign loses just one. */
enum { WAIT_SECONDS = 1, MAX_WAITS = 10 };

static void *mapped(void *memory)
{
    return allocated(memory == MAP_FAILED ? NULL : memory);
}

void *shared_memory(size_t size)
{
    return mapped(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
}

/* Wide enough for any 32-bit offset, unless address space is rationed. */
static void dig_moat(sandbox_t *sandbox)
{
    struct rlimit limit;
    bool rationed = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    size_t reach = (size_t)1 << (rationed ? 24 : 32);
    sandbox->moat_size = 2 * reach + ST_RAM_SIZE;
    sandbox->moat = mapped(mmap(NULL, sandbox->moat_size, PROT_READ,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    sandbox->ram = mapped(mmap(sandbox->moat + reach, ST_RAM_SIZE, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
}

sandbox_t *sandbox_new(const plugin_t *plugin, const world_t *world, const rules_t *rules, int type)
{
    sandbox_t *sandbox = allocate(1, sizeof *sandbox);
    *sandbox = (sandbox_t){.plugin = plugin,
                           .world = world,
                           .type = type,
                           .rules = rules->machines[type],
                           .exchange = shared_memory(sizeof(exchange_t))};
    dig_moat(sandbox);
    return sandbox;
}

static void sandbox_stop(sandbox_t *sandbox)
{
    if (!sandbox->child)
        return;
    close(sandbox->socket);
    process_kill(sandbox->child);
    sandbox->child = 0;
}

void sandbox_free(sandbox_t *sandbox)
{
    sandbox_stop(sandbox);
    munmap(sandbox->moat, sandbox->moat_size);
    munmap(sandbox->exchange, sizeof *sandbox->exchange);
    free(sandbox);
}

/* The child answers with a byte, or writes down its fault and ends. */
sandbox_fault_t sandbox_await(sandbox_t *sandbox, problem_t *problem)
{
    ssize_t got = -1;
    for (int waits = 0; got < 0 && waits < MAX_WAITS; waits += errno != EINTR)
        got = recv(sandbox->socket, &(char){0}, 1, 0);
    if (got > 0)
        return (sandbox_fault_t){.kind = FAULT_NONE};

    sandbox_fault_t fault = sandbox->exchange->fault;
    uint32_t block = sandbox->exchange->probe[PROBE_PLACE];
    fault.block_offset = block ? block - 1 : 0;
    if (got < 0 && errno == EAGAIN) {
        fault.kind = FAULT_HANG;
        sandbox_stop(sandbox);
        return fault;
    }
    close(sandbox->socket);
    int status = process_wait(sandbox->child, MAX_WAITS * WAIT_SECONDS);
    sandbox->child = 0;
    if (status == 128 + SIGKILL || status == 128 + SIGTERM)
        problem_set(problem, "%s: its process was killed from outside; is memory short?",
                    sandbox->plugin->name);
    if (fault.kind == FAULT_NONE)
        fault.kind = FAULT_EXIT;
    return fault;
}

static bool start_child(sandbox_t *sandbox, problem_t *problem)
{
    int ends[2];
    pid_t parent = getpid();
    bool paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    pid_t child = paired ? fork() : -1;
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            _exit(EXIT_FAILURE);
        sandbox->socket = ends[1];
        sandbox_serve(sandbox);
    }
    if (child < 0)
        problem_set(problem, "%s: cannot start a process for it: %s", sandbox->plugin->name,
                    strerror(errno));
    if (paired)
        close(ends[1]);
    if (paired && child < 0)
        close(ends[0]);
    if (child < 0)
        return false;
    const struct timeval wait = {.tv_sec = WAIT_SECONDS};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &wait, sizeof wait);
    sandbox->child = child;
    sandbox->socket = ends[0];
    sandbox->runs = 0;
    return true;
}

bool sandbox_load(sandbox_t *sandbox, problem_t *problem)
{
    if (sandbox->child)
        return true;
    memset(sandbox->exchange, 0, sizeof *sandbox->exchange);
    if (!start_child(sandbox, problem))
        return false;
    if (sandbox_await(sandbox, problem).kind != FAULT_NONE)
        return problem_set(problem, "%s: crashes or hangs while it is loaded; rebuild it",
                           sandbox->plugin->name);
    const char *error = sandbox->exchange->declaration.error;
    return !*error || problem_set(problem, "%s: %s", sandbox->plugin->name, error);
}

bool sandbox_begin_frame(sandbox_t *sandbox, problem_t *problem)
{
    if (sandbox->world->frame.number == 1) {
        if (sandbox->exchange->is_retiring)
            sandbox_stop(sandbox);
        if (!sandbox_load(sandbox, problem))
            return false;
        sandbox->runs++;
    }
    /* If the child is gone, the missing answer says so. */
    TEMP_FAILURE_RETRY(send(sandbox->socket, "", 1, MSG_NOSIGNAL));
    return true;
}
