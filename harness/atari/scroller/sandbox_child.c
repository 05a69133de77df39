/* The process in which a user's engine runs. */
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "harness/atari/scroller/art.h"
#include "harness/atari/scroller/sandbox.h"
#include "harness/base/memory.h"

enum {
    /* A compiled engine hangs when a frame takes this many basic blocks, on any host. A 68000
       would need half a minute for them. */
    FRAME_FUEL = 20000000,
    /* Prebuilt engines, libraries and empty loops burn none. They hang after this many ticks of
       processor time in which no fuel goes. */
    TICK_MICROSECONDS = 10000,
    FRAME_TICKS = 6,
    OWN_TICKS = 500, /* for loading, and between frames */
    /* The first frames fill whole buffers. */
    FIRST_FRAMES = 2,
    FIRST_FRAME_FACTOR = 3,

    MAX_LEAK = 16 << 20,
    MAX_SEGMENTS = 8,
    MAX_CALLS = 32,
    SIGNAL_STACK_SIZE = 1 << 18,
    STATE_MOAT = 1 << 20,
    STATE_ALIGNMENT = 16,
    HEAP_JUNK = 0x5A,
    SOCKET = 3,
};

typedef struct {
    uint8_t *start, *initial;
    size_t size;
} mapping_t;

/* Signal handlers need it, and this process has just the one. */
static struct {
    const sandbox_t *sandbox;
    const twinbeam_scroller_t *engine;
    ElfW(Addr) library_base, library_size;
    void *signal_return; /* in a backtrace, the next address is that of the faulting instruction */
    mapping_t statics[MAX_SEGMENTS];
    size_t segment_count;
    uint8_t *state, *state_end;
    size_t heap_at_start;
    volatile sig_atomic_t idle_ticks, tick_limit;
    uint32_t fuel_at_tick;
} child;

/* The offset of the engine's innermost instruction on the stack; 0 if there is none. */
static uint32_t find_engine_on_stack(void)
{
    void *calls[MAX_CALLS];
    int count = backtrace(calls, MAX_CALLS);
    for (int i = 1; i < count; i++) {
        uintptr_t offset = (uintptr_t)calls[i] - child.library_base;
        if (offset < child.library_size)
            return (uint32_t)offset - (calls[i - 1] != child.signal_return);
    }
    return 0;
}

static _Noreturn void die(fault_kind_t kind, int64_t value)
{
    /* The fault is written first, since reading a smashed stack may end the process. */
    exchange_t *exchange = child.sandbox->exchange;
    exchange->fault = (sandbox_fault_t){.kind = kind, .value = value};
    if (kind != FAULT_HANG) {
        exchange->fault.first_offset = exchange->fault.last_offset = find_engine_on_stack();
    } else if (exchange->probe[PROBE_FUEL] == 0 && exchange->probe[PROBE_LOOP_FIRST]) {
        exchange->fault.first_offset = exchange->probe[PROBE_LOOP_FIRST] - 1;
        exchange->fault.last_offset = exchange->probe[PROBE_LOOP_LAST] - 1;
    }
    _exit(EXIT_FAILURE);
}

static bool lies_in(uintptr_t address, const void *start, size_t size)
{
    return address - (uintptr_t)start < size;
}

static void allow_ticks(int limit)
{
    child.idle_ticks = 0;
    child.tick_limit = limit;
}

static bool is_out_of_time(void)
{
    uint32_t fuel = child.sandbox->exchange->probe[PROBE_FUEL];
    child.idle_ticks = fuel == child.fuel_at_tick ? child.idle_ticks + 1 : 0;
    child.fuel_at_tick = fuel;
    return child.idle_ticks >= child.tick_limit;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    child.signal_return = __builtin_return_address(0);
    const sandbox_t *sandbox = child.sandbox;
    if (number == SIGPROF && !is_out_of_time())
        return;
    if (number == SIGPROF || number == SIGXCPU)
        die(FAULT_HANG, 0);
    /* These three can be read, so a fault there is a write. */
    uintptr_t address = number == SIGSEGV ? (uintptr_t)info->si_addr : 0;
    if (lies_in(address, sandbox->moat, sandbox->moat_size))
        die(FAULT_PAST_RAM, (int64_t)(address - (uintptr_t)sandbox->ram));
    if (child.state && lies_in(address, child.state_end, STATE_MOAT))
        die(FAULT_PAST_STATE, 0);
    if (sandbox->world && lies_in(address, sandbox->world, sizeof *sandbox->world))
        die(FAULT_WROTE_LEVEL, 0);
    die(FAULT_SIGNAL, number);
}

/* Registered last, it runs before the parent's handlers and buffers could. */
static void on_exit_call(void)
{
    die(FAULT_EXIT, 0);
}

static void catch_faults(void)
{
    static char stack[SIGNAL_STACK_SIZE];
    static const int caught[] = {SIGSEGV, SIGBUS, SIGFPE,  SIGILL, SIGABRT,
                                 SIGTRAP, SIGSYS, SIGXCPU, SIGPROF};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaction(caught[i], &action, NULL);
    sigprocmask(SIG_SETMASK, &action.sa_mask, NULL);
    /* Whoever stops a campaign stops the parent, and this process ends with it. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    atexit(on_exit_call);
    find_engine_on_stack(); /* the first backtrace loads a library, which a handler must not */
    allow_ticks(OWN_TICKS);
    const struct timeval tick = {.tv_usec = TICK_MICROSECONDS};
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}

/* What the engine prints must not end up in a result, and it holds none of the campaign's files. */
static void isolate(const sandbox_t *sandbox)
{
    setpgid(0, 0);
    dup2(sandbox->socket, SOCKET);
    closefrom(SOCKET + 1);
    int nothing = open("/dev/null", O_RDWR);
    for (int stream = 0; stream < SOCKET; stream++)
        dup2(nothing, stream);
    if (sandbox->world)
        mprotect((void *)sandbox->world, sizeof *sandbox->world, PROT_READ);
    mallopt(M_PERTURB, HEAP_JUNK);
}

static int save_statics(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    if (library->dlpi_addr != child.library_base)
        return 0;
    const ElfW(Phdr) *headers = library->dlpi_phdr, *end = headers + library->dlpi_phnum;
    ElfW(Addr) read_only_end = 0; /* of the part that is sealed once it is relocated */
    for (const ElfW(Phdr) *header = headers; header < end; header++)
        if (header->p_type == PT_GNU_RELRO)
            read_only_end = header->p_vaddr + header->p_memsz;
    for (const ElfW(Phdr) *header = headers; header < end; header++) {
        ElfW(Addr) first = MAX(header->p_vaddr, read_only_end);
        ElfW(Addr) last = header->p_vaddr + header->p_memsz;
        child.library_size = MAX(child.library_size, last);
        if (header->p_type != PT_LOAD || !(header->p_flags & PF_W) || first >= last ||
            child.segment_count == MAX_SEGMENTS)
            continue;
        mapping_t *segment = &child.statics[child.segment_count++];
        uint8_t *known = (uint8_t *)child.engine;
        segment->start = known + (ptrdiff_t)(child.library_base + first - (uintptr_t)known);
        segment->size = last - first;
        segment->initial = allocate(segment->size, 1);
        memcpy(segment->initial, segment->start, segment->size);
    }
    return 1;
}

/* The state ends where read-only pages begin. */
static void make_state(size_t size)
{
    size_t room = (size / STATE_MOAT + 1) * STATE_MOAT;
    uint8_t *pages =
        mmap(NULL, room + STATE_MOAT, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    child.state_end = (uint8_t *)allocated(pages == MAP_FAILED ? NULL : pages) + room;
    child.state =
        child.state_end - (size + STATE_ALIGNMENT - 1) / STATE_ALIGNMENT * STATE_ALIGNMENT;
    mprotect(child.state_end, STATE_MOAT, PROT_READ);
}

static bool read_declaration(const twinbeam_scroller_t *engine, declaration_t *declared)
{
    char *error = declared->error;
    const size_t size = sizeof declared->error;
    if (!engine)
        text_format(error, size,
                    "defines no twinbeam_scroller; see twinbeam/scroller.h, or give a libretro "
                    "core with --core");
    else if (engine->version > TWINBEAM_SCROLLER_VERSION)
        text_format(error, size,
                    "is for version %d of twinbeam/scroller.h, and this twinbeam knows version %d; "
                    "upgrade twinbeam",
                    engine->version, TWINBEAM_SCROLLER_VERSION);
    else if (engine->version < 1)
        text_format(error, size, "declares no version; set .version = TWINBEAM_SCROLLER_VERSION");
    else if (!engine->frame)
        text_format(error, size, "declares no frame function; set .frame");
    else if (engine->guard < TWINBEAM_NO_GUARD || engine->guard > INT16_MAX)
        text_format(error, size, "has a guard of %d; give 0 to %d, or TWINBEAM_NO_GUARD",
                    engine->guard, INT16_MAX);
    else if (engine->state_size > MAX_STATE_SIZE)
        text_format(error, size, "asks for %u bytes of state; the limit is %d", engine->state_size,
                    MAX_STATE_SIZE);
    else if (engine->settings && strlen(engine->settings) >= sizeof declared->settings)
        text_format(error, size, "has settings that are too long; the limit is %zu characters",
                    sizeof declared->settings - 1);
    if (!engine || *error)
        return false;
    declared->guard = engine->guard;
    text_format(declared->settings, sizeof declared->settings, "%s",
                engine->settings ? engine->settings : "");
    return true;
}

static bool load_engine(const char *path, exchange_t *exchange)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library) {
        const char *cause = dlerror(), *after_path = strstr(cause, ".so: ");
        text_format(exchange->declaration.error, sizeof exchange->declaration.error,
                    "cannot be loaded (%s); build it for this computer with cc -shared -fPIC",
                    after_path && !strncmp(cause, path, strlen(path)) ? after_path + 5 : cause);
        return false;
    }
    child.engine = dlsym(library, "twinbeam_scroller");
    if (!read_declaration(child.engine, &exchange->declaration))
        return false;
    /* An engine for version 1 ends before own_level. */
    declaration_t *declared = &exchange->declaration;
    if (child.sandbox->art && child.engine->version >= 2 && child.engine->own_level &&
        !art_copy(child.sandbox->art, child.engine->own_level(), declared->error,
                  sizeof declared->error))
        return false;
    uint32_t **probe = dlsym(library, PROBE_SYMBOL);
    if (probe)
        *probe = exchange->probe;

    struct link_map *map;
    dlinfo(library, RTLD_DI_LINKMAP, (void *)&map);
    child.library_base = map->l_addr;
    dl_iterate_phdr(save_statics, NULL);
    make_state(child.engine->state_size);
    return true;
}

static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void begin_run(const sandbox_t *sandbox)
{
    for (size_t i = 0; i < child.segment_count; i++)
        memcpy(child.statics[i].start, child.statics[i].initial, child.statics[i].size);
    memset(child.state, 0, (size_t)(child.state_end - child.state));
    memset(sandbox->exchange->probe, 0, sizeof sandbox->exchange->probe);
    srand(1);
    sandbox->exchange->is_retiring = heap_in_use() > child.heap_at_start + MAX_LEAK;
    st_machine_t *machine = &sandbox->exchange->machine;
    st_machine_start(machine, sandbox->type, sandbox->ram, &sandbox->world->level, child.state);
    machine->has_blitter = sandbox->rules.has_blitter;
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        machine->st.guard[edge] = sandbox->rules.guard[edge];
}

static void run_frame(const sandbox_t *sandbox)
{
    const twinbeam_frame_t *frame = &sandbox->world->frame;
    if (frame->number == 1)
        begin_run(sandbox);
    int factor = frame->number <= FIRST_FRAMES ? FIRST_FRAME_FACTOR : 1;
    sandbox->exchange->probe[PROBE_FUEL] = factor * FRAME_FUEL;
    allow_ticks(factor * FRAME_TICKS);
    st_machine_run_frame(&sandbox->exchange->machine, child.engine, frame);
    allow_ticks(OWN_TICKS);
}

void sandbox_serve(const sandbox_t *sandbox)
{
    child.sandbox = sandbox;
    isolate(sandbox);
    catch_faults();
    bool loaded = load_engine(sandbox->plugin->library, sandbox->exchange);
    child.heap_at_start = heap_in_use();
    for (char byte = 0; write(SOCKET, &byte, 1) == 1 && read(SOCKET, &byte, 1) == 1 && loaded;)
        run_frame(sandbox);
    _exit(EXIT_SUCCESS);
}
