/* The target `sms`: generated scenes on two Sega machines. */
#include <string.h>

#include "harness/sega/pair.h"
#include "harness/sega/scene/input.h"
#include "harness/sega/scene/scene_pair.h"

static bool claims(const char *name, const json_t *settings)
{
    (void)settings;
    return strcmp(name, "sms") == 0;
}

static bool open_scenes(target_t *target, fields_t *settings, problem_t *problem)
{
    sega_pair_t pair;
    if (!scene_pair_takes_one_name(target, problem) || !sega_pair_open(&pair, target, settings))
        return false;
    const scene_machine_t machines[2] = {{&scene_model_chip, pair.quirks[0], pair.renderer},
                                         {&scene_model_chip, pair.quirks[1], pair.renderer}};
    target->state = scene_pair_new(machines, pair.pal);
    target->switch_count = __builtin_popcountll(QUIRKS_OF_VDP);
    target->flippable &= QUIRKS_OF_VDP;
    target->gate_runs = 20000;
    text_format(target->title, sizeof target->title, "Generated Mode 4 scenes%s",
                pair.pal ? " (PAL)" : "");
    return true;
}

const target_kind_t sms_kind = {
    .name = "sms",
    .subject = "scenes on two Sega video chips",
    .bundled = (const char *const[]){"sms", NULL},
    .settings = (const option_t[]){SEGA_PAIR_OPTIONS, {0}},
    .claims = claims,
    .open = open_scenes,
    .close = scene_pair_close,
    .input = &scene_input,
    .compare = scene_pair_compare,
    .describe = scene_pair_describe,
};
