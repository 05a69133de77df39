#include "harness/targets/scroll/pictures.h"

#include "harness/base/hash.h"

enum { LINES_AROUND = 32 };
enum { BLACK = 0x000000, WHITE = 0xFFFFFF, YELLOW = 0xFFFF00 };

picture_t picture_of_screen(const screen_t *screen)
{
    picture_t picture = picture_new(TWINBEAM_WIDTH, TWINBEAM_HEIGHT);
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        for (int x = 0; x < TWINBEAM_WIDTH; x++)
            picture.pixels[y * TWINBEAM_WIDTH + x] = shifter_rgb(screen->pixels[y][x]);
    return picture;
}

/* Stacks the displays of `count` sides. The picture is filled in only if it is not empty. */
static uint64_t capture_sides(rig_t *rig, int first, int count, picture_t *picture)
{
    uint64_t hash = 0;
    for (int i = 0; i < count; i++) {
        const side_t *side = &rig->sides[first + i], *other = &rig->sides[!first];
        if (side->is_running)
            screen_capture(&rig->seen, side->machine->lines, side->ram);
        else if (rig->side_count == MACHINE_COUNT && other->is_running &&
                 !side_rules(rig, first)->runs)
            reference_draw(&rig->seen, &other->view, other->machine->lines, other->ram);
        else
            memset(&rig->seen, 0, sizeof rig->seen);
        hash = hash_more(hash, &rig->seen, sizeof rig->seen);
        if (picture->pixels) {
            picture_t part = picture_of_screen(&rig->seen);
            picture_paste(picture, 0, i * TWINBEAM_HEIGHT, &part);
            picture_free(&part);
        }
    }
    return hash;
}

void show_play(rig_t *rig, const play_t *play, viewer_t *viewer)
{
    int stacked = rig->side_count / 2;
    const int firsts[2] = {stacked > 1 ? SIDE_BASE_STE : SIDE_STF, SIDE_STE};
    rig_start(rig, play, EVERY_ACTOR, EVERY_SIDE);
    while (rig_step(rig)) {
        int frame = rig->world->frame.number;
        bool is_wanted = frame >= viewer->first_picture && frame <= viewer->last_picture;
        picture_t pictures[2] = {{0}, {0}};
        uint64_t hashes[2];
        for (int i = 0; i < 2; i++) {
            if (is_wanted)
                pictures[i] = picture_new(TWINBEAM_WIDTH, stacked * TWINBEAM_HEIGHT);
            hashes[i] = capture_sides(rig, firsts[i], stacked, &pictures[i]);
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

picture_t picture_of_strip(const rig_t *rig, const witness_t *witness, rect_t damage,
                           rect_t culprit)
{
    const side_t *side = &rig->sides[witness->side];
    const shifter_line_t *lines =
        witness->is_in_strip ? rig->sides[SIDE_STE].machine->lines : side->machine->lines;
    const area_t area = rig->bench->rules.area;
    int stride = witness->stride, margin = MAX(stride - VISIBLE_COLUMNS, 0) / 2;
    picture_t picture = picture_new(16 * stride, TWINBEAM_HEIGHT + 2 * LINES_AROUND);
    point_t damaged = {-1, -1};
    for (int y = 0; y < picture.height; y++) {
        int shown = CLAMP(y - LINES_AROUND, area.top, area.bottom - 1);
        int first_cell = (y - LINES_AROUND - shown) * stride - margin;
        for (int cell = 0; cell < stride; cell++) {
            uint32_t address = lines[shown].address + (first_cell + cell) * GROUP_BYTES;
            draw_group(&picture.pixels[y * picture.width + 16 * cell],
                       planar_fetch(side->ram, address), rig->world->level.palette);
            /* A small ring shows a cell twice. */
            if (address == witness->address && (damaged.x < 0 || y - LINES_AROUND == shown))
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
