#include "harness/sega/emulators/frontend.h"

#include <stdarg.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/sega/emulators/core_api.h"
#include "harness/sega/emulators/core_options.h"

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
    enum retro_log_level complaint_level;

    /* The latest frame, from power-on: a core may repeat it by sending none. */
    core_frame_t frame;
    uint8_t *pixels;
    bool frame_is_new; /* the two below are not yet made of it */
    core_picture_t picture;
    uint64_t frame_hash;
} frontend;

PRINTF_LIKE(2) static void take_log(enum retro_log_level level, const char *format, ...)
{
    char text[sizeof frontend.job->outcome.complaint];
    if (level < frontend.complaint_level || !format)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *at = text; (at = strpbrk(at, "\t\r\n"));)
        *at = ' ';
    int length = (int)strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    if (length == 0)
        return;
    frontend.complaint_level = level;
    text_format(frontend.job->outcome.complaint, sizeof text, "%.*s", length, text);
}

static bool take_message(enum retro_log_level level, const char *text)
{
    take_log(level, "%s", text ? text : "");
    return true;
}

/* Leaving GET_CORE_OPTIONS_VERSION unanswered makes a core declare its options the simple way. */
static bool answer_environment(unsigned command, void *data)
{
    struct retro_variable *variable = data;
    if (!data) /* the core only asks whether we know the command */
        return command == RETRO_ENVIRONMENT_GET_VARIABLE ||
               command == RETRO_ENVIRONMENT_SET_VARIABLES;
    switch (command) {
    case RETRO_ENVIRONMENT_SET_GEOMETRY:
    case RETRO_ENVIRONMENT_SET_SYSTEM_AV_INFO: /* each frame brings its own size */
        return true;
    case RETRO_ENVIRONMENT_SET_MESSAGE:
        return take_message(RETRO_LOG_WARN, ((const struct retro_message *)data)->msg);
    case RETRO_ENVIRONMENT_SET_MESSAGE_EXT:
        return take_message(((const struct retro_message_ext *)data)->level,
                            ((const struct retro_message_ext *)data)->msg);
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
        if (*(const unsigned *)data > RETRO_PIXEL_FORMAT_RGB565)
            return false;
        frontend.pixel_format = *(const unsigned *)data;
        return true;
    case RETRO_ENVIRONMENT_SET_VARIABLES:
        for (; variable->key; variable++)
            core_options_declare(&frontend.options, variable->key, variable->value);
        return true;
    case RETRO_ENVIRONMENT_GET_VARIABLE:
        variable->value = variable->key ? core_options_get(&frontend.options, variable->key) : NULL;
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
        ((struct retro_log_callback *)data)->log = take_log;
        return true;
    default:
        return false;
    }
}

/* The pixels are ours only during the call. */
static void take_frame(const void *pixels, unsigned width, unsigned height, size_t pitch)
{
    if (!pixels || width == 0 || height == 0)
        return;
    size_t row_size = width * core_pixel_size(frontend.pixel_format);
    frontend.pixels = reallocate(frontend.pixels, height, row_size);
    for (size_t y = 0; y < height; y++)
        memcpy(frontend.pixels + y * row_size, (const uint8_t *)pixels + y * pitch, row_size);
    frontend.frame =
        (core_frame_t){frontend.pixels, (int)width, (int)height, row_size, frontend.pixel_format};
    frontend.frame_is_new = true;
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
    if (!core_options_check(&frontend.options, problem))
        return false;
    if (!loaded && job->outcome.complaint[0])
        return problem_set(problem,
                           "it refuses the cartridge, and says \"%s\"; mend that, or set an option "
                           "with --core-option",
                           job->outcome.complaint);
    if (!loaded)
        return problem_set(problem, "it refuses the cartridge; give a core that plays "
                                    "Master System games without a BIOS");
    /* A core may choose its pixel format only now. */
    api->retro_get_system_av_info(&(struct retro_system_av_info){0});
    return true;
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

/* Gives the RAM, which need not stay in one place; or null. */
static const uint8_t *run_frame(const core_api_t *api, core_job_t *job)
{
    allow(job->timeout_ms);
    api->retro_run();
    return find_ram(api, &job->outcome.problem);
}

static void keep_frame(core_job_t *job, const core_plan_t *plan, int frame)
{
    if (frontend.frame_is_new) {
        core_picture_from_frame(&job->geometry, &frontend.frame, &frontend.picture);
        if (plan->hides_left_column)
            core_picture_hide_left_column(&frontend.picture);
        if (plan->hashes_frames)
            frontend.frame_hash = core_frame_hash(&frontend.frame);
        frontend.frame_is_new = false;
    }
    job->hashes[frame] = core_picture_hash(&frontend.picture);
    job->frame_hashes[frame] = frontend.frame_hash;
    int kept = frame + 1 - plan->first_picture;
    if (kept < 0 || kept >= plan->picture_count)
        return;
    job->pictures[kept] = frontend.picture;
    if (plan->takes_screenshots)
        core_screenshot_from_frame(&job->geometry, &frontend.frame, &job->screenshots[kept]);
}

static void play(const core_api_t *api, core_job_t *job, const uint8_t *ram)
{
    const core_plan_t plan = job->plan;
    core_outcome_t *outcome = &job->outcome;
    outcome->cued = plan.cue_value == 0;
    for (int waited = 0; !outcome->cued && waited < CORE_CUE_FRAMES; waited++) {
        ram = run_frame(api, job);
        if (!ram)
            return;
        outcome->cued = ram[plan.cue_cell] == plan.cue_value;
    }
    for (int frame = 0; outcome->cued && frame < plan.frames; frame++) {
        frontend.buttons = job->buttons[frame];
        ram = run_frame(api, job);
        if (!ram)
            return;
        keep_frame(job, &plan, frame);
        outcome->frames_done = frame + 1;
    }
    outcome->last_width = frontend.frame.width;
    outcome->measured = plan.measures && core_geometry_measure(&frontend.frame, &outcome->geometry);
    memcpy(outcome->ram, ram, CONSOLE_RAM_SIZE);
}

void frontend_run(const frontend_setup_t *setup, core_job_t *job)
{
    core_outcome_t *outcome = &job->outcome;
    frontend.setup = setup;
    frontend.job = job;
    frontend.options = core_options_new(setup->options, setup->option_count);
    frontend.complaint_level = RETRO_LOG_INFO;
    frontend.picture.height = VDP_HEIGHT;

    static core_api_t api;
    allow(LOADING_MS);
    if (core_api_open(setup->core, &api, &outcome->problem)) {
        start_core(&api, outcome);
        uint8_t *ram =
            load_rom(&api, job, &outcome->problem) ? find_ram(&api, &outcome->problem) : NULL;
        if (ram) {
            outcome->loaded = true;
            core_options_about_picture(&frontend.options, outcome->picture_options,
                                       sizeof outcome->picture_options);
            /* From here on, what it merely mentions is no clue to a crash. */
            if (frontend.complaint_level < RETRO_LOG_WARN) {
                frontend.complaint_level = RETRO_LOG_WARN;
                outcome->complaint[0] = '\0';
            }
            memcpy(ram, job->first_ram, CONSOLE_RAM_SIZE);
            play(&api, job, ram);
        }
    }
    outcome->finished = true;
}
