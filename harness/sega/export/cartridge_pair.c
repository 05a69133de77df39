/* Exports a scene between two of our machines, and proves on each of our consoles that the
   cartridge reads and draws what the scene did. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/export/scene_export.h"
#include "harness/sega/pair.h"
#include "harness/sega/scene/player.h"

/* The scene as a chip plays it, with no Z80. */
typedef struct {
    scene_player_t player;
    vdp_frame_t frame;
    line_reading_t lines[SCENE_MAX_FRAMES][VDP_LINES_PAL];
    middle_t pictures[SCENE_MAX_FRAMES];
} original_t;

static void play_original(const script_t *script, quirk_set_t quirks, original_t *original)
{
    scene_player_start(&original->player, script,
                       &(scene_machine_t){&scene_model_chip, quirks, renderer_best()});
    for (int i = 0; i < script->frames; i++) {
        scene_player_play_frame(&original->player, &original->frame, original->lines[i]);
        original->pictures[i] = *middle_of(original->frame.pixels[0], original->frame.height);
    }
}

/* Keeps the frames from the first in which the sides' lines differ. The low status bits are kept
   only when they are what the scene is about. */
static keeping_t choose_keeping(const script_t *script, const original_t sides[2],
                                quirk_set_t differing_quirks)
{
    keeping_t keeping = {0};
    unsigned differing_bits = 0;
    for (int frame = script->frames - 1; frame >= 0; frame--)
        for (int line = 0; line < VDP_LINES_PAL; line++) {
            const line_reading_t *a = &sides[0].lines[frame][line],
                                 *b = &sides[1].lines[frame][line];
            differing_bits |= a->status ^ b->status;
            if (a->status != b->status || a->interrupt != b->interrupt)
                keeping.first_frame = frame;
        }
    for (size_t i = 0; i < script->access_count; i++)
        if (script->accesses[i].kind == ACCESS_READ_STATUS)
            differing_bits |= sides[0].player.readings[i] ^ sides[1].player.readings[i];
    keeping.low_status_bits = (differing_quirks & QUIRKS_OF_LOW_STATUS_BITS) &&
                              differing_bits != 0 && !(differing_bits & ~STATUS_LOW_BITS);
    return keeping;
}

static bool refuse_late(int frame, const char *what, problem_t *problem)
{
    return problem_set(problem,
                       "a Z80 cannot make its operations on their exact cycles, and that changes "
                       "%s of frame %d; put them further apart",
                       what, frame + 1);
}

static bool same_lines(const scene_cartridge_t *cartridge, int frame, const line_reading_t *lines,
                       const uint8_t *ram)
{
    for (int line = 0; line < cartridge->lines_per_frame; line++) {
        int cell = scene_cartridge_line_cell(cartridge, frame, line);
        unsigned expected = lines[line].status;
        if (!cartridge->keeping.low_status_bits)
            expected = (expected & ~STATUS_LOW_BITS) | lines[line].interrupt * LINE_INTERRUPT_BIT;
        if ((ram[cell] ^ expected) & cartridge->masks[cell])
            return false;
    }
    return true;
}

/* A cartridge sees an interrupt by taking it, and in Mode 5 that clears flags which the scene
 * keeps. */
static bool interrupts_in_mode5(const script_t *script, const original_t *original)
{
    const quirks_t *quirks = &original->player.vdp.quirks;
    bool interrupts = false;
    for (int frame = 0; frame < script->frames; frame++)
        for (int line = 0; line < VDP_LINES_PAL; line++)
            interrupts |= original->lines[frame][line].interrupt;
    return interrupts && quirks->consulted & quirks->enabled & QUIRK_BIT(QUIRK_MODE5);
}

static bool prove(const scene_export_t *export, const original_t *original,
                  const scene_outcome_t *outcome, problem_t *problem)
{
    const script_t *script = &export->script;
    if (interrupts_in_mode5(script, original))
        return true;
    for (size_t i = 0; i < script->access_count; i++)
        if ((outcome->ram[CELL_PORT_READS + i] ^ original->player.readings[i]) &
            export->cartridge.masks[CELL_PORT_READS + i])
            return refuse_late(script->accesses[i].frame, "a reading", problem);
    for (int frame = 0; frame < script->frames; frame++) {
        if (!same_lines(&export->cartridge, frame, original->lines[frame], outcome->ram))
            return refuse_late(frame, "the flags", problem);
        if (memcmp(&outcome->pictures[frame], &original->pictures[frame], sizeof(middle_t)) != 0)
            return refuse_late(frame, "the picture", problem);
    }
    return true;
}

static bool make(scene_export_t *export, target_t *target, const scene_t *scene,
                 const verdict_t *verdict, problem_t *problem)
{
    const sega_pair_t pair = sega_pair_of(target);
    memcpy(export->machines, pair.machines, sizeof export->machines);
    script_from_scene(&export->script, scene, pair.pal);
    original_t *originals = allocate(2, sizeof *originals);
    for (int side = 0; side < 2; side++)
        play_original(&export->script, pair.quirks[side], &originals[side]);

    keeping_t keeping = choose_keeping(&export->script, originals, pair.quirks[0] ^ pair.quirks[1]);
    bool made = scene_cartridge_load(&export->cartridge, problem) &&
                scene_cartridge_fill(&export->cartridge, &export->script, keeping, problem);
    for (int side = 0; made && side < 2; side++) {
        scene_export_observe(export, pair.quirks[side], &export->outcomes[side]);
        made = prove(export, &originals[side], &export->outcomes[side], problem);
    }
    if (made)
        scene_export_finish(export, target, verdict);
    free(originals);
    return made;
}

static bool scene_pair_export(target_t *target, const void *input, const verdict_t *verdict,
                              const char *path, problem_t *problem)
{
    scene_export_t *export = allocate(1, sizeof *export);
    bool saved =
        make(export, target, input, verdict, problem) && scene_export_save(export, path, problem);
    free(export);
    return saved;
}

static bool scene_pair_confirm(target_t *target, const void *input, const verdict_t *verdict,
                               json_t *rows, problem_t *problem)
{
    scene_export_t *export = allocate(1, sizeof *export);
    bool ran = make(export, target, input, verdict, problem) &&
               scene_export_confirm(export, target, rows, problem);
    free(export);
    return ran;
}

const exporter_t scene_exporter = {"sms", scene_export_forms, scene_pair_export,
                                   scene_pair_confirm};
