#include "harness/sega/console/twins.h"

#include "harness/sega/console/frame_rate.h"

static twin_t *add_twin(target_t *target, switches_t switches, const char *name)
{
    twin_t *twin = &target->twins[target->twin_count++];
    *twin = (twin_t){.switches = switches, .one_cause = true};
    text_format(twin->name, sizeof twin->name, "%s", name);
    return twin;
}

/* What is unknown of the SMS2 is as on the Genesis, so the SMS1 is taken as it is beside that. */
static switches_t sms1_differences(const sega_pair_t *pair)
{
    quirk_set_t sides[2];
    sega_machine_pair_quirks((sega_machine_t[]){{.model = MACHINE_SMS1}, {.model = MACHINE_PBC}},
                             pair->opted_in, sides);
    /* Both show junk in that gap, and neither junk is the right one. */
    return (sides[0] ^ pair->quirks[0]) & ~QUIRK_BIT(QUIRK_GAP_SPRITE_ATTRIBUTES);
}

void twins_open(target_t *target, rom_t *rom)
{
    const switches_t rate = QUIRK_BIT(QUIRK_FRAME_RATE), pad = QUIRK_BIT(QUIRK_GENESIS_PAD);
    rom->checks_everything =
        !json_object_get(target->settings, "pair") && !json_object_get(target->settings, "base");
    rom->checks_frame_rate = rom->checks_everything || target->flippable & rate;
    rom->pair.watched = rom->checks_everything || target->flippable & QUIRKS_OF_WATCH;
    if (target->flippable & rate) { /* frame_rate.c compares these */
        rom->pair.quirks[0] &= ~rate;
        rom->pair.quirks[1] &= ~rate;
        target->flippable &= ~rate;
    }
    if (rom->checks_frame_rate)
        add_twin(target, rate,
                 rate_of_side(rom, 1) == 50 ? "console at 50 Hz" : "console at 60 Hz");
    if (!rom->checks_everything)
        return;
    add_twin(target, QUIRK_BIT(QUIRK_STACK_OVERFLOW), "twin with a separate stack")->repairs = true;
    add_twin(target, QUIRK_BIT(QUIRK_INTERRUPT_RACE), "twin that keeps the address")->repairs =
        true;
    add_twin(target, QUIRK_BIT(QUIRK_UNSET_LOCAL), "twin with other unset bytes");
    add_twin(target, sms1_differences(&rom->pair), machine_model_title(MACHINE_SMS1))->one_cause =
        false;
    add_twin(target, pad, "console with 3-button pads");
    add_twin(target, pad | QUIRK_BIT(QUIRK_SIX_BUTTON_PAD), "console with 6-button pads");
}
