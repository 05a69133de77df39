/* A backward slice, by experiment: each step is run again on a bare Z80 with one input changed, to
   see whether that changes the output being followed. */
#include "harness/sega/console/slice.h"

#include <string.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

enum { SHADOWS = Z80_A + 1, ALL_REGISTERS = Z80_REGISTERS + SHADOWS };
enum { DEEPEST_STACK = 128, FURTHEST_BACK = 128 /* frames */ };

typedef enum { IN_REGISTER, IN_MEMORY, IN_PORT, IN_READ_ADDRESS } holder_kind_t;

/* Where the value is, at one moment. */
typedef struct {
    holder_kind_t kind;
    int index; /* the register, counting on into the shadows; or the address */
    uint8_t bits;
} holder_t;

typedef struct {
    z80_core_t core; /* first, so that a hook's argument is the whole */
    const console_trace_t *trace;
    int fetched, accessed, changed_access;
    holder_t wanted;
    int output;
} rerun_t;

static uint8_t *register_at(z80_t *cpu, int index)
{
    return index < Z80_REGISTERS ? &cpu->reg[index] : &cpu->shadow[index - Z80_REGISTERS];
}

static uint8_t refetch(z80_core_t *core, uint16_t address)
{
    (void)address;
    rerun_t *rerun = (rerun_t *)core;
    return rerun->trace->bytes[rerun->fetched++ % TRACE_MAX_BYTES];
}

static uint8_t reread(z80_core_t *core, uint16_t address)
{
    rerun_t *rerun = (rerun_t *)core;
    int access = rerun->accessed++ % TRACE_MAX_ACCESSES;
    if (rerun->wanted.kind == IN_READ_ADDRESS && rerun->output < 0)
        rerun->output = address;
    return rerun->trace->accesses[access].value ^
           (access == rerun->changed_access ? rerun->wanted.bits : 0);
}

static void rewrite(z80_core_t *core, uint16_t address, uint8_t value)
{
    rerun_t *rerun = (rerun_t *)core;
    rerun->accessed++;
    if (rerun->wanted.kind == IN_MEMORY && rerun->wanted.index == address)
        rerun->output = value;
}

static void resend(z80_core_t *core, uint16_t port, uint8_t value)
{
    (void)port;
    rerun_t *rerun = (rerun_t *)core;
    rerun->accessed++;
    if (rerun->wanted.kind == IN_PORT)
        rerun->output = value;
}

static void ignore_restart(z80_core_t *core)
{
    (void)core;
}

/* What the step leaves in the holder, with one register or one read changed; or neither, for -1. */
static int output_of(rerun_t *rerun, const logged_step_t *step, int changed_register,
                     int changed_access)
{
    rerun->core.cpu = step->cpu;
    rerun->core.cpu.nmi_pending = false;
    rerun->trace = &step->trace;
    rerun->fetched = rerun->accessed = 0;
    rerun->changed_access = changed_access;
    rerun->output = -1;
    if (changed_register >= 0)
        *register_at(&rerun->core.cpu, changed_register) ^= rerun->wanted.bits;
    z80_step(&rerun->core);
    if (rerun->wanted.kind == IN_REGISTER)
        rerun->output = *register_at(&rerun->core.cpu, rerun->wanted.index);
    return rerun->output < 0 ? -1 : rerun->output & rerun->wanted.bits;
}

typedef enum { STEP_PASSED_OVER, STEP_MOVED_IT, STEP_MADE_IT } step_role_t;

/* Moves rerun->wanted to where the value was before the step. */
static step_role_t step_back(rerun_t *rerun, const logged_step_t *step)
{
    holder_t *wanted = &rerun->wanted;
    int usual = output_of(rerun, step, -1, -1);
    if (usual < 0 ||
        (wanted->kind == IN_REGISTER && output_of(rerun, step, wanted->index, -1) != usual))
        return STEP_PASSED_OVER;
    for (int i = 0; i < step->trace.access_count; i++) {
        const console_access_t *read = &step->trace.accesses[i];
        if (read->kind != ACCESS_READ || output_of(rerun, step, -1, i) == usual)
            continue;
        if (read->place.region != REGION_ROM) {
            *wanted = (holder_t){IN_MEMORY, read->place.address, wanted->bits};
            return STEP_MOVED_IT;
        }
        /* It is in a table: follow the pointer to whoever chose that. */
        *wanted = (holder_t){IN_READ_ADDRESS, 0, UINT8_MAX};
        return step_back(rerun, step);
    }
    for (int i = 0; i < ALL_REGISTERS; i++) {
        int changed = i == Z80_F ? usual : output_of(rerun, step, i, -1);
        if (changed != usual && changed >= 0) {
            *wanted = (holder_t){IN_REGISTER, i, wanted->bits};
            return STEP_MOVED_IT;
        }
    }
    return STEP_MADE_IT;
}

static slice_origin_t slice(const step_log_t *log, size_t index, holder_t *holder)
{
    rerun_t rerun = {.core.hooks = {.fetch = refetch,
                                    .read = reread,
                                    .write = rewrite,
                                    .in = reread,
                                    .out = resend,
                                    .jumped_to_zero = ignore_restart},
                     .wanted = *holder};
    const logged_step_t *last_mover = &log->steps[index];
    for (size_t i = index + 1; i-- > 0;) {
        step_role_t role = step_back(&rerun, &log->steps[i]);
        if (role == STEP_MADE_IT)
            return (slice_origin_t){&log->steps[i], false};
        if (role == STEP_MOVED_IT)
            last_mover = &log->steps[i];
    }
    *holder = rerun.wanted;
    return (slice_origin_t){last_mover, true};
}

static bool is_in_flight(holder_t holder, const step_log_t *log)
{
    return holder.kind == IN_REGISTER ||
           (holder.kind == IN_MEMORY &&
            (uint16_t)(holder.index - log->steps[0].cpu.sp) < DEEPEST_STACK);
}

static bool never(const void *context, const vdp_t *before, const console_t *after,
                  const console_trace_t *trace)
{
    (void)context, (void)before, (void)after, (void)trace;
    return false;
}

/* An argument may wait in a register or on the stack while its routine waits for the picture. */
slice_origin_t slice_port_value(step_log_t *log, player_t player, int frame, size_t index,
                                uint8_t bits)
{
    holder_t holder = {IN_PORT, 0, bits};
    slice_origin_t origin = slice(log, index, &holder);
    for (int last = frame - 2; last > MAX(frame - FURTHEST_BACK, 0) && origin.is_older &&
                               (log->count == 0 || is_in_flight(holder, log));
         last -= 2) {
        step_log_until(log, player, last, never, NULL);
        if (log->count > 0)
            origin = slice(log, log->count - 1, &holder);
    }
    return origin;
}

slice_origin_t slice_address(const step_log_t *log)
{
    return slice(log, log->count - 1, &(holder_t){IN_READ_ADDRESS, 0, UINT8_MAX});
}

static void log_step(step_log_t *log, const logged_step_t *step)
{
    if (log->count == log->capacity) {
        log->capacity = MAX(2 * log->capacity, 1024);
        log->steps = reallocate(log->steps, log->capacity, sizeof *log->steps);
    }
    log->steps[log->count++] = *step;
}

bool step_log_until(step_log_t *log, player_t player, int frame, step_test_t *test,
                    const void *context)
{
    console_t *console = allocated(malloc(sizeof *console));
    vdp_t *before = allocated(malloc(sizeof *before));
    const int first = MAX(frame - 1, 1);
    player_seek_console(&player, first - 1, console);
    log->count = 0;
    bool found = false;
    for (int now = first; now <= frame; now++) {
        console_hold_buttons(console, (buttons_t)player.controls[now - 1]);
        for (bool ended = false; !ended && !found;) {
            logged_step_t step = {.cpu = console->cpu};
            console->vdp.quirks.consulted = console->vdp.events = 0;
            memcpy(before, &console->vdp, offsetof(vdp_t, overlaps));
            ended = console_step(console, NULL, NULL, &step.trace);
            if (step.trace.kind != Z80_RAN_INSTRUCTION)
                continue;
            log_step(log, &step);
            found = now == frame && test(context, before, console, &step.trace);
        }
    }
    free(before);
    free(console);
    return found;
}
