/* Takes a game's kept case to its fault on another build: see harness/core/reach.h. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/game/retime.h"
#include "harness/sega/console/kept_game.h"
#include "harness/sega/console/sites.h"
#include "models/common/util.h"

static json_t *record(target_t *target, const void *input, const verdict_t *verdict)
{
    game_evidence_t *evidence = allocate(1, sizeof *evidence);
    evidence_record(target, input, verdict, evidence);
    json_t *json = evidence_to_json(evidence, verdict);
    free(evidence);
    return json;
}

static void open_kept(kept_case_t *kept, fields_t *fields)
{
    kept_game_t *state = kept->state = allocate(1, sizeof *state);
    state->has_evidence = fields->object != NULL;
    if (state->has_evidence)
        evidence_from_fields(kept->target->state, fields, &state->evidence);
}

/* The case's bytes go where their variables are now. */
static void move_pokes(const kept_case_t *kept, play_t *input)
{
    const game_evidence_t *evidence = &((const kept_game_t *)kept->state)->evidence;
    const play_t *old = kept->input;
    for (const fault_site_t *it = evidence->sites; it < evidence->sites + evidence->site_count;
         it++) {
        int cell = kept_variable_cell(kept->target->state, it);
        for (int i = 0; i < old->poke_count && cell != NO_CELL; i++)
            if (old->pokes[i].cell == (uint32_t)it->cell)
                play_poke(input, (uint32_t)cell, old->pokes[i].value);
    }
}

/* With all of RAM holding the harmful value, the variable has it wherever it has gone. */
static void dirty_ram(const kept_case_t *kept, play_t *input)
{
    if (!verdict_blames_ram(kept->verdict))
        return;
    for (int i = input->poke_count; i-- > 0;) {
        bool in_ram = input->pokes[i].cell < CONSOLE_CARTRIDGE_CELLS;
        input->fills[in_ram ? FILL_RAM : FILL_CARTRIDGE_RAM] =
            (fill_t){.value = input->pokes[i].value};
    }
    move_pokes(kept, input);
}

/* A play proves nothing about a variable that it leaves clean. */
static bool is_dirty_enough(const kept_case_t *kept, const play_t *input)
{
    play_t *dirtied = allocated(malloc(sizeof *dirtied));
    *dirtied = *(const play_t *)kept->input;
    dirty_ram(kept, dirtied);
    bool same = play_power_on_hash(input) == play_power_on_hash(dirtied);
    free(dirtied);
    return same;
}

static void cue(const kept_case_t *kept, bool impatient, play_t *input)
{
    kept_game_t *state = kept->state;
    if (!impatient && state->has_cued) {
        *input = state->cued;
        return;
    }
    dirty_ram(kept, input);
    retime_by_cues(kept->target->state, &state->evidence.landmarks, impatient, input);
    if (!impatient) {
        state->cued = *input;
        state->has_cued = true;
    }
}

typedef enum { ON_CUE, IMPATIENTLY } cueing_t;

/* The first few vary a play that has got there, in case the fault is only a little harder to meet
   than it was. After these come those for a game that the cues do not fit. */
static const struct {
    cueing_t timing;
    retiming_t retiming;
    fill_t fill; /* for a fault in RAM, in place of the case's value; or zeros */
} attempts[] = {
    {ON_CUE, {0}, {0}},
    {ON_CUE, {.shift = 1}, {0}},
    {ON_CUE, {.shift = 2}, {.value = 0xFF}},
    {ON_CUE, {.shift = 3}, {.seed = 1}},
    {ON_CUE, {.shift = 12, .hold = 8, .spacing = 8}, {0}},
    {IMPATIENTLY, {0}, {0}},
    {ON_CUE, {.shift = 60, .hold = 30, .spacing = 60}, {0}},
};

static offer_t attempt(const kept_case_t *kept, size_t step, void *any_input)
{
    play_t *input = any_input;
    if (step >= COUNT_OF(attempts)) {
        dirty_ram(kept, input);
        return retime_attempt(kept, step - COUNT_OF(attempts), input);
    }
    cue(kept, attempts[step].timing == IMPATIENTLY, input);
    input->frames += SPARE_FRAMES;
    retime(input, attempts[step].retiming);
    const fill_t fill = attempts[step].fill;
    if ((fill.seed || fill.value) && verdict_blames_ram(kept->verdict)) {
        input->fills[FILL_RAM] = input->fills[FILL_CARTRIDGE_RAM] = fill;
        input->poke_count = 0;
    }
    return OFFER_MADE;
}

static bool arrives(const kept_case_t *kept, const void *any_input)
{
    const kept_game_t *state = kept->state;
    const play_t *input = any_input;
    if (strcmp(kept->verdict->site, SITE_HEADER) == 0)
        return true;
    if (!is_dirty_enough(kept, input))
        return false;
    if (!state->has_evidence)
        return kept_game_arrives_unaided(kept, input);
    int arrival = kept_game_arrival(kept, input, false);
    return arrival > 0 && input->frames - arrival >= state->evidence.frames_after;
}

static void borrow(const kept_case_t *kept, void *any_input)
{
    play_t *input = any_input;
    retime_borrow(kept, input);
    dirty_ram(kept, input);
}

static json_t *adopt(const kept_case_t *kept, const void *input)
{
    const kept_game_t *state = kept->state;
    rom_t *rom = kept->target->state;
    int arrival = kept_game_arrival(kept, input, true);
    if (!arrival)
        return NULL;
    game_evidence_t *evidence = allocated(malloc(sizeof *evidence));
    *evidence = state->evidence;
    evidence->site_count = 0;
    for (size_t i = 0; i < state->evidence.site_count; i++)
        if (state->evidence.sites[i].location.how != LOCATED_NOWHERE)
            evidence->sites[evidence->site_count++] = state->evidence.sites[i];
    int last = ((const play_t *)input)->frames - SPARE_FRAMES;
    evidence_record_route(rom, input, CLAMP(last, 1, arrival), evidence);
    json_t *json = evidence_to_json(evidence, kept->verdict);
    free(evidence);
    return json;
}

const reach_kind_t rom_reach = {
    .record = record,
    .open = open_kept,
    .has_code = kept_game_has_code,
    .attempt = attempt,
    .arrives = arrives,
    .is_fault = kept_game_is_fault,
    .may_be_fault = kept_game_may_be_fault,
    .borrow = borrow,
    .adopt = adopt,
    .shift = retime_shift,
};
