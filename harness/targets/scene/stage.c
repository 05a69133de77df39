/* Explaining one scene compares it under many sets of switches. A recording stands for every set
   that agrees with it on the switches that it consulted, so most of those are never played. */
#include "harness/targets/scene/stage.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/targets/sega/view.h"
#include "models/common/util.h"

enum { RECORDINGS = 4 };

typedef struct {
    line_reading_t lines[VDP_LINES_PAL];
    int height;
    const uint8_t *pixels; /* an earlier frame's, if nothing changed */
    uint8_t own_pixels[VDP_MAX_HEIGHT * VDP_WIDTH];
} recorded_frame_t;

typedef struct {
    bool valid, counted;
    scene_machine_t machine;
    quirk_set_t consulted;
    uint8_t readings[SCRIPT_MAX_ACCESSES];
    recorded_frame_t frames[SCENE_MAX_FRAMES];
} recording_t;

struct stage {
    scene_machine_t machines[2];
    bool pal;
    uint8_t scene[sizeof(scene_t)]; /* as bytes: padding that differs only costs a recording */
    script_t script;
    player_t player;
    vdp_frame_t canvases[2]; /* the second is for a side B that runs other code than side A */
    recording_t recordings[RECORDINGS];
};

stage_t *stage_new(const scene_machine_t machines[2], bool pal)
{
    stage_t *stage = allocate(1, sizeof *stage);
    memcpy(stage->machines, machines, sizeof stage->machines);
    stage->pal = pal;
    return stage;
}

bool stage_takes_one_name(const target_t *target, problem_t *problem)
{
    return json_array_size(target->names) == 1 ||
           problem_set(problem, "%s: %s generates its own scenes and takes no file; leave it out",
                       target_name(target, 1), target->kind->name);
}

void stage_close(target_t *target)
{
    free(target->state);
}

void stage_replace_side_b(target_t *target, const scene_chip_t *chip)
{
    stage_t *stage = target->state;
    stage->machines[1].chip = chip;
}

static void load_scene(stage_t *stage, const scene_t *scene)
{
    memcpy(stage->scene, scene, sizeof *scene);
    script_from_scene(&stage->script, scene, stage->pal);
    for (int i = 0; i < RECORDINGS; i++)
        stage->recordings[i].valid = false;
    /* So that even a faulty renderer's result depends on this scene alone. */
    vdp_frame_forget(&stage->canvases[0]);
    vdp_frame_forget(&stage->canvases[1]);
}

static bool same_code(const scene_machine_t *a, const scene_machine_t *b)
{
    return a->chip == b->chip && a->renderer == b->renderer;
}

static void record(stage_t *stage, const scene_machine_t *machine, recording_t *recording)
{
    vdp_frame_t *canvas = &stage->canvases[!same_code(machine, &stage->machines[0])];
    player_start(&stage->player, &stage->script, machine);
    for (int number = 0; number < stage->script.frames; number++) {
        recorded_frame_t *frame = &recording->frames[number];
        player_play_frame(&stage->player, canvas, frame->lines);
        frame->height = canvas->height;
        if (number > 0 && canvas->lines_drawn == 0)
            frame->pixels = frame[-1].pixels;
        else
            frame->pixels = memcpy(frame->own_pixels, canvas->pixels, frame->height * VDP_WIDTH);
    }
    memcpy(recording->readings, stage->player.readings, stage->script.access_count);
    recording->machine = *machine;
    recording->consulted = stage->player.vdp.quirks.consulted;
    recording->valid = true;
    recording->counted = false;
}

/* The first two recordings, which are usually sides A and B, stay until the scene changes. */
static recording_t *recording_of(stage_t *stage, const scene_machine_t *machine,
                                 const recording_t *in_use)
{
    recording_t *spare = stage->recordings;
    for (; spare < stage->recordings + RECORDINGS && spare->valid; spare++)
        if (same_code(&spare->machine, machine) &&
            !((spare->machine.quirks ^ machine->quirks) & spare->consulted))
            return spare;
    if (spare == stage->recordings + RECORDINGS)
        spare -= in_use == spare - 1 ? 2 : 1;
    record(stage, machine, spare);
    return spare;
}

static void play_trial(stage_t *stage, const scene_t *scene, const trial_t *trial,
                       recording_t *sides[2])
{
    /* A fuzzer's run starts afresh, so that its coverage does not depend on the run before. */
    if (trial->features || memcmp(stage->scene, (const void *)scene, sizeof stage->scene) != 0)
        load_scene(stage, scene);
    scene_machine_t machines[2] = {stage->machines[0], stage->machines[!trial->against_a]};
    machines[trial->against_a].quirks ^= trial->flipped;
    sides[0] = recording_of(stage, &machines[0], NULL);
    sides[1] = recording_of(stage, &machines[1], sides[0]);
}

static void keep_earlier(parting_t *first, parting_t other)
{
    if (other.symptom != SYMPTOM_NONE &&
        (first->symptom == SYMPTOM_NONE || other.line < first->line))
        *first = other;
}

static parting_t compare_pictures(const recorded_frame_t *a, const recorded_frame_t *b)
{
    int height = MIN(a->height, b->height);
    if (memcmp(a->pixels, b->pixels, height * VDP_WIDTH) != 0) {
        int at = 0;
        while (memcmp(a->pixels + at, b->pixels + at, VDP_WIDTH) == 0)
            at += VDP_WIDTH;
        while (a->pixels[at] == b->pixels[at])
            at++;
        return (parting_t){
            SYMPTOM_PICTURE, 0, at / VDP_WIDTH, at % VDP_WIDTH, {a->pixels[at], b->pixels[at]}};
    }
    if (a->height != b->height)
        return (parting_t){SYMPTOM_HEIGHT, 0, height, 0, {a->height, b->height}};
    return (parting_t){0};
}

static symptom_t status_symptom(unsigned differing_bits)
{
    return differing_bits & STATUS_COLLISION  ? SYMPTOM_COLLISION
           : differing_bits & STATUS_OVERFLOW ? SYMPTOM_OVERFLOW
           : differing_bits & STATUS_FRAME    ? SYMPTOM_FRAME_FLAG
                                              : SYMPTOM_STATUS_BITS;
}

static parting_t compare_readings(const script_t *script, recording_t *const sides[2], int frame)
{
    for (size_t i = 0; i < script->access_count; i++) {
        const access_t *access = &script->accesses[i];
        uint8_t a = sides[0]->readings[i], b = sides[1]->readings[i];
        if (a == b || access->frame != frame)
            continue;
        symptom_t symptom = access->kind == ACCESS_READ_DATA     ? SYMPTOM_DATA_READ
                            : access->kind == ACCESS_READ_STATUS ? status_symptom(a ^ b)
                                                                 : SYMPTOM_V_COUNTER;
        return (parting_t){symptom, 0, access->line, access->cycle, {a, b}};
    }
    return (parting_t){0};
}

static parting_t compare_lines(const line_reading_t *a, const line_reading_t *b, int count)
{
    if (memcmp(a, b, count * sizeof *a) == 0)
        return (parting_t){0};
    int line = 0;
    for (; a->events == b->events && a->status == b->status && a->interrupt == b->interrupt; line++)
        a++, b++;
    if (a->events != b->events)
        return (parting_t){SYMPTOM_MODE, 0, line, 0, {a->events, b->events}};
    if (a->status != b->status)
        return (parting_t){status_symptom(a->status ^ b->status),
                           0,
                           line,
                           SCENE_STATUS_CYCLE,
                           {a->status, b->status}};
    return (parting_t){
        SYMPTOM_INTERRUPT, 0, line, SCENE_STATUS_CYCLE, {a->interrupt, b->interrupt}};
}

static parting_t find_parting(const script_t *script, recording_t *const sides[2])
{
    for (int frame = 0; sides[0] != sides[1] && frame < script->frames; frame++) {
        const recorded_frame_t *a = &sides[0]->frames[frame], *b = &sides[1]->frames[frame];
        parting_t first = compare_pictures(a, b);
        keep_earlier(&first, compare_readings(script, sides, frame));
        keep_earlier(&first, compare_lines(a->lines, b->lines,
                                           script->pal ? VDP_LINES_PAL : VDP_LINES_NTSC));
        first.frame = frame + 1;
        if (first.symptom != SYMPTOM_NONE)
            return first;
    }
    return (parting_t){0};
}

static void show_frames(int frames, recording_t *const sides[2], viewer_t *viewer)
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

/* Counts up to the frame that settled the comparison, or all that were drawn for it. */
static void count_frames(frame_counts_t *counts, recording_t *const sides[2], int frames,
                         int compared)
{
    int fresh = !sides[0]->counted + (sides[1] != sides[0] && !sides[1]->counted);
    if (fresh == 2)
        counts->drawn_twice += compared;
    else if (fresh == 1)
        counts->drawn_once += sides[0] == sides[1] ? frames : compared;
    else if (sides[0] != sides[1])
        counts->reused += compared;
    sides[0]->counted = sides[1]->counted = true;
}

/* Edge coverage sees one condition at a time. These see the flags together with the mode bits and
   the switches that came into play. */
static void add_features(const script_t *script, const recording_t *recording, uint8_t *features)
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
}

difference_t stage_compare(target_t *target, const void *input, const trial_t *trial)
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
    stage_t *stage = target->state;
    recording_t *sides[2];
    play_trial(stage, input, trial, sides);
    parting_t parting = find_parting(&stage->script, sides);

    int frames = stage->script.frames;
    bool differs = parting.symptom != SYMPTOM_NONE;
    count_frames(&target->counts, sides, frames, differs ? parting.frame : frames);
    if (trial->viewer)
        show_frames(frames, sides, trial->viewer);
    for (int side = 0; trial->features && side < 2; side++)
        add_features(&stage->script, sides[side], trial->features);
    return (difference_t){.severity = differs ? SEVERITY_BUG : SEVERITY_NONE,
                          .symptom = words[parting.symptom],
                          .frame = parting.frame,
                          .line = parting.line,
                          .consulted = sides[trial->against_a]->consulted};
}

parting_t stage_parting(stage_t *stage, const scene_t *scene, const trial_t *trial)
{
    recording_t *sides[2];
    play_trial(stage, scene, trial, sides);
    return find_parting(&stage->script, sides);
}

void stage_chip_at(const stage_t *stage, int side, int frame, int line, vdp_t *vdp)
{
    player_t player;
    player_start(&player, &stage->script, &stage->machines[side]);
    player_run_to(&player, frame, line);
    *vdp = player.vdp;
}
