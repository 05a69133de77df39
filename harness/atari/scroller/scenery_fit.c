#include "harness/atari/scroller/scenery_fit.h"

#include "harness/atari/scroller/declarations.h"
#include "harness/atari/scroller/wrong_cell.h"
#include "harness/base/memory.h"
#include "models/common/rng.h"

enum {
    SETTLING = MAX_LAG + MAX_PERIOD, /* frames before every machine shows a picture */
    SHOTS = 24,
    SAMPLES =
        8, /* groups in the middle of the screen, from which its place in the world is found */
    SMALLEST_BAR = 4,
    NOWHERE = INT16_MIN,
};

/* What a machine displayed, after it had settled. */
typedef struct {
    int count;
    planar_t groups[SHOTS][TWINBEAM_HEIGHT][SCREEN_GROUPS];
    uint16_t changed_colours[TWINBEAM_HEIGHT];
} footage_t;

typedef struct {
    scroll_play_t play;
    footage_t shots, retakes; /* the second with another level and other RAM */
    point_t corners[SHOTS];   /* the world position of the screen's top left pixel */
} fitter_t;

/* The camera goes down and to the right at an uneven pace, so that no two designs look alike. */
static void make_play(scroll_play_t *play, const rules_t *rules)
{
    rng_t rng = rng_stream(1, 0);
    point_t limit = rules_camera_limit(rules), way = {1, 1};
    play->frame_count = SETTLING + SHOTS;
    for (point_t *now = play->camera + 1; now < play->camera + play->frame_count; now++) {
        point_t step = {.x = rng_between(&rng, 1, 7)};
        step.y = rng_between(&rng, 1, 7);
        way.x = now[-1].x == limit.x ? -1 : now[-1].x == 0 ? 1 : way.x;
        way.y = now[-1].y == limit.y ? -1 : now[-1].y == 0 ? 1 : way.y;
        *now = (point_t){CLAMP(now[-1].x + way.x * MIN(step.x, rules->speed.x), 0, limit.x),
                         CLAMP(now[-1].y + way.y * MIN(step.y, rules->speed.y), 0, limit.y)};
    }
}

static void shoot(footage_t *footage, scroll_runner_t *runner, int index, scroll_play_t *play,
                  int seed)
{
    const side_t *side = &runner->sides[index];
    play->level = play->ram = seed;
    scroll_runner_seek(runner, play, 1u << index, SETTLING);
    for (; scroll_runner_step(runner) && side->is_running; footage->count++)
        for (int y = 0; y < TWINBEAM_HEIGHT; y++) {
            for (int group = 0; group < SCREEN_GROUPS; group++)
                footage->groups[footage->count][y][group] =
                    displayed_pixels(runner, index, y, 16 * group);
            for (int colour = 0; colour < ST_COLOURS; colour++)
                if (side->machine->lines[y].palette[colour] != side->view.palette[colour])
                    footage->changed_colours[y] |= (uint16_t)(1u << colour);
        }
}

static point_t sample_at(int index)
{
    return (point_t){8 + index % 4, 84 + index / 4 * 17};
}

static bool shows_corner(const fitter_t *fitter, const twinbeam_level_t *level, int shot,
                         point_t corner)
{
    for (int i = 0; i < SAMPLES; i++) {
        point_t at = sample_at(i);
        if (fitter->shots.groups[shot][at.y][at.x] !=
            level_pixels(level, (point_t){corner.x + 16 * at.x, corner.y + at.y}))
            return false;
    }
    return true;
}

/* Searches back from the camera, as far as a lag and a status bar can put the corner. */
static point_t find_corner(const fitter_t *fitter, const twinbeam_level_t *level, int shot)
{
    enum { AHEAD = 7 * SETTLING, BEHIND = AHEAD + TWINBEAM_WIDTH / 2 };
    point_t camera = fitter->play.camera[SETTLING + shot];
    for (int up = 0; up <= BEHIND + AHEAD; up++)
        for (int back = 0; back <= BEHIND + AHEAD; back++) {
            point_t corner = {camera.x - (back <= BEHIND ? back : BEHIND - back),
                              camera.y - (up <= BEHIND ? up : BEHIND - up)};
            if (shows_corner(fitter, level, shot, corner))
                return corner;
        }
    return (point_t){NOWHERE, NOWHERE};
}

/* Whether every shot is where such a machine would put it, but for one offset: the screen's pixel
   whose position the camera gives. */
static bool fits_machine(const fitter_t *fitter, const machine_rules_t *machine, point_t *origin)
{
    for (int shot = 0; shot < SHOTS; shot++) {
        int drawn = machine_drawn_frame(machine, SETTLING + shot + 1);
        point_t camera = machine_camera(machine, fitter->play.camera[drawn - 1]);
        point_t offset = {camera.x - fitter->corners[shot].x, camera.y - fitter->corners[shot].y};
        if (shot > 0 && (offset.x != origin->x || offset.y != origin->y))
            return false;
        *origin = offset;
    }
    return true;
}

/* The declared machine first, and then the plainest. */
static bool fit_machine(const fitter_t *fitter, machine_rules_t *machine, point_t *origin)
{
    if (fits_machine(fitter, machine, origin))
        return true;
    for (machine->period = 1; machine->period <= MAX_PERIOD; machine->period++)
        for (machine->lag = 0; machine->lag <= MAX_LAG; machine->lag++)
            for (machine->phase = 0; machine->phase < machine->period; machine->phase++)
                for (machine->step.y = 1; machine->step.y <= MAX_STEP; machine->step.y++)
                    for (machine->step.x = 1; machine->step.x <= MAX_STEP; machine->step.x++)
                        if (fits_machine(fitter, machine, origin))
                            return true;
    return false;
}

/* A status bar's pixel is mostly unlike the scenery, and never depends on the level or on RAM. */
static uint16_t own_pixels(const fitter_t *fitter, const twinbeam_level_t *level, int group, int y)
{
    unsigned mostly_wrong = 0, varying = 0;
    int times_wrong[16] = {0};
    for (int shot = 0; shot < SHOTS; shot++) {
        planar_t shown = fitter->shots.groups[shot][y][group];
        point_t at = {fitter->corners[shot].x + 16 * group, fitter->corners[shot].y + y};
        varying |= planar_unlike(shown, fitter->retakes.groups[shot][y][group]);
        for (unsigned rest = planar_unlike(shown, level_pixels(level, at)); rest; rest &= rest - 1)
            if (++times_wrong[__builtin_ctz(rest)] > SHOTS / 4)
                mostly_wrong |= rest & -rest;
    }
    return (uint16_t)(mostly_wrong & ~varying);
}

static bool has_own_pixel(const fitter_t *fitter, const twinbeam_level_t *level, area_t part)
{
    for (int y = part.top; y < part.bottom; y++)
        for (int group = part.left / 16; 16 * group < part.right; group++)
            if (own_pixels(fitter, level, group, y) &
                pixel_span(part.left - 16 * group, part.right - 16 * group))
                return true;
    return false;
}

/* Grows from the middle until it meets the engine's own pixels. A thinner bar is a slip. */
static area_t fit_area(const fitter_t *fitter, const twinbeam_level_t *level)
{
    point_t first = sample_at(0), last = sample_at(SAMPLES - 1);
    area_t a = {16 * first.x, first.y, 16 * last.x + 16, last.y + 1};
    while (a.left > 0 &&
           !has_own_pixel(fitter, level, (area_t){a.left - 1, a.top, a.left, a.bottom}))
        a.left--;
    while (a.right < TWINBEAM_WIDTH &&
           !has_own_pixel(fitter, level, (area_t){a.right, a.top, a.right + 1, a.bottom}))
        a.right++;
    while (a.top > 0 && !has_own_pixel(fitter, level, (area_t){a.left, a.top - 1, a.right, a.top}))
        a.top--;
    while (a.bottom < TWINBEAM_HEIGHT &&
           !has_own_pixel(fitter, level, (area_t){a.left, a.bottom, a.right, a.bottom + 1}))
        a.bottom++;
    return (area_t){a.left < SMALLEST_BAR ? 0 : a.left, a.top < SMALLEST_BAR ? 0 : a.top,
                    a.right > TWINBEAM_WIDTH - SMALLEST_BAR ? TWINBEAM_WIDTH : a.right,
                    a.bottom > TWINBEAM_HEIGHT - SMALLEST_BAR ? TWINBEAM_HEIGHT : a.bottom};
}

static void fit_raster(const footage_t *shots, rules_t *fitted)
{
    for (int y = fitted->area.top; y < fitted->area.bottom; y++) {
        if (!shots->changed_colours[y])
            continue;
        fitted->raster_first = fitted->raster_colours ? MIN(fitted->raster_first, y) : y;
        fitted->raster_last = fitted->raster_colours ? MAX(fitted->raster_last, y) : y;
        fitted->raster_colours |= shots->changed_colours[y];
    }
}

static bool ignores_level(const fitter_t *fitter)
{
    const footage_t *shots = &fitter->shots;
    return memcmp(shots->groups, fitter->retakes.groups, sizeof shots->groups) == 0 &&
           memcmp(shots->groups[0], shots->groups[SHOTS - 1], sizeof *shots->groups) != 0;
}

static scenery_fit_t fit(fitter_t *fitter, const twinbeam_level_t *level, int type, rules_t *fitted)
{
    int found = 0, in_place = 0;
    point_t declared_origin = rules_camera_origin(fitted);
    for (int shot = 0; shot < fitter->shots.count; shot++) {
        point_t camera = fitter->play.camera[SETTLING + shot];
        point_t corner = fitter->corners[shot] = find_corner(fitter, level, shot);
        found += corner.x != NOWHERE;
        in_place +=
            corner.x == camera.x - declared_origin.x && corner.y == camera.y - declared_origin.y;
    }
    if (found == 0 && fitter->shots.count == SHOTS && !fitted->art->columns &&
        ignores_level(fitter))
        return SCENERY_IS_OWN;
    machine_rules_t machine = fitted->machines[type];
    point_t origin = {0, 0};
    if (found < SHOTS || fitter->retakes.count < SHOTS || !fit_machine(fitter, &machine, &origin))
        return in_place > SHOTS / 4 ? SCENERY_UNSTEADY : SCENERY_ABSENT;
    area_t area = fit_area(fitter, level);
    area = (area_t){MAX(area.left, fitted->area.left), MAX(area.top, fitted->area.top),
                    MIN(area.right, fitted->area.right), MIN(area.bottom, fitted->area.bottom)};
    bool is_at_area = origin.x == area.left && origin.y == area.top;
    if ((!is_at_area && (origin.x || origin.y)) || area_size(area).x < SMALLEST_PLAY_AREA ||
        area_size(area).y < SMALLEST_PLAY_AREA)
        return SCENERY_UNSTEADY;
    fitted->machines[type] = machine;
    fitted->area = area;
    if (area.left || area.top)
        fitted->camera_at_screen = !is_at_area;
    fit_raster(&fitter->shots, fitted);
    return SCENERY_FITS;
}

scenery_fit_t fit_scenery(scroll_runner_t *runner, int side, rules_t *fitted)
{
    fitter_t *fitter = allocate(1, sizeof *fitter);
    make_play(&fitter->play, &runner->bench->rules);
    shoot(&fitter->retakes, runner, side, &fitter->play, 3);
    shoot(&fitter->shots, runner, side, &fitter->play, 2);
    scenery_fit_t result = fit(fitter, &runner->world->level, side_machine_type(side), fitted);
    free(fitter);
    return result;
}
