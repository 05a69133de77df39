/* Our console as a libretro core, with options that change its video output and plant faults.
   A copy under the name of one of those in has_change() stands for a build with that change. */
#include <dlfcn.h>
#include <libretro-common/libretro.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "models/sega/console.h"

enum { BORDER_X = 14, BORDER_Y = 24, WIDEST = 2 * (VDP_WIDTH + 2 * BORDER_X) };

static retro_environment_t environment;
static retro_video_refresh_t refresh;
static retro_input_state_t input_state;
static console_t console;
static vdp_frame_t frame;
static uint8_t rom[CARTRIDGE_MAX_SIZE];

static const char *option(const char *key)
{
    struct retro_variable variable = {key, NULL};
    environment(RETRO_ENVIRONMENT_GET_VARIABLE, &variable);
    return variable.value;
}

static bool option_is(const char *key, const char *value)
{
    return strcmp(option(key), value) == 0;
}

/* collisions, overflow, line-interrupt, scroll-latch, colour, shade, low-bits, pending or crash. */
static bool has_change(const char *name)
{
    static Dl_info library;
    if (!library.dli_fname)
        dladdr(&console, &library);
    const char *file = basename(library.dli_fname);
    return strncmp(file, name, strlen(name)) == 0 && strcmp(file + strlen(name), ".so") == 0;
}

void retro_set_environment(retro_environment_t callback)
{
    static struct retro_variable variables[] = {
        {"machine", "Machine; sms2|sms2+mask-overlap|pbc+no-mask-collision+mask-overlap|"
                    "sms2+gap-pattern|sms2+status-blanking-bits|sms1+top-border-collision"},
        {"video", "Video; xrgb8888|rgb565-bordered|0rgb1555-cropped|too-narrow"},
        {"habit", "Habit; none|late-format|repeats|asks-with-null|refuses"},
        {"crop_edges", "Does nothing; off|on"},
        {"region", "Region; ntsc|pal"},
        {"presses", "When the pad changes; at-line-0|at-blanking"},
        {"fault", "Planted fault; none|scroll|crash|hang|late-interrupt|no-wrap|random"},
        {NULL, NULL},
    };
    environment = callback;
    environment(RETRO_ENVIRONMENT_SET_VARIABLES, variables);
}

static bool set_pixel_format(void)
{
    enum retro_pixel_format format = option_is("video", "rgb565-bordered")
                                         ? RETRO_PIXEL_FORMAT_RGB565
                                         : RETRO_PIXEL_FORMAT_XRGB8888;
    return option_is("video", "0rgb1555-cropped") ||
           environment(RETRO_ENVIRONMENT_SET_PIXEL_FORMAT, &format);
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
    *info = (struct retro_system_av_info){{VDP_WIDTH, VDP_HEIGHT, WIDEST, VDP_MAX_HEIGHT, 0},
                                          {60, 44100}};
    if (option_is("habit", "late-format"))
        set_pixel_format();
}

bool retro_load_game(const struct retro_game_info *game)
{
    struct retro_log_callback logger;
    if (option_is("habit", "refuses") &&
        environment(RETRO_ENVIRONMENT_GET_LOG_INTERFACE, &logger)) {
        logger.log(RETRO_LOG_ERROR, "%s is missing\n", "games.txt");
        logger.log(RETRO_LOG_INFO, "giving up\n");
        return false;
    }
    if (option_is("habit", "asks-with-null"))
        environment(RETRO_ENVIRONMENT_GET_VARIABLE, NULL);
    sega_machine_t machine;
    sega_machine_parse(option("machine"), &machine);
    memcpy(rom, game->data, game->size);
    console_power_on(&console, (cartridge_t){rom, (uint32_t)game->size, MAPPER_SEGA},
                     sega_machine_quirks(machine), option_is("region", "pal"), NULL);
    if (has_change("low-bits"))
        console.vdp.quirks.enabled ^= QUIRK_BIT(QUIRK_STATUS_BLANKING_BITS);
    return option_is("habit", "late-format") || set_pixel_format();
}

static void send_plain(void)
{
    enum { RARE_COLOUR = 0x27 };
    static uint32_t pixels[VDP_MAX_HEIGHT][VDP_WIDTH], last[VDP_MAX_HEIGHT][VDP_WIDTH];
    static int last_height;
    const uint32_t error = has_change("colour") ? 0x800000 : has_change("shade") ? 1 : 0;
    uint32_t colours[UINT8_MAX + 1];
    for (unsigned i = 0; i <= UINT8_MAX; i++)
        colours[i] = vdp_colour_rgb((uint8_t)i) ^ (i == RARE_COLOUR ? error : 0);
    for (int y = 0; y < frame.height; y++)
        for (int x = 0; x < VDP_WIDTH; x++)
            pixels[y][x] = colours[frame.pixels[y][x]];
    if (option_is("fault", "random"))
        pixels[0][0] = (uint32_t)getpid();
    bool repeats = false;
    if (option_is("habit", "repeats")) {
        repeats = frame.height == last_height && memcmp(last, pixels, sizeof last) == 0;
        memcpy(last, pixels, sizeof last);
        last_height = frame.height;
    }
    refresh(repeats ? NULL : pixels,
            VDP_WIDTH - (option_is("video", "too-narrow") ? VDP_MASK_WIDTH : 0), frame.height,
            sizeof pixels[0]);
}

/* Twice as wide, dim, and in a border of the backdrop colour. */
static void send_bordered(void)
{
    static uint16_t pixels[VDP_MAX_HEIGHT][WIDEST];
    const vdp_t *vdp = &console.vdp;
    int top = BORDER_Y - (frame.height - VDP_HEIGHT) / 2;
    for (int y = 0; y < VDP_MAX_HEIGHT; y++)
        for (int x = 0; x < WIDEST; x++) {
            int column = x / 2 - BORDER_X, row = y - top;
            bool inside = column >= 0 && column < VDP_WIDTH && row >= 0 && row < frame.height;
            int colour = inside ? frame.pixels[row][column]
                                : vdp->cram[VDP_SPRITE_PALETTE + (vdp->regs[REG_BACKDROP] & 15)];
            pixels[y][x] = (uint16_t)((colour & 3) * 8 << 11 | (colour >> 2 & 3) * 16 << 5 |
                                      (colour >> 4) * 8);
        }
    refresh(pixels, WIDEST, VDP_MAX_HEIGHT, sizeof pixels[0]);
}

/* It leaves out the masked column. */
static void send_cropped(void)
{
    static uint16_t pixels[VDP_MAX_HEIGHT][VDP_WIDTH];
    for (int y = 0; y < frame.height; y++)
        for (int x = 0; x < VDP_WIDTH; x++) {
            int colour = frame.pixels[y][x];
            pixels[y][x] = (uint16_t)((colour & 3) * 10 << 10 | (colour >> 2 & 3) * 10 << 5 |
                                      (colour >> 4) * 10);
        }
    int left = console.vdp.regs[REG_MODE0] & MODE0_MASK ? VDP_MASK_WIDTH : 0;
    refresh(&pixels[0][left], VDP_WIDTH - left, frame.height, sizeof pixels[0]);
}

static buttons_t read_pad(void)
{
    static const unsigned ids[] = {RETRO_DEVICE_ID_JOYPAD_UP,   RETRO_DEVICE_ID_JOYPAD_DOWN,
                                   RETRO_DEVICE_ID_JOYPAD_LEFT, RETRO_DEVICE_ID_JOYPAD_RIGHT,
                                   RETRO_DEVICE_ID_JOYPAD_B,    RETRO_DEVICE_ID_JOYPAD_A};
    buttons_t held = 0;
    for (unsigned i = 0; i < 2 * SECOND_PAD_SHIFT; i++)
        if (input_state(i / SECOND_PAD_SHIFT, RETRO_DEVICE_JOYPAD, 0, ids[i % SECOND_PAD_SHIFT]))
            held |= (buttons_t)(1 << i);
    if (input_state(0, RETRO_DEVICE_JOYPAD, 0, RETRO_DEVICE_ID_JOYPAD_START))
        held |= BUTTON_PAUSE;
    return held;
}

static void plant_fault(void)
{
    uint8_t *regs = console.vdp.regs;
    if (option_is("fault", "scroll"))
        regs[REG_SCROLL_X] = regs[REG_SCROLL_Y] = 0;
    if ((option_is("fault", "crash") || has_change("crash")) && regs[REG_SCROLL_X] != 0)
        raise(SIGSEGV);
    for (volatile bool stuck = option_is("fault", "hang") && regs[REG_SCROLL_X] != 0; stuck;)
        stuck = true;
}

/* Plays the picture and the first lines below it an instruction at a time, and tampers between. */
static void play_with_changes(void)
{
    vdp_t *vdp = &console.vdp;
    const unsigned lost_flags = (has_change("collisions") ? STATUS_COLLISION : 0) |
                                (has_change("overflow") ? STATUS_OVERFLOW : 0);
    const bool lacks_line_interrupt = has_change("line-interrupt"),
               lacks_latch = has_change("scroll-latch"),
               forgets = has_change("pending") || option_is("fault", "late-interrupt"),
               lacks_wrap = option_is("fault", "no-wrap");
    if (!lost_flags && !lacks_line_interrupt && !lacks_latch && !forgets && !lacks_wrap)
        return;
    uint8_t *first_y = &vdp->vram[vdp_sprite_table(vdp->regs)];
    console_trace_t trace;
    do {
        if (lacks_wrap && *first_y == 0xE0)
            *first_y = 0xDF;
        console_step(&console, &frame, NULL, &trace);
        vdp->status &= (uint8_t)~lost_flags;
        if (lost_flags & STATUS_COLLISION)
            vdp->overlaps = (vdp_overlaps_t){0};
        if (lacks_latch)
            vdp->scroll_y = vdp->regs[REG_SCROLL_Y];
        /* One that forgets hears a request only if the interrupt is on as it comes. */
        if (lacks_line_interrupt || (forgets && !(vdp->regs[REG_MODE0] & MODE0_LINE_IRQ)))
            vdp->line_pending = false;
    } while (vdp->line != VDP_HEIGHT + 2);
}

void retro_run(void)
{
    plant_fault();
    console_trace_t trace;
    if (option_is("presses", "at-blanking"))
        do
            console_step(&console, &frame, NULL, &trace);
        while (console.vdp.line != VDP_HEIGHT);
    console_hold_buttons(&console, read_pad());
    play_with_changes();
    console_run_frame(&console, &frame, NULL);
    if (option_is("video", "0rgb1555-cropped"))
        send_cropped();
    else if (option_is("video", "rgb565-bordered"))
        send_bordered();
    else
        send_plain();
}

unsigned retro_api_version(void)
{
    return RETRO_API_VERSION;
}

void retro_get_system_info(struct retro_system_info *info)
{
    *info = (struct retro_system_info){.library_name = "Test", .library_version = "1"};
}

void *retro_get_memory_data(unsigned id)
{
    return id == RETRO_MEMORY_SYSTEM_RAM ? console.cells : NULL;
}

size_t retro_get_memory_size(unsigned id)
{
    return id == RETRO_MEMORY_SYSTEM_RAM ? CONSOLE_RAM_SIZE : 0;
}

void retro_set_video_refresh(retro_video_refresh_t callback)
{
    refresh = callback;
}

void retro_set_input_state(retro_input_state_t callback)
{
    input_state = callback;
}

void retro_set_audio_sample(retro_audio_sample_t callback)
{
    (void)callback;
}

void retro_set_audio_sample_batch(retro_audio_sample_batch_t callback)
{
    (void)callback;
}

void retro_set_input_poll(retro_input_poll_t callback)
{
    (void)callback;
}

void retro_init(void)
{
}
