#include "harness/game/loops.h"

#include "harness/base/memory.h"
#include "harness/game/game_run.h"
#include "models/common/util.h"

enum {
    SHORTEST_LOOP = 64,
    LEAD_FRAMES = 16, /* the press that ends a picture comes a little before its end */
};

/* Frames in a row with one picture. */
typedef struct {
    uint64_t picture;
    int last, length;
} still_t;

typedef struct {
    int start, end;
} play_loop_t;

static int by_picture(const void *first, const void *second)
{
    const still_t *a = first, *b = second;
    return a->picture != b->picture ? ORDER_OF(a->picture, b->picture) : ORDER_OF(a->last, b->last);
}

static int longest_first(const void *first, const void *second)
{
    const play_loop_t *a = first, *b = second;
    const int order = ORDER_OF(b->end - b->start, a->end - a->start);
    return order ? order : ORDER_OF(b->end, a->end);
}

static size_t list_stills(game_t *game, const play_t *play, int last_frame, still_t *stills)
{
    game_run_t *run = game_run_open(game, play, &(trial_t){0});
    size_t count = 0;
    for (player_t player = game_run_player(run, 0); player.played < last_frame;) {
        const int first = player.played + 1, length = player_advance(&player, NULL);
        for (int i = 0; i < length && first + i <= last_frame; i++) {
            const uint64_t picture = player.segment->frames[i].picture;
            if (count == 0 || stills[count - 1].picture != picture)
                stills[count++].picture = picture;
            stills[count - 1].last = first + i;
            stills[count - 1].length++;
        }
    }
    game_run_close(run);
    return count;
}

/* One for each earlier still of a picture to its last, and one within each long still. */
static size_t list_loops(const still_t *stills, size_t count, play_loop_t *loops)
{
    size_t made = 0;
    const still_t *latest = NULL;
    for (size_t i = count; i-- > 0;) {
        const still_t *still = &stills[i];
        latest = latest && latest->picture == still->picture ? latest : still;
        const int lead = MIN(MIN(still->length, latest->length), LEAD_FRAMES) - 1;
        if (latest->last - still->last >= SHORTEST_LOOP)
            loops[made++] = (play_loop_t){still->last - lead, latest->last - lead};
        if (still->length >= SHORTEST_LOOP + 2 * LEAD_FRAMES)
            loops[made++] =
                (play_loop_t){still->last - still->length + LEAD_FRAMES, still->last - LEAD_FRAMES};
    }
    return made;
}

/* A moving scene that comes round again gives the same loop once for each of its frames. */
static bool is_much_like(const play_loop_t *a, const play_loop_t *b)
{
    return a->end - a->start == b->end - b->start ||
           abs(a->start - b->start) + abs(a->end - b->end) < (a->end - a->start) / 8;
}

bool play_find_loop(game_t *game, const play_t *play, int last_frame, size_t rank, int *start,
                    int *end)
{
    last_frame = CLAMP(last_frame, 1, play->frames);
    still_t *stills = allocate((size_t)last_frame, sizeof *stills);
    const size_t count = list_stills(game, play, last_frame, stills);
    qsort(stills, count, sizeof *stills, by_picture);
    play_loop_t *loops = allocate(2 * count, sizeof *loops);
    const size_t made = list_loops(stills, count, loops);
    qsort(loops, made, sizeof *loops, longest_first);
    size_t kept = 0;
    for (size_t i = 0; i < made && kept <= rank; i++) {
        size_t like = 0;
        while (like < kept && !is_much_like(&loops[like], &loops[i]))
            like++;
        if (like == kept)
            loops[kept++] = loops[i];
    }
    if (kept > rank) {
        *start = loops[rank].start;
        *end = loops[rank].end;
    }
    free(loops);
    free(stills);
    return kept > rank;
}
