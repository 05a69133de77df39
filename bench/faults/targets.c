/* The targets of the benchmark's own twinbeam: `sms` with a faulty side B, and users' files. */
#include <string.h>

#include "bench/faults/vdp.h"
#include "harness/sega/scene/input.h"
#include "harness/sega/scene/scene_pair.h"

extern const target_kind_t sms_kind, scroll_kind, rom_kind;

static bool claims(const char *name, const json_t *settings)
{
    (void)settings;
    return strcmp(name, FAULTY_VDP) == 0;
}

static bool open_faulty(target_t *target, fields_t *settings, problem_t *problem)
{
    json_t *names = field_texts(settings, "define", FAULT_COUNT), *name;
    fault_set_t planted = 0;
    size_t index;
    json_array_foreach (names, index, name) {
        fault_set_t named = faults_named(json_string_value(name));
        if (!named)
            return field_refuse(settings, "define", "\"%.40s\" is no fault; see bench/faults/vdp.c",
                                json_string_value(name));
        planted |= named;
    }
    if (!sms_kind.open(target, settings, problem))
        return false;
    scene_pair_replace_side_b(target, faulty_chip(planted));
    return true;
}

static const target_kind_t faulty_vdp_kind = {
    .name = FAULTY_VDP,
    .subject = "a video chip with planted faults",
    .bundled = (const char *const[]){FAULTY_VDP, NULL},
    .settings = (const option_t[]){{"define", OPTION_TEXTS, "FAULT", "a fault to plant"}, {0}},
    .claims = claims,
    .open = open_faulty,
    .close = scene_pair_close,
    .input = &scene_input,
    .compare = scene_pair_compare,
    .describe = scene_pair_describe,
};

const target_kind_t *const target_kinds[] = {&faulty_vdp_kind, &scroll_kind, &rom_kind, NULL};
