#include "harness/game/novelty.h"

#include <string.h>

#include "models/common/util.h"

enum {
    WHOLE_PLACE = 16, /* the amount for a place that is new by all its keys */
    LEG_LIMIT = 1 << 12,
    MOST_LOSSES = 15,
    SPARE_LEGS = 8,
    LEGS_A_TICK = 4,
    MOST_TICKS = 64,
    PROGRESS_AMOUNT = 64,
    PROGRESS_DEPTH = 1024,
};
/* What a key is made of. Counters have their cells' numbers. */
enum { KEY_PLACE = WATCHED_RAM_SIZE, KEY_RAREST, KEY_TIME, KEY_PROGRESS, KEY_SCENERY };

static uint64_t mix(uint64_t a, uint64_t b)
{
    const uint64_t product = (a ^ a >> 31) * 0x9E3779B97F4A7C15U + b;
    return (product ^ product >> 29) * 0xBF58476D1CE4E5B9U;
}

static bool claim(novelty_meter_t *meter, uint64_t hash, const standing_t *standing,
                  key_claims_t *claims)
{
    const uint32_t key = (uint32_t)(hash >> 32) % NOVELTY_KEYS;
    const int losses = MIN(standing->losses, MOST_LOSSES),
              legs = MIN(standing->legs, LEG_LIMIT - 1);
    const int old = meter->keys[key], old_losses = old / LEG_LIMIT, old_legs = old % LEG_LIMIT;
    if (old && (losses != old_losses ? losses > old_losses : legs + SPARE_LEGS > old_legs * 3 / 4))
        return false;
    const uint16_t mark = (uint16_t)(losses * LEG_LIMIT + legs);
    claims->items[claims->count].key = key;
    claims->items[claims->count++].earlier = meter->keys[key];
    meter->keys_taken += !meter->keys[key];
    meter->keys[key] = mark;
    return true;
}

void novelty_give_back(novelty_meter_t *meter, const key_claims_t *claims)
{
    for (int i = claims->count; i-- > 0;) {
        meter->keys_taken -= meter->keys[claims->items[i].key] && !claims->items[i].earlier;
        meter->keys[claims->items[i].key] = claims->items[i].earlier;
    }
}

/* Gives how many bytes took a new small value, by a step or after a calm. */
static int measure_values(novelty_meter_t *meter, const leg_t *leg, standing_t *standing)
{
    uint16_t changed[WATCHED_RAM_SIZE];
    const int count = habits_look(&meter->habits, leg->before, leg->after, leg->pressed, changed);
    int amount = 0;
    bool lost = false;
    for (int i = 0; i < count; i++) {
        const int cell = changed[i], before = leg->before[cell], after = leg->after[cell];
        lost |= habits_is_loss(&meter->habits, cell, before, after);
        if (after >= SMALL_VALUES || meter->values[cell] >> after & 1)
            continue;
        const bool is_calm = habits_is_calm(&meter->habits, cell), rose = after == before + 1;
        if (!is_calm && !rose)
            continue;
        meter->values[cell] |= 1U << after;
        amount = MAX(amount, !rose ? 1 : is_calm ? 8 : 2);
    }
    standing->losses += lost;
    return amount;
}

static int measure_place(novelty_meter_t *meter, const leg_t *leg, const standing_t *standing,
                         key_claims_t *claims)
{
    const habits_t *habits = &meter->habits;
    const uint64_t place = leg->after ? habits_hero_place(habits, leg->after) : 0;
    int keys = 2, taken = claim(meter, mix(KEY_PLACE, place), standing, claims);
    taken += claim(meter, mix(mix(KEY_PROGRESS, leg->progress_hash), place), standing, claims);
    uint64_t rarest = KEY_RAREST;
    for (int i = 0; leg->after && i < habits->counter_count; i++, keys++) {
        const uint64_t counter = mix(habits->counters[i], leg->after[habits->counters[i]]);
        taken += claim(meter, mix(counter, place), standing, claims);
        rarest += counter;
        if (i == 1 || i == 3 || i == 7) {
            taken += claim(meter, mix(rarest, place), standing, claims);
            keys++;
        }
    }
    for (int i = 0; i < SCENERY_PARTS; i++) {
        if (!leg->sight.scenery[i])
            continue;
        taken += claim(meter, mix(mix(KEY_SCENERY + i, leg->sight.scenery[i]), place + 1), standing,
                       claims);
        keys++;
    }
    return (taken * WHOLE_PLACE + keys - 1) / keys;
}

novelty_t novelty_measure(novelty_meter_t *meter, const leg_t *leg, standing_t *standing,
                          key_claims_t *claims)
{
    /* A full table would find nothing new. */
    if (meter->keys_taken > NOVELTY_KEYS / 2) {
        memset(meter->keys, 0, sizeof meter->keys);
        meter->keys_taken = 0;
    }
    novelty_t novelty = {0};
    int *amounts = novelty.amounts;
    claims->count = 0;
    standing->legs++;
    amounts[NOVELTY_PROGRAM] = leg->new_program;
    if (leg->after)
        amounts[NOVELTY_VALUE] =
            measure_values(meter, leg, standing) + leg->progress * PROGRESS_AMOUNT;
    amounts[NOVELTY_PLACE] = measure_place(meter, leg, standing, claims);
    for (int i = 0; i < SCENERY_PARTS; i++)
        if (leg->sight.scenery[i])
            amounts[NOVELTY_SCENERY] +=
                claim(meter, mix(KEY_SCENERY + i, leg->sight.scenery[i]), standing, claims);

    standing->era_legs++;
    if (leg->new_program) {
        standing->era = ++meter->eras;
        standing->era_legs = 0;
    }
    const int ticks = standing->era_legs / LEGS_A_TICK;
    if (ticks && ticks <= MOST_TICKS && standing->era_legs % LEGS_A_TICK == 0)
        amounts[NOVELTY_TIME] =
            claim(meter, mix(mix(KEY_TIME, standing->era), (uint64_t)ticks), standing, claims);

    standing->depth += novelty_depth(&novelty) + leg->progress * PROGRESS_DEPTH - LEG_DEPTH;
    return novelty;
}

int novelty_worth(const novelty_t *novelty)
{
    const int *amounts = novelty->amounts;
    return (amounts[NOVELTY_PROGRAM] ? 64 + 4 * MIN(amounts[NOVELTY_PROGRAM], 128) : 0) +
           4 * amounts[NOVELTY_VALUE] + amounts[NOVELTY_SCENERY] + amounts[NOVELTY_PLACE] +
           amounts[NOVELTY_TIME];
}

int novelty_depth(const novelty_t *novelty)
{
    const int *amounts = novelty->amounts;
    return (amounts[NOVELTY_PROGRAM] ? 4 + MIN(amounts[NOVELTY_PROGRAM], 64) / 2 : 0) +
           MIN(amounts[NOVELTY_VALUE], 8) + 2 * amounts[NOVELTY_SCENERY] +
           amounts[NOVELTY_PLACE] * LEG_DEPTH / (WHOLE_PLACE * 3 / 4) / 2;
}
