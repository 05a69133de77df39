/* Tells where a scene's two sides part, and marks it on the pictures. */
#include "harness/targets/scene/recording.h"
#include "harness/targets/sega/view.h"

enum { MOST_SPRITES_LISTED = 4 };

static void say_flag(const target_t *target, const parting_t *parting, const char *name,
                     unsigned bit, story_t *story)
{
    int raised = (parting->values[1] & bit) != 0;
    story_say(story, STORY_WHAT,
              "On line %d of frame %d, a status read at cycle %d finds the %s flag set on the %s "
              "and clear on the %s.",
              parting->line, parting->frame, parting->place, name, target->sides[raised],
              target->sides[!raised]);
}

static void say_reading(const target_t *target, const parting_t *parting, const char *port,
                        story_t *story)
{
    story_say(story, STORY_WHAT,
              "On line %d of frame %d, at cycle %d, the %s reads $%02X on the %s and $%02X on the "
              "%s.",
              parting->line, parting->frame, parting->place, port, parting->values[0],
              target->sides[0], parting->values[1], target->sides[1]);
}

static void say_mode(const target_t *target, const parting_t *parting, story_t *story)
{
    quirk_t mode = __builtin_ctz(parting->values[0] ^ parting->values[1]);
    int entered = (parting->values[1] & QUIRK_BIT(mode)) != 0;
    story_say(story, STORY_WHAT,
              "By line %d of frame %d the %s has entered %s, and the %s has not. That mode is not "
              "drawn, so the pictures do not show it.",
              parting->line, parting->frame, target->sides[entered],
              mode == QUIRK_MODE5       ? "Mode 5"
              : mode == QUIRK_TMS_MODES ? "a TMS9918 mode"
                                        : "a broken text mode",
              target->sides[!entered]);
}

static void say_parting(const target_t *target, const parting_t *parting, story_t *story)
{
    const uint32_t *values = parting->values;
    switch (parting->symptom) {
    case SYMPTOM_HEIGHT:
        story_say(story, STORY_WHAT, "Frame %d is %u lines tall on the %s and %u on the %s.",
                  parting->frame, values[0], target->sides[0], values[1], target->sides[1]);
        break;
    case SYMPTOM_PICTURE:
        story_say(story, STORY_WHAT,
                  "The pictures of frame %d first differ on line %d, at x = %d: colour $%02X on "
                  "the %s and $%02X on the %s.",
                  parting->frame, parting->line, parting->place, values[0], target->sides[0],
                  values[1], target->sides[1]);
        break;
    case SYMPTOM_DATA_READ:
        say_reading(target, parting, "data port", story);
        break;
    case SYMPTOM_V_COUNTER:
        say_reading(target, parting, "V counter", story);
        break;
    case SYMPTOM_STATUS_BITS:
        say_reading(target, parting, "status port", story);
        break;
    case SYMPTOM_MODE:
        say_mode(target, parting, story);
        break;
    case SYMPTOM_COLLISION:
        say_flag(target, parting, "collision", STATUS_COLLISION, story);
        break;
    case SYMPTOM_OVERFLOW:
        say_flag(target, parting, "overflow", STATUS_OVERFLOW, story);
        break;
    case SYMPTOM_FRAME_FLAG:
        say_flag(target, parting, "frame", STATUS_FRAME, story);
        break;
    case SYMPTOM_INTERRUPT:
        story_say(story, STORY_WHAT,
                  "On line %d of frame %d, by cycle %d, the %s asks for an interrupt, and the %s "
                  "does not.",
                  parting->line, parting->frame, parting->place, target->sides[values[1]],
                  target->sides[values[0]]);
        break;
    case SYMPTOM_NONE:
        break;
    }
}

static void say_sprites(const vdp_t *vdp, uint64_t sprites, story_t *story)
{
    int count = __builtin_popcountll(sprites);
    if (count == 0)
        return;
    char places[160] = "";
    for (int listed = 0; sprites && listed < MOST_SPRITES_LISTED; sprites &= sprites - 1)
        text_append(places, sizeof places, "%s%d", listed++ ? ", " : "",
                    sega_sprite_area(vdp, __builtin_ctzll(sprites), false).x);
    story_say(story, STORY_WHAT, "That line holds %d sprite%s, at x = %s%s%s%s.", count,
              text_plural(count), places, sprites ? " and more" : "",
              vdp->regs[REG_MODE0] & MODE0_MASK ? "; x = 0 to 7 is masked" : "",
              vdp->regs[REG_MODE1] & MODE1_DISPLAY ? "" : "; the display is off");
}

static void say_background(const target_t *target, switches_t flipped, story_t *story)
{
    char names[512] = "";
    for (size_t row = 0; row < target->switch_count; row++)
        if (flipped & QUIRK_BIT(row))
            text_append(names, sizeof names, "%s%s", *names ? ", " : "",
                        target->switches[row].name);
    if (*names)
        story_say(story, STORY_WHAT,
                  "To show this difference by itself, the %s is made to follow the other side in: "
                  "%s.",
                  target->sides[0], names);
}

static void mark_line(const parting_t *parting, int height, story_t *story)
{
    char label[48];
    const char *what = parting->symptom == SYMPTOM_COLLISION  ? "collision flag, "
                       : parting->symptom == SYMPTOM_OVERFLOW ? "overflow flag, "
                                                              : "";
    text_format(label, sizeof label, "%sline %d", what, parting->line);
    int y = parting->line < height ? parting->line : height - 1;
    story_mark(story, MARK_LINE, label, parting->frame, (rect_t){0, y, VDP_WIDTH, 1});
}

void parting_tell(const target_t *target, const parting_t *parting, const script_t *script,
                  const scene_machine_t *machine, switches_t flipped, story_t *story)
{
    if (parting->symptom == SYMPTOM_NONE)
        return;
    player_t player;
    player_start(&player, script, machine);
    player_run_to(&player, parting->frame, parting->line);
    const vdp_t *vdp = &player.vdp;

    say_parting(target, parting, story);
    say_sprites(vdp, sega_mark_sprites(story, vdp, parting->frame), story);
    say_background(target, flipped, story);
    mark_line(parting, vdp->height, story);
    json_object_set_new(
        story->facts, "values",
        json_pack("[I, I]", (json_int_t)parting->values[0], (json_int_t)parting->values[1]));
}
