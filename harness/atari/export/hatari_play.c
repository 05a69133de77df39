#include "harness/atari/export/hatari_play.h"

#include "harness/atari/computer/controls.h"
#include "harness/base/memory.h"

enum {
    TRAP_OPCODE = 0x4E40,
    GEMDOS = 1,
    BIOS = 13,
    XBIOS = 14,
    CCONWS = 0x09,
    FIRST_FILE_CALL = 0x39,
    LAST_FILE_CALL = 0x57,
    RWABS = 4,
    FLOPRD = 8,
    FRAME_CYCLES = 313 * 512,
    LONGEST_CALL = 3000, /* in VBLs; after that it has gone another way */
    MOST_FRAME_BYTES = 24,
};

typedef struct {
    uint32_t returns_to, function;
    int frame;
} slow_call_t;

typedef struct {
    uint8_t count, bytes[MOST_FRAME_BYTES];
} keyboard_bytes_t;

struct hatari_play {
    const st_run_t *run;
    const hatari_side_t *side;
    session_t *session;
    uint32_t text, size; /* of the program that Hatari starts with, on our machine */
    keyboard_bytes_t *sent;
    slow_call_t *calls;
    size_t call_count, next_call;
    press_delays_t delays;
    int frame, frames_sent, waited;
};

static bool is_slow(unsigned trap, uint32_t function)
{
    if (trap == GEMDOS)
        return function == CCONWS || (function >= FIRST_FILE_CALL && function <= LAST_FILE_CALL);
    return (trap == BIOS && function == RWABS) || (trap == XBIOS && function == FLOPRD);
}

/* Hatari may begin with a later program of the floppy, and so in a later frame. */
static void note_start(hatari_play_t *play)
{
    const computer_machine_t *machine = play->run->machine;
    const atari_program_t *program = st_loaded_program(machine->software, machine->st);
    if (play->text || !program || program->prg.text_size != play->side->prg.text_size)
        return;
    play->text = machine->st->tos.text;
    play->size = st_loaded_size(machine->software, machine->st);
    play->frame = play->frames_sent = machine->history.frames;
    play->call_count = 0;
}

/* The trap's frame has just been pushed, and the function's number lies on the caller's stack. */
static void note_vector(void *context, const st_access_t *access)
{
    hatari_play_t *play = context;
    const computer_machine_t *machine = play->run->machine;
    const m68k_t *cpu = &machine->st->cpu;
    const uint8_t *ram = machine->st->memory.ram;
    const unsigned trap = access->address / 4 - M68K_TRAP;
    const uint32_t frame = cpu->reg.r[M68K_SP] % (ST_MAX_RAM - 8);
    const uint32_t top =
        ram[frame] << 8 & M68K_SUPERVISOR ? frame + 6 : cpu->reg.other_sp % (ST_MAX_RAM - 2);
    const uint32_t function = (uint32_t)ram[top] << 8 | ram[top + 1];
    if (access->address % 4 || cpu->opcode != TRAP_OPCODE + trap || !is_slow(trap, function))
        return;
    note_start(play);
    /* Ours returns at once, unless the work of earlier calls is not yet done. */
    const int64_t busy = MAX(machine->st->tos.busy_until - machine->st->video.frame_start, 0);
    play->calls = reallocate(play->calls, play->call_count + 1, sizeof *play->calls);
    play->calls[play->call_count++] = (slow_call_t){
        cpu->instruction + 2, function, machine->history.frames + (int)(busy / FRAME_CYCLES)};
}

static keyboard_bytes_t bytes_for(const computer_t *st, controls_t held)
{
    const st_input_t input = st_input_of(held);
    ikbd_t ikbd = st->ikbd;
    ikbd_hold(&ikbd, &input, st->cpu.cycle);
    keyboard_bytes_t sent = {0};
    for (uint8_t at = st->ikbd.tail; at != ikbd.tail && sent.count < MOST_FRAME_BYTES; at++)
        sent.bytes[sent.count++] = ikbd.queue[at];
    return sent;
}

static void rehearse(hatari_play_t *play)
{
    computer_machine_t *machine = play->run->machine;
    const setup_t *setup = &play->run->setup;
    const st_range_t vectors = {4 * (M68K_TRAP + GEMDOS), 4 * (M68K_TRAP + XBIOS + 1)};
    play->sent = allocate((size_t)setup->frames, sizeof *play->sent);
    computer_machine_restart(machine);
    computer_machine_watch(machine,
                           &(st_hooks_t){.context = play, .read = note_vector, .reads = vectors});
    for (int played = 0; played < setup->frames; played++) {
        note_start(play);
        play->sent[played] = bytes_for(machine->st, setup->controls[played]);
        computer_machine_run(machine, setup->controls[played], NULL);
    }
    computer_machine_watch(machine, NULL);
}

uint32_t hatari_play_address(const hatari_play_t *play, uint32_t address)
{
    return address - play->text < play->size ? address - play->text + play->session->text : address;
}

static void stop_at_calls(hatari_play_t *play)
{
    for (const slow_call_t *it = play->calls; it < play->calls + play->call_count; it++) {
        const slow_call_t *first = play->calls;
        while (first->returns_to != it->returns_to || first->function != it->function)
            first++;
        if (first == it)
            debugger_command(&play->session->debugger, "breakpoint pc = $%x && (a7).w = $%x :quiet",
                             hatari_play_address(play, it->returns_to), it->function);
    }
}

hatari_play_t *hatari_play_open(const st_run_t *run, const hatari_setup_t *setup, fill_t fill,
                                press_delays_t delays, problem_t *problem)
{
    static const controls_t nothing = 0;
    const hatari_side_t *side = setup->sides;
    hatari_play_t *play = allocate(1, sizeof *play);
    play->run = run;
    play->delays = delays;
    play->side = side;
    rehearse(play);
    play->session = session_open(setup, side, (feed_t){&nothing, 1, fill}, problem);
    if (problem_is_set(problem)) {
        hatari_play_close(play);
        return NULL;
    }
    /* An American TOS starts at 60 Hz. */
    debugger_command(&play->session->debugger, "memwrite b $%x 2", ST_SYNC);
    stop_at_calls(play);
    return play;
}

void hatari_play_close(hatari_play_t *play)
{
    if (!play)
        return;
    session_close(play->session);
    free(play->calls);
    free(play->sent);
    free(play);
}

session_t *hatari_play_session(const hatari_play_t *play)
{
    return play->session;
}

static void send_what_is_due(hatari_play_t *play)
{
    const press_t *first = play->run->setup.play->presses;
    const int delay =
        play->frames_sent <= first->frame + first->length ? play->delays.first : play->delays.rest;
    const int due = MIN(play->frame + 1 - delay, play->run->setup.frames);
    for (; play->frames_sent < due; play->frames_sent++)
        debugger_send_from_keyboard(&play->session->debugger, play->sent[play->frames_sent].bytes,
                                    play->sent[play->frames_sent].count);
}

bool hatari_play_reach(hatari_play_t *play, int frame)
{
    session_t *session = play->session;
    while (play->frame < frame) {
        const int vbl = session->vbl;
        send_what_is_due(play);
        if (!session_step(session))
            return false;
        const slow_call_t *call =
            play->next_call < play->call_count ? &play->calls[play->next_call] : NULL;
        if (call && session->debugger.pc == hatari_play_address(play, call->returns_to)) {
            play->frame = MAX(play->frame, call->frame);
            play->next_call++;
            play->waited = 0;
        } else if (session->vbl != vbl && (!call || play->frame < call->frame)) {
            play->frame++;
        } else if (session->vbl != vbl && ++play->waited == LONGEST_CALL) {
            play->next_call = play->call_count;
        }
    }
    return true;
}
