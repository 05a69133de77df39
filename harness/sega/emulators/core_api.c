#include "harness/sega/emulators/core_api.h"

#include <dlfcn.h>
#include <string.h>

static bool find_function(void *library, const char *name, void *function, problem_t *problem)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address || problem_set(problem, "it lacks %s; give a libretro core", name);
}

bool core_api_open(const char *path, core_api_t *api, problem_t *problem)
{
    void *library = dlopen(path, RTLD_LAZY);
    if (!library)
        return problem_set(problem, "cannot load it (%s); give a libretro core for this machine",
                           dlerror());
#define FIND(name) find_function(library, #name, &api->name, problem) &&
    if (!(CORE_FUNCTIONS(FIND) true))
        return false;
#undef FIND
    return api->retro_api_version() == RETRO_API_VERSION ||
           problem_set(problem, "its libretro API is not version %d; rebuild it",
                       RETRO_API_VERSION);
}

static void ignore_sample(int16_t left, int16_t right)
{
    (void)left, (void)right;
}

static size_t ignore_samples(const int16_t *samples, size_t count)
{
    (void)samples;
    return count;
}

static void poll_nothing(void)
{
}

void core_api_start(const core_api_t *api, retro_environment_t answer_environment,
                    retro_video_refresh_t take_frame, retro_input_state_t read_button)
{
    api->retro_set_environment(answer_environment);
    api->retro_set_video_refresh(take_frame);
    api->retro_set_audio_sample(ignore_sample);
    api->retro_set_audio_sample_batch(ignore_samples);
    api->retro_set_input_poll(poll_nothing);
    api->retro_set_input_state(read_button);
    api->retro_init();
}

int16_t core_api_button(buttons_t held, unsigned port, unsigned device, unsigned id)
{
    static const buttons_t pad[] = {
        [RETRO_DEVICE_ID_JOYPAD_UP] = BUTTON_UP,     [RETRO_DEVICE_ID_JOYPAD_DOWN] = BUTTON_DOWN,
        [RETRO_DEVICE_ID_JOYPAD_LEFT] = BUTTON_LEFT, [RETRO_DEVICE_ID_JOYPAD_RIGHT] = BUTTON_RIGHT,
        [RETRO_DEVICE_ID_JOYPAD_B] = BUTTON_1,       [RETRO_DEVICE_ID_JOYPAD_A] = BUTTON_2,
    };
    if (port > 1 || (device & RETRO_DEVICE_MASK) != RETRO_DEVICE_JOYPAD ||
        id > RETRO_DEVICE_ID_JOYPAD_A)
        return 0;
    if (id == RETRO_DEVICE_ID_JOYPAD_START)
        return (int16_t)(port == 0 && (held & BUTTON_PAUSE));
    return (int16_t)((held >> port * SECOND_PAD_SHIFT & pad[id]) != 0);
}
