/* Tells a game's verdict: what the player meets, the trail that leads to it, and what to change. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/sega/console/fault_story.h"
#include "harness/sega/console/sites.h"
#include "harness/sega/console/stacks.h"
#include "harness/sega/console/switch_story.h"
#include "harness/sega/console/trace.h"
#include "harness/sega/view.h"
#include "models/common/util.h"

typedef struct {
    const target_t *target;
    const symbols_t *symbols;
    const verdict_t *verdict;
    game_run_t *game_run;
    story_t *story;
} teller_t;

static const quirk_set_t collision_switches =
    QUIRK_BIT(QUIRK_MASK_COLLISION) | QUIRK_BIT(QUIRK_MASK_OVERLAP) |
    QUIRK_BIT(QUIRK_LINE_192_COLLISION) | QUIRK_BIT(QUIRK_TOP_BORDER_COLLISION);

static bool caused_by(const teller_t *teller, quirk_t quirk)
{
    return teller->verdict->switches & QUIRK_BIT(quirk);
}

static const char *side_name(const teller_t *teller, int side)
{
    return target_side(teller->target, teller->verdict, side);
}

/* If one side dies or hangs and the other does not, says so and gives that side; or gives -1. */
static int tell_victim(const teller_t *teller, const trial_t *trial)
{
    rom_t *rom = rom_of(teller->game_run);
    play_t *longer = play_lengthened(teller->game_run->play);
    const solo_t sides[2] = {{rom, longer, .flipped = 0},
                             {rom, longer, trial->flipped, trial->parts}};
    play_ending_t endings[2];
    for (int side = 0; side < 2; side++) {
        endings[side] = ending_of(&sides[side]);
        ending_try_buttons(&sides[side], &endings[side]);
    }
    free(longer);
    const int victim = endings[1].kind > endings[0].kind;
    if (endings[victim].kind < ENDING_STILL || endings[0].kind == endings[1].kind)
        return -1;
    char where[sizeof teller->target->sides[0] + 8];
    text_format(where, sizeof where, "On the %s", side_name(teller, victim));
    tell_ending(rom, &endings[victim], where, teller->story);
    tell_ending_stack(
        &(solo_t){rom, teller->game_run->play, sides[victim].flipped, sides[victim].parts},
        &endings[victim], ROLE_SYMPTOM, teller->story);
    json_object_set_new(teller->story->facts, "fails_on", text_json(side_name(teller, victim)));
    return victim;
}

static void tell_symptom(const teller_t *teller)
{
    const judge_t *judge = &teller->game_run->judge;
    if (strcmp(teller->verdict->symptom, "random") == 0)
        story_say(teller->story, STORY_WHAT,
                  "The two games go different ways from frame %d, only because their random "
                  "numbers come from %s.",
                  judge->frame,
                  caused_by(teller, QUIRK_RAM) ? "what RAM holds at power-on" : "register R");
    else
        judge_tell(judge, teller->story);
    if (judge->symptom == SYMPTOM_PICTURE && teller->verdict->severity == SEVERITY_NOTE)
        story_say(teller->story, STORY_WHAT,
                  "That is only a note, because it comes from timing or from register R.");
}

static const char *port_name(unsigned port)
{
    static const char *const names[] = {"a control port",
                                        "a control port",
                                        "the sound chip or V counter",
                                        "the sound chip or H counter",
                                        "video data",
                                        "video control or status",
                                        "the first pad",
                                        "the second pad"};
    return names[(port >> 5 & 6) | (port & 1)];
}

static void describe_moment(const teller_t *teller, const moment_t *moment, char *text, size_t size)
{
    const char *a = side_name(teller, 0), *b = side_name(teller, 1);
    const unsigned *values = moment->values, port = moment->subject.address;
    if (moment->kind == MOMENT_BRANCH) {
        text_format(text, size,
                    "goes on to $%04X on the %s and to $%04X on the %s. Control flow parts here",
                    values[0], a, values[1], b);
        return;
    }
    if (moment->kind == MOMENT_INTERRUPT) {
        text_format(text, size, "is interrupted on the %s alone. Control flow parts here",
                    values[0] ? a : b);
        return;
    }
    if (moment->kind == MOMENT_READ)
        text_format(text, size, "reads %s, which was never written",
                    place_text(teller->symbols, moment->subject).text);
    else if (moment->kind == MOMENT_R)
        text_format(text, size, "reads register R");
    else
        text_format(text, size, "%s port $%02X (%s)",
                    moment->kind == MOMENT_IN ? "reads" : "writes", port, port_name(port));
    text_append(text, size, ": $%02X on the %s, $%02X on the %s%s", values[0], a, values[1], b,
                moment->kind == MOMENT_OUT ? ". Output parts here" : "");
}

/* `key` names the moment among the story's facts. */
static void tell_moment(const teller_t *teller, const char *key, const moment_t *moment,
                        const char *deed)
{
    story_say(teller->story, STORY_TRAIL, "Frame %d, line %d: the instruction at %s %s.",
              moment->frame, moment->line, place_text(teller->symbols, moment->instruction).text,
              deed);
    json_t *fact = place_json(teller->symbols, moment->instruction);
    json_object_update_new(fact,
                           json_pack("{s:i, s:i, s:[i, i]}", "frame", moment->frame, "line",
                                     moment->line, "values", moment->values[0], moment->values[1]));
    json_object_set_new(teller->story->facts, key, fact);
}

/* Either may be MOMENT_NONE. */
static void tell_moments_stacks(const teller_t *teller, const moment_t *cause,
                                const moment_t *symptom)
{
    const moment_t *moments[STORY_ROLES] = {cause, symptom};
    execution_t executions[STORY_ROLES];
    size_t count = 0;
    for (story_role_t role = 0; role < STORY_ROLES; role++)
        if (moments[role]->kind)
            executions[count++] =
                (execution_t){role, moments[role]->instruction, moments[role]->frame,
                              .cycle = moments[role]->cycle};
    tell_stacks(teller->game_run, 0, executions, count, teller->story);
}

static void tell_trace(const teller_t *teller, const trace_t *trace)
{
    moment_t cause = trace->source;
    char deed[512];
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++) {
        const register_trigger_t *trigger = register_trigger_of(quirk);
        if (!trigger || !caused_by(teller, quirk))
            continue;
        moment_t write = trace_register_write(teller->game_run, teller->verdict->frame,
                                              trigger->number, trigger->bits, trigger->harmless);
        text_format(deed, sizeof deed, "writes $%02X to video register %d, which %s",
                    write.values[0], trigger->number, trigger->effect);
        if (write.kind)
            tell_moment(teller, "register_write", &write, deed);
        if (write.kind && !teller->verdict->part_count) /* an unset byte says more */
            cause = write;
    }
    tell_moments_stacks(teller, &cause, &trace->parting);
    const moment_t *moments[] = {&trace->source, &trace->parting};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        if (!moments[i]->kind)
            continue;
        describe_moment(teller, moments[i], deed, sizeof deed);
        tell_moment(teller, i ? "parting" : "source", moments[i], deed);
    }
    story_say(teller->story, STORY_TRAIL, "Frame %d: the difference shows.",
              teller->verdict->frame);
}

static void advise_on_cells(const teller_t *teller, int victim)
{
    const verdict_t *verdict = teller->verdict;
    const uint32_t cell = verdict->parts[0];
    const place_text_t place = place_text(teller->symbols, place_of_cell(cell));
    const bool several =
        verdict->part_count > 1 || strchr(verdict->id + strcspn(verdict->id, ":"), '-');
    const char *others = several ? " and the other bytes named" : "";
    story_t *story = teller->story;
    if (strcmp(verdict->symptom, "random") == 0) {
        story_say(story, STORY_ADVICE,
                  "Nothing, if every seed is a good one. A Master System's BIOS clears RAM, so "
                  "there the seed is always zero.");
    } else if (cell == 0) {
        story_say(story, STORY_ADVICE,
                  "Only a BIOS leaves $AB at $C000, and the converter leaves zero there. Write the "
                  "value that the game needs yourself.");
    } else if (victim == 0) {
        story_say(story, STORY_WHAT, "Zero is the harmful value, and %s.",
                  cell < CONSOLE_CARTRIDGE_CELLS ? "a Master System's BIOS clears RAM"
                                                 : "a cartridge's RAM may start so");
        story_say(story, STORY_ADVICE,
                  "Give %s%s a value other than zero, such as $%02X, before it is read. Clearing "
                  "RAM would break the game on every console.",
                  place.text, others, setup_cell(&teller->game_run->setups[1], cell));
    } else {
        story_say(
            story, STORY_ADVICE, "Give %s%s a value before it is read, or %s.", place.text, others,
            cell >= CONSOLE_CARTRIDGE_CELLS
                ? "check a signature and a checksum before trusting saved data"
                : "clear all RAM at start-up if the Master System's picture is the right one");
    }
}

static void tell_cells(const teller_t *teller, int victim)
{
    enum { MOST_LISTED = 8 };
    const verdict_t *verdict = teller->verdict;
    cell_reads_t *reads = player_collect_reads(game_run_player(teller->game_run, 1), NULL);
    json_t *cells = json_array();
    for (size_t i = 0; i < MIN(verdict->part_count, MOST_LISTED); i++) {
        uint32_t cell = verdict->parts[i];
        const cell_read_t *read = cell_reads_find(reads, cell);
        story_say(
            teller->story, STORY_WHAT,
            "The game reads %s at %s before it has written it; here it holds $%02X.",
            place_text(teller->symbols, place_of_cell(cell)).text,
            place_text(teller->symbols, read ? place_of_reader(read) : (console_place_t){0}).text,
            setup_cell(&teller->game_run->setups[1], cell));
        json_array_append_new(cells, place_json(teller->symbols, place_of_cell(cell)));
    }
    json_object_set_new(teller->story->facts, "bytes", cells);
    advise_on_cells(teller, victim);
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (quirk != QUIRK_RAM && quirk != QUIRK_BOOT_REGISTERS && caused_by(teller, quirk))
            story_say(teller->story, STORY_ADVICE, "%s", quirk_table[quirk].advice);
    free(reads);
}

static void tell_video_memory(const teller_t *teller)
{
    unsigned uses = teller->game_run->records[1][teller->verdict->frame - 1].video_uses;
    story_say(teller->story, STORY_WHAT, "It uses %s that it never wrote.",
              uses & UNWRITTEN_BACKGROUND ? "background tiles or name table entries"
              : uses & UNWRITTEN_SPRITE   ? "sprite table entries or sprite tiles"
              : uses & UNWRITTEN_COLOUR   ? "palette entries"
                                          : "video memory");
}

/* Outlines the sprites on the line where the second side's collision flag rises. */
static void mark_collision(const teller_t *teller, int frame, console_t *console)
{
    player_t player = game_run_player(teller->game_run, 1);
    player_seek_console(&player, frame - 1, console);
    console_hold_buttons(console, (buttons_t)teller->game_run->controls[frame - 1]);
    console_trace_t trace;
    while (!(console->vdp.status & STATUS_COLLISION))
        if (console_step(console, NULL, NULL, &trace))
            return;
    sega_mark_sprites(teller->story, &console->vdp, frame);
    story_mark(teller->story, MARK_LINE, "collision flag", frame,
               (rect_t){0, console->vdp.line, VDP_WIDTH, 1});
    story_say(teller->story, STORY_WHAT, "The collision flag rises on line %d of frame %d.",
              console->vdp.line, frame);
}

/* The first frame from `first` on which only the second side read the collision flag; or 0. */
static int lone_collision(const teller_t *teller, int first)
{
    frame_record_t *const *records = teller->game_run->records;
    for (int frame = first; frame <= teller->game_run->judge.judged; frame++)
        if (records[1][frame - 1].flags_read & ~records[0][frame - 1].flags_read & STATUS_COLLISION)
            return frame;
    return 0;
}

void rom_describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    rom_t *rom = target->state;
    if (verdict->basis == BASIS_NAMED) {
        tell_named_fault(rom, input, verdict, story);
        return;
    }
    parts_t parts;
    trial_t trial = trial_for(verdict, &parts);
    bool late_verdict = strcmp(verdict->symptom, "hang") == 0 || !strcmp(verdict->symptom, "crash");
    trial.enough = late_verdict ? SEVERITY_NONE : SEVERITY_BUG;
    const teller_t teller = {target, &rom->symbols, verdict, rom_run_open(rom, input, &trial),
                             story};
    rom_run_play(teller.game_run, &trial, &target->counts);
    console_t *consoles = allocate(1, sizeof *consoles);

    /* A lasting difference often begins with a few pixels, or with a blank screen. */
    if (teller.game_run->judge.symptom >= SYMPTOM_DRIFT)
        story->telling_frame = teller.game_run->judge.worst.last;
    const int victim =
        verdict->severity == SEVERITY_BUG && strcmp(verdict->symptom, "video-mode") != 0
            ? tell_victim(&teller, &trial)
            : -1;
    if (victim < 0)
        tell_symptom(&teller);
    site_span_t span;
    if (verdict->switches & QUIRKS_OF_WATCH)
        tell_hazard(rom, input, verdict,
                    (quirk_t)__builtin_ctzll(verdict->switches & QUIRKS_OF_WATCH), story);
    else if (!(verdict->switches & SWITCHES_TOLD_BY_INSTRUCTION) &&
             site_of_verdict(rom, input, verdict, &span) && span.place.region != REGION_NOTHING)
        story_say(story, STORY_WHAT, "It comes from the instruction at %s.",
                  place_text(&rom->symbols, span.place).text);
    if (verdict->part_count > 0)
        tell_cells(&teller, victim);
    if (caused_by(&teller, QUIRK_VRAM))
        tell_video_memory(&teller);
    tell_switches(target, teller.game_run, verdict, story);
    trace_t trace = trace_follow(teller.game_run, verdict->frame);
    int collision =
        lone_collision(&teller, trace.source.kind ? trace.source.frame : verdict->frame);
    if (collision && verdict->switches & collision_switches)
        mark_collision(&teller, collision, consoles);
    if (victim >= 0 && caused_by(&teller, QUIRK_MEMORY_CONTROL))
        trace = (trace_t){0}; /* they part at whatever follows the write */
    tell_trace(&teller, &trace);
    if (verdict->switches & QUIRKS_OF_WATCH)
        story_say(story, STORY_EVIDENCE,
                  "It happens on every console. The second side is a twin that differs in this "
                  "alone, to show the harm.");
    else
        story_say(story, STORY_EVIDENCE,
                  "Shown by experiment: the second side is the %s, given only this of the %s.",
                  target->sides[0], side_name(&teller, 1));

    free(consoles);
    game_run_close(teller.game_run);
}
