#include "harness/atari/scroller/sprite_kinds.h"

#include "harness/base/text.h"

enum {
    PROBE_LOOK = 3, /* a box of random colours */
    ODD_SHIFT = 9,
    MOST_RANGES = 3, /* more are one fault with a pattern, such as odd widths */
    SHAPES = 3,
};

typedef struct {
    scroll_runner_t *runner;
    const rules_t *rules;
    int side;
    sprite_fault_t fault;
    scroll_play_t *play;
} prober_t;

static actor_t sized(int width, int height)
{
    return (actor_t){.width = width, .height = height, .look = PROBE_LOOK};
}

static actor_t of_image(const art_t *art, int index)
{
    return (actor_t){
        .width = art->images[index].width, .height = art->images[index].height, .look = index};
}

actor_t extreme_sprite(const rules_t *rules, bool is_largest)
{
    point_t size = is_largest ? rules->largest : rules->smallest;
    actor_t best = sized(size.x, size.y);
    for (int i = 0; i < rules->art->image_count; i++) {
        actor_t each = of_image(rules->art, i);
        if (i == 0 || (each.width * each.height > best.width * best.height) == is_largest)
            best = each;
    }
    return best;
}

void place_in_middle(actor_t *actor, area_t window)
{
    actor->x = (window.left + window.right - actor->width) / 2;
    actor->y = (window.top + window.bottom - actor->height) / 2;
}

void place_at_edge(actor_t *actor, area_t window, int edge, int overhang)
{
    const int places[EDGE_COUNT] = {window.left - overhang, window.right - actor->width + overhang,
                                    window.top - overhang,
                                    window.bottom - actor->height + overhang};
    place_in_middle(actor, window);
    *(edge < TWINBEAM_TOP ? &actor->x : &actor->y) = places[edge];
}

/* Large, tall and wide. */
static actor_t shape(const rules_t *rules, int index)
{
    if (rules->art->image_count)
        return of_image(rules->art, index * (rules->art->image_count - 1) / (SHAPES - 1));
    return sized(index == 1 ? rules->smallest.x : rules->largest.x,
                 index == 2 ? rules->smallest.y : rules->largest.y);
}

static bool has_errors_at(const errors_t *errors, const view_t *view, const actor_t *actor)
{
    int left = CLAMP(actor->x - view->corner.x, 0, TWINBEAM_WIDTH), top = actor->y - view->corner.y;
    int right = CLAMP(actor->x + actor->width - view->corner.x, left, TWINBEAM_WIDTH);
    for (int y = MAX(top, 0); y < MIN(top + actor->height, TWINBEAM_HEIGHT); y++)
        if (errors->lines[y] & ((1u << (right + 15) / 16) - (1u << left / 16)))
            return true;
    return false;
}

/* Shows the play's actors from one place. Gives those that have the fault: for a missing sprite, in
   part or, with `wholly`, with nothing of it drawn. */
static uint32_t run_probe(const prober_t *prober, point_t camera, bool wholly)
{
    const machine_rules_t *machine = side_rules(prober->runner, prober->side);
    scroll_play_t *play = prober->play;
    bool they_leave = prober->fault == SPRITE_LEFT_BEHIND;
    int life = machine->phase + 1 + (they_leave ? 2 * machine->period : 0);
    play->level = 1;
    play->ram = play->edit_count = 0;
    play->frame_count = life + machine->lag + (they_leave ? 3 * machine->period : 0);
    /* An engine may do nothing while the camera is still. */
    int room = MIN(rules_camera_limit(prober->rules).x - camera.x, prober->rules->speed.x);
    for (int i = 0; i < play->frame_count; i++)
        play->camera[i] = (point_t){camera.x + (they_leave && room > 0 ? i % 2 : 0), camera.y};
    for (int id = 0; id < play->actor_count; id++) {
        play->actors[id].first = 1;
        play->actors[id].last = they_leave ? life : play->frame_count;
    }
    scroll_runner_seek(prober->runner, play, 1u << prober->side, play->frame_count);
    errors_t errors, without;
    if (!scroll_runner_find_errors(prober->runner, prober->side, &errors))
        return 0;
    view_t bare = prober->runner->sides[prober->side].view;
    bare.shown = 0;
    scroll_runner_compare(prober->runner, prober->side, &bare, &without);
    uint32_t faulty = 0;
    for (int id = 0; id < play->actor_count; id++)
        if (has_errors_at(&errors, &bare, &play->actors[id]) &&
            (they_leave || !wholly || !has_errors_at(&without, &bare, &play->actors[id])))
            faulty |= 1u << id;
    return faulty;
}

/* The grid that a crowd stands on, in columns and rows. */
static point_t crowd_grid(const rules_t *rules, point_t *pitch)
{
    point_t size = area_size(rules->area);
    *pitch = (point_t){(rules->largest.x + ODD_SHIFT + 15) / 16 * 16 + 16, rules->largest.y};
    return (point_t){MAX(size.x / pitch->x, 1), size.y / pitch->y};
}

static int crowd_size(const rules_t *rules)
{
    point_t grid = crowd_grid(rules, &(point_t){0});
    return MIN(grid.x * grid.y, rules->enemies + 1);
}

/* The places in the list at which such a sprite has the fault, both shifted and not. */
static uint32_t probe_crowd(const prober_t *prober, actor_t actor)
{
    point_t pitch, grid = crowd_grid(prober->rules, &pitch);
    area_t window = rules_window(prober->rules, (point_t){0, 0});
    uint32_t faulty = EVERY_ACTOR;
    prober->play->actor_count = crowd_size(prober->rules);
    for (int shift = 0; faulty && shift <= ODD_SHIFT; shift += ODD_SHIFT) {
        for (int id = 0; id < prober->play->actor_count; id++) {
            actor.x = window.left + id % grid.x * pitch.x + shift;
            actor.y = window.top + id / grid.x * pitch.y;
            prober->play->actors[id] = actor;
        }
        faulty &= run_probe(prober, (point_t){0, 0}, true);
    }
    return faulty;
}

/* Whether the whole crowd has the fault. What a crowd that does not shows is about the list. */
static bool probe_kind(const prober_t *prober, actor_t actor, sprite_kinds_t *kinds)
{
    uint32_t faulty = probe_crowd(prober, actor);
    if (faulty == (1u << kinds->list_length) - 1)
        return true;
    kinds->list_places &= faulty;
    kinds->every_size = false;
    return false;
}

static void measure_sizes(const prober_t *prober, sprite_kinds_t *kinds)
{
    const art_t *art = prober->rules->art;
    const point_t least = prober->rules->smallest, most = prober->rules->largest;
    kinds->list_length = crowd_size(prober->rules);
    kinds->list_places = EVERY_ACTOR;
    kinds->every_size = true;
    for (int i = 0; i < art->image_count; i++)
        kinds->images[i] = probe_kind(prober, of_image(art, i), kinds);
    for (int x = least.x; !art->image_count && x <= most.x; x++)
        kinds->widths[x] = probe_kind(prober, sized(x, least.y), kinds) &&
                           probe_kind(prober, sized(x, (least.y + most.y) / 2), kinds) &&
                           probe_kind(prober, sized(x, most.y), kinds);
    for (int y = least.y; !art->image_count && y <= most.y; y++)
        kinds->heights[y] = probe_kind(prober, sized(least.x, y), kinds) &&
                            probe_kind(prober, sized((least.x + most.x) / 2, y), kinds) &&
                            probe_kind(prober, sized(most.x, y), kinds);
}

/* Whether a sprite has the fault at this overhang, and not at the same shift further in. */
static bool probe_edge(const prober_t *prober, actor_t actor, int edge, int overhang, int fine)
{
    point_t camera = {MIN(fine, rules_camera_limit(prober->rules).x), 0};
    area_t window = rules_window(prober->rules, camera);
    actor_t middle = actor;
    place_in_middle(&middle, window);
    place_at_edge(&actor, window, edge, overhang);
    prober->play->actor_count = 1;
    prober->play->actors[0] = actor;
    if (!run_probe(prober, camera, false))
        return false;
    prober->play->actors[0].x += (middle.x - actor.x) / 16 * 16;
    prober->play->actors[0].y = middle.y;
    return prober->fault == SPRITE_NOT_HIDDEN || !run_probe(prober, camera, false);
}

static bool edge_has_fault(const prober_t *prober, int edge)
{
    int guard = side_rules(prober->runner, prober->side)->guard[edge];
    for (int i = 0; i < SHAPES; i++) {
        actor_t actor = shape(prober->rules, i);
        int most = (edge < TWINBEAM_TOP ? actor.width : actor.height) - 1;
        int last_shown = guard == TWINBEAM_NO_GUARD ? most : MIN(guard, most);
        bool is_hidden = prober->fault == SPRITE_NOT_HIDDEN;
        const int overhangs[] = {is_hidden ? last_shown + 1 : MIN(1, last_shown),
                                 is_hidden ? most : last_shown};
        for (int j = 0; j < 4 && overhangs[0] <= most; j++)
            if (probe_edge(prober, actor, edge, overhangs[j / 2], j % 2 * 15))
                return true;
    }
    return false;
}

void measure_sprite_kinds(sprite_kinds_t *kinds, scroll_runner_t *runner, int side,
                          sprite_fault_t fault, scroll_play_t *scratch)
{
    const prober_t prober = {runner, &runner->bench->rules, side, fault, scratch};
    *kinds = (sprite_kinds_t){.is_measured = true};
    if (fault != SPRITE_NOT_HIDDEN)
        measure_sizes(&prober, kinds);
    if (fault != SPRITE_LEFT_BEHIND && prober.rules->enemies > 0 &&
        !prober.rules->enemies_stay_on_screen)
        for (int edge = 0; edge < EDGE_COUNT; edge++)
            kinds->edges |= (unsigned)edge_has_fault(&prober, edge) << edge;
}

static void name_range(const char *what, const bool *members, int count, int member, char *name,
                       size_t size)
{
    int ranges = 0, first = member, last = member;
    for (int i = 0; i < count; i++)
        ranges += members[i] && (i == 0 || !members[i - 1]);
    for (int i = member; i >= 0 && (members[i] || ranges > MOST_RANGES); i--)
        first = members[i] ? i : first;
    for (int i = member; i < count && (members[i] || ranges > MOST_RANGES); i++)
        last = members[i] ? i : last;
    text_format(name, size, "%s%s-%d", ranges > MOST_RANGES ? "some-" : "", what, first);
    if (last > first)
        text_append(name, size, "-%d", last);
}

/* Engines go by a sprite's id, or by its place from either end of the list. */
static bool name_list_place(const sprite_kinds_t *kinds, const scroll_play_t *play, int id,
                            int frame, char *name, size_t size)
{
    int before = 0, after = 0;
    for (int i = 0; i < play->actor_count; i++)
        if (play->actors[i].first <= frame && frame <= play->actors[i].last) {
            before += i < id;
            after += i > id;
        }
    bool members[TWINBEAM_MAX_SPRITES];
    for (int i = 0; i < TWINBEAM_MAX_SPRITES; i++)
        members[i] = kinds->list_places >> i & 1;
    const int places[] = {before, id, kinds->list_length - 1 - after};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (places[i] >= 0 && members[places[i]]) {
            name_range("sprite", members, TWINBEAM_MAX_SPRITES, places[i], name, size);
            return true;
        }
    return false;
}

static bool name_edges(unsigned edges, area_t window, const twinbeam_sprite_t *sprite, char *name,
                       size_t size)
{
    static const char *const words[EDGE_COUNT] = {"left", "right", "top", "bottom"};
    bool is_there = false;
    *name = '\0';
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        if (edges >> edge & 1) {
            is_there |= sprite_overhang(window, sprite, edge) > -16;
            text_append(name, size, "%s-", words[edge]);
        }
    text_append(name, size, "edge");
    return is_there;
}

bool name_sprite_kind(const sprite_kinds_t *kinds, const rules_t *rules, const scroll_play_t *play,
                      int id, int frame, char *name, size_t size)
{
    const actor_t *actor = &play->actors[id];
    frame = CLAMP(frame, actor->first, actor->last);
    point_t at = scroll_play_actor_at(play, rules, actor, frame);
    const twinbeam_image_t image = {.width = (int16_t)actor->width,
                                    .height = (int16_t)actor->height};
    const twinbeam_sprite_t sprite = {.x = (int16_t)at.x, .y = (int16_t)at.y, .image = &image};
    if (kinds->every_size)
        text_format(name, size, "every-sprite");
    else if (kinds->images[actor->look])
        name_range("image", kinds->images, ART_MAX_IMAGES, actor->look, name, size);
    else if (kinds->widths[actor->width])
        name_range("width", kinds->widths, SPRITE_MAX_SIZE + 1, actor->width, name, size);
    else if (kinds->heights[actor->height])
        name_range("height", kinds->heights, SPRITE_MAX_SIZE + 1, actor->height, name, size);
    else
        return name_list_place(kinds, play, id, frame, name, size) ||
               name_edges(kinds->edges, rules_window(rules, play->camera[frame - 1]), &sprite, name,
                          size);
    return true;
}
