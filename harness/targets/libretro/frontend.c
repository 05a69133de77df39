#include "harness/targets/libretro/frontend.h"

#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/targets/libretro/core_api.h"
#include "harness/targets/libretro/core_options.h"

/* A core that sleeps for ever uses no processor time, so the clock on the wall is watched too,
   with room for a loaded machine. Loading may take longer than a frame. */
enum { WALL_CLOCK_SECONDS = 20, LOADING_MS = 10000 };

/* libretro's callbacks carry no pointer of ours. */
static struct {
    const frontend_setup_t *setup;
    core_job_t *job;
    core_options_t options;
    unsigned pixel_format;
    buttons_t buttons;
    core_picture_t picture; /* the latest; a core may repeat it by sending none */
} frontend;

static void ignore_log(enum retro_log_level level, const char *format, ...)
{
    (void)level, (void)format;
}

/* Leaving GET_CORE_OPTIONS_VERSION unanswered makes a core declare its options the simple way. */
static bool answer_environment(unsigned command, void *data)
{
    struct retro_variable *variable = data;
    switch (command) {
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
        if (*(const unsigned *)data > RETRO_PIXEL_FORMAT_RGB565)
            return false;
        frontend.pixel_format = *(const unsigned *)data;
        return true;
    case RETRO_ENVIRONMENT_SET_VARIABLES:
        for (; variable && variable->key; variable++)
            core_options_declare(&frontend.options, variable->key, variable->value);
        return true;
    case RETRO_ENVIRONMENT_GET_VARIABLE:
        variable->value = core_options_get(&frontend.options, variable->key);
        return variable->value != NULL;
    case RETRO_ENVIRONMENT_GET_VARIABLE_UPDATE:
    case RETRO_ENVIRONMENT_GET_CAN_DUPE:
        *(bool *)data = command == RETRO_ENVIRONMENT_GET_CAN_DUPE;
        return true;
    case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY:
    case RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY:
        *(const char **)data = frontend.setup->folder;
        return true;
    case RETRO_ENVIRONMENT_GET_LOG_INTERFACE:
        ((struct retro_log_callback *)data)->log = ignore_log;
        return true;
    default:
        return false;
    }
}

static void take_frame(const void *pixels, unsigned width, unsigned height, size_t pitch)
{
    core_job_t *job = frontend.job;
    core_outcome_t *outcome = &job->outcome;
    if (!pixels || !outcome->cued)
        return;
    const core_frame_t frame = {pixels, (int)width, (int)height, pitch, frontend.pixel_format};
    outcome->last_width = frame.width;
    if (job->plan.measures)
        outcome->measured = core_geometry_measure(&frame, &outcome->geometry);
    else
        core_picture_from_frame(&job->geometry, &frame, &frontend.picture);
}

static int16_t read_button(unsigned port, unsigned device, unsigned index, unsigned id)
{
    (void)index;
    return core_api_button(frontend.buttons, port, device, id);
}

static void allow(int milliseconds)
{
    const struct itimerval timer = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_PROF, &timer, NULL);
    alarm(WALL_CLOCK_SECONDS + milliseconds / 100);
}

static void start_core(const core_api_t *api, core_outcome_t *outcome)
{
    core_api_start(api, answer_environment, take_frame, read_button);
    struct retro_system_info info = {0};
    api->retro_get_system_info(&info);
    text_format(outcome->name, sizeof outcome->name, "%s %s",
                info.library_name ? info.library_name : "core",
                info.library_version ? info.library_version : "");
}

/* Some cores want the bytes and some the file, so there are both. */
static bool load_rom(const core_api_t *api, const core_job_t *job, problem_t *problem)
{
    static const char path[] = "cartridge.sms";
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(job->rom, job->rom_size, 1, file) == 1;
    if (!file || fclose(file) != 0 || !written)
        return problem_set(problem, "cannot write its cartridge in %s; free some space there",
                           frontend.setup->folder);
    const struct retro_game_info game = {path_join(frontend.setup->folder, path), job->rom,
                                         job->rom_size, NULL};
    bool loaded = api->retro_load_game(&game);
    return core_options_check(&frontend.options, problem) &&
           (loaded || problem_set(problem, "it refuses the cartridge; give a core that plays "
                                           "Master System games without a BIOS"));
}

static uint8_t *find_ram(const core_api_t *api, problem_t *problem)
{
    uint8_t *ram = api->retro_get_memory_data(RETRO_MEMORY_SYSTEM_RAM);
    if (ram && api->retro_get_memory_size(RETRO_MEMORY_SYSTEM_RAM) >= CONSOLE_RAM_SIZE)
        return ram;
    problem_set(problem, "it does not show the console's 8 KiB of RAM; have it answer "
                         "retro_get_memory_data(RETRO_MEMORY_SYSTEM_RAM)");
    return NULL;
}

static void run_frame(const core_api_t *api, const core_job_t *job)
{
    allow(job->timeout_ms);
    api->retro_run();
}

static void play(const core_api_t *api, core_job_t *job, const uint8_t *ram)
{
    const core_plan_t plan = job->plan;
    core_outcome_t *outcome = &job->outcome;
    outcome->cued = plan.cue_value == 0;
    for (int waited = 0; !outcome->cued && waited < CORE_CUE_FRAMES; waited++) {
        run_frame(api, job);
        outcome->cued = ram[plan.cue_cell] == plan.cue_value;
    }
    for (int frame = 0; outcome->cued && frame < plan.frames; frame++) {
        frontend.buttons = job->buttons[frame];
        run_frame(api, job);
        job->hashes[frame] = core_picture_hash(&frontend.picture);
        int kept = frame + 1 - plan.first_picture;
        if (kept >= 0 && kept < plan.picture_count)
            job->pictures[kept] = frontend.picture;
        outcome->frames_done = frame + 1;
    }
    memcpy(outcome->ram, ram, CONSOLE_RAM_SIZE);
}

void frontend_run(const frontend_setup_t *setup, core_job_t *job)
{
    core_outcome_t *outcome = &job->outcome;
    frontend.setup = setup;
    frontend.job = job;
    frontend.options = core_options_new(setup->options, setup->option_count);
    frontend.picture.height = VDP_HEIGHT;

    static core_api_t api;
    allow(LOADING_MS);
    if (core_api_open(setup->core, &api, &outcome->problem)) {
        start_core(&api, outcome);
        uint8_t *ram =
            load_rom(&api, job, &outcome->problem) ? find_ram(&api, &outcome->problem) : NULL;
        if (ram) {
            outcome->loaded = true;
            memcpy(ram, job->first_ram, CONSOLE_RAM_SIZE);
            play(&api, job, ram);
        }
    }
    outcome->finished = true;
}
