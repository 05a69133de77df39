#include "harness/sega/emulators/scene_recording.h"

#include <string.h>

void record_picture(const core_picture_t *picture, recorded_frame_t *frame)
{
    frame->height = picture->height;
    frame->pixels = memcpy(frame->own_pixels, picture->pixels, (size_t)picture->height * VDP_WIDTH);
}

void record_readings(const scene_cartridge_t *cartridge, const uint8_t *ram, recording_t *recording)
{
    for (int i = 0; i < SCRIPT_MAX_ACCESSES; i++)
        recording->readings[i] = ram[CELL_PORT_READS + i] & cartridge->masks[CELL_PORT_READS + i];
    for (int frame = 0; frame < cartridge->frames; frame++)
        for (int line = 0; line < cartridge->lines_per_frame; line++) {
            int cell = scene_cartridge_line_cell(cartridge, frame, line);
            unsigned reading = ram[cell] & cartridge->masks[cell];
            recording->frames[frame].lines[line] =
                (line_reading_t){.interrupt = reading & LINE_INTERRUPT_BIT,
                                 .status = (uint16_t)(reading & ~LINE_INTERRUPT_BIT)};
        }
}

void record_core(core_process_t *process, const scene_cartridge_t *cartridge,
                 recording_t *recording)
{
    static const core_picture_t black = {.height = VDP_HEIGHT};
    for (int frame = 0; frame < cartridge->frames; frame++)
        record_picture(frame < process->outcome.frames_done ? core_process_picture(process, frame)
                                                            : &black,
                       &recording->frames[frame]);
    record_readings(cartridge, process->outcome.ram, recording);
}

void record_outcome(core_process_t *process, int frames, scene_outcome_t *outcome)
{
    memcpy(outcome->ram, process->outcome.ram, sizeof outcome->ram);
    for (int frame = 0; frame < frames; frame++) {
        const core_picture_t *picture = core_process_picture(process, frame);
        outcome->pictures[frame] = *middle_of(picture->pixels[0], picture->height);
    }
}
