#include "harness/game/novelty.h"

#include <string.h>

#include "models/common/util.h"

enum {
    WHOLE_PLACE = 16, /* the amount for a place that is new by all its keys */
    LEG_LIMIT = 1 << 12,
    MOST_LOSSES = 15,
    SPARE_LEGS = 8,
    LEGS_A_TICK = 2,
    MOST_FALLEN = 2,  /* more in one leg are a map */
    COARSER = 1,      /* a place on the map takes him a leg to cross */
    MANY_BLOCKS = 48, /* of new data make a new area, even with no other sign of loading */
    PROGRESS_AMOUNT = 64,
    PROGRESS_DEPTH = 1024,
};
/* What a key is made of. Counters have their cells' numbers. */
enum {
    KEY_PLACE = WATCHED_RAM_SIZE,
    KEY_SITUATION,
    KEY_TIME,
    KEY_POINTS,
    KEY_DISTANCE,
    KEY_PROGRESS,
    KEY_SCENERY
};

static uint64_t mix(uint64_t a, uint64_t b)
{
    const uint64_t product = (a ^ a >> 31) * 0x9E3779B97F4A7C15U + b;
    return (product ^ product >> 29) * 0xBF58476D1CE4E5B9U;
}

/* With as many losses as the key's holder it must be sooner, and much sooner unless in a race. */
static bool claim_as(novelty_meter_t *meter, uint64_t hash, const standing_t *standing,
                     key_claims_t *claims, bool is_race)
{
    const uint32_t key = (uint32_t)(hash >> 32) % NOVELTY_KEYS;
    const int losses = MIN(standing->losses, MOST_LOSSES),
              legs = MIN(is_race ? standing->area_legs + 1 : standing->legs, LEG_LIMIT - 1);
    const int old = meter->keys[key], old_losses = old / LEG_LIMIT, old_legs = old % LEG_LIMIT;
    const bool is_late = is_race ? legs >= old_legs : legs + SPARE_LEGS > old_legs * 3 / 4;
    if (old && (losses != old_losses ? losses > old_losses : is_late))
        return false;
    const uint16_t mark = (uint16_t)(losses * LEG_LIMIT + legs);
    claims->items[claims->count].key = key;
    claims->items[claims->count++].earlier = meter->keys[key];
    meter->keys_taken += !meter->keys[key];
    meter->keys[key] = mark;
    return true;
}

static bool claim(novelty_meter_t *meter, uint64_t hash, const standing_t *standing,
                  key_claims_t *claims)
{
    return claim_as(meter, hash, standing, claims, false);
}

void novelty_give_back(novelty_meter_t *meter, const key_claims_t *claims)
{
    for (int i = claims->count; i-- > 0;) {
        meter->keys_taken -= meter->keys[claims->items[i].key] && !claims->items[i].earlier;
        meter->keys[claims->items[i].key] = claims->items[i].earlier;
    }
}

static void forget_keys(novelty_meter_t *meter)
{
    memset(meter->keys, 0, sizeof meter->keys);
    meter->keys_taken = 0;
}

void standing_learn_of_lives(standing_t *standing, int cell)
{
    standing->losses += 2 * (int)(standing->fallen[cell / 64 % 4] >> cell % 64 & 1);
}

/* Until now, states took their keys as if they had lost nothing. */
static void note_lives(novelty_meter_t *meter, int cell, standing_t *standing)
{
    for (int i = 0; i < meter->lives_count; i++)
        if (meter->lives[i] == cell)
            return;
    if (meter->lives_count == MOST_LIVES_CELLS)
        return;
    meter->lives[meter->lives_count++] = cell;
    standing_learn_of_lives(standing, cell);
    forget_keys(meter);
}

/* Gives how many bytes took a new small value, by a step or after a calm. */
static int measure_values(novelty_meter_t *meter, const leg_t *leg, standing_t *standing)
{
    uint16_t changed[WATCHED_RAM_SIZE];
    const int count = habits_look(&meter->habits, leg->before, leg->after, leg->pressed, changed);
    int amount = 0, fallen[MOST_FALLEN], fallen_count = 0;
    bool lost = false;
    for (int i = 0; i < count; i++) {
        const int cell = changed[i], before = leg->before[cell], after = leg->after[cell];
        if (habits_is_loss(&meter->habits, cell, before, after)) {
            lost = true;
            note_lives(meter, cell, standing);
        } else if (habits_may_be_loss(&meter->habits, cell, before, after)) {
            fallen[fallen_count++ % MOST_FALLEN] = cell;
        }
        if (after >= SMALL_VALUES || meter->values[cell] >> after & 1)
            continue;
        const bool is_calm = habits_is_calm(&meter->habits, cell), rose = after == before + 1;
        if (!is_calm && !rose)
            continue;
        meter->values[cell] |= 1U << after;
        amount = MAX(amount, !rose ? 1 : is_calm ? 8 : 2);
    }
    standing->losses += lost;
    for (int i = 0; i < fallen_count && fallen_count <= MOST_FALLEN; i++)
        standing->fallen[fallen[i] / 64 % 4] |= (uint64_t)1 << fallen[i] % 64;
    standing->points += lost ? 0 : meter->habits.gain;
    return amount;
}

static void measure_place(novelty_meter_t *meter, const leg_t *leg, const standing_t *standing,
                          key_claims_t *claims, novelty_t *novelty)
{
    const habits_t *habits = &meter->habits;
    const uint64_t place = leg->after ? habits_hero_place(habits, leg->after, 0) : 0;
    int keys = 2, taken = claim(meter, mix(KEY_PLACE, place), standing, claims);
    taken += claim(meter, mix(mix(KEY_PROGRESS, leg->progress_hash), place), standing, claims);
    uint64_t situation = KEY_SITUATION;
    for (int i = 0, size = 0; i < MOST_COUNTERS; i++) {
        if (leg->after && i < habits->counter_count) {
            const uint64_t counter = mix(habits->counters[i], leg->after[habits->counters[i]]);
            taken += claim(meter, mix(counter, place), standing, claims);
            situation += counter;
            keys++;
        }
        if (size == SITUATIONS || i + 1 != 1 << size)
            continue;
        const bool is_new_here = claim(meter, mix(situation, place), standing, claims);
        /* The most counters are too seldom all the same again. */
        novelty->is_new_in_situation |= is_new_here && size < SITUATIONS - 1;
        novelty->situations[size] = (uint16_t)(mix(situation, (uint64_t)size) >> 48);
        taken += is_new_here;
        keys++;
        size++;
    }
    for (int i = 0; i < SCENERY_PARTS; i++) {
        if (!leg->sight.scenery[i])
            continue;
        taken += claim(meter, mix(mix(KEY_SCENERY + i, leg->sight.scenery[i]), place + 1), standing,
                       claims);
        keys++;
    }
    novelty->amounts[NOVELTY_PLACE] = (taken * WHOLE_PLACE + keys - 1) / keys;
}

static void follow_area(novelty_meter_t *meter, const leg_t *leg, standing_t *standing)
{
    const bool is_loading =
        meter->habits.is_loading || standing->bearings.is_new || leg->sight.is_blank;
    const bool goes_on = ++standing->area_legs <= LOADING_LEGS;
    if ((leg->progress || leg->new_blocks >= (is_loading ? SOME_BLOCKS : MANY_BLOCKS)) &&
        !(goes_on && standing->area == meter->last_area) && meter->last_area + 1 < MOST_AREAS)
        standing->area = ++meter->last_area;
    else if (is_loading && leg->known_area > (goes_on ? standing->area : 0))
        standing->area = leg->known_area;
    else
        return;
    standing->area_legs = standing->points = 0;
}

novelty_t novelty_measure(novelty_meter_t *meter, const leg_t *leg, standing_t *standing,
                          key_claims_t *claims)
{
    /* A full table would find nothing new. */
    if (meter->keys_taken > NOVELTY_KEYS / 2)
        forget_keys(meter);
    novelty_t novelty = {0};
    int *amounts = novelty.amounts;
    claims->count = 0;
    standing->legs++;
    const int points = standing->points;
    amounts[NOVELTY_PROGRAM] = leg->new_program;
    if (leg->after)
        amounts[NOVELTY_VALUE] =
            measure_values(meter, leg, standing) + leg->progress * PROGRESS_AMOUNT;
    measure_place(meter, leg, standing, claims, &novelty);
    for (int i = 0; i < SCENERY_PARTS; i++)
        if (leg->sight.scenery[i])
            amounts[NOVELTY_SCENERY] +=
                claim(meter, mix(KEY_SCENERY + i, leg->sight.scenery[i]), standing, claims);

    const uint64_t hero = leg->after ? habits_hero_place(&meter->habits, leg->after, COARSER) : 0;
    const uint64_t place = distance_follow(&meter->map, &standing->bearings, &leg->sight,
                                           hero + leg->progress_hash, meter->habits.is_loading);
    amounts[NOVELTY_DISTANCE] =
        claim(meter, mix(mix(KEY_DISTANCE, (uint64_t)standing->area), place), standing, claims);

    follow_area(meter, leg, standing);
    const uint64_t area = (uint64_t)standing->area;
    if (standing->points > points)
        amounts[NOVELTY_POINTS] = claim_as(
            meter, mix(mix(KEY_POINTS, area), (uint64_t)standing->points), standing, claims, true);
    if (standing->area_legs % LEGS_A_TICK == 0)
        amounts[NOVELTY_TIME] =
            claim(meter, mix(mix(KEY_TIME, area), (uint64_t)standing->area_legs), standing, claims);

    standing->depth += novelty_depth(&novelty) + leg->progress * PROGRESS_DEPTH - LEG_DEPTH;
    return novelty;
}

int novelty_worth(const novelty_t *novelty)
{
    const int *amounts = novelty->amounts;
    return (amounts[NOVELTY_PROGRAM] ? 64 + 4 * MIN(amounts[NOVELTY_PROGRAM], 128) : 0) +
           4 * amounts[NOVELTY_VALUE] + amounts[NOVELTY_SCENERY] + amounts[NOVELTY_PLACE] +
           8 * amounts[NOVELTY_POINTS] + 4 * amounts[NOVELTY_DISTANCE] + amounts[NOVELTY_TIME];
}

int novelty_yield(const novelty_t *novelty)
{
    const int *amounts = novelty->amounts;
    return (amounts[NOVELTY_PROGRAM] ? 16 + 4 * MIN(amounts[NOVELTY_PROGRAM], 128) : 0) +
           amounts[NOVELTY_VALUE] + amounts[NOVELTY_SCENERY] / 3 +
           amounts[NOVELTY_PLACE] / WHOLE_PLACE;
}

int novelty_depth(const novelty_t *novelty)
{
    const int *amounts = novelty->amounts;
    return (amounts[NOVELTY_PROGRAM] ? 4 + MIN(amounts[NOVELTY_PROGRAM], 64) / 2 : 0) +
           MIN(amounts[NOVELTY_VALUE], 8) + 2 * amounts[NOVELTY_SCENERY] +
           novelty->is_new_in_situation * LEG_DEPTH +
           amounts[NOVELTY_PLACE] * LEG_DEPTH / (WHOLE_PLACE * 3 / 4) / 2;
}
