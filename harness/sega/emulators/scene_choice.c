/* One run of a core costs as much as hundreds on our own chip. So most inputs are the first of many
   scenes that we can judge to its end, and half also bring each switch in turn into play.
   A few are left as they come, since any scene may crash a core. */
#include "harness/sega/emulators/scene_choice.h"

#include "harness/base/memory.h"
#include "harness/sega/emulators/core_side.h"
#include "harness/sega/emulators/ignore_mask.h"

enum { MOST_TRIES = 150, UNCHOSEN_ONE_IN = 8 };

typedef struct {
    script_t script;
    scene_player_t player;
    ignore_mask_t mask;
    scene_cartridge_t cartridge;
} rehearsal_t;

static bool reaches(rehearsal_t *rehearsal, const sega_pair_t *pair, const scene_t *scene,
                    quirk_set_t aim)
{
    const script_t *script = &rehearsal->script;
    line_reading_t lines[VDP_LINES_PAL];
    script_from_scene(&rehearsal->script, scene, pair->pal);
    scene_player_start(&rehearsal->player, script,
                       &(scene_machine_t){&scene_model_chip, pair->quirks[0], pair->renderer});
    for (int frame = 0; frame < script->frames; frame++)
        scene_player_play_frame(&rehearsal->player, NULL, lines);
    return (rehearsal->player.vdp.quirks.consulted & aim) == aim;
}

static bool is_judged_to_its_end(rehearsal_t *rehearsal, const sega_pair_t *pair)
{
    const script_t *script = &rehearsal->script;
    quirk_set_t consulted = rehearsal->player.vdp.quirks.consulted;
    ignore_mask_assess(&rehearsal->mask, script, pair->machines[0],
                       consulted & core_blind_spots(pair->machines[0]));
    return rehearsal->mask.end == script->frames * rehearsal->mask.lines_per_frame;
}

static switches_t in_turn(switches_t choices, uint64_t turn)
{
    for (uint64_t skip = turn % __builtin_popcountll(choices); skip > 0; skip--)
        choices &= choices - 1;
    return choices & -choices;
}

void scene_choose(const target_t *target, const sega_pair_t *pair, rng_t *rng, uint64_t index,
                  scene_t *scene)
{
    rehearsal_t *rehearsal = allocate(1, sizeof *rehearsal);
    quirk_set_t aim = index % 2 ? in_turn(target->flippable, index / 2) : 0;
    int tries = index % UNCHOSEN_ONE_IN ? MOST_TRIES : 0;
    do
        scene_generate(target, rng, index, scene);
    while (tries-- > 0 &&
           !(reaches(rehearsal, pair, scene, aim) && is_judged_to_its_end(rehearsal, pair)));
    free(rehearsal);
}

/* Random tiles in both palettes, with half of all colours. */
static void make_colour_card(int half, scene_t *scene)
{
    *scene = scene_default;
    scene->noise = 1;
    for (int entry = 0; entry < VDP_CRAM_SIZE; entry++)
        scene->cram[entry] = (uint8_t)(half * VDP_CRAM_SIZE + entry);
}

void scene_choose_for_builds(const target_t *target, const sega_pair_t *pair, rng_t *rng,
                             uint64_t index, scene_t *scene)
{
    enum { COLOUR_CARDS = 2 };
    if (index < COLOUR_CARDS) {
        make_colour_card((int)index, scene);
        return;
    }
    rehearsal_t *rehearsal = allocate(1, sizeof *rehearsal);
    quirk_set_t aim = index % 2 ? in_turn(QUIRKS_OF_VDP, index / 2) : 0;
    for (int tries = 0;; tries++) {
        scene_generate(target, rng, index, scene);
        if (reaches(rehearsal, pair, scene, tries < MOST_TRIES ? aim : 0) &&
            scene_cartridge_fill(&rehearsal->cartridge, &rehearsal->script, (keeping_t){0},
                                 &(problem_t){0}))
            break;
    }
    free(rehearsal);
}
