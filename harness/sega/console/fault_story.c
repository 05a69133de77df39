#include "harness/sega/console/fault_story.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/console/conclude.h"
#include "harness/sega/console/frame_rate.h"
#include "harness/sega/console/hazards.h"
#include "harness/sega/console/stacks.h"
#include "harness/sega/console/switch_story.h"

static void add_place(const rom_t *rom, story_t *story, const char *key, console_place_t place)
{
    json_object_set_new(story->facts, key, place_json(&rom->symbols, place));
}

static void hex_bytes(char *text, size_t size, const uint8_t *bytes, int count)
{
    *text = '\0';
    for (int i = 0; i < count; i++)
        text_append(text, size, i ? " %02X" : "%02X", bytes[i]);
}

static void tell_header(const rom_t *rom, story_t *story)
{
    const bios_check_t *check = &rom->header;
    int first = 0, end = HEADER_SIZE;
    while (check->answer != BIOS_NO_HEADER && first < end &&
           check->found[first] == check->right[first])
        first++;
    while (check->answer != BIOS_NO_HEADER && first < end &&
           check->found[end - 1] == check->right[end - 1])
        end--;
    if (check->answer == BIOS_WRONG_CHECKSUM && first >= HEADER_CHECKSUM) {
        first = HEADER_CHECKSUM;
        end = HEADER_CHECKSUM + 2;
    }
    char found[3 * HEADER_SIZE], right[3 * HEADER_SIZE];
    hex_bytes(found, sizeof found, check->found + first, end - first);
    hex_bytes(right, sizeof right, check->right + first, end - first);
    const uint32_t offset = check->offset + (uint32_t)first;
    story_say(story, STORY_WHAT,
              "An export BIOS refuses the game, because %s. A European or American Master System "
              "will not start it; a Genesis, a Japanese console and most emulators do not check.",
              bios_reason(check->answer));
    if (check->offset + HEADER_SIZE > rom->file.size)
        story_say(story, STORY_ADVICE, "Pad the ROM with $FF to %u KiB.",
                  (check->offset + HEADER_SIZE) / 1024);
    else if (check->answer == BIOS_NO_HEADER &&
             memcmp(check->found, check->found + 1, HEADER_SIZE - 1) != 0)
        story_say(story, STORY_ADVICE,
                  "First move whatever the game keeps at $%04X, and check again.", offset);
    story_say(story, STORY_ADVICE, "Write the bytes %s at ROM offset $%04X%s%s.", right, offset,
              check->answer == BIOS_NO_HEADER ? "" : ", in place of ",
              check->answer == BIOS_NO_HEADER ? "" : found);
    if (check->sums_past_end)
        story_say(story, STORY_ADVICE,
                  "That checksum covers more than the ROM has. It holds for a cartridge that "
                  "repeats its banks; padding the ROM to the size that its header gives is safer.");
    story_say(
        story, STORY_ADVICE,
        "Any other change to the ROM changes its checksum, so have the build work it out last.");
    story_say(story, STORY_EVIDENCE,
              "The check is that of export BIOS 1.3, read from its disassembly.");
    json_object_set_new(story->facts, "header",
                        json_pack("{s:i, s:s}", "offset", (int)offset, "bytes", right));
}

static void tell_wild_jump(const rom_t *rom, const play_ending_t *ending, const char *where,
                           story_t *story)
{
    static const char *const ways[] = {[JUMP_RUNS_ON] = "runs on",
                                       [JUMP_DIRECT] = "jumps",
                                       [JUMP_POINTER] = "jumps through a pointer",
                                       [JUMP_RETURN] = "returns"};
    static const char *const ends[SIGN_COUNT + 1] = {
        [SIGN_RAN_UNWRITTEN] = "runs RAM that it never wrote",
        [SIGN_RAN_NOTHING] = "runs where no memory answers",
        [SIGN_RAN_PADDING] = "runs the ROM's empty space",
        [SIGN_RAN_DATA] = "runs its variables or its stack as code",
        [SIGN_BROKEN_RETURN] = "goes astray, as the return address had been overwritten",
        [SIGN_COUNT] = "runs data as code"};
    const jump_t *jump = &ending->wild.jump;
    char way[2 * sizeof(place_text_t) + 64];
    if (jump->kind == JUMP_INTERRUPT)
        text_format(way, sizeof way, "%s goes",
                    jump->to.address == 0x66 ? "the Pause button" : "an interrupt");
    else
        text_format(way, sizeof way, "the instruction at %s %s",
                    place_text(&rom->symbols, jump->from).text, ways[jump->kind]);
    story_say(story, STORY_WHAT, "%s the game crashes on frame %d: %s to %s, and the game then %s.",
              where, ending->frame, way, place_text(&rom->symbols, jump->to).text,
              ends[ending->wild.sign]);
    add_place(rom, story, "destination", jump->to);
}

void tell_ending(const rom_t *rom, const play_ending_t *ending, const char *where, story_t *story)
{
    const place_text_t place = place_text(&rom->symbols, ending_place(ending));
    const loop_t *loop = &ending->loop;
    if (ending->switched_memory_off)
        story_say(story, STORY_WHAT,
                  "%s the game crashes on frame %d: it has switched off its RAM or its cartridge.",
                  where, ending->frame);
    else if (ending->kind == ENDING_WILD)
        tell_wild_jump(rom, ending, where, story);
    else if (ending->kind == ENDING_STILL)
        story_say(story, STORY_WHAT,
                  "%s the picture stands still from frame %d, whichever button is pressed. The "
                  "game stays in the loop at %s.",
                  where, ending->frame, place.text);
    else
        story_say(story, STORY_WHAT, "%s the game hangs for good on frame %d: it %s at %s, %s.",
                  where, ending->frame, loop->halts ? "halts" : "stays in the loop", place.text,
                  loop->interrupts_on ? "and no interrupt gets it out" : "with interrupts off");
    add_place(rom, story, "instruction", ending_place(ending));
}

void tell_ending_stack(const solo_t *solo, const play_ending_t *ending, story_role_t role,
                       story_t *story)
{
    enum { FRAMES_TO_GO_ROUND = 2 };
    play_t *longer = play_lengthened(solo->play);
    game_run_t *run = solo_play(&(solo_t){solo->rom, longer, solo->flipped, solo->parts});
    const jump_t *jump = &ending->wild.jump;
    const execution_t execution =
        ending->kind == ENDING_WILD
            ? (execution_t){role, jump->from, jump->frame, CYCLE_OF_FRAME_END, &jump->to}
            : (execution_t){role, ending_place(ending), ending->frame + FRAMES_TO_GO_ROUND,
                            .cycle = CYCLE_OF_FRAME_END};
    tell_stacks(run, 1, &execution, 1, story);
    game_run_close(run);
    free(longer);
}

static void advise_on_ending(const play_ending_t *ending, story_t *story)
{
    static const char *const on_jumps[] = {
        [JUMP_RUNS_ON] = "End that code with a jump or a return.",
        [JUMP_DIRECT] = "Check the address, and that the right bank is paged in or the code has "
                        "been copied there.",
        [JUMP_POINTER] = "Check where that pointer comes from: an index past the end of a table, "
                         "an unset variable, or the wrong bank.",
        [JUMP_RETURN] = "Check that the routine pops all that it pushes, and that nothing writes "
                        "past the end of a local.",
        [JUMP_INTERRUPT] = "Put a handler at that address. For Pause, RETN is enough."};
    if (ending->kind == ENDING_WILD)
        story_say(story, STORY_ADVICE, "%s", on_jumps[ending->wild.jump.kind]);
    else if (ending->kind == ENDING_STILL)
        story_say(story, STORY_ADVICE,
                  "Nothing, if this is the game's ending. Otherwise see what that loop waits for.");
    else
        story_say(story, STORY_ADVICE,
                  "See what it waits for there. If that is an interrupt, it needs EI, the "
                  "interrupt enabled in the video chip, and a handler that reads port $BF. If the "
                  "program is meant to end there, let it idle with the frame interrupt on.");
}

static void tell_frame_rate(const solo_t *solo, const verdict_t *verdict, story_t *story)
{
    const rom_t *rom = solo->rom;
    const play_ending_t own = ending_of(solo);
    const rates_t rates = rates_compare(solo->rom, solo->play, &own);
    if (rates.victim < 0) {
        story_say(story, STORY_WHAT,
                  "Left alone, the game settles by frame %d on one picture at 50 Hz, and on quite "
                  "another at 60 Hz.",
                  verdict->frame);
        return;
    }
    char where[16];
    text_format(where, sizeof where, "At %d Hz", rate_of_side(rom, rates.victim));
    tell_ending(rom, &rates.endings[rates.victim], where, story);
    tell_ending_stack(
        &(solo_t){solo->rom, solo->play, .flipped = rates.victim ? QUIRK_BIT(QUIRK_FRAME_RATE) : 0},
        &rates.endings[rates.victim], ROLE_CAUSE, story);
    story_say(story, STORY_WHAT, "At %d Hz it goes on.", rate_of_side(rom, !rates.victim));
    json_object_set_new(story->facts, "fails_at_hz", json_integer(rate_of_side(rom, rates.victim)));
}

void tell_named_fault(rom_t *rom, const play_t *play, const verdict_t *verdict, story_t *story)
{
    const char *cause = verdict->causes[0];
    if (strcmp(cause, CAUSE_HEADER) == 0) {
        tell_header(rom, story);
        return;
    }
    story->telling_frame = play->frames;
    if (strcmp(cause, quirk_table[QUIRK_FRAME_RATE].name) == 0) {
        tell_frame_rate(&(solo_t){rom, play, .flipped = 0}, verdict, story);
        return;
    }
    const solo_t solo = {rom, play, .flipped = verdict->switches};
    play_ending_t ending = ending_of(&solo);
    ending_try_buttons(&solo, &ending);
    if (ending.kind < ENDING_STILL)
        return;
    tell_ending(rom, &ending, "On every console", story);
    tell_ending_stack(
        &solo, &ending,
        ending.stack_overflowed || ending.switched_memory_off ? ROLE_SYMPTOM : ROLE_CAUSE, story);
    if (verdict->switches)
        story_say(story, STORY_WHAT,
                  "These presses get there at %d Hz. At the other rate they play another game.",
                  rate_of_side(rom, 1));
    if (ending.switched_memory_off) {
        game_run_t *run = solo_play(&solo);
        tell_memory_control(run, verdict, story);
        game_run_close(run);
        return;
    }
    if (!ending.stack_overflowed) {
        advise_on_ending(&ending, story);
        return;
    }
    story_say(story, STORY_WHAT, "By then the stack has run into the variables.");
    tell_hazard(rom, play, verdict, QUIRK_STACK_OVERFLOW, story);
    story_say(story, STORY_ADVICE,
              "Look for recursion with no end, or for a push or call that is never popped. %s",
              quirk_table[QUIRK_STACK_OVERFLOW].advice);
}

/* An unset local's fault is its read. The other two begin with the culprit. */
static void tell_hazard_stacks(const solo_t *solo, const hazard_t *hazard, story_t *story)
{
    game_run_t *run = solo_play(solo);
    const int side = (solo->flipped & QUIRK_BIT(QUIRK_FRAME_RATE)) != 0,
              frame = (int)hazard->frame + 1;
    const int32_t cycle = cycle_of_line_end(run, side, hazard->line);
    const bool is_read = hazard->quirk == QUIRK_UNSET_LOCAL;
    const execution_t executions[] = {
        {ROLE_CAUSE, is_read ? hazard->instruction : hazard->culprit, frame, .cycle = cycle},
        {ROLE_SYMPTOM, hazard->instruction, frame, .cycle = cycle}};
    tell_stacks(run, side, executions, is_read ? 1 : 2, story);
    game_run_close(run);
}

void tell_hazard(rom_t *rom, const play_t *play, const verdict_t *verdict, quirk_t quirk,
                 story_t *story)
{
    hazard_t hazard;
    if (!hazard_to_tell(rom, play, verdict, quirk, &hazard))
        return;
    const symbols_t *symbols = &rom->symbols;
    const place_text_t instruction = place_text(symbols, hazard.instruction),
                       culprit = place_text(symbols, hazard.culprit);
    const char *handler = hazard.by_pause ? "The Pause handler" : "The interrupt handler";
    const int frame = (int)hazard.frame + 1;
    if (quirk == QUIRK_STACK_OVERFLOW) {
        char holder[sizeof culprit + 64];
        text_format(holder, sizeof holder,
                    hazard.by_frame ? "The instruction at %s makes room for %u bytes of locals"
                    : hazard.culprit.offset ? "The routine at %s holds %u bytes of the stack"
                                            : "The code that starts at %s has pushed %u bytes",
                    culprit.text, hazard.extent);
        story_say(
            story, STORY_WHAT,
            "%s, and the stack gets down to $%04X. The stack and a variable then share %s, and "
            "on frame %d the instruction at %s reads there what the other wrote.",
            holder, hazard.lowest,
            place_text(symbols, place_of_cell(hazard.address % CONSOLE_RAM_SIZE)).text, frame,
            instruction.text);
        if (hazard.no_known_variable)
            story_say(story, STORY_WHAT,
                      "If you keep no variable there, that instruction reads outside its array, or "
                      "a local of a routine that has returned.");
    } else if (quirk == QUIRK_UNSET_LOCAL) {
        story_say(story, STORY_WHAT,
                  "The instruction at %s makes room for %u byte%s of locals. On frame %d the "
                  "instruction at %s reads one of them, at $%04X, before it has been set.",
                  culprit.text, hazard.extent, text_plural(hazard.extent), frame, instruction.text,
                  hazard.address);
    } else if (hazard.split) {
        story_say(story, STORY_WHAT,
                  "On frame %d an interrupt comes between the two bytes of the command that ends "
                  "at %s. %s uses the video ports at %s, and so the first byte is lost.",
                  frame, instruction.text, handler, culprit.text);
    } else {
        story_say(story, STORY_WHAT,
                  "On frame %d the instruction at %s means to use video address $%04X. %s has sent "
                  "a command of its own at %s, and left the address at $%04X.",
                  frame, instruction.text, hazard.address, handler, culprit.text, hazard.extent);
    }
    if (quirk == QUIRK_INTERRUPT_RACE && hazard.by_pause)
        story_say(story, STORY_ADVICE,
                  "Pause cannot be disabled. Let its handler only set a flag.");
    else if (quirk == QUIRK_INTERRUPT_RACE && hazard.split)
        story_say(story, STORY_ADVICE,
                  "Put DI before the command's first byte and EI after its second.");
    else if (quirk == QUIRK_INTERRUPT_RACE)
        story_say(story, STORY_ADVICE,
                  "In the code at %s, disable interrupts from the first byte of the command to the "
                  "last byte of its data. Or keep the handler off the video ports meanwhile.",
                  place_text(symbols, hazard.site).text);
    /* Beside its twin, unless it needs the other frame rate. */
    const switches_t rate = verdict->switches & QUIRK_BIT(QUIRK_FRAME_RATE);
    tell_hazard_stacks(&(solo_t){rom, play, .flipped = rate ? rate : QUIRK_BIT(quirk)}, &hazard,
                       story);
    add_place(rom, story, "instruction", hazard.instruction);
    add_place(rom, story, quirk == QUIRK_INTERRUPT_RACE ? "handler" : "frame_maker",
              hazard.culprit);
}
