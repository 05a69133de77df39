/* Tells where a scene's two sides part, and marks it on the pictures. */
#include "harness/sega/scene/recording.h"
#include "harness/sega/view.h"

enum { MOST_SPRITES_LISTED = 4 };

static void say_flag(const target_t *target, const divergence_t *divergence, const char *name,
                     unsigned bit, story_t *story)
{
    int raised = (divergence->values[1] & bit) != 0;
    story_say(story, STORY_WHAT,
              "On line %d of frame %d, a status read at cycle %d finds the %s flag set on the %s "
              "and clear on the %s.",
              divergence->line, divergence->frame, divergence->place, name, target->sides[raised],
              target->sides[!raised]);
}

static void say_reading(const target_t *target, const divergence_t *divergence, const char *port,
                        story_t *story)
{
    story_say(story, STORY_WHAT,
              "On line %d of frame %d, at cycle %d, the %s reads $%02X on the %s and $%02X on the "
              "%s.",
              divergence->line, divergence->frame, divergence->place, port, divergence->values[0],
              target->sides[0], divergence->values[1], target->sides[1]);
}

/* A broken core may leave any byte for a level. */
static void say_interrupt(const target_t *target, const divergence_t *divergence, story_t *story)
{
    const int asking = divergence->values[1] > divergence->values[0];
    story_say(story, STORY_WHAT,
              "On line %d of frame %d, by cycle %d, the %s asks for an interrupt, and the %s "
              "does not.",
              divergence->line, divergence->frame, divergence->place, target->sides[asking],
              target->sides[!asking]);
}

static void say_mode(const target_t *target, const divergence_t *divergence, story_t *story)
{
    quirk_t mode = __builtin_ctz(divergence->values[0] ^ divergence->values[1]);
    int entered = (divergence->values[1] & QUIRK_BIT(mode)) != 0;
    story_say(
        story, STORY_WHAT,
        "By line %d of frame %d the %s has displayed %s, and the %s has not. That mode is not "
        "drawn, so the pictures do not show it.",
        divergence->line, divergence->frame, target->sides[entered],
        mode == QUIRK_MODE5       ? "Mode 5"
        : mode == QUIRK_TMS_MODES ? "a TMS9918 mode"
                                  : "a broken text mode",
        target->sides[!entered]);
}

static void say_divergence(const target_t *target, const divergence_t *divergence, story_t *story)
{
    const uint32_t *values = divergence->values;
    switch (divergence->symptom) {
    case SYMPTOM_HEIGHT:
        story_say(story, STORY_WHAT, "Frame %d is %u lines tall on the %s and %u on the %s.",
                  divergence->frame, values[0], target->sides[0], values[1], target->sides[1]);
        break;
    case SYMPTOM_PICTURE:
        story_say(story, STORY_WHAT,
                  "The pictures of frame %d first differ on line %d, at x = %d: colour $%02X on "
                  "the %s and $%02X on the %s.",
                  divergence->frame, divergence->line, divergence->place, values[0],
                  target->sides[0], values[1], target->sides[1]);
        break;
    case SYMPTOM_DATA_READ:
        say_reading(target, divergence, "data port", story);
        break;
    case SYMPTOM_V_COUNTER:
        say_reading(target, divergence, "V counter", story);
        break;
    case SYMPTOM_STATUS_BITS:
        say_reading(target, divergence, "status port", story);
        break;
    case SYMPTOM_MODE:
        say_mode(target, divergence, story);
        break;
    case SYMPTOM_COLLISION:
        say_flag(target, divergence, "collision", STATUS_COLLISION, story);
        break;
    case SYMPTOM_OVERFLOW:
        say_flag(target, divergence, "overflow", STATUS_OVERFLOW, story);
        break;
    case SYMPTOM_FRAME_FLAG:
        say_flag(target, divergence, "frame", STATUS_FRAME, story);
        break;
    case SYMPTOM_INTERRUPT:
        say_interrupt(target, divergence, story);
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

static void mark_line(const divergence_t *divergence, int height, story_t *story)
{
    char label[48];
    const char *what = divergence->symptom == SYMPTOM_COLLISION  ? "collision flag, "
                       : divergence->symptom == SYMPTOM_OVERFLOW ? "overflow flag, "
                                                                 : "";
    text_format(label, sizeof label, "%sline %d", what, divergence->line);
    int y = divergence->line < height ? divergence->line : height - 1;
    story_mark(story, MARK_LINE, label, divergence->frame, (rect_t){0, y, VDP_WIDTH, 1});
}

void divergence_tell(const target_t *target, const divergence_t *divergence, const script_t *script,
                     const scene_machine_t *machine, switches_t flipped, story_t *story)
{
    if (divergence->symptom == SYMPTOM_NONE)
        return;
    scene_player_t player;
    scene_player_start(&player, script, machine);
    scene_player_run_to(&player, divergence->frame, divergence->line);
    const vdp_t *vdp = &player.vdp;

    say_divergence(target, divergence, story);
    say_sprites(vdp, sega_mark_sprites(story, vdp, divergence->frame), story);
    say_background(target, flipped, story);
    mark_line(divergence, vdp->height, story);
    json_object_set_new(
        story->facts, "values",
        json_pack("[I, I]", (json_int_t)divergence->values[0], (json_int_t)divergence->values[1]));
}
