/* One run of a core costs as much as hundreds on our own chip. So most inputs are the first of many
   scenes that we can judge to its end, and half also bring a switch, taken at random, into play.
   A few are left as they come, since any scene may crash a core. */
#include "harness/targets/libretro/scene_choice.h"

#include "harness/base/memory.h"
#include "harness/targets/libretro/core_side.h"
#include "harness/targets/libretro/trust.h"

enum { MOST_TRIES = 150, UNCHOSEN_ONE_IN = 8 };

typedef struct {
    script_t script;
    player_t player;
    trust_t trust;
} rehearsal_t;

static bool is_worth_it(rehearsal_t *rehearsal, const sega_pair_t *pair, const scene_t *scene,
                        quirk_set_t aim)
{
    const script_t *script = &rehearsal->script;
    line_reading_t lines[VDP_LINES_PAL];
    script_from_scene(&rehearsal->script, scene, pair->pal);
    player_start(&rehearsal->player, script,
                 &(scene_machine_t){&scene_model_chip, pair->quirks[0], pair->renderer});
    for (int frame = 0; frame < script->frames; frame++)
        player_play_frame(&rehearsal->player, NULL, lines);
    quirk_set_t consulted = rehearsal->player.vdp.quirks.consulted;
    if ((consulted & aim) != aim)
        return false;
    trust_assess(&rehearsal->trust, script, pair->quirks[0],
                 consulted & core_blind_spots(pair->machines[0]));
    return rehearsal->trust.end == script->frames * rehearsal->trust.lines_per_frame;
}

static switches_t one_of(switches_t choices, rng_t *rng)
{
    for (uint32_t skip = rng_below(rng, __builtin_popcountll(choices)); skip > 0; skip--)
        choices &= choices - 1;
    return choices & -choices;
}

void scene_choose(const target_t *target, const sega_pair_t *pair, rng_t *rng, uint64_t index,
                  scene_t *scene)
{
    rehearsal_t *rehearsal = allocate(1, sizeof *rehearsal);
    quirk_set_t aim = index % 2 ? one_of(target->flippable, rng) : 0;
    int tries = index % UNCHOSEN_ONE_IN ? MOST_TRIES : 0;
    do
        scene_generate(target, rng, index, scene);
    while (tries-- > 0 && !is_worth_it(rehearsal, pair, scene, aim));
    free(rehearsal);
}
