/* A scene's cartridge together with what two sides make of it: export and confirm for scenes. */
#ifndef HARNESS_SEGA_EXPORT_SCENE_EXPORT_H
#define HARNESS_SEGA_EXPORT_SCENE_EXPORT_H

#include "harness/core/exporter.h"
#include "harness/sega/export/mame.h"
#include "harness/sega/export/panel.h"

typedef struct {
    uint8_t ram[CONSOLE_RAM_SIZE];
    middle_t pictures[SCENE_MAX_FRAMES];
} scene_outcome_t;

typedef struct {
    script_t script;
    scene_cartridge_t cartridge;
    scene_outcome_t outcomes[2];
    sega_machine_t machines[2]; /* what each side is, or stands for */
    panel_t panel;
} scene_export_t;

/* Runs the filled cartridge on our console. */
void scene_export_observe(const scene_export_t *export, quirk_set_t quirks,
                          scene_outcome_t *outcome);
/* Writes the panel, once the cartridge and both outcomes are there. The verdict may be null. */
void scene_export_finish(scene_export_t *export, const target_t *target, const verdict_t *verdict);
bool scene_export_save(const scene_export_t *export, const char *path, problem_t *problem);
bool scene_export_confirm(const scene_export_t *export, const target_t *target, json_t *rows,
                          problem_t *problem);

extern const export_form_t scene_export_forms[];

#endif
