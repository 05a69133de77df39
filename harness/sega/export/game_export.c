#include "harness/sega/export/game_export.h"

#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/core/exporter.h"
#include "harness/sega/export/planter.h"
#include "harness/sega/formats/bk2.h"
#include "harness/sega/formats/ips.h"

static const export_form_t forms[] = {
    {".ips", "a patch, if it needs power-on bytes"},
    {".bk2", "a movie of its presses"},
    {0},
};

game_run_t *game_run_for(target_t *target, const void *input, const verdict_t *verdict)
{
    parts_t parts;
    trial_t trial = verdict ? trial_for(verdict, &parts) : (trial_t){0};
    /* What the target named by itself, such as a mode, needs nothing planted. */
    if (verdict && !trial.against_a)
        trial = (trial_t){.flipped = target->flippable & ~QUIRKS_OF_POWER_ON, .against_a = true};
    return rom_run_open(target->state, input, &trial);
}

static bool save_patch(const game_run_t *game_run, const char *path, problem_t *problem)
{
    const rom_file_t *file = &rom_of(game_run)->file;
    planted_t planted = {0};
    bool saved = plant_contents(game_run, &planted, problem);
    if (saved && !planted.plants)
        saved = problem_set(problem, "it owes nothing to power-on contents, so the ROM runs it "
                                     "unpatched; export any presses as .bk2");
    saved =
        saved && ips_save(path, (ips_image_t){file->image, file->size},
                          (ips_image_t){planted.image, planted.size}, file->copier_header, problem);
    free(planted.image);
    return saved;
}

static bool write_file(target_t *target, const void *input, const verdict_t *verdict,
                       const char *path, problem_t *problem)
{
    bool is_patch = text_ends_with(path, ".ips");
    if (!is_patch && !text_ends_with(path, ".bk2"))
        return problem_set(problem,
                           "end %s with .ips for a patch that plants the power-on bytes, "
                           "or with .bk2 for the presses",
                           path);
    game_run_t *game_run = game_run_for(target, input, verdict);
    const int frames = game_run->play->frames;
    const movie_t movie = {buttons_of(game_run->controls, frames, frames), (size_t)frames,
                           .pal = rom_of(game_run)->pair.pal};
    bool saved = is_patch ? save_patch(game_run, path, problem)
                          : bk2_save(path, &movie, target->title, problem);
    free(movie.frames);
    game_run_close(game_run);
    return saved;
}

const exporter_t rom_exporter = {"rom", forms, write_file, game_confirm};
const exporter_t rom_core_exporter = {"rom-core", forms, write_file, NULL};
const exporter_t rom_builds_exporter = {"rom-core-builds", forms, write_file, NULL};
