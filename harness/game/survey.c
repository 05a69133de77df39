/* How far the search got into a game: the code that ran, and the screens that were reached. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/game/game_run.h"
#include "models/common/util.h"

enum {
    MOST_FRAMES = 120000, /* a few seconds' work */
    FRAMES_BETWEEN_LOOKS = 45,
    MOST_SCREENS = 20,
    SHEET_COLUMNS = 4,
    SHEET_GAP = 4,
    SHEET_BACKGROUND = 0x303030,
    /* Screens are compared by the commonest colour of each block, which ignores sprites. */
    ACROSS = 16,
    DOWN = 12,
    BLOCKS = ACROSS * DOWN,
    MIXED = 1 << 24,
    LEAST_DISTANCE = BLOCKS / 16,
};

typedef struct {
    uint32_t blocks[BLOCKS];
    picture_t picture;
} surveyed_screen_t;

typedef struct {
    surveyed_screen_t screens[MOST_SCREENS + 1];
    int screen_count;
} surveyor_t;

/* Its commonest colour, and MIXED if there is any other. It counts by 3 bits a channel. */
static uint32_t block_look(const picture_t *picture, int block)
{
    const int width = picture->width / ACROSS, height = MIN(width, picture->height / DOWN);
    const uint32_t *corner =
        picture->pixels + block / ACROSS * height * picture->width + block % ACROSS * width;
    int counts[1 << 9] = {0}, most = 0;
    uint32_t commonest = 0;
    for (int i = 0; i < width * height; i++) {
        const uint32_t colour = corner[i / width * picture->width + i % width];
        const int count =
            ++counts[(colour >> 15 & 0700) | (colour >> 10 & 070) | (colour >> 5 & 07)];
        commonest = count > most ? colour : commonest;
        most = MAX(most, count);
    }
    return commonest | (most < width * height ? MIXED : 0);
}

static int distance(const surveyed_screen_t *a, const surveyed_screen_t *b)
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
    surveyed_screen_t *screen = &surveyor->screens[dropped];
    picture_free(&screen->picture);
    memmove(screen, screen + 1, (size_t)(--surveyor->screen_count - dropped) * sizeof *screen);
}

/* Takes over the picture. */
static void look(surveyor_t *surveyor, picture_t picture)
{
    surveyed_screen_t *screen = &surveyor->screens[surveyor->screen_count];
    bool blank = true;
    for (int i = 0; i < BLOCKS; i++) {
        screen->blocks[i] = block_look(&picture, i);
        blank &= screen->blocks[i] == (screen->blocks[0] & ~MIXED);
    }
    screen->picture = picture;
    if (blank || novelty(surveyor, surveyor->screen_count) < LEAST_DISTANCE)
        picture_free(&screen->picture);
    else if (++surveyor->screen_count > MOST_SCREENS)
        drop_least_novel(surveyor);
}

static void watch(surveyor_t *surveyor, game_t *game, const play_t *play, uint8_t *executed)
{
    game_run_t *run = game_run_open(game, play, &(trial_t){0});
    machine_t *machine = game->machines[0];
    machine->kind->power_on(machine, &run->setups[0]);
    for (int frame = 1; frame <= play->frames; frame++) {
        picture_t picture = {0};
        machine->kind->run_frame(
            machine, &(frame_job_t){run->controls[frame - 1], game->switches[0],
                                    .picture = frame % FRAMES_BETWEEN_LOOKS ? NULL : &picture,
                                    .executed = executed});
        if (picture.pixels)
            look(surveyor, picture);
    }
    game_run_close(run);
}

static picture_t make_sheet(surveyor_t *surveyor)
{
    int count = surveyor->screen_count, width = 0, height = 0;
    if (count == 0)
        return (picture_t){0};
    for (int i = 0; i < count; i++) {
        width = MAX(width, surveyor->screens[i].picture.width);
        height = MAX(height, surveyor->screens[i].picture.height);
    }
    int across = width + SHEET_GAP, down = height + SHEET_GAP;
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

void game_survey(target_t *target, const void *inputs, size_t count, survey_t *survey)
{
    game_t *game = game_of(target);
    const play_t *plays = inputs;
    const size_t size = game->machines[0]->program_size;
    size_t frames = 0, executed = 0;
    for (size_t i = 0; i < count; i++)
        frames += (size_t)plays[i].frames;
    size_t stride = frames / MOST_FRAMES + 1;

    surveyor_t *surveyor = allocate(1, sizeof *surveyor);
    uint8_t *map = allocate(size + 1024, 1);
    for (size_t i = 0; i < count; i += stride)
        watch(surveyor, game, &plays[i], map);
    for (size_t i = 0; i < size; i++)
        executed += map[i];

    int screens = surveyor->screen_count;
    char code[96] = "";
    if (size) {
        json_object_update_new(survey->figures,
                               json_pack("{s:I, s:I}", "rom_bytes_executed", (json_int_t)executed,
                                         "rom_bytes", (json_int_t)size));
        text_format(code, sizeof code, "ran %s%zu bytes of the ROM's %zu as code, and ",
                    stride > 1 ? "at least " : "", executed, size);
    }
    json_object_set_new(survey->figures, "screens", json_integer(screens));
    text_format(survey->sentence, sizeof survey->sentence,
                "The search %sreached %d%s distinct screen%s.", code, screens,
                screens == MOST_SCREENS ? " or more" : "", text_plural((uint64_t)screens));
    survey->sheet = make_sheet(surveyor);
    free(map);
    free(surveyor);
}
