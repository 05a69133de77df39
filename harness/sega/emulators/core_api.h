/* A libretro core's functions, in this process. */
#ifndef HARNESS_SEGA_EMULATORS_CORE_API_H
#define HARNESS_SEGA_EMULATORS_CORE_API_H

#include <libretro-common/libretro.h>

#include "harness/base/problem.h"
#include "models/sega/console.h"

#define CORE_FUNCTIONS(X)                                                                          \
    X(retro_api_version)                                                                           \
    X(retro_get_system_info)                                                                       \
    X(retro_set_environment)                                                                       \
    X(retro_set_video_refresh)                                                                     \
    X(retro_set_audio_sample)                                                                      \
    X(retro_set_audio_sample_batch)                                                                \
    X(retro_set_input_poll)                                                                        \
    X(retro_set_input_state)                                                                       \
    X(retro_init)                                                                                  \
    X(retro_load_game)                                                                             \
    X(retro_get_system_av_info)                                                                    \
    X(retro_get_memory_data)                                                                       \
    X(retro_get_memory_size)                                                                       \
    X(retro_run)

typedef struct {
#define DECLARE(name) __typeof__(name) *(name);
    CORE_FUNCTIONS(DECLARE)
#undef DECLARE
} core_api_t;

/* The problem does not name the core. */
bool core_api_open(const char *path, core_api_t *api, problem_t *problem);
/* Initialises the core, with its sound thrown away. */
void core_api_start(const core_api_t *api, retro_environment_t answer_environment,
                    retro_video_refresh_t take_frame, retro_input_state_t read_button);
/* The answer to a core that asks for a button. */
int16_t core_api_button(buttons_t held, unsigned port, unsigned device, unsigned id);

#endif
