/* The target `sms`: generated scenes on two Sega machines. */
#include <string.h>

#include "harness/targets/cartridge/scene_export.h"
#include "harness/targets/scene/input.h"
#include "harness/targets/scene/stage.h"
#include "harness/targets/sega/pair.h"

static bool claims(const char *name, const json_t *settings)
{
    (void)settings;
    return strcmp(name, "sms") == 0;
}

static bool open_scenes(target_t *target, fields_t *settings, problem_t *problem)
{
    sega_pair_t pair;
    if (!stage_takes_one_name(target, problem) || !sega_pair_open(&pair, target, settings))
        return false;
    const scene_machine_t machines[2] = {{&scene_model_chip, pair.quirks[0], pair.renderer},
                                         {&scene_model_chip, pair.quirks[1], pair.renderer}};
    target->state = stage_new(machines, pair.pal);
    target->switch_count = __builtin_popcountll(QUIRKS_OF_VDP);
    target->flippable &= QUIRKS_OF_VDP;
    target->gate_runs = 20000;
    text_format(target->title, sizeof target->title, "Generated Mode 4 scenes%s",
                pair.pal ? " (PAL)" : "");
    return true;
}

const target_kind_t sms_kind = {
    .name = "sms",
    .bundled = (const char *const[]){"sms", NULL},
    .settings = (const option_t[]){SEGA_PAIR_OPTIONS, {0}},
    .claims = claims,
    .open = open_scenes,
    .close = stage_close,
    SCENE_INPUT_FUNCTIONS,
    .compare = stage_compare,
    .describe = stage_describe,
    .export_case = scene_pair_export,
    .export_forms = scene_export_forms,
    .confirm = scene_pair_confirm,
};
