/* What a scene's cartridge left, on a core or on our console, as a recording or for an export. */
#ifndef HARNESS_SEGA_EMULATORS_SCENE_RECORDING_H
#define HARNESS_SEGA_EMULATORS_SCENE_RECORDING_H

#include "harness/sega/emulators/core_process.h"
#include "harness/sega/export/scene_export.h"
#include "harness/sega/scene/recording.h"

void record_picture(const core_picture_t *picture, recorded_frame_t *frame);
void record_readings(const scene_cartridge_t *cartridge, const uint8_t *ram,
                     recording_t *recording);
/* Of the core's last run. After a crash the pictures are black. */
void record_core(core_process_t *process, const scene_cartridge_t *cartridge,
                 recording_t *recording);
/* Of the core's last run, which must have finished. */
void record_outcome(core_process_t *process, int frames, scene_outcome_t *outcome);

#endif
