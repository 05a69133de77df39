/* The target `self-check`: generated scenes on the plain renderer and on a fast one. No switch
   differs, so any difference is a fault of ours. */
#include <string.h>

#include "harness/sega/pair.h"
#include "harness/sega/scene/input.h"
#include "harness/sega/scene/scene_pair.h"

/* No console is like this, but it gives the renderers every kind of line that any of them does. */
static const char every_feature[] =
    "sms1+tall-modes+no-tall-text-mode+mask-collision+line-192-collision";

static bool claims(const char *name, const json_t *settings)
{
    (void)settings;
    return strcmp(name, "self-check") == 0;
}

static bool open_self_check(target_t *target, fields_t *settings, problem_t *problem)
{
    quirk_set_t quirks =
        sega_machine_quirks(sega_field_machine(settings, "machine", every_feature));
    renderer_t fast = field_renderer(settings, "renderer", renderer_best());
    bool pal = field_flag(settings, "pal", false);
    if (fast == RENDERER_PLAIN)
        field_refuse(settings, "renderer", "plain is the reference itself; give portable or avx2");
    if (problem_is_set(problem) || !scene_pair_takes_one_name(target, problem))
        return false;

    const scene_machine_t machines[2] = {{&scene_model_chip, quirks, RENDERER_PLAIN},
                                         {&scene_model_chip, quirks, fast}};
    target->state = scene_pair_new(machines, pal);
    target->gate_runs = 5000;
    text_format(target->title, sizeof target->title, "The fast renderer against the plain one");
    for (int side = 0; side < 2; side++)
        text_format(target->sides[side], sizeof target->sides[side], "%s renderer",
                    renderer_names[machines[side].renderer]);
    return true;
}

const target_kind_t self_check_kind = {
    .name = "self-check",
    .subject = "a check of twinbeam's own renderers",
    .bundled = (const char *const[]){"self-check", NULL},
    .settings =
        (const option_t[]){
            {"renderer", OPTION_TEXT, "NAME",
             "portable or avx2 (default: the fastest that runs here)"},
            {"machine", OPTION_TEXT, "MACHINE",
             "the console that both sides are: sms1, sms2 or pbc, with any +SWITCH or +no-SWITCH"},
            SEGA_PAL_OPTION,
            {0},
        },
    .claims = claims,
    .open = open_self_check,
    .close = scene_pair_close,
    .input = &scene_input,
    .compare = scene_pair_compare,
    .describe = scene_pair_describe,
};
