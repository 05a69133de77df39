/* How far the search got into a game: the code that ran, and the screens that were reached. */
#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/game/game_run.h"
#include "harness/game/visits.h"
#include "models/common/util.h"

enum {
    MOST_FRAMES = 40000, /* a second or two; no play is begun after so many */
    FRAMES_BETWEEN_LOOKS = 45,
    FRAMES_BETWEEN_STOPS = 8 * FRAMES_BETWEEN_LOOKS,
    MOST_STOPS = 128,
    MOST_NAMES = 8,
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
    visits_t *visits;
    bool notes_visits; /* no explorer has */
    int frames_run, stop_count;
    struct {
        uint64_t hash; /* of the play up to here */
        int frames;
        snapshot_t snapshot;
    } stops[MOST_STOPS];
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

static uint64_t hash_of_start(const game_run_t *run, int frames)
{
    return hash_more(play_power_on_hash(run->play), run->controls,
                     (size_t)frames * sizeof *run->controls);
}

/* Brings the machine past what an earlier play had in common. Gives the frames skipped. */
static int begin(const surveyor_t *surveyor, const game_run_t *run)
{
    machine_t *machine = run->setups->machine;
    const snapshot_t *snapshot = NULL;
    int skipped = 0;
    for (int i = 0; i < surveyor->stop_count; i++) {
        const int frames = surveyor->stops[i].frames;
        if (frames > skipped && frames <= run->play->frames &&
            surveyor->stops[i].hash == hash_of_start(run, frames)) {
            skipped = frames;
            snapshot = &surveyor->stops[i].snapshot;
        }
    }
    if (snapshot)
        machine->kind->restore(machine, run->setups, snapshot);
    else
        machine->kind->power_on(machine, run->setups);
    return skipped;
}

static void add_stop(surveyor_t *surveyor, const game_run_t *run, int frames)
{
    machine_t *machine = run->setups->machine;
    if (!machine->kind->save || surveyor->stop_count == MOST_STOPS)
        return;
    const int stop = surveyor->stop_count++;
    surveyor->stops[stop].hash = hash_of_start(run, frames);
    surveyor->stops[stop].frames = frames;
    surveyor->stops[stop].snapshot = machine->kind->save(machine);
    machine->kind->restore(machine, run->setups, &surveyor->stops[stop].snapshot);
}

static void watch(surveyor_t *surveyor, game_t *game, const play_t *play)
{
    game_run_t *run = game_run_open(game, play, &(trial_t){0});
    machine_t *machine = game->machines[0];
    visits_t *visits = surveyor->visits;
    uint8_t *marks = surveyor->notes_visits ? visits->marks : NULL;
    for (int frame = begin(surveyor, run) + 1; frame <= play->frames; frame++) {
        picture_t picture = {0};
        machine->kind->run_frame(
            machine, &(frame_job_t){run->controls[frame - 1], game->switches[0],
                                    .picture = frame % FRAMES_BETWEEN_LOOKS ? NULL : &picture,
                                    .executed = marks,
                                    .read = marks ? marks + visits_read_offset(machine) : NULL});
        surveyor->frames_run++;
        for (int i = 0; i < game->progress.count; i++)
            visits_raise(visits, FIRST_VISIT_PROGRESS + i,
                         machine->kind->read_variable(machine, &game->progress.items[i]));
        if (picture.pixels)
            look(surveyor, picture);
        if (frame % FRAMES_BETWEEN_STOPS == 0)
            add_stop(surveyor, run, frame);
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

static void tell_of_program(const machine_t *machine, const visits_t *visits, survey_t *survey)
{
    const uint8_t *read = visits->marks + visits_read_offset(machine);
    const size_t size = machine->program_size;
    size_t executed = 0, touched = 0;
    for (size_t first = 0; first < size; first += PROGRAM_BLOCK) {
        const size_t length = MIN(PROGRAM_BLOCK, size - first), before = executed;
        for (size_t i = first; i < first + length; i++)
            executed += visits->marks[i] != 0;
        touched += executed > before || read[first / PROGRAM_BLOCK] ? length : 0;
    }
    json_object_update_new(survey->figures,
                           json_pack("{s:I, s:I, s:I}", "rom_bytes_executed", (json_int_t)executed,
                                     "rom_bytes_touched", (json_int_t)touched, "rom_bytes",
                                     (json_int_t)size));
    text_append(survey->sentence, sizeof survey->sentence,
                "touched %zu bytes of the ROM's %zu, ran %zu as code, and ", touched, size,
                executed);
}

static void tell_of_progress(const game_t *game, const visits_t *visits, survey_t *survey)
{
    const uint32_t longest = visits->highest[VISIT_LONGEST_PLAY];
    const uint32_t seconds = longest / (uint32_t)game->rules.frames_a_second;
    json_object_set_new(survey->figures, "longest_play", json_integer(longest));
    text_append(survey->sentence, sizeof survey->sentence, " Its longest play lasted %u:%02u.",
                seconds / 60, seconds % 60);
    if (longest + (uint32_t)game->rules.frames_a_second > PLAY_MAX_FRAMES)
        text_append(survey->sentence, sizeof survey->sentence,
                    " No play can be longer, so use --set to search from a later level.");
    json_t *highest = json_object();
    for (int i = 0; i < game->progress.count; i++) {
        const char *name = game->progress.items[i].name;
        const uint32_t value = visits->highest[FIRST_VISIT_PROGRESS + i];
        json_object_set_new(highest, name, json_integer(value));
        text_append(survey->sentence, sizeof survey->sentence, " The highest %s was %u.", name,
                    value);
    }
    if (game->progress.count)
        json_object_set(survey->figures, "progress", highest);
    json_decref(highest);
}

static void tell_of_functions(const machine_t *machine, const visits_t *visits, survey_t *survey)
{
    json_t *names =
        machine->kind->list_unrun ? machine->kind->list_unrun(machine, visits->marks) : NULL;
    const size_t count = json_array_size(names);
    if (names)
        json_object_set_new(survey->figures, "functions_not_run", names);
    for (size_t i = 0; i < MIN(count, MOST_NAMES); i++)
        text_append(survey->sentence, sizeof survey->sentence, "%s%.40s",
                    i ? ", " : " It never ran ", json_string_value(json_array_get(names, i)));
    if (count > MOST_NAMES)
        text_append(survey->sentence, sizeof survey->sentence, " and %zu more", count - MOST_NAMES);
    if (count)
        text_append(survey->sentence, sizeof survey->sentence, ".");
}

void game_survey(target_t *target, const void *inputs, size_t count, survey_t *survey)
{
    game_t *game = game_of(target);
    const machine_t *machine = game->machines[0];
    const play_t *plays = inputs;
    surveyor_t *surveyor = allocate(1, sizeof *surveyor);
    surveyor->notes_visits = !survey->visits || !survey->visits->highest[VISIT_LONGEST_PLAY];
    if (!survey->visits)
        survey->visits = allocate(visits_size_for(machine), 1);
    surveyor->visits = survey->visits;
    bool is_whole = true;
    for (const play_t *play = plays; play < plays + count; play++) {
        visits_raise(survey->visits, VISIT_LONGEST_PLAY, (uint32_t)play->frames);
        if (surveyor->frames_run < MOST_FRAMES)
            watch(surveyor, game, play);
        else
            is_whole = !surveyor->notes_visits;
    }

    const int screens = surveyor->screen_count;
    text_format(survey->sentence, sizeof survey->sentence,
                is_whole ? "The search " : "At the least, the search ");
    if (machine->program_size)
        tell_of_program(machine, survey->visits, survey);
    json_object_set_new(survey->figures, "screens", json_integer(screens));
    text_append(survey->sentence, sizeof survey->sentence, "reached %d%s distinct screen%s.",
                screens, screens == MOST_SCREENS ? " or more" : "", text_plural((uint64_t)screens));
    tell_of_progress(game, survey->visits, survey);
    if (is_whole)
        tell_of_functions(machine, survey->visits, survey);
    survey->sheet = make_sheet(surveyor);
    for (int i = 0; i < surveyor->stop_count; i++)
        machine->kind->discard(surveyor->stops[i].snapshot.state);
    free(surveyor);
}
