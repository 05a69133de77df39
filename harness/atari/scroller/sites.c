#include "harness/atari/scroller/sites.h"

#include "harness/atari/scroller/fold_kinds.h"
#include "harness/atari/scroller/places.h"
#include "harness/atari/scroller/sprite_kinds.h"
#include "harness/base/memory.h"

enum { KNOWN_PLACES = 32, WORD_SIZE = 72 };

typedef enum { MOTION_UNTRIED, MOTION_NEEDED, MOTION_NOT_NEEDED } motion_t;

struct site_namer {
    scroll_runner_t *runner;
    scroll_play_t scratch;
    sprite_kinds_t kinds[MACHINE_COUNT][SPRITE_FAULTS];
    char folds[MACHINE_COUNT][WORD_SIZE]; /* empty until measured */
    int place_count;
    struct {
        sandbox_fault_t fault;
        source_place_t place;
    } places[KNOWN_PLACES];

    const scroll_play_t *play;
    motion_t motion[2]; /* for a wrong first line, and for a later one */
};

site_namer_t *site_namer_new(scroll_runner_t *runner)
{
    site_namer_t *namer = allocate(1, sizeof *namer);
    namer->runner = runner;
    return namer;
}

void site_namer_free(site_namer_t *namer)
{
    free(namer);
}

void site_namer_begin(site_namer_t *namer, const scroll_play_t *play)
{
    namer->play = play;
    namer->motion[0] = namer->motion[1] = MOTION_UNTRIED;
}

static const source_place_t *place_of(site_namer_t *namer, const sandbox_fault_t *fault)
{
    for (int i = 0; i < MIN(namer->place_count, KNOWN_PLACES); i++) {
        const sandbox_fault_t *known = &namer->places[i].fault;
        if (known->first_offset == fault->first_offset &&
            known->last_offset == fault->last_offset && known->block_offset == fault->block_offset)
            return &namer->places[i].place;
    }
    int slot = namer->place_count++ % KNOWN_PLACES;
    namer->places[slot].fault = *fault;
    namer->places[slot].place = locate_fault(&namer->runner->bench->plugin, fault);
    return &namer->places[slot].place;
}

/* Code that faults does so whichever machine runs it, so these sites name none. */
static void name_fault(site_namer_t *namer, scroll_sign_t *sign)
{
    const sandbox_fault_t *fault = &sign->fault;
    char *site = sign->site;
    const size_t size = sizeof sign->site;
    if (fault->kind == FAULT_REGISTER) {
        if (fault->value == REFUSED_WRITE)
            text_format(site, size, "register-%06X", sign->refused_write.address);
        else
            text_format(site, size, fault->value == REFUSED_TOO_MANY ? "too-many" : "blitter");
        return;
    }
    const source_place_t *place = place_of(namer, fault);
    if (*place->function)
        text_format(site, size, "%s", place->function);
    else if (fault->first_offset) /* a stripped library has nothing better */
        text_format(site, size, "offset-%X", fault->first_offset);
    else
        text_format(site, size, "%s", sign->wrong_cell.side == SIDE_STE ? "ste" : "stf");
    if (sign->cause == SCROLL_CRASH && *place->line_tag)
        text_append(site, size, "-%s", place->line_tag);
    else if (fault->kind == FAULT_PAST_STATE || fault->kind == FAULT_WROTE_LEVEL)
        text_append(site, size, fault->kind == FAULT_PAST_STATE ? "-state" : "-level");
    text_make_safe(site);
}

/* Whether the fault is in work that the two machines have in common. */
static bool is_common(const scroll_runner_t *runner, const scroll_sign_t *sign)
{
    const wrong_cell_t *wrong_cell = &sign->wrong_cell;
    if (sign->cause == SCROLL_WRONG_PALETTE)
        return true;
    if (runner->stf_copies_strip && sign->cause != SCROLL_WRONG_SCROLL &&
        (wrong_cell->side == SIDE_STE || wrong_cell->is_in_strip))
        return true;
    return wrong_cell->is_shared && rules_machines_show_alike(&runner->bench->rules);
}

static bool name_kind_on(site_namer_t *namer, int side, sprite_fault_t fault,
                         const wrong_cell_t *wrong_cell, int id, char word[WORD_SIZE])
{
    sprite_kinds_t *kinds = &namer->kinds[side][fault];
    if (!kinds->is_measured)
        measure_sprite_kinds(kinds, namer->runner, side, fault, &namer->scratch);
    return name_sprite_kind(kinds, &namer->runner->bench->rules, namer->play, id, wrong_cell->drawn,
                            word, WORD_SIZE);
}

/* Leaves `common` alone if none of the suspects is of a kind that always has the fault. */
static void name_sprites(site_namer_t *namer, const wrong_cell_t *wrong_cell, sprite_fault_t fault,
                         uint32_t suspects, char word[WORD_SIZE], bool *common)
{
    for (; suspects; suspects &= suspects - 1) {
        int id = __builtin_ctz(suspects);
        char other[WORD_SIZE];
        if (name_kind_on(namer, wrong_cell->side, fault, wrong_cell, id, word)) {
            *common = name_kind_on(namer, !wrong_cell->side, fault, wrong_cell, id, other) &&
                      !strcmp(word, other);
            return;
        }
    }
    text_format(word, WORD_SIZE, "some-sprites");
}

/* Whether the line is right if the camera has stood at the same place from the start. */
static bool needs_motion(site_namer_t *namer, const wrong_cell_t *wrong_cell)
{
    const machine_rules_t *machine = side_rules(namer->runner, wrong_cell->side);
    int cycle = 2 * machine->period; /* of two buffers */
    scroll_play_t *play = &namer->scratch;
    play->level = MAX(namer->play->level, 1);
    play->ram = namer->play->ram;
    play->actor_count = play->edit_count = 0;
    play->frame_count =
        wrong_cell->frame % cycle + cycle * ((machine->lag + machine->phase) / cycle + 2);
    for (int i = 0; i < play->frame_count; i++)
        play->camera[i] = namer->play->camera[wrong_cell->drawn - 1];
    scroll_runner_seek(namer->runner, play, 1u << wrong_cell->side, play->frame_count);
    errors_t errors;
    return !scroll_runner_find_errors(namer->runner, wrong_cell->side, &errors) ||
           !errors.lines[wrong_cell->line];
}

static void name_scroll(site_namer_t *namer, const wrong_cell_t *wrong_cell, char word[WORD_SIZE])
{
    /* An engine's own tiles may have blank lines, and then the first wrong line says nothing. */
    const rules_t *rules = &namer->runner->bench->rules;
    bool is_later = wrong_cell->line > rules->area.top && !rules->art->tile_count;
    if (namer->motion[is_later] == MOTION_UNTRIED)
        namer->motion[is_later] =
            needs_motion(namer, wrong_cell) ? MOTION_NEEDED : MOTION_NOT_NEEDED;
    text_format(word, WORD_SIZE, "%s%s", is_later ? "later-line" : "from-top",
                namer->motion[is_later] == MOTION_NEEDED ? "-moving" : "");
}

/* An STf that shares the STe's strip has the STe's folds. */
static const char *sprite_folds(site_namer_t *namer, const wrong_cell_t *wrong_cell, bool is_common)
{
    int side = is_common ? SIDE_STE : wrong_cell->side;
    if (!*namer->folds[side])
        name_sprite_folds(namer->runner, side, &namer->scratch, namer->folds[side], WORD_SIZE);
    return namer->folds[side];
}

void name_site(site_namer_t *namer, scroll_sign_t *sign, bool needs_sprites)
{
    const wrong_cell_t *wrong_cell = &sign->wrong_cell;
    if (sign->fault.kind != FAULT_NONE) {
        name_fault(namer, sign);
        return;
    }
    char word[WORD_SIZE] = "";
    bool common = is_common(namer->runner, sign);
    switch (sign->cause) {
    case SCROLL_FOLD:
        text_format(word, sizeof word, "%s",
                    needs_sprites ? sprite_folds(namer, wrong_cell, common) : "tile-edit");
        break;
    case SCROLL_MISSED_EDIT:
        text_format(word, sizeof word, needs_sprites ? "under-sprite" : "anywhere");
        break;
    case SCROLL_MISSING_SPRITE:
        name_sprites(namer, wrong_cell, SPRITE_MISSING,
                     wrong_cell->top_sprite < 0 ? 0 : 1u << wrong_cell->top_sprite, word, &common);
        break;
    case SCROLL_TRAIL:
        name_sprites(namer, wrong_cell, SPRITE_LEFT_BEHIND, wrong_cell->old_sprites, word, &common);
        break;
    case SCROLL_GUARD_IGNORED:
        name_sprites(namer, wrong_cell, SPRITE_NOT_HIDDEN, wrong_cell->hidden_sprites, word,
                     &common);
        break;
    case SCROLL_WRONG_SCROLL:
        name_scroll(namer, wrong_cell, word);
        break;
    case SCROLL_WRONG_PALETTE:
        text_format(word, sizeof word, "colour-%d", wrong_cell->wrong_colour);
        break;
    case SCROLL_UNEXPLAINED:
        return;
    default:
        break;
    }
    const char *machine = wrong_cell->side == SIDE_STE ? "ste" : "stf";
    if (common)
        text_format(sign->site, sizeof sign->site, "%s", *word ? word : "both");
    else
        text_format(sign->site, sizeof sign->site, "%s%s%s", machine, *word ? "-" : "", word);
}
