#include "harness/atari/scroller/pictures.h"

#include "harness/base/hash.h"

enum { LINES_AROUND = 32 };
enum { BLACK = 0x000000, WHITE = 0xFFFFFF, YELLOW = 0xFFFF00 };

picture_t picture_of_screen(const screen_t *screen)
{
    enum { PALETTE_WORDS = 0x1000 };
    uint32_t rgb[PALETTE_WORDS];
    for (int word = 0; word < PALETTE_WORDS; word++)
        rgb[word] = shifter_rgb((uint16_t)word);
    picture_t picture = picture_new(TWINBEAM_WIDTH, TWINBEAM_HEIGHT);
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        for (int x = 0; x < TWINBEAM_WIDTH; x++)
            picture.pixels[y * TWINBEAM_WIDTH + x] = rgb[screen->pixels[y][x] % PALETTE_WORDS];
    return picture;
}

bool pictures_are_stacked(const bench_t *bench)
{
    const machine_rules_t *machines = bench->rules.machines;
    return bench->base.name || (machines[TWINBEAM_STE].runs && machines[TWINBEAM_STF].runs &&
                                !rules_machines_show_alike(&bench->rules));
}

/* Leaves in runner->seen what a side displays or, for `reference`, what it should. */
static void capture_side(scroll_runner_t *runner, int index, bool reference)
{
    const side_t *side = &runner->sides[index];
    if (!side->is_running) {
        memset(&runner->seen, 0, sizeof runner->seen);
    } else if (reference && side->is_due) {
        scroll_runner_find_errors(runner, index, &(errors_t){0}); /* settles which sprites show */
        reference_draw(&runner->seen, &side->view, side->machine->lines, side->ram);
    } else {
        screen_capture(&runner->seen, side->machine->lines, side->ram);
    }
}

/* One of the two pictures of a frame, which is filled in only if it is not empty. */
static uint64_t capture_half(scroll_runner_t *runner, bool is_second, picture_t *picture)
{
    bool is_stacked = pictures_are_stacked(runner->bench);
    uint64_t hash = 0;
    for (int row = 0; row <= is_stacked; row++) {
        int side = is_stacked ? row : is_second ? SIDE_STE : SIDE_STF;
        if (runner->bench->base.name)
            capture_side(runner, is_second ? side : side + MACHINE_COUNT, false);
        else if (!side_rules(runner, side)->runs)
            capture_side(runner, !side, true);
        else
            capture_side(runner, side, is_stacked && !is_second);
        hash = hash_more(hash, &runner->seen, sizeof runner->seen);
        if (picture->pixels) {
            picture_t part = picture_of_screen(&runner->seen);
            picture_paste(picture, 0, row * TWINBEAM_HEIGHT, &part);
            picture_free(&part);
        }
    }
    return hash;
}

void show_play(scroll_runner_t *runner, const scroll_play_t *play, viewer_t *viewer)
{
    int height = (pictures_are_stacked(runner->bench) ? 2 : 1) * TWINBEAM_HEIGHT;
    scroll_runner_start(runner, play, EVERY_ACTOR, EVERY_SIDE);
    while (scroll_runner_step(runner)) {
        int frame = runner->world->frame.number;
        bool is_wanted = frame >= viewer->first_picture && frame <= viewer->last_picture;
        picture_t pictures[2] = {{0}, {0}};
        uint64_t hashes[2];
        for (int i = 0; i < 2; i++) {
            if (is_wanted)
                pictures[i] = picture_new(TWINBEAM_WIDTH, height);
            hashes[i] = capture_half(runner, i, &pictures[i]);
        }
        viewer->show(viewer, frame, hashes, is_wanted ? pictures : NULL);
        picture_free(&pictures[0]);
        picture_free(&pictures[1]);
    }
}

static void draw_group(uint32_t *pixels, planar_t group, const uint16_t *palette)
{
    for (int x = 0; x < 16; x++)
        pixels[x] = shifter_rgb(palette[planar_pixel(group, x)]);
}

/* Just outside the area, and edged in black so that it shows on any colour. */
static void mark(picture_t *picture, rect_t area, uint32_t colour)
{
    picture_outline(picture, (rect_t){area.x - 1, area.y - 1, area.width + 2, area.height + 2},
                    colour);
    picture_outline(picture, (rect_t){area.x - 2, area.y - 2, area.width + 4, area.height + 4},
                    BLACK);
}

void picture_mark_damage(picture_t *picture, point_t cell, rect_t damage)
{
    mark(picture,
         (rect_t){cell.x + 16 * damage.x, cell.y + damage.y, 16 * damage.width, damage.height},
         YELLOW);
}

picture_t picture_of_strip(const scroll_runner_t *runner, const wrong_cell_t *wrong_cell,
                           rect_t damage, rect_t culprit)
{
    const side_t *side = &runner->sides[wrong_cell->side];
    const shifter_line_t *lines =
        wrong_cell->is_in_strip ? runner->sides[SIDE_STE].machine->lines : side->machine->lines;
    const area_t area = runner->bench->rules.area;
    int stride = wrong_cell->stride, margin = MAX(stride - VISIBLE_COLUMNS, 0) / 2;
    picture_t picture = picture_new(16 * stride, TWINBEAM_HEIGHT + 2 * LINES_AROUND);
    point_t damaged = {-1, -1};
    for (int y = 0; y < picture.height; y++) {
        int shown = CLAMP(y - LINES_AROUND, area.top, area.bottom - 1);
        int first_cell = (y - LINES_AROUND - shown) * stride - margin;
        for (int cell = 0; cell < stride; cell++) {
            uint32_t address = lines[shown].address + (first_cell + cell) * GROUP_BYTES;
            draw_group(&picture.pixels[y * picture.width + 16 * cell],
                       planar_fetch(side->ram, address), runner->world->level.palette);
            /* A small ring shows a cell twice. */
            if (address == wrong_cell->address && (damaged.x < 0 || y - LINES_AROUND == shown))
                damaged = (point_t){16 * cell, y};
        }
    }
    point_t window = {16 * margin + lines[area.top].dropped, LINES_AROUND};
    mark(&picture,
         (rect_t){window.x + area.left, window.y + area.top, area_size(area).x, area_size(area).y},
         WHITE);
    if (culprit.width)
        mark(&picture,
             (rect_t){window.x + culprit.x, window.y + culprit.y, culprit.width, culprit.height},
             BLACK);
    if (damaged.x >= 0)
        picture_mark_damage(&picture, damaged, damage);
    return picture;
}
