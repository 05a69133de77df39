/* Whether a verdict on this build is the fault that a kept case showed on its own. Addresses say
   nothing: after a rebuild one may belong to the next variable, or to another routine. */
#include <string.h>

#include "harness/sega/console/kept_game.h"
#include "harness/sega/console/sites.h"
#include "models/common/util.h"

/* Bytes from where an instruction was found, within which an edit may have moved the fault. */
enum { NEAR_INTACT = 8, NEAR_GAP = 24 };

/* "ram:C100", "cartridge-ram:0010-001F". False for any other cause. */
static bool cells_of_cause(const char *cause, cell_range_t *range)
{
    const char *colon = strchr(cause, ':');
    if (!colon)
        return false;
    char *end;
    long first = strtol(colon + 1, &end, 16), last = *end ? strtol(end + 1, NULL, 16) : first;
    long base = text_starts_with(cause, "ram:") ? -CONSOLE_RAM_ADDRESS : CONSOLE_CARTRIDGE_CELLS;
    *range = (cell_range_t){(uint16_t)(first + base), (uint16_t)(last - first + 1)};
    return true;
}

static bool blames_cell(const verdict_t *verdict, int cell)
{
    cell_range_t range;
    for (size_t i = 0; i < verdict->cause_count; i++)
        if (cells_of_cause(verdict->causes[i], &range) &&
            (unsigned)(cell - range.first) < range.count)
            return true;
    return false;
}

bool verdict_blames_ram(const verdict_t *verdict)
{
    for (size_t i = 0; i < verdict->cause_count; i++)
        if (strchr(verdict->causes[i], ':'))
            return true;
    return false;
}

/* Whether every switch among the causes of `a` is among those of `b`. */
static bool switches_within(const verdict_t *a, const verdict_t *b)
{
    for (size_t i = 0; i < a->cause_count; i++) {
        bool found = strchr(a->causes[i], ':');
        for (size_t j = 0; j < b->cause_count; j++)
            found |= strcmp(a->causes[i], b->causes[j]) == 0;
        if (!found)
            return false;
    }
    return true;
}

static bool has_same_switches(const verdict_t *a, const verdict_t *b)
{
    return switches_within(a, b) && switches_within(b, a) &&
           verdict_blames_ram(a) == verdict_blames_ram(b);
}

int kept_variable_cell(const rom_t *rom, const fault_site_t *site)
{
    if (site->cell == NO_CELL || !site->is_direct || site->location.how != LOCATED_INTACT)
        return NO_CELL;
    z80_instruction_t pointer = rom_instruction(&rom->file.cartridge, site->location.offset);
    int moved = pointer.operand + site->displacement - place_of_cell((uint32_t)site->cell).address;
    int cell = site->cell + moved;
    bool in_same_memory =
        (cell < CONSOLE_CARTRIDGE_CELLS) == (site->cell < CONSOLE_CARTRIDGE_CELLS);
    return cell >= 0 && cell < CONSOLE_CELLS && in_same_memory ? cell : NO_CELL;
}

/* Gives the offset of the instruction behind a verdict; false if it has none in the ROM. */
static bool offset_of_fault(const kept_case_t *kept, const void *input, const verdict_t *verdict,
                            uint32_t *offset)
{
    rom_t *rom = kept->target->state;
    site_span_t span;
    fault_site_t site;
    if (site_of_verdict(rom, input, verdict, &span)) {
        *offset = span.place.offset;
        return span.place.region == REGION_ROM;
    }
    if (verdict->part_count == 0 ||
        !evidence_variable_site(rom, input, verdict, verdict->parts[0], &site))
        return false;
    *offset = site.location.offset;
    return true;
}

/* "ram:_lives+2" may be a variable without a symbol, which moves by itself. */
static bool alias_is_exact(const verdict_t *verdict)
{
    for (const char *plus = verdict->alias; (plus = strchr(plus, '+')); plus++)
        if (plus[1] >= '0' && plus[1] <= '9')
            return false;
    return verdict->alias[0];
}

/* Whether the harm begins when it did, counting from the first press. */
static bool is_as_soon(const kept_case_t *kept, const play_t *input, const verdict_t *verdict)
{
    const play_t *old = kept->input;
    int shift = old->press_count && input->press_count
                    ? input->presses[0].frame - old->presses[0].frame
                    : 0;
    return MIN(abs(verdict->frame - kept->verdict->frame),
               abs(verdict->frame - shift - kept->verdict->frame)) <= JUDGE_LAG_FRAMES;
}

static bool is_same_without_sites(const kept_case_t *kept, const void *input,
                                  const verdict_t *verdict)
{
    if (!verdict_blames_ram(verdict) || (verdict->alias[0] && kept->verdict->alias[0]))
        return verdict_matches(verdict, kept->verdict) &&
               (!text_starts_with(kept->verdict->site, "sprite") ||
                verdict_is_same_fault(verdict, kept->verdict));
    return verdict_matches(verdict, kept->verdict) && is_as_soon(kept, input, verdict);
}

bool kept_game_is_fault(const kept_case_t *kept, const void *input, const verdict_t *verdict)
{
    const game_evidence_t *evidence = &((const kept_game_t *)kept->state)->evidence;
    const verdict_t *old = kept->verdict;
    if (kept->same_build)
        return verdict_is_same_fault(old, verdict);
    if (!has_same_switches(old, verdict))
        return false;
    if (site_is_one_of_a_kind(old->site))
        return strcmp(old->site, verdict->site) == 0;
    if (alias_is_exact(old) && alias_is_exact(verdict) && strcmp(old->alias, verdict->alias) == 0)
        return true;
    if (evidence->site_count == 0)
        return is_same_without_sites(kept, input, verdict);
    console_place_t place;
    const char *name = strchr(old->alias, ':');
    if (alias_is_exact(old) && alias_is_exact(verdict) && name &&
        symbols_find(&((const rom_t *)kept->target->state)->symbols, name + 1, &place))
        return blames_cell(verdict, (int)cell_of_place(place));

    uint32_t offset;
    bool has_offset = offset_of_fault(kept, input, verdict, &offset), is_placed = false;
    for (const fault_site_t *it = evidence->sites; it < evidence->sites + evidence->site_count;
         it++) {
        int cell = kept_variable_cell(kept->target->state, it);
        is_placed |= cell != NO_CELL;
        if (cell != NO_CELL
                ? blames_cell(verdict, cell)
                : has_offset && it->location.how == LOCATED_INTACT && it->location.offset == offset)
            return true;
    }
    return !is_placed && old->alias[0] && strcmp(old->alias, verdict->alias) == 0;
}

bool kept_game_may_be_fault(const kept_case_t *kept, const void *input, const verdict_t *verdict)
{
    const game_evidence_t *evidence = &((const kept_game_t *)kept->state)->evidence;
    const verdict_t *old = kept->verdict;
    if (kept->same_build || verdict_blames_ram(old) != verdict_blames_ram(verdict) ||
        !(switches_within(old, verdict) || switches_within(verdict, old)))
        return false;
    if (evidence->site_count == 0)
        return verdict_blames_ram(old)
                   ? !(old->alias[0] && verdict->alias[0]) && is_as_soon(kept, input, verdict)
                   : true;
    uint32_t offset;
    if (!offset_of_fault(kept, input, verdict, &offset))
        return true;
    for (const fault_site_t *it = evidence->sites; it < evidence->sites + evidence->site_count;
         it++) {
        int cell = kept_variable_cell(kept->target->state, it);
        long away = labs((long)offset - (long)it->location.offset);
        bool in_routine = offset >= it->routine.first && offset < it->routine.end;
        if (cell != NO_CELL                       ? blames_cell(verdict, cell)
            : it->location.how == LOCATED_INTACT  ? away <= NEAR_INTACT
            : it->routine.end > it->routine.first ? in_routine
            : it->location.how == LOCATED_GAP     ? away <= NEAR_GAP
                                                  : true)
            return true;
    }
    return false;
}
