#include "harness/sega/scene/recording.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/sega/scene/port_uses.h"
#include "harness/sega/view.h"
#include "models/common/util.h"

static void keep_earlier(divergence_t *first, divergence_t other)
{
    if (other.symptom != SYMPTOM_NONE &&
        (first->symptom == SYMPTOM_NONE || other.line < first->line))
        *first = other;
}

static divergence_t compare_pictures(const recorded_frame_t *a, const recorded_frame_t *b)
{
    int height = MIN(a->height, b->height);
    if (memcmp(a->pixels, b->pixels, height * VDP_WIDTH) != 0) {
        int at = 0;
        while (memcmp(a->pixels + at, b->pixels + at, VDP_WIDTH) == 0)
            at += VDP_WIDTH;
        while (a->pixels[at] == b->pixels[at])
            at++;
        return (divergence_t){
            SYMPTOM_PICTURE, 0, at / VDP_WIDTH, at % VDP_WIDTH, {a->pixels[at], b->pixels[at]}};
    }
    if (a->height != b->height)
        return (divergence_t){SYMPTOM_HEIGHT, 0, height, 0, {a->height, b->height}};
    return (divergence_t){0};
}

static scene_symptom_t status_symptom(unsigned differing_bits)
{
    return differing_bits & STATUS_COLLISION  ? SYMPTOM_COLLISION
           : differing_bits & STATUS_OVERFLOW ? SYMPTOM_OVERFLOW
           : differing_bits & STATUS_FRAME    ? SYMPTOM_FRAME_FLAG
                                              : SYMPTOM_STATUS_BITS;
}

static divergence_t compare_readings(const script_t *script, recording_t *const sides[2], int frame)
{
    for (size_t i = 0; i < script->access_count; i++) {
        const access_t *access = &script->accesses[i];
        uint8_t a = sides[0]->readings[i], b = sides[1]->readings[i];
        if (a == b || access->frame != frame)
            continue;
        scene_symptom_t symptom = access->kind == ACCESS_READ_DATA        ? SYMPTOM_DATA_READ
                                  : access->kind == ACCESS_READ_STATUS    ? status_symptom(a ^ b)
                                  : access->kind == ACCESS_READ_INTERRUPT ? SYMPTOM_INTERRUPT
                                                                          : SYMPTOM_V_COUNTER;
        return (divergence_t){symptom, 0, access->line, access->cycle, {a, b}};
    }
    return (divergence_t){0};
}

static divergence_t compare_lines(const line_reading_t *a, const line_reading_t *b, int count)
{
    if (memcmp(a, b, count * sizeof *a) == 0)
        return (divergence_t){0};
    int line = 0;
    for (; a->events == b->events && a->status == b->status && a->interrupt == b->interrupt; line++)
        a++, b++;
    if (a->events != b->events)
        return (divergence_t){SYMPTOM_MODE, 0, line, 0, {a->events, b->events}};
    if (a->status != b->status)
        return (divergence_t){status_symptom(a->status ^ b->status),
                              0,
                              line,
                              SCENE_STATUS_CYCLE,
                              {a->status, b->status}};
    return (divergence_t){
        SYMPTOM_INTERRUPT, 0, line, SCENE_STATUS_CYCLE, {a->interrupt, b->interrupt}};
}

divergence_t recordings_divergence(const script_t *script, recording_t *const sides[2])
{
    for (int frame = 0; sides[0] != sides[1] && frame < script->frames; frame++) {
        const recorded_frame_t *a = &sides[0]->frames[frame], *b = &sides[1]->frames[frame];
        divergence_t first = compare_pictures(a, b);
        keep_earlier(&first, compare_readings(script, sides, frame));
        keep_earlier(&first, compare_lines(a->lines, b->lines, script_lines_per_frame(script)));
        first.frame = frame + 1;
        if (first.symptom != SYMPTOM_NONE)
            return first;
    }
    return (divergence_t){0};
}

void recordings_show(int frames, recording_t *const sides[2], viewer_t *viewer)
{
    for (int number = 1; number <= frames; number++) {
        bool wanted = number >= viewer->first_picture && number <= viewer->last_picture;
        uint64_t hashes[2];
        picture_t pictures[2] = {{0}};
        for (int side = 0; side < 2; side++) {
            const recorded_frame_t *frame = &sides[side]->frames[number - 1];
            hashes[side] = hash_bytes(frame->pixels, frame->height * VDP_WIDTH);
            if (wanted)
                pictures[side] = sega_picture(frame->pixels, frame->height);
        }
        viewer->show(viewer, number, hashes, wanted ? pictures : NULL);
        picture_free(&pictures[0]);
        picture_free(&pictures[1]);
    }
}

static void add_port_use_features(const script_t *script, uint8_t *features)
{
    const port_uses_t uses = script_port_uses(script);
    for (int use = 0; use < PORT_USE_COUNT; use++, features += PORT_USE_COUNT + 1) {
        features[PORT_USE_COUNT] |= uses.in_picture >> use & 1;
        for (port_use_set_t rest = uses.before[use]; rest; rest &= rest - 1)
            features[__builtin_ctz(rest)] = 1;
    }
}

/* Edge coverage sees one condition at a time. These see the flags together with the mode bits and
   the switches that came into play. */
void recording_features(const script_t *script, const recording_t *recording, uint8_t *features)
{
    enum { FLAG_SETS = 4, MODE_BITS = 16 };
    unsigned flags = 0;
    for (int line = 0; line < VDP_LINES_NTSC; line++)
        flags |= recording->frames[0].lines[line].status;
    flags = (flags & (STATUS_COLLISION | STATUS_OVERFLOW)) / STATUS_COLLISION;

    unsigned modes = (script->regs[REG_MODE0] ^ scene_default.regs[REG_MODE0]) |
                     (script->regs[REG_MODE1] ^ scene_default.regs[REG_MODE1]) << 8;
    uint64_t in_play = recording->consulted << MODE_BITS | modes;
    for (; in_play; in_play &= in_play - 1)
        features[__builtin_ctzll(in_play) * FLAG_SETS + flags] = 1;
    add_port_use_features(script, features + 64 * FLAG_SETS);
}

difference_t divergence_difference(const divergence_t *divergence, quirk_set_t consulted)
{
    static const char *const words[] = {
        [SYMPTOM_NONE] = "",
        [SYMPTOM_HEIGHT] = "picture-height",
        [SYMPTOM_PICTURE] = "picture",
        [SYMPTOM_DATA_READ] = "data-read",
        [SYMPTOM_V_COUNTER] = "v-counter",
        [SYMPTOM_MODE] = "mode",
        [SYMPTOM_COLLISION] = "collision-flag",
        [SYMPTOM_OVERFLOW] = "overflow-flag",
        [SYMPTOM_FRAME_FLAG] = "frame-flag",
        [SYMPTOM_STATUS_BITS] = "status-bits",
        [SYMPTOM_INTERRUPT] = "interrupt",
    };
    bool differs = divergence->symptom != SYMPTOM_NONE;
    return (difference_t){.severity = differs ? SEVERITY_BUG : SEVERITY_NONE,
                          .symptom = words[divergence->symptom],
                          .frame = divergence->frame,
                          .line = divergence->line,
                          .consulted = consulted};
}
