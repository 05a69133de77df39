#include "harness/sega/export/scene_export.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/sega/export/blastem.h"
#include "harness/sega/export/emulator.h"

const export_form_t scene_export_forms[] = {{".sms", "a cartridge"}, {0}};

/* Loading, or drawing the panel, takes less than this on any console. */
enum { SPARE_FRAMES = 30, DETAIL_SIZE = 256, MOST_ROWS_QUOTED = 3 };

void scene_export_observe(const scene_export_t *export, quirk_set_t quirks,
                          scene_outcome_t *outcome)
{
    console_t *console = allocate(1, sizeof *console);
    vdp_frame_t *frame = allocate(1, sizeof *frame);
    scene_cartridge_cue(&export->cartridge, quirks, console);
    for (int i = 0; i < export->script.frames; i++) {
        console_run_frame(console, frame, NULL);
        outcome->pictures[i] = *middle_of(frame->pixels[0], frame->height);
    }
    console_run_frame(console, NULL, NULL);
    memcpy(outcome->ram, console->cells, sizeof outcome->ram);
    free(frame);
    free(console);
}

static bool same_pictures(const scene_export_t *export, const middle_t *a, const middle_t *b)
{
    return memcmp(a, b, export->script.frames * sizeof *a) == 0;
}

void scene_export_finish(scene_export_t *export, const target_t *target, const verdict_t *verdict)
{
    const scene_outcome_t *outcomes = export->outcomes;
    export->panel = (panel_t){
        .title = verdict ? verdict->id : "A scene with no difference",
        .sides = {target->sides[0], target->sides[1]},
        .pictures_differ = !same_pictures(export, outcomes[0].pictures, outcomes[1].pictures)};
    panel_choose_rows(&export->panel, &export->cartridge, &export->script,
                      (const uint8_t *const[]){outcomes[0].ram, outcomes[1].ram});
    panel_write(&export->panel, &export->cartridge);
    scene_cartridge_seal(&export->cartridge);
}

bool scene_export_save(const scene_export_t *export, const char *path, problem_t *problem)
{
    if (!text_ends_with(path, ".sms") && !text_ends_with(path, ".bin"))
        return problem_set(problem, "a scene becomes a cartridge; end %s with .sms", path);
    return file_write(path, export->cartridge.rom, CART_SIZE, problem);
}

static void quote_rows(const panel_t *panel, const uint8_t *values, char detail[DETAIL_SIZE])
{
    for (size_t i = 0; i < panel->row_count && i < MOST_ROWS_QUOTED; i++)
        text_append(detail, DETAIL_SIZE, "%s%s: $%02X (A $%02X, B $%02X)", i ? "; " : "",
                    panel->rows[i].label, values[i], panel->rows[i].expected[0],
                    panel->rows[i].expected[1]);
}

static agreement_t judge_pictures(const scene_export_t *export, const middle_t *pictures,
                                  char detail[DETAIL_SIZE])
{
    int telling = 0, wrong[2] = {0};
    for (int frame = 0; frame < export->script.frames; frame++)
        for (size_t i = 0; i < sizeof pictures->pixels; i++) {
            uint8_t a = export->outcomes[0].pictures[frame].pixels[i];
            uint8_t b = export->outcomes[1].pictures[frame].pixels[i];
            telling += a != b;
            wrong[0] += pictures[frame].pixels[i] != a;
            wrong[1] += pictures[frame].pixels[i] != b;
        }
    text_format(detail, DETAIL_SIZE, "A and B differ in %d pixel%s; it is %d from A and %d from B",
                telling, text_plural(telling), wrong[0], wrong[1]);
    return (wrong[0] == 0) * LIKE_A | (wrong[1] == 0) * LIKE_B;
}

/* The readings decide where they can, as on the cartridge's own screen; otherwise the pictures, if
   the emulator gave any. Returns whom it agrees with. */
static const char *judge(const scene_export_t *export, const target_t *target, const uint8_t *ram,
                         const middle_t *pictures, char detail[DETAIL_SIZE])
{
    const panel_t *panel = &export->panel;
    if (ram[CELL_FINISHED] != FINISHED_MARK || ram[CELL_VERDICT] > LIKE_BOTH) {
        text_format(detail, DETAIL_SIZE, "%s",
                    ram[CELL_FINISHED] == FINISHED_MARK ? "it ran at the other frame rate"
                                                        : "the cartridge did not finish");
        return "not run";
    }
    agreement_t agreement = ram[CELL_VERDICT];
    if (panel->tells_apart || !panel->pictures_differ) {
        quote_rows(panel, ram + CELL_ROW_VALUES, detail);
    } else if (pictures) {
        agreement = judge_pictures(export, pictures, detail);
    } else {
        agreement = AGREES_WITH_BOTH;
        text_format(detail, DETAIL_SIZE, "only the pictures differ, and it shows only RAM");
    }
    return confirm_agreement(target, agreement);
}

static void ask_mame(const scene_export_t *export, const target_t *target, json_t *rows)
{
    _Static_assert((int)SCENE_MAX_FRAMES <= (int)MAME_MAX_PICTURES, "room for every frame");
    const mame_run_t run = {.model = mame_model_for(export->machines),
                            .pal = export->script.pal,
                            .rom = export->cartridge.rom,
                            .rom_size = CART_SIZE,
                            .cue_cell = CELL_PROGRESS,
                            .cue_value = PROGRESS_CUED,
                            .frames = export->script.frames + SPARE_FRAMES,
                            .first_picture = 1,
                            .picture_count = export->script.frames};
    mame_result_t *result = allocate(1, sizeof *result);
    problem_t problem = {0};
    char detail[DETAIL_SIZE] = "";
    bool ran = mame_run(&run, result, &problem);
    const char *side =
        ran ? judge(export, target, result->ram, result->pictures, detail) : "not run";
    confirm_add_row(rows, "MAME", machine_model_title(run.model), side,
                    ran ? detail : problem.message);
    free(result);
}

static void ask_blastem(const scene_export_t *export, const target_t *target, json_t *rows)
{
    uint16_t cells[CELL_FINISHED + 1];
    uint8_t ram[CELL_FINISHED + 1];
    for (int cell = 0; cell <= CELL_FINISHED; cell++)
        cells[cell] = (uint16_t)cell;
    const blastem_run_t run = {.rom = export->cartridge.rom,
                               .rom_size = CART_SIZE,
                               .pal = export->script.pal,
                               .most_frames = export->script.frames + 2 * SPARE_FRAMES,
                               .stop_address = CART_IDLE_LOOP,
                               .stop_count = 1,
                               .cells = cells,
                               .cell_count = sizeof ram};
    problem_t problem = {0};
    char detail[DETAIL_SIZE] = "";
    bool ran = blastem_run(&run, ram, &problem);
    const char *side = ran ? judge(export, target, ram, NULL, detail) : "not run";
    confirm_add_row(rows, "BlastEm", "Genesis", side, ran ? detail : problem.message);
}

bool scene_export_confirm(const scene_export_t *export, const target_t *target, json_t *rows,
                          problem_t *problem)
{
    if (!confirm_has_sega_emulator(problem))
        return false;
    ask_mame(export, target, rows);
    ask_blastem(export, target, rows);
    return true;
}
