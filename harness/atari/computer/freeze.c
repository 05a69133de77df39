#include "harness/atari/computer/freeze.h"

#include "harness/atari/computer/controls.h"
#include "harness/base/memory.h"

enum {
    LOOK_FRAMES = 8,
    PRESS_FRAMES = 3,
    PATIENCE = 30 * ST_FRAMES_A_SECOND,
    MOST_CHANGED_BYTES = 256, /* more is work, such as unpacking */
    /* A halt amid so many moving frames, and so long after a new screen, is no ending. */
    LEAST_MOTION = 6,
    ENDING_FRAMES = 2 * ST_FRAMES_A_SECOND,
    FADE_FRAMES = 4,

    OPCODE_RTE = 0x4E73,
    FIRST_MFP_VECTOR = 64,
    VECTORS = 80,
    /* What is known of a byte. */
    CHANGED_BY_HANDLER = 1,
    CHANGED_BY_LOOP = 2,
};

typedef struct {
    computer_machine_t *machine;
    uint8_t *bytes;
    uint32_t handler_depth; /* of the outermost interrupt's frame; 0 for none */
    m68k_call_t handler;
    bool counts; /* not until a handler that was running at the start has ended */

    bool hears, calls_tos;
    int changed_bytes;
    uint32_t awaited;
} observer_t;

static bool is_in_handler(const observer_t *observer)
{
    const m68k_t *cpu = &observer->machine->st->cpu;
    const uint32_t depth = observer->handler_depth;
    return depth && cpu->call_depth >= depth &&
           memcmp(&cpu->calls[(depth - 1) % M68K_CALLS], &observer->handler,
                  sizeof observer->handler) == 0;
}

static void note_vector(observer_t *observer, uint32_t vector)
{
    const m68k_t *cpu = &observer->machine->st->cpu;
    if (vector >= FIRST_MFP_VECTOR || (vector > M68K_AUTOVECTOR && vector < M68K_TRAP)) {
        observer->handler_depth = cpu->call_depth;
        observer->handler = cpu->calls[(cpu->call_depth - 1) % M68K_CALLS];
    } else {
        observer->calls_tos |= observer->counts;
    }
}

static void note_read(void *context, const st_access_t *access)
{
    observer_t *observer = context;
    if (is_in_handler(observer))
        return;
    if (access->address < 4 * VECTORS) {
        note_vector(observer, access->address / 4);
    } else if (observer->counts && access->agent == ST_BY_CPU &&
               observer->machine->st->cpu.opcode != OPCODE_RTE) {
        const uint8_t *known = observer->bytes + access->address;
        observer->hears |= (known[0] | known[access->size - 1]) & CHANGED_BY_HANDLER;
        observer->awaited = access->address;
    }
}

static void note_write(void *context, const st_access_t *access)
{
    observer_t *observer = context;
    const computer_t *st = observer->machine->st;
    const bool by_loop = !is_in_handler(observer) && access->agent != ST_BY_FLOPPY;
    const bool is_stacked = access->address - st->cpu.reg.r[M68K_SP] + 8 < 16;
    for (uint32_t i = 0; i < access->size; i++) {
        uint8_t *known = observer->bytes + access->address + i;
        const uint8_t value = (uint8_t)(access->value >> 8 * (access->size - 1 - i));
        if (by_loop)
            *known &= (uint8_t)~CHANGED_BY_HANDLER;
        if (value == st->memory.ram[access->address + i])
            continue;
        const bool is_work = by_loop && observer->counts && !is_stacked;
        observer->changed_bytes += is_work && !(*known & CHANGED_BY_LOOP);
        *known |= !by_loop ? CHANGED_BY_HANDLER : is_work ? CHANGED_BY_LOOP : 0;
    }
}

static void note_device(void *context, uint32_t address, bool writes)
{
    (void)address;
    observer_t *observer = context;
    observer->hears |= observer->counts && !writes && !is_in_handler(observer);
}

static bool is_alive(const observer_t *observer, int last_motion)
{
    const computer_machine_t *machine = observer->machine;
    return observer->hears || observer->changed_bytes > MOST_CHANGED_BYTES ||
           machine->history.last_motion != last_motion || machine->history.stopped_at ||
           (observer->calls_tos && machine->st->evidence.asked_for_key);
}

/* Gives whether it still shows no sign of life. */
static bool hold(observer_t *observer, controls_t held, int frames, int last_motion)
{
    for (int i = 0; i < frames && !is_alive(observer, last_motion); i++) {
        computer_machine_run(observer->machine, held, NULL);
        observer->calls_tos |= observer->machine->st->waiting;
    }
    return !is_alive(observer, last_motion);
}

static bool ignores(observer_t *observer, const control_t *controls, int last_motion)
{
    const st_range_t all = {0, observer->machine->st->memory.size};
    computer_machine_watch(observer->machine, &(st_hooks_t){.context = observer,
                                                            .read = note_read,
                                                            .write = note_write,
                                                            .device = note_device,
                                                            .reads = all,
                                                            .writes = all});
    observer->counts = false;
    bool ignored = hold(observer, 0, 1, last_motion);
    observer->counts = true;
    ignored = ignored && hold(observer, 0, LOOK_FRAMES, last_motion);
    for (; ignored && controls && controls->name; controls++)
        ignored = hold(observer, controls->value, PRESS_FRAMES, last_motion);
    ignored = ignored && hold(observer, 0, LOOK_FRAMES, last_motion);
    computer_machine_watch(observer->machine, NULL);
    return ignored;
}

/* The loop's own level is the shallowest at which a frame ends, and its place the lowest there. */
static st_site_t find_loop(computer_machine_t *machine)
{
    const m68k_t *cpu = &machine->st->cpu;
    st_site_t site = {0};
    uint32_t depth = UINT32_MAX;
    for (int i = 0; i < 4 * LOOK_FRAMES; i++) {
        computer_machine_run(machine, 0, NULL);
        const uint32_t pc = m68k_pc(cpu) & M68K_ADDRESS_MASK;
        if (cpu->call_depth < depth || (cpu->call_depth == depth && pc < site.pc))
            site = (st_site_t){pc, m68k_return_address(cpu, 0)};
        depth = MIN(depth, cpu->call_depth);
    }
    return site;
}

static bool stopped_in_motion(const st_history_t *history)
{
    return __builtin_popcountll(history->motion) >= LEAST_MOTION &&
           history->last_cut + ENDING_FRAMES < history->last_motion &&
           (history->last_fade <= history->last_motion + FADE_FRAMES ||
            history->last_fade == history->frames);
}

st_loop_t freeze_examine(computer_machine_t *machine)
{
    const snapshot_t start = computer_machine_save(machine);
    const int last_motion = machine->history.last_motion;
    const bool was_moving = stopped_in_motion(&machine->history);
    observer_t observer = {machine, .bytes = allocate(machine->st->memory.size + 1, 1)};
    st_loop_t loop = {.kind = LOOP_ALIVE};
    if (ignores(&observer, st_play_format.controls, last_motion) &&
        !(observer.calls_tos && observer.changed_bytes) &&
        hold(&observer, 0, PATIENCE, last_motion) && ignores(&observer, NULL, last_motion)) {
        loop.kind = observer.calls_tos               ? LOOP_RESTS
                    : observer.awaited || was_moving ? LOOP_FROZEN
                                                     : LOOP_HALTS;
        loop.site = find_loop(machine);
        loop.awaited = observer.awaited;
    }
    free(observer.bytes);
    computer_machine_restore(machine, &start);
    computer_machine_discard(&start);
    return loop;
}
