#include "harness/sega/console/switch_story.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/sega/console/ending.h"
#include "harness/sega/console/sites.h"
#include "harness/sega/console/stacks.h"
#include "models/common/util.h"

enum { MEMORY_CONTROL_PORT = 0x3E, PIN_CONTROL_PORT = 0x3F, STEREO_PORT = 6 };

typedef struct {
    target_t *target;
    const game_run_t *run;
    const verdict_t *verdict;
    story_t *story;
    const symbols_t *symbols;
    console_t *consoles; /* three, to work in */
} switch_teller_t;

/* Gives each register in turn the BIOS's value, and keeps those for which that cures the game. */
static void tell_boot_registers(const switch_teller_t *teller)
{
    const console_t *bios = teller->consoles;
    const play_t *play = teller->run->play;
    setup_power_on(&teller->run->setups[0], teller->consoles);
    parts_t parts;
    trial_t trial = trial_for(teller->verdict, &parts);
    trial.enough = teller->verdict->severity;
    play_t *tried = input_clone(teller->target, play);
    json_t *names = json_array();
    bool is_unusual = false;
    for (int i = 0; i <= VDP_REGISTERS; i++) {
        if (i < VDP_REGISTERS)
            tried->registers[i] = bios->vdp.regs[i] ^ console_clean_registers[i];
        else
            tried->stack = bios->cpu.sp ^ CONSOLE_CLEAN_SP;
        if (rom_compare(teller->target, tried, &trial).severity >= trial.enough)
            continue;
        if (i == VDP_REGISTERS) {
            story_say(teller->story, STORY_WHAT,
                      "The game uses the stack before it sets SP. A BIOS leaves $%04X there; here "
                      "it holds $%04X.",
                      bios->cpu.sp, play->stack ^ CONSOLE_CLEAN_SP);
            story_say(teller->story, STORY_ADVICE,
                      "Set SP before the first call, push or interrupt.");
            json_array_append_new(names, json_string("SP"));
            break;
        }
        tried->registers[i] = play->registers[i];
        is_unusual |= play->registers[i];
        story_say(teller->story, STORY_WHAT,
                  "The game has not set video register %d. A BIOS leaves $%02X there; here it "
                  "holds $%02X.",
                  i, bios->vdp.regs[i], play->registers[i] ^ console_clean_registers[i]);
        story_say(teller->story, STORY_ADVICE, "Set video register %d at start-up.", i);
        json_array_append_new(names, json_sprintf("%d", i));
    }
    if (json_array_size(names) == 0) {
        story_say(teller->story, STORY_WHAT,
                  "The game relies on the interrupt mode or on HL as a BIOS leaves them.");
        story_say(teller->story, STORY_ADVICE,
                  "Start with IM 1, and load each register before using it.");
    }
    if (is_unusual)
        story_say(teller->story, STORY_EVIDENCE,
                  "This case starts the video registers with values other than zero. What a "
                  "Genesis leaves there is not known; zero is the usual assumption.");
    json_object_set_new(teller->story->facts, "registers", names);
    free(tried);
}

static const uint8_t spare_bits[VDP_REGISTERS] = {[REG_NAME_TABLE] = 1,
                                                  [REG_LOW_PLANE_MASK] = 0xFF,
                                                  [REG_HIGH_PLANE_MASK] = 7,
                                                  [REG_SPRITE_TABLE] = 1,
                                                  [REG_SPRITE_TILES] = 3};

/* Draws the next frame with the spare bits set in all registers but one. */
static void draw_sparing(const console_t *console, int kept, console_t *scratch,
                         vdp_frame_t *picture)
{
    *scratch = *console;
    for (int i = 0; i < VDP_REGISTERS; i++)
        scratch->vdp.regs[i] |= i == kept ? 0 : spare_bits[i];
    console_run_frame(scratch, picture, NULL);
}

static void tell_address_masks(const switch_teller_t *teller)
{
    console_t *console = teller->consoles;
    vdp_frame_t *pictures = allocate(2, sizeof *pictures);
    solo_console(teller->run, MAX(teller->run->judge.worst.last, teller->verdict->frame) - 1,
                 console);
    console->vdp.quirks.enabled |= QUIRK_BIT(QUIRK_ADDRESS_MASKS);
    draw_sparing(console, -1, console + 1, &pictures[0]);
    for (int i = 0; i < VDP_REGISTERS; i++) {
        const unsigned value = console->vdp.regs[i];
        if ((value & spare_bits[i]) == spare_bits[i])
            continue;
        draw_sparing(console, i, console + 1, &pictures[1]);
        if (memcmp(pictures[0].pixels, pictures[1].pixels, sizeof pictures->pixels) == 0)
            continue;
        story_say(teller->story, STORY_WHAT,
                  "Video register %d holds $%02X. On the Master System 1 alone, its clear bits "
                  "mask an address.",
                  i, value);
        story_say(teller->story, STORY_ADVICE,
                  "Write $%02X to register %d, and every console shows what the Master System 2 "
                  "does. If the masked picture is the one that you want, the game needs an SMS1.",
                  value | spare_bits[i], i);
    }
    free(pictures);
}

static void tell_lost_writes(const switch_teller_t *teller)
{
    const game_run_t *run = teller->run;
    const int side = (run->setups[1].switches & QUIRK_BIT(QUIRK_LOST_WRITES)) != 0;
    fast_accesses_t list = {0};
    setup_power_on(&run->setups[side], teller->consoles);
    for (int played = 0; played < teller->verdict->frame; played++) {
        fast_accesses_t latest = {0};
        setup_begin_frame(&run->setups[side], played, teller->consoles);
        console_run_frame(teller->consoles, NULL, &(console_probe_t){.fast_accesses = &latest});
        list = latest.count ? latest : list;
    }
    if (list.count == 0)
        return;
    const fast_access_t *access = list.entries;
    story_say(teller->story, STORY_WHAT,
              "On line %d of frame %u, while the picture is being drawn, the instruction at %s "
              "%s port $%02X only %d cycles after the last access. A Master System loses bytes "
              "then; a Genesis and most emulators do not.",
              access->line, access->frame + 1,
              place_text(teller->symbols, access->instruction).text,
              access->kind == ACCESS_IN ? "reads" : "writes", access->port, access->spacing);
    json_object_set_new(teller->story->facts, "instruction",
                        place_json(teller->symbols, access->instruction));
    const execution_t execution = {ROLE_CAUSE, access->instruction, (int)access->frame + 1,
                                   .cycle = cycle_of_line_end(run, side, access->line)};
    tell_stacks(run, side, &execution, 1, teller->story);
    json_object_set_new(teller->story->facts, "spacing", json_integer(access->spacing));
}

/* The last write to one of the two control ports, before the switch is first consulted. */
static bool find_control_write(const switch_teller_t *teller, quirk_t quirk, unsigned port,
                               console_trace_t *write)
{
    const game_run_t *run = teller->run;
    const int side = (run->setups[1].switches & QUIRK_BIT(quirk)) != 0;
    console_t *now = teller->consoles, *before = now + 1, *changing = now + 2;
    site_span_t span = {.first = 1};
    site_of_verdict(rom_of(run), run->play, teller->verdict, &span);
    setup_power_on(&run->setups[side], now);
    *changing = *now;
    for (int played = 0; played < run->play->frames &&
                         (played < span.first || !(now->vdp.quirks.consulted & QUIRK_BIT(quirk)));
         played++) {
        now->vdp.quirks.consulted = 0;
        setup_begin_frame(&run->setups[side], played, now);
        *before = *now;
        console_run_frame(now, NULL, NULL);
        if (port == PIN_CONTROL_PORT ? before->pin_control != now->pin_control
                                     : before->memory_control != now->memory_control)
            *changing = *before;
    }
    execution_t execution = {.role = ROLE_CAUSE};
    bool found = false;
    for (console_t *console = before; console <= changing && !found; console++) {
        console_trace_t trace;
        for (bool ended = false;
             !ended && !(found && console->vdp.quirks.consulted & QUIRK_BIT(quirk));) {
            const execution_t step = {ROLE_CAUSE, console_locate(console, console->cpu.pc),
                                      (int)console->frame + 1, .cycle = console->cpu.cycle};
            ended = console_step(console, NULL, NULL, &trace);
            for (int i = 0; i < trace.access_count; i++) {
                if (access_writes_port(&trace.accesses[i], port)) {
                    *write = trace;
                    write->accesses[0] = trace.accesses[i];
                    execution = step;
                    found = true;
                }
            }
        }
    }
    if (found)
        tell_stacks(run, side, &execution, 1, teller->story);
    return found;
}

static void tell_control_write(const switch_teller_t *teller, quirk_t quirk, unsigned usual_port)
{
    console_trace_t write;
    if (!find_control_write(teller, quirk, usual_port, &write))
        return;
    const unsigned port = write.accesses[0].place.address;
    story_say(teller->story, STORY_WHAT, "The instruction at %s writes $%02X to port $%02X%s.",
              place_text(teller->symbols, write.place).text, write.accesses[0].value, port,
              quirk == QUIRK_GENESIS_PAD ? ", which drives the pads' TH pins"
              : port == usual_port       ? ""
                                         : ", which a Master System takes for memory control");
    if (quirk == QUIRK_MEMORY_CONTROL && port != usual_port)
        story_say(teller->story, STORY_ADVICE, "Do not write to port $%02X on a Master System%s.",
                  port,
                  port == STEREO_PORT ? ": it sets the stereo sound of a Game Gear alone" : "");
    else if (quirk == QUIRK_MEMORY_CONTROL)
        story_say(teller->story, STORY_ADVICE, "%s", quirk_table[quirk].advice);
    json_object_set_new(teller->story->facts, "port", json_of_hex(port, 2));
}

void tell_memory_control(const game_run_t *run, const verdict_t *verdict, story_t *story)
{
    const switch_teller_t teller = {
        NULL, run, verdict, story, &rom_of(run)->symbols, allocate(3, sizeof(console_t))};
    tell_control_write(&teller, QUIRK_MEMORY_CONTROL, MEMORY_CONTROL_PORT);
    free(teller.consoles);
}

void tell_switches(target_t *target, const game_run_t *run, const verdict_t *verdict,
                   story_t *story)
{
    const switch_teller_t teller = {
        target, run, verdict, story, &rom_of(run)->symbols, allocate(3, sizeof(console_t))};
    const switches_t causes = verdict->switches;
    if (causes & QUIRK_BIT(QUIRK_BOOT_REGISTERS))
        tell_boot_registers(&teller);
    if (causes & QUIRK_BIT(QUIRK_ADDRESS_MASKS))
        tell_address_masks(&teller);
    if (causes & QUIRK_BIT(QUIRK_LOST_WRITES))
        tell_lost_writes(&teller);
    if (causes & QUIRK_BIT(QUIRK_MEMORY_CONTROL))
        tell_memory_control(run, verdict, story);
    if (causes & QUIRK_BIT(QUIRK_GENESIS_PAD))
        tell_control_write(&teller, QUIRK_GENESIS_PAD, PIN_CONTROL_PORT);
    if (causes & QUIRK_BIT(QUIRK_SIX_BUTTON_PAD))
        story_say(story, STORY_ADVICE, "%s", quirk_table[QUIRK_SIX_BUTTON_PAD].advice);
    if (causes == QUIRK_BIT(QUIRK_SPRITE_ZOOM))
        story_say(story, STORY_WHAT,
                  "A Master System 1 also fails to widen the last four zoomed sprites of a line.");
    free(teller.consoles);
}
