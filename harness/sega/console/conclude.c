#include "harness/sega/console/conclude.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/sega/console/frame_rate.h"
#include "harness/sega/console/pad_reads.h"
#include "harness/sega/console/phase_counter.h"
#include "harness/sega/console/sites.h"
#include "models/common/util.h"
#include "models/sega/bios.h"

static const switches_t other_rate = QUIRK_BIT(QUIRK_FRAME_RATE);

static bool has_symptom(const verdict_t *verdict, const char *symptom)
{
    return strcmp(verdict->symptom, symptom) == 0;
}

/* A switch that only costs or saves some cycles makes a game late, and changes what R reads. */
static bool is_noise(const verdict_t *verdict)
{
    const switches_t seeds = QUIRK_BIT(QUIRK_RAM) | QUIRK_BIT(QUIRK_REFRESH_SEED);
    const switches_t delays = QUIRK_BIT(QUIRK_BOOT_REGISTERS) | QUIRK_BIT(QUIRK_PAD_PORT_BIT5) |
                              QUIRK_BIT(QUIRK_STATUS_BLANKING_BITS) |
                              QUIRK_BIT(QUIRK_STATUS_SPRITE_NUMBER);
    if (verdict->severity == SEVERITY_BUG)
        return false;
    /* Any sprite at the foot of the screen leaves a few pixels once, if the display then goes off.
     */
    if (verdict->switches == QUIRK_BIT(QUIRK_LINE_192_COLLISION) && !has_symptom(verdict, "sound"))
        return true;
    if (has_symptom(verdict, "random"))
        return !(verdict->switches & seeds);
    return has_symptom(verdict, "drift") ||
           (!has_symptom(verdict, "picture") && !(verdict->switches & ~delays));
}

/* One register bit can go wrong in one way on a Genesis and in another on an SMS1. */
static bool repeats_another(const verdicts_t *verdicts, const verdict_t *verdict)
{
    const switches_t first =
        verdict->switches == QUIRK_BIT(QUIRK_ZOOM_WIDTH_LIMIT) ? QUIRK_BIT(QUIRK_SPRITE_ZOOM)
        : verdict->switches & QUIRK_BIT(QUIRK_TALL_TEXT_MODE)  ? QUIRK_BIT(QUIRK_TALL_MODES)
                                                               : 0;
    if (!first)
        return false;
    if (has_symptom(verdict, "unfinished")) /* too soon to see the other */
        return true;
    for (const verdict_t *it = verdicts->items; it < verdicts->items + verdicts->count; it++)
        if (it->switches == first && it->severity >= verdict->severity)
            return true;
    return false;
}

static void drop_noise(target_t *target, const play_t *play, verdicts_t *verdicts)
{
    for (size_t i = verdicts->count; i-- > 0;) {
        const verdict_t *verdict = &verdicts->items[i];
        const bool of_pad_twin =
            verdict->switches & QUIRK_BIT(QUIRK_GENESIS_PAD) & ~target->flippable;
        if (is_noise(verdict) || repeats_another(verdicts, verdict) ||
            unset_local_is_only_a_phase(target->state, play, verdict) ||
            (of_pad_twin && !pad_is_misread(target, play, verdict)))
            verdicts_remove(verdicts, i);
    }
}

/* What a dead program does differs from machine to machine for no further reason. */
static void drop_effects(const solo_t *solo, const play_ending_t *ending, verdicts_t *verdicts)
{
    for (size_t i = verdicts->count; i-- > 0;) {
        parts_t parts;
        const trial_t trial = trial_for(&verdicts->items[i], &parts);
        if (verdicts->items[i].frame < ending->frame)
            continue;
        const play_ending_t theirs =
            ending_of(&(solo_t){solo->rom, solo->play, trial.flipped, &parts});
        if (theirs.kind >= ENDING_STOPPED && theirs.frame <= ending->frame + JUDGE_LAG_FRAMES)
            verdicts_remove(verdicts, i);
    }
}

static void add_named(verdicts_t *verdicts, verdict_t verdict, const char *cause,
                      switches_t switches)
{
    verdict.basis = BASIS_NAMED;
    verdict.against_a = true;
    verdict.switches = switches;
    verdict_add_cause(&verdict, cause);
    verdicts_add(verdicts, &verdict);
}

static verdict_t verdict_of_ending(const play_ending_t *ending, severity_t severity)
{
    verdict_t verdict =
        verdict_make(severity, ending->kind == ENDING_WILD ? "crash" : "hang", ending->frame, -1);
    site_name_instruction(verdict.site, ending_place(ending));
    return verdict;
}

static bool has_bug_of(const verdicts_t *verdicts, const char *cause)
{
    for (const verdict_t *it = verdicts->items; it < verdicts->items + verdicts->count; it++)
        if (it->severity == SEVERITY_BUG && strcmp(it->id, cause) == 0)
            return true;
    return false;
}

static void add_ending(verdicts_t *verdicts, const play_ending_t *ending, switches_t flipped)
{
    verdict_t verdict =
        verdict_of_ending(ending, ending->kind == ENDING_STILL ? SEVERITY_NOTE : SEVERITY_BUG);
    const char *cause = ending->kind == ENDING_WILD ? CAUSE_WILD_JUMP : CAUSE_FREEZE;
    if (ending->switched_memory_off) {
        cause = quirk_table[QUIRK_MEMORY_CONTROL].name;
    } else if (ending->stack_overflowed) {
        cause = quirk_table[QUIRK_STACK_OVERFLOW].name;
        site_name_instruction(verdict.site, ending->stack_holder);
    }
    if (!ending->stack_overflowed ||
        !has_bug_of(verdicts, cause)) /* its twin has shown it already */
        add_named(verdicts, verdict, cause, flipped);
}

static bool is_spared_by_other_ram(const solo_t *solo, const play_ending_t *ending)
{
    static const fill_t fills[] = {{.value = 0xFF}, {.seed = 1}};
    cell_reads_t *reads = game_collect_reads(&solo->rom->game, solo->play, 0, NULL);
    const bool reads_any = reads->count > 0;
    free(reads);
    if (!reads_any)
        return false;
    play_t *dirty = allocated(malloc(sizeof *dirty));
    *dirty = *solo->play;
    dirty->poke_count = 0;
    bool spared = false;
    for (size_t i = 0; i < COUNT_OF(fills) && !spared; i++) {
        dirty->fills[FILL_RAM] = dirty->fills[FILL_CARTRIDGE_RAM] = fills[i];
        spared = ending_is_spared(solo, ending,
                                  &(solo_t){solo->rom, dirty, .flipped = QUIRK_BIT(QUIRK_RAM)});
    }
    free(dirty);
    return spared;
}

/* An ending that some machine is spared is a finding of that machine's switches. Gives the doubt
   for a play that does not show that finding; or null if no machine is spared. */
static const char *doubt_if_spared(const target_t *target, const solo_t *solo,
                                   const play_ending_t *ending)
{
    switches_t consulted = 0;
    game_run_t *run = solo_play(solo);
    for (int i = 0; i < solo->play->frames; i++)
        consulted |= run->records[1][i].consulted;
    game_run_close(run);
    for (size_t i = 0; i <= target->twin_count; i++) {
        const switches_t flipped =
            i ? target->twins[i - 1].switches & consulted : target->flippable;
        if (flipped &&
            ending_is_spared(solo, ending, &(solo_t){solo->rom, solo->play, .flipped = flipped}))
            return "it dies on some machines, and the play is too short to say why";
    }
    return is_spared_by_other_ram(solo, ending) ? "it dies if RAM starts as zeros" : NULL;
}

/* The presses may lead to a fault there that they miss here, or that they only reach later. */
static void add_ending_at_other_rate(const solo_t *solo, const play_ending_t *ending,
                                     verdicts_t *verdicts)
{
    rom_t *rom = solo->rom;
    const switches_t genesis = rom->pair.quirks[0] ^ rom->pair.quirks[1];
    play_t *longer = play_lengthened(solo->play);
    if (ending_of(&(solo_t){rom, longer, .flipped = 0}).kind < ENDING_STOPPED &&
        !ending_is_spared(&(solo_t){rom, solo->play, .flipped = other_rate}, ending,
                          &(solo_t){rom, solo->play, .flipped = other_rate | genesis}))
        add_ending(verdicts, ending, other_rate);
    free(longer);
}

/* Gives whether the rate is to blame for how the play ends at the campaign's own. */
static bool check_frame_rate(const solo_t *solo, const play_ending_t *own, verdicts_t *verdicts)
{
    const rates_t rates = rates_compare(solo->rom, solo->play, own);
    const char *cause = quirk_table[QUIRK_FRAME_RATE].name;
    if (rates.victim >= 0) {
        add_named(verdicts, verdict_of_ending(&rates.endings[rates.victim], SEVERITY_BUG), cause,
                  other_rate);
    } else if (rates.garbled && !has_bug_of(verdicts, quirk_table[QUIRK_INTERRUPT_RACE].name)) {
        /* A race leaves its junk in another place at each rate. */
        verdict_t verdict = verdict_make(SEVERITY_BUG, "picture",
                                         MAX(rates.endings[0].frame, rates.endings[1].frame), -1);
        text_format(verdict.site, sizeof verdict.site, SITE_PICTURE);
        add_named(verdicts, verdict, cause, other_rate);
    } else if (own->kind < ENDING_STOPPED && rates.endings[1].kind >= ENDING_STOPPED) {
        add_ending_at_other_rate(solo, &rates.endings[1], verdicts);
    }
    return rates.victim == 0;
}

static const char *doubt_of_death(ending_kind_t kind)
{
    static const char *const doubts[] = {
        [ENDING_RESTARTS] = "it restarts over and over on both machines; look for a jump to $0000",
        [ENDING_STOPPED] =
            "it stops for good on both machines; the check with no options says where",
        [ENDING_WILD] = "it runs wild on both machines; the check with no options says where",
    };
    return doubts[kind];
}

static void check_ending(const target_t *target, const solo_t *solo, verdicts_t *verdicts)
{
    const rom_t *rom = solo->rom;
    play_ending_t own = ending_of(solo);
    if (own.kind >= ENDING_STOPPED)
        drop_effects(solo, &own, verdicts);
    if (own.kind == ENDING_ALIVE && own.frame && rom->checks_everything && solo_has_answered(solo))
        ending_try_buttons(solo, &own);
    if ((rom->checks_frame_rate && check_frame_rate(solo, &own, verdicts)) ||
        own.kind == ENDING_ALIVE)
        return;
    if (own.kind == ENDING_RESTARTS || !rom->checks_everything) {
        const ending_kind_t other =
            ending_of(&(solo_t){solo->rom, solo->play, .flipped = target->flippable}).kind;
        verdicts->doubt = other == ENDING_ALIVE ? NULL : doubt_of_death(MAX(own.kind, other));
        return;
    }
    const char *doubt = doubt_if_spared(target, solo, &own);
    if (!doubt)
        add_ending(verdicts, &own, 0);
    else if (own.kind >= ENDING_STOPPED && !verdicts_have_bug(verdicts))
        verdicts->doubt = doubt;
}

const char *rom_doubt_on_core(rom_t *rom, const play_t *play)
{
    const switches_t chip = (rom->game.switches[0] ^ rom->pair.quirks[0]) & ~QUIRKS_OF_POWER_ON;
    const solo_t solo = {rom, play, .flipped = chip | QUIRK_BIT(QUIRK_RAM)};
    return doubt_of_death(ending_of(&solo).kind);
}

void rom_conclude(target_t *target, const void *input, verdicts_t *verdicts)
{
    rom_t *rom = target->state;
    if (rom->game.has_base) { /* a solo is then played on the base */
        const ending_kind_t kind = ending_of(&(solo_t){rom, input, .flipped = 0}).kind;
        if (!verdicts->doubt && !verdicts_have_bug(verdicts))
            verdicts->doubt = doubt_of_death(kind);
        return;
    }
    drop_noise(target, input, verdicts);
    check_ending(target, &(solo_t){rom, input, .flipped = 0}, verdicts);
    if (rom->checks_everything && rom->header.answer != BIOS_ACCEPTS) {
        verdict_t verdict = verdict_make(SEVERITY_BUG, "refused", 1, -1);
        text_format(verdict.site, sizeof verdict.site, SITE_HEADER);
        add_named(verdicts, verdict, CAUSE_HEADER, 0);
    }
}
