/* The story of a finding in an Atari program. */
#include <string.h>

#include "harness/atari/emulators/findings.h"

enum { MAX_HOLDS_TOLD = 12 };

typedef struct {
    const target_t *target;
    const hatari_setup_t *setup;
    const seen_t *symptom;
    const char *unit; /* "tick" or "VBL" */
    story_t *story;
} hatari_teller_t;

static void tell_difference(const hatari_teller_t *teller)
{
    const seen_t *symptom = teller->symptom;
    rect_t area = symptom->area;
    story_say(teller->story, STORY_WHAT,
              "The pictures differ on %d %s%s from %s %d, at first within x %d-%d, y %d-%d.",
              symptom->count, teller->unit, text_plural((uint64_t)symptom->count), teller->unit,
              symptom->tick, area.x, area.x + area.width - 1, area.y, area.y + area.height - 1);
    story_mark(teller->story, MARK_AREA, "differs", symptom->tick, area);
    json_object_set_new(teller->story->facts, "area",
                        json_pack("{s:i, s:i, s:i, s:i}", "x", area.x, "y", area.y, "width",
                                  area.width, "height", area.height));
}

static void tell_crash(const hatari_teller_t *teller)
{
    const seen_t *symptom = teller->symptom;
    const ending_t *ending = &symptom->ending;
    const prg_t *prg = &teller->setup->sides[symptom->side].prg;
    char place[2 * PRG_NAME_SIZE];
    prg_symbol_t symbol;
    text_format(place, sizeof place, "$%06X", ending->address);
    if (ending->offset >= 0 && ending->offset < prg_memory_size(prg)) {
        uint32_t offset = (uint32_t)ending->offset;
        text_append(place, sizeof place, ", offset $%X", offset);
        if (prg_symbol_before(prg, offset, &symbol))
            text_append(place, sizeof place, ", %s+$%X", symbol.name, offset - symbol.offset);
    }
    story_say(teller->story, STORY_WHAT, "%s: the program crashes (%s) near %s.",
              teller->target->sides[symptom->side], ending->fault, place);
    story_say(teller->story, STORY_ADVICE, "%s%s",
              strcmp(ending->fault, "bus-error") == 0
                  ? "Check the pointers used there. On an STf, the blitter, DMA sound and joypad "
                    "registers give a bus error too."
                  : "Check the pointers and the stack there.",
              teller->setup->sides[symptom->side].tos
                  ? ""
                  : " If the program relies on TOS, give --tos.");
}

static void tell_ending(const hatari_teller_t *teller, const char *what)
{
    const seen_t *symptom = teller->symptom;
    story_say(teller->story, STORY_WHAT, "%s: after %s %d the program %s.",
              teller->target->sides[symptom->side], teller->unit, symptom->ending.tick, what);
}

static void tell_symptom(const hatari_teller_t *teller, seen_kind_t kind)
{
    story_t *story = teller->story;
    if (teller->symptom->count)
        tell_difference(teller);
    switch (kind) {
    case SEEN_EDGE:
        story_say(story, STORY_ADVICE,
                  "It comes in from the side. In a scroll buffer that folds, that is how a sprite "
                  "drawn or erased outside the valid columns shows: clip both to them. If one side "
                  "hides overhanging sprites on purpose, declare it with --guard.");
        break;
    case SEEN_CRASH:
        tell_crash(teller);
        break;
    case SEEN_HANG:
        tell_ending(teller, "stops, while the other side goes on");
        break;
    case SEEN_EXIT:
        tell_ending(teller, "quits, while the other side does not");
        break;
    case SEEN_STALL:
        tell_ending(teller, "stops for half a minute, even with fire pressed. So does the "
                            "other side: it has hung, or waits for a key");
        break;
    case SEEN_FLICKER:
        story_say(story, STORY_ADVICE,
                  "A bug must show %d times. To count this, give --lasting %d. If a side shows a "
                  "screen that is old or half drawn, its base may have been written just after the "
                  "shifter latched it: write it in the VBL handler.",
                  teller->setup->lasting, teller->symptom->count);
        break;
    case SEEN_GUARD:
        story_say(
            story, STORY_WHAT,
            "On %s %d the pictures differ only near the edges, where the guard hides sprites.",
            teller->unit, teller->symptom->tick);
        story_say(story, STORY_ADVICE,
                  "A fault that stays so near an edge would look the same. To compare every pixel, "
                  "make both sides hide the same sprites, as with --guard-variable.");
        break;
    case SEEN_OUT_OF_STEP:
        story_say(
            story, STORY_WHAT,
            "The sides do not keep the same pace, so a correct program would differ here too. "
            "From here on, only a crash can be found.");
        break;
    default:
        break;
    }
}

static void tell_junk(const hatari_teller_t *teller)
{
    story_say(teller->story, STORY_WHAT, "With free RAM cleared, this does not happen.");
    story_say(teller->story, STORY_ADVICE, "Clear screens and buffers before using them.%s",
              teller->setup->sides[0].prg.fast_load
                  ? ""
                  : " TOS does so itself for a program without the fast-load flag, but packers and "
                    "loaders do not; to rely on TOS, give --clean-ram.");
}

static void tell_play(const hatari_teller_t *teller, const play_t *play)
{
    for (int i = 0; i < play->press_count && i < MAX_HOLDS_TOLD; i++) {
        const press_t *press = &play->presses[i];
        story_say(teller->story, STORY_TRAIL, "Joystick, %ss %d-%d: %s.", teller->unit,
                  press->frame, press->frame + press->length - 1,
                  controls_text(play->format, press->held).text);
    }
    if (play->press_count == 0)
        story_say(teller->story, STORY_TRAIL, "Joystick, %ss 1-%d: none.", teller->unit,
                  play->frames);
    if (play->press_count > MAX_HOLDS_TOLD)
        story_say(teller->story, STORY_TRAIL, "The case file holds the rest.");
}

static void tell_evidence(const hatari_teller_t *teller, const verdict_t *verdict)
{
    const hatari_setup_t *setup = teller->setup;
    bool repeats = !text_ends_with(verdict->symptom, LABEL_UNREPEATABLE);
    story_say(teller->story, STORY_EVIDENCE, "%s",
              repeats ? "Seen on Hatari, and again on a replay."
                      : "Unrepeatable: seen once on Hatari, but not on a replay.");
    if (!setup_is_exact(setup))
        story_say(teller->story, STORY_EVIDENCE,
                  "Inexact: compared by %s, with the joystick %s. For an exact comparison, give "
                  "--tick and --joystick.",
                  teller->unit,
                  setup->by_variable ? "written to its variable"
                                     : "sent through the keyboard port");
    json_object_set_new(teller->story->facts, "exact", json_boolean(setup_is_exact(setup)));
    json_object_set_new(teller->story->facts, "repeats", json_boolean(repeats));
}

void findings_describe(target_t *target, const void *input, const verdict_t *verdict,
                       story_t *story)
{
    const hatari_setup_t *setup = &((hatari_t *)target->state)->setup;
    judgement_t judgement = findings_observe(target, input, NULL);
    hatari_teller_t teller = {target, setup, NULL, setup->by_tick ? "tick" : "VBL", story};
    for (seen_kind_t kind = 0; kind < SEEN_KINDS; kind++) {
        const char *name = symptom_name(kind);
        teller.symptom = &judgement.symptoms[kind];
        if (teller.symptom->tick && text_starts_with(verdict->symptom, name))
            tell_symptom(&teller, kind);
    }
    if (strcmp(verdict->causes[0], CAUSE_RAM) == 0)
        tell_junk(&teller);
    tell_play(&teller, input);
    tell_evidence(&teller, verdict);
}
