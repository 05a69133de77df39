/* How far the search got into a game: the code that ran, and the screens that were reached. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/console/game.h"
#include "harness/sega/view.h"
#include "models/common/util.h"

enum {
    MOST_FRAMES = 120000, /* a few seconds' work */
    FRAMES_BETWEEN_LOOKS = 45,
    MOST_SCREENS = 20,
    SHEET_COLUMNS = 4,
    SHEET_GAP = 4,
    SHEET_BACKGROUND = 0x303030,
    /* Screens are compared by the commonest colour of each block, which ignores sprites. */
    BLOCK = 16,
    BLOCKS = VDP_WIDTH / BLOCK * (VDP_HEIGHT / BLOCK),
    LEAST_DISTANCE = BLOCKS / 16,
};

typedef struct {
    uint8_t blocks[BLOCKS];
    picture_t picture;
} screen_t;

typedef struct {
    console_t console;
    vdp_frame_t frame;
    screen_t screens[MOST_SCREENS + 1];
    int screen_count;
} surveyor_t;

/* Its commonest colour, with bit 7 set if there is any other. */
static uint8_t block_look(const vdp_frame_t *frame, int left, int top)
{
    int counts[64] = {0}, commonest = 0;
    for (int y = top; y < top + BLOCK; y++)
        for (int x = left; x < left + BLOCK; x++)
            if (++counts[frame->pixels[y][x]] > counts[commonest])
                commonest = frame->pixels[y][x];
    return (uint8_t)(commonest | (counts[commonest] < BLOCK * BLOCK) << 7);
}

static int distance(const screen_t *a, const screen_t *b)
{
    int differing = 0;
    for (int i = 0; i < BLOCKS; i++)
        differing += a->blocks[i] != b->blocks[i];
    return differing;
}

/* The distance from a screen to the nearest one before it. */
static int novelty(const surveyor_t *surveyor, int index)
{
    int nearest = BLOCKS;
    for (int i = 0; i < index; i++)
        nearest = MIN(nearest, distance(&surveyor->screens[i], &surveyor->screens[index]));
    return nearest;
}

static void drop_least_novel(surveyor_t *surveyor)
{
    int dropped = 1;
    for (int i = 2; i < surveyor->screen_count; i++)
        if (novelty(surveyor, i) <= novelty(surveyor, dropped))
            dropped = i;
    screen_t *screen = &surveyor->screens[dropped];
    picture_free(&screen->picture);
    memmove(screen, screen + 1, (size_t)(--surveyor->screen_count - dropped) * sizeof *screen);
}

static void look(surveyor_t *surveyor)
{
    screen_t *screen = &surveyor->screens[surveyor->screen_count];
    bool blank = true;
    for (int i = 0; i < BLOCKS; i++) {
        screen->blocks[i] =
            block_look(&surveyor->frame, i * BLOCK % VDP_WIDTH, i * BLOCK / VDP_WIDTH * BLOCK);
        blank &= screen->blocks[i] == (screen->blocks[0] & 0x3F);
    }
    if (blank || novelty(surveyor, surveyor->screen_count) < LEAST_DISTANCE)
        return;
    screen->picture = sega_picture(surveyor->frame.pixels[0], surveyor->frame.height);
    if (++surveyor->screen_count > MOST_SCREENS)
        drop_least_novel(surveyor);
}

static void play(surveyor_t *surveyor, game_t *game, const rom_input_t *input,
                 const console_probe_t *probe)
{
    game_run_t *game_run = game_run_open(game, input, &(trial_t){0});
    setup_power_on(&game_run->setups[0], &surveyor->console);
    surveyor->console.vdp.unwritten.watch = 0;
    for (int frame = 1; frame <= input->frames; frame++) {
        bool looks = frame % FRAMES_BETWEEN_LOOKS == 0;
        console_hold_buttons(&surveyor->console, game_run->buttons[frame - 1]);
        console_run_frame(&surveyor->console, looks ? &surveyor->frame : NULL, probe);
        if (looks)
            look(surveyor);
    }
    game_run_close(game_run);
}

static picture_t make_sheet(surveyor_t *surveyor)
{
    int count = surveyor->screen_count, height = VDP_HEIGHT;
    if (count == 0)
        return (picture_t){0};
    for (int i = 0; i < count; i++)
        height = MAX(height, surveyor->screens[i].picture.height);
    int across = VDP_WIDTH + SHEET_GAP, down = height + SHEET_GAP;
    picture_t sheet = picture_new(MIN(count, SHEET_COLUMNS) * across + SHEET_GAP,
                                  (count + SHEET_COLUMNS - 1) / SHEET_COLUMNS * down + SHEET_GAP);
    picture_fill(&sheet, (rect_t){0, 0, sheet.width, sheet.height}, SHEET_BACKGROUND);
    for (int i = 0; i < count; i++) {
        picture_paste(&sheet, SHEET_GAP + i % SHEET_COLUMNS * across,
                      SHEET_GAP + i / SHEET_COLUMNS * down, &surveyor->screens[i].picture);
        picture_free(&surveyor->screens[i].picture);
    }
    return sheet;
}

void rom_survey(target_t *target, const void *any_inputs, size_t count, survey_t *survey)
{
    game_t *game = target->state;
    const rom_input_t *inputs = any_inputs;
    size_t frames = 0, executed = 0;
    for (size_t i = 0; i < count; i++)
        frames += (size_t)inputs[i].frames;
    size_t stride = frames / MOST_FRAMES + 1;

    surveyor_t *surveyor = allocate(1, sizeof *surveyor);
    uint8_t *map = allocate(game->file.cartridge.size, 1);
    for (size_t i = 0; i < count; i += stride)
        play(surveyor, game, &inputs[i], &(console_probe_t){.executed = map});
    for (size_t i = 0; i < game->file.size; i++)
        executed += map[i];

    int screens = surveyor->screen_count;
    json_object_update_new(survey->figures,
                           json_pack("{s:I, s:I, s:i}", "rom_bytes_executed", (json_int_t)executed,
                                     "rom_bytes", (json_int_t)game->file.size, "screens", screens));
    text_format(survey->sentence, sizeof survey->sentence,
                "The search ran %s%zu bytes of the ROM's %zu as code, and reached %d%s distinct "
                "screen%s.",
                stride > 1 ? "at least " : "", executed, game->file.size, screens,
                screens == MOST_SCREENS ? " or more" : "", text_plural((uint64_t)screens));
    survey->sheet = make_sheet(surveyor);
    free(map);
    free(surveyor);
}
