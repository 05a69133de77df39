#include "harness/atari/emulators/session.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "models/common/util.h"

enum {
    LOADING_VBLS = 3000, /* before the first tick */
    MOST_TICKS_IN_A_VBL = 32,
    STALL_VBLS = 1600, /* between ticks */
    TAP_VBLS = 500,

    ROM_START = 0xE00000,
    ADDRESS_MASK = 0xFFFFFF,
    MEMORY_BOTTOM = 0x432,
    MEMORY_TOP = 0x436,
    COOKIE_POINTER = 0x5A0,
    SPARE_RAM = 0xC00, /* with no TOS */
    BASEPAGE_SIZE = 256,
    BASEPAGE_TOP = 4,
    BASEPAGE_TEXT_SIZE = 12,
    BASEPAGE_PARENT = 36,

    VECTOR_BUS_ERROR = 2,
    VECTOR_ADDRESS_ERROR = 3,
    VECTOR_LEVEL_0 = 24,
    VECTOR_VBL = 28,
    VECTOR_TRAP_0 = 32,
    VECTOR_GEMDOS = 33,
    JOYSTICK_1_PACKET = 0xFF,
    STF_COLOUR_BITS = 0xEEEEEE,
};

/* The exceptions at which TOS draws bombs, by vector. */
static const char *const faults[] = {
    [2] = "bus-error",           [3] = "address-error", [4] = "illegal-instruction",
    [8] = "privilege-violation", [11] = "line-f",
};

static bool end(session_t *session, stop_t kind)
{
    session->ending.kind = kind;
    session->ending.tick = session->ticks;
    return false;
}

static bool end_for_lack_of_tos(session_t *session)
{
    problem_set(session->debugger.problem, "%s: calls on the operating system; " GET_EMUTOS,
                session->side->path);
    return end(session, STOP_BROKEN);
}

static bool end_in_crash(session_t *session, const char *fault, uint32_t pc)
{
    session->ending =
        (ending_t){.fault = fault, .address = pc, .offset = (int64_t)pc - session->text};
    return end(session, STOP_CRASHED);
}

static bool end_with_hatari(session_t *session)
{
    switch (session->debugger.state) {
    case DEBUGGER_HALTED:
        return end_in_crash(session, "double-fault", session->debugger.pc);
    case DEBUGGER_LACKS_TOS:
        return end_for_lack_of_tos(session);
    case DEBUGGER_ASLEEP:
        return end(session, STOP_HUNG);
    case DEBUGGER_QUIT:
        return end(session, STOP_QUIT);
    default:
        return end(session, STOP_BROKEN);
    }
}

/* Hatari looks at the vector of an interrupt's level even when the MFP supplies another. */
static bool is_other_interrupt(int vector)
{
    return vector >= VECTOR_LEVEL_0 && vector < VECTOR_TRAP_0 && vector != VECTOR_VBL;
}

/* A trap or an interrupt with no handler needs TOS, unless the program has already run wild. */
static bool end_in_exception(session_t *session, size_t vector)
{
    uint32_t pc = session->debugger.pc; /* after a failed access, it has moved on already */
    if (vector < COUNT_OF(faults) && faults[vector])
        return end_in_crash(session, faults[vector], vector <= VECTOR_ADDRESS_ERROR ? pc - 2 : pc);
    bool in_program = pc - session->text <= prg_memory_size(&session->side->prg);
    return !session->side->tos && in_program ? end_for_lack_of_tos(session)
                                             : end_in_crash(session, "unhandled-exception", pc);
}

static uint32_t address_of(const session_t *session, place_t place)
{
    return place.value + (place.kind == PLACE_OFFSET ? session->text : 0);
}

static void set_stick(session_t *session, controls_t held)
{
    const uint8_t stick = joystick_byte(held);
    if (session->setup->by_variable)
        debugger_command(&session->debugger, "memwrite b $%x $%x",
                         address_of(session, session->side->joystick), stick);
    else if (stick != session->sent_stick)
        debugger_send_from_keyboard(&session->debugger, (uint8_t[]){JOYSTICK_1_PACKET, stick}, 2);
    session->sent_stick = stick;
}

static bool count_tick(session_t *session)
{
    if (session->ticks == SESSION_MAX_TICKS)
        return end(session, STOP_QUIT);
    int tick = ++session->ticks;
    session->tick_vbls[tick] = session->vbl;
    if (session->setup->by_tick && tick > MOST_TICKS_IN_A_VBL &&
        session->tick_vbls[tick - MOST_TICKS_IN_A_VBL] == session->vbl) {
        problem_set(session->debugger.problem,
                    "%s: reaches its tick many times in one frame; give --tick the instruction "
                    "after the VBL wait, not one inside it",
                    session->side->path);
        return end(session, STOP_BROKEN);
    }
    set_stick(session, session->feed.controls[MIN(tick, session->feed.ticks) - 1]);
    if (session->side->guard_variable.kind != PLACE_NONE)
        debugger_command(&session->debugger, "memwrite w $%x $%x",
                         address_of(session, session->side->guard_variable), session->setup->guard);
    return true;
}

/* A title screen may wait for fire outside the loop that ticks. Presses are slow, so that
   a side that merely takes longer to prepare a level reads the same stick as the other. */
static bool watch_for_stall(session_t *session)
{
    int waited = session->vbl - session->tick_vbls[session->ticks];
    if (waited > (session->ticks ? STALL_VBLS : LOADING_VBLS))
        return end(session, STOP_HUNG);
    if (waited % (2 * TAP_VBLS) >= TAP_VBLS)
        set_stick(session, CONTROL_FIRE);
    else if (waited >= TAP_VBLS)
        set_stick(session, 0);
    return true;
}

static bool on_vbl(session_t *session)
{
    session->vbl = session->debugger.vbl;
    if (session->parent && debugger_evaluate(&session->debugger, "Basepage") == session->parent)
        return end(session, STOP_QUIT);
    if (session->setup->by_tick)
        return watch_for_stall(session);
    while (session->ticks < session->vbl - session->first_vbl - session->side->lag.start)
        if (!count_tick(session))
            return false;
    return true;
}

bool session_step(session_t *session)
{
    debugger_t *debugger = &session->debugger;
    if (session->ending.kind != STOP_NONE)
        return false;
    if (!debugger_resume(debugger))
        return end_with_hatari(session);
    if (debugger->exception)
        return is_other_interrupt(debugger->exception) ||
               end_in_exception(session, (size_t)debugger->exception);
    if (debugger->vbl != session->vbl && !on_vbl(session))
        return false;
    bool at_tick =
        session->setup->by_tick && debugger->pc == address_of(session, session->side->tick);
    return !at_tick || count_tick(session);
}

static bool launch(session_t *session, const char *first_stop, problem_t *problem)
{
    const hatari_side_t *side = session->side;
    bool is_msa = side->is_disk && side->file[0] == 0x0E && side->file[1] == 0x0F;
    char *folder = path_folder(side->path);
    hatari_launch_t launch = {
        .machine = side->machine,
        .megabytes = session->setup->megabytes,
        .tos = side->tos ? pinned_path(side->tos) : NULL,
        .file_name = side->is_disk                        ? (is_msa ? "disk.msa" : "disk.st")
                     : text_ends_with(side->path, ".tos") ? "TWINBEAM.TOS"
                                                          : "TWINBEAM.PRG",
        .file = side->file,
        .file_size = side->file_size,
        .is_disk = side->is_disk,
        .auto_start = side->disk.start == DISK_DESKTOP ? side->disk.name : NULL,
        .data_folder = side->is_disk ? NULL : folder,
        .first_stop = first_stop,
    };
    bool opened = debugger_open(&session->debugger, &launch, problem);
    free(folder);
    return opened;
}

/* Other programs in a disk's AUTO folder may start first. */
static bool boot(session_t *session, problem_t *problem)
{
    debugger_t *debugger = &session->debugger;
    uint32_t text_size = session->side->prg.text_size;
    const char *entry =
        session->side->tos && text_size ? "pc = TEXT && pc < $e00000" : "pc < $e00000";
    if (!launch(session, entry, problem))
        return false;
    while (text_size && debugger_read_long(debugger, debugger->pc - BASEPAGE_SIZE +
                                                         BASEPAGE_TEXT_SIZE) != text_size) {
        debugger_command(debugger, "breakpoint %s :once :quiet", entry);
        if (!debugger_resume(debugger))
            return false;
    }
    session->text = debugger->pc;
    session->first_vbl = session->vbl = session->tick_vbls[0] = debugger->vbl;
    return true;
}

/* All of it, but for the arguments that lie on the stack. */
static void fill_free_ram(session_t *session)
{
    debugger_t *debugger = &session->debugger;
    const prg_t *prg = &session->side->prg;
    uint32_t size = (uint32_t)session->setup->megabytes << 20;
    uint32_t first = prg->text_size ? session->text + prg_memory_size(prg)
                                    : debugger_read_long(debugger, MEMORY_BOTTOM);
    uint32_t last = debugger_read_long(
        debugger, prg->text_size ? session->text - BASEPAGE_SIZE + BASEPAGE_TOP : MEMORY_TOP);
    if (first >= last || last > size)
        return;
    uint32_t stack = debugger_evaluate(debugger, "a7");
    uint32_t return_address = debugger_read_long(debugger, stack);
    uint32_t basepage = debugger_read_long(debugger, stack + 4);
    uint8_t *ram = allocate(size, 1);
    joystick_fill_ram(session->feed.fill, ram, size);
    debugger_write_ram(debugger, first, ram + first, last - first);
    debugger_command(debugger, "memwrite l $%x $%x $%x", stack, return_address, basepage);
    free(ram);
}

/* Without it, a program that looks for the _MCH cookie would take the STe for an STf. */
static void plant_cookie_jar(session_t *session)
{
    debugger_command(&session->debugger, "memwrite l $%x $5f4d4348 $%x 0 2", SPARE_RAM,
                     session->side->machine == ATARI_STE ? 0x10000 : 0);
    debugger_command(&session->debugger, "memwrite l $%x $%x", COOKIE_POINTER, SPARE_RAM);
}

/* Empties the vectors that lead to bombs, or with no TOS to Hatari's stub, so that Hatari stops
   there. A program that probes for hardware has its own handler in place meanwhile. The desktop
   of TOS 1 makes calls through a Line-F handler in RAM, which stays. */
static void empty_vectors(session_t *session)
{
    debugger_t *debugger = &session->debugger;
    for (uint32_t vector = 0; vector < COUNT_OF(faults); vector++)
        if (faults[vector] &&
            (debugger_read_long(debugger, 4 * vector) & ADDRESS_MASK) >= ROM_START)
            debugger_command(debugger, "memwrite l $%x 0", 4 * vector);
    if (session->side->tos)
        return;
    for (int vector = VECTOR_BUS_ERROR; vector < VECTOR_TRAP_0 + 16; vector++)
        if (vector != VECTOR_GEMDOS && !is_other_interrupt(vector))
            debugger_command(debugger, "memwrite l $%x 0", 4 * vector);
}

static void set_breakpoints(session_t *session)
{
    debugger_t *debugger = &session->debugger;
    if (session->setup->by_tick)
        debugger_command(debugger, "breakpoint pc = $%x :quiet",
                         address_of(session, session->side->tick));
    debugger_command(debugger, "breakpoint VBL ! VBL :quiet");
    debugger_stop_at_exceptions(debugger);
}

session_t *session_open(const hatari_setup_t *setup, const hatari_side_t *side, feed_t feed,
                        problem_t *problem)
{
    session_t *session = allocate(1, sizeof *session);
    session->setup = setup;
    session->side = side;
    session->feed = feed;
    if (!boot(session, problem)) {
        problem_set(problem, "%s: does not start on an %s with %d MB; check --tos and --memory",
                    side->path, atari_name(side->machine), setup->megabytes);
        end(session, STOP_BROKEN);
        return session;
    }
    if (feed.fill.seed || feed.fill.value)
        fill_free_ram(session);
    if (!side->tos) {
        plant_cookie_jar(session);
        /* Hatari 2.5's stub lets the VBL in before the program has a handler, and 2.4's does not.
         */
        debugger_command(&session->debugger, "cpureg sr=$0700");
    } else if (side->prg.text_size) {
        session->parent =
            debugger_read_long(&session->debugger, session->text - BASEPAGE_SIZE + BASEPAGE_PARENT);
    }
    empty_vectors(session);
    set_breakpoints(session);
    return session;
}

void session_close(session_t *session)
{
    if (session)
        debugger_close(&session->debugger);
    free(session);
}

bool session_boot_sector_returns(const hatari_setup_t *setup, const hatari_side_t *side,
                                 problem_t *problem)
{
    session_t *session = allocate(1, sizeof *session);
    session->setup = setup;
    session->side = side;
    debugger_t *debugger = &session->debugger;
    bool returns = false;
    if (boot(session, problem)) {
        uint32_t caller = debugger_read_long(debugger, debugger_evaluate(debugger, "a7"));
        debugger_command(debugger, "breakpoint pc = $%x :quiet", caller);
        returns = debugger_resume(debugger); /* or else Hatari runs out of VBLs */
    }
    session_close(session);
    return returns;
}

bool session_next_vbl(session_t *session)
{
    for (int vbl = session->vbl; session->vbl == vbl;)
        if (!session_step(session))
            return false;
    return true;
}

static bool reach_tick(session_t *session, int tick)
{
    while (session->ticks < tick && session_step(session))
        continue;
    return session->ending.kind == STOP_NONE;
}

bool session_picture(session_t *session, picture_t *picture)
{
    if (!debugger_picture(&session->debugger, picture))
        return end_with_hatari(session);
    if (!setup_has_one_machine(session->setup))
        for (int i = 0; i < ATARI_WIDTH * ATARI_HEIGHT; i++)
            picture->pixels[i] &= STF_COLOUR_BITS;
    return true;
}

bool session_picture_of(session_t *session, int tick, picture_t *picture)
{
    const lag_t *lag = &session->side->lag;
    bool running = reach_tick(session, tick + lag->ticks);
    while (running && session->vbl < session->tick_vbls[tick + lag->ticks] + lag->vbls)
        running = session_next_vbl(session);
    return running && session_picture(session, picture);
}
