#include "harness/game/habits.h"

#include <string.h>

#include "harness/base/hash.h"
#include "models/common/util.h"

enum {
    HASTY_LOOKS = 4,
    ARMED_LOOKS = 4,
    MOST_LIVES = 9,
    LOOKS_BETWEEN_CHOICES = 256,
    MOST_CHANGES = 1 << 20, /* by then its habits are known */
    LONGEST_STRIDE = 100,
    VOTE = 16,
    MOST_CARRIES = 8,
    BLOCK = 32,
    LOADED_BYTES = 32,
};
enum { AFTER_UP, AFTER_DOWN, AFTER_LEFT, AFTER_RIGHT, AFTER_FIRE, AFTER_FIRE_2, AFTER_NONE };

void habits_begin(habits_t *habits)
{
    habits->first_look = ++habits->looks;
    habits->armed_look = habits->looks;
}

bool habits_is_calm(const habits_t *habits, int cell)
{
    return habits->bytes[cell].hasty * 4 <= habits->bytes[cell].changes;
}

bool habits_may_be_loss(const habits_t *habits, int cell, int before, int after)
{
    const byte_habits_t *byte = &habits->bytes[cell];
    return after == before - 1 && before <= MOST_LIVES && byte->downs &&
           byte->downs >= byte->ups + 4 * (byte->leaps + byte->hasty_downs);
}

/* An enemy's health and a stock of bombs go down in the same way, but mostly under fire, or for
   points. A byte of a map may step down as a level loads, but seldom twice in a row. */
bool habits_is_loss(const habits_t *habits, int cell, int before, int after)
{
    const byte_habits_t *byte = &habits->bytes[cell];
    return habits_may_be_loss(habits, cell, before, after) && byte->downs >= 2 * byte->ups &&
           byte->downs >= 2 * byte->scoring_downs && byte->down_from & byte->down_from >> 1 &&
           byte->unarmed_downs >= 2 &&
           (uint64_t)byte->unarmed_downs * habits->looks * 3 >=
               (uint64_t)byte->downs * habits->unarmed_looks;
}

static bool mostly_rises(const byte_habits_t *byte)
{
    return byte->falls * 16 <= byte->rises;
}

/* A slow clock passes too. That does no harm, since it favours no way of playing. */
static int gain_of(const habits_t *habits, int cell, int before, int after)
{
    const byte_habits_t *byte = &habits->bytes[cell];
    if (after < before || habits->is_loading || __builtin_popcount(byte->rose_from) < 3 ||
        !mostly_rises(byte) || byte->hasty * 2 > byte->changes)
        return 0;
    const uint32_t looks_apart = habits->looks / byte->changes;
    return looks_apart < 8 ? 0 : looks_apart < 64 ? 1 : 2;
}

static bool is_counter(const habits_t *habits, int cell)
{
    const byte_habits_t *byte = &habits->bytes[cell];
    return byte->ups && byte->ups * 5 >= byte->changes * 2 && byte->hasty * 2 <= byte->changes;
}

static void choose_counters(habits_t *habits)
{
    uint16_t *chosen = habits->counters;
    int count = 0;
    for (int cell = 0; cell < WATCHED_RAM_SIZE; cell++) {
        if (!is_counter(habits, cell))
            continue;
        int place = count;
        while (place > 0 && habits->bytes[chosen[place - 1]].changes > habits->bytes[cell].changes)
            place--;
        if (place == MOST_COUNTERS)
            continue;
        count = MIN(count + 1, MOST_COUNTERS);
        memmove(chosen + place + 1, chosen + place, (size_t)(count - 1 - place) * sizeof *chosen);
        chosen[place] = (uint16_t)cell;
    }
    habits->counter_count = count;
}

static int neighbour(int cell, int side)
{
    return (cell + 2 * side - 1) & (WATCHED_RAM_SIZE - 1);
}

static void note_change(habits_t *habits, int cell, const uint8_t *old_ram, const uint8_t *new_ram)
{
    byte_habits_t *byte = &habits->bytes[cell];
    const int before = old_ram[cell], after = new_ram[cell];
    if (byte->changes == MOST_CHANGES)
        return;
    byte->changes++;
    const bool is_hasty =
        byte->changed_at > habits->first_look && habits->looks - byte->changed_at <= HASTY_LOOKS;
    byte->hasty += is_hasty;
    byte->leaps += before > MOST_LIVES || after > MOST_LIVES;
    byte->changed_at = habits->looks;

    bool is_in_a_row = false, carries = false;
    for (int side = 0; side < 2; side++) {
        const int step = new_ram[neighbour(cell, side)] - old_ram[neighbour(cell, side)];
        is_in_a_row |= step == after - before;
        carries |= step == 1 && mostly_rises(&habits->bytes[neighbour(cell, side)]);
    }
    if (!habits->is_loading) {
        byte->rises += after > before;
        byte->falls += after < before && !carries;
        byte->rose_from |= (uint32_t)(after > before) << before % 31;
    }
    /* Some bytes of a new map differ by one from the old, by chance. */
    if (habits->is_loading && (is_in_a_row || before == 0))
        return;
    byte->ups += after == before + 1 && after < SMALL_VALUES;
    if (after == before - 1 && before <= MOST_LIVES) {
        byte->downs++;
        byte->down_from |= 1U << before;
        byte->hasty_downs += is_hasty;
        byte->scoring_downs += habits->gain > 0;
        byte->unarmed_downs += habits->looks - habits->armed_look > ARMED_LOOKS;
    }
}

/* A high byte steps when the low one wraps, and otherwise rests, which a clock beside it does not.
 */
static void note_carries(habits_t *habits, int cell, const uint8_t *before, const uint8_t *after)
{
    const int leap = after[cell] - before[cell];
    const int carry = abs(leap) <= UINT8_MAX - LONGEST_STRIDE ? 0 : leap < 0 ? 1 : -1;
    for (int side = 0; side < 2; side++) {
        const int step = after[neighbour(cell, side)] - before[neighbour(cell, side)];
        int32_t *votes = &habits->bytes[cell].carries[side];
        if (carry || (step && !habits->is_loading))
            *votes = CLAMP(*votes + (step == carry ? 1 : -1), -MOST_CARRIES, MOST_CARRIES);
    }
}

int habits_look(habits_t *habits, const uint8_t *before, const uint8_t *after, controls_t pressed,
                uint16_t changed[WATCHED_RAM_SIZE])
{
    habits->looks++;
    if (pressed & (CONTROL_FIRE | CONTROL_FIRE_2))
        habits->armed_look = habits->looks;
    habits->unarmed_looks += habits->looks - habits->armed_look > ARMED_LOOKS;
    int count = 0, calm_count = 0;
    for (int first = 0; first < WATCHED_RAM_SIZE; first += BLOCK) {
        if (memcmp(before + first, after + first, BLOCK) == 0)
            continue;
        for (int cell = first; cell < first + BLOCK; cell++) {
            if (before[cell] == after[cell])
                continue;
            changed[count++] = (uint16_t)cell;
            calm_count += habits->bytes[cell].hasty * 8 <= habits->bytes[cell].changes;
        }
    }
    habits->is_loading = calm_count > LOADED_BYTES;
    habits->gain = 0;
    for (int i = 0; i < count; i++) {
        const int gain = gain_of(habits, changed[i], before[changed[i]], after[changed[i]]);
        habits->gain = MAX(habits->gain, gain);
    }
    bool is_news = habits->looks % LOOKS_BETWEEN_CHOICES == 0;
    for (int i = 0; i < count; i++) {
        const bool never_rose = habits->bytes[changed[i]].ups == 0;
        note_change(habits, changed[i], before, after);
        is_news |= never_rose && habits->bytes[changed[i]].ups;
    }
    for (int i = 0; i < habits->hero_count; i++)
        note_carries(habits, habits->hero[i], before, after);
    if (is_news)
        choose_counters(habits);
    return count;
}

/* How far the controls moved a byte along an axis, if they did as they would move a position: both
   ways, or up in a jump. Otherwise 0. */
static int stride_of(const int moved[PAD_CONTROLS], int axis)
{
    const int less = moved[axis ? AFTER_UP : AFTER_LEFT],
              more = moved[axis ? AFTER_DOWN : AFTER_RIGHT];
    if (axis == 0)
        return less * more < 0 ? MAX(abs(less), abs(more)) : 0;
    if (moved[AFTER_LEFT] || moved[AFTER_RIGHT] || less > 0 || more < 0)
        return 0;
    return less < 0 ? MAX(more, -less) : MAX(-MIN(moved[AFTER_FIRE], moved[AFTER_FIRE_2]), 0);
}

static void choose_hero(habits_t *habits, int axis)
{
    int best[2] = {-1, -1}, votes[2] = {2 * VOTE, 2 * VOTE};
    for (int cell = 0; cell < WATCHED_RAM_SIZE; cell++) {
        const int own = habits->bytes[cell].votes[axis], place = own > votes[0] ? 0 : 1;
        if (own <= votes[1])
            continue;
        best[1] = best[0];
        votes[1] = votes[0];
        best[place] = cell;
        votes[place] = own;
    }
    /* A second x may be the camera's. A second y is more often a bullet's. */
    for (int i = 0; i < 2 - axis && best[i] >= 0; i++) {
        const int stride = habits->bytes[best[i]].strides[axis];
        habits->hero_shifts[habits->hero_count] = stride >= 12 ? 4 : stride >= 6 ? 2 : 0;
        habits->hero[habits->hero_count++] = (uint16_t)best[i];
    }
}

void habits_find_hero(habits_t *habits, const uint8_t *const after[PAD_CONTROLS + 1])
{
    for (int cell = 0; cell < WATCHED_RAM_SIZE; cell++) {
        int moved[PAD_CONTROLS], any = 0;
        for (int i = 0; i < PAD_CONTROLS; i++)
            any |= moved[i] = (int)(int8_t)(after[i][cell] - after[AFTER_NONE][cell]);
        for (int axis = 0; axis < 2 && any; axis++) {
            byte_habits_t *byte = &habits->bytes[cell];
            const int stride = stride_of(moved, axis);
            const bool fits = stride > 0 && stride <= LONGEST_STRIDE;
            /* What the camera moves goes the other way, and a bullet only up. */
            const bool is_likely = moved[axis ? AFTER_DOWN : AFTER_RIGHT] > 0;
            byte->votes[axis] += (fits ? VOTE << is_likely : -VOTE) - byte->votes[axis] / 32;
            if (fits)
                byte->strides[axis] = MAX(stride, byte->strides[axis]);
        }
    }
    habits->hero_count = 0;
    choose_hero(habits, 0);
    choose_hero(habits, 1);
}

/* A sum, so that it does not matter in which order the bytes were chosen. */
uint64_t habits_hero_place(const habits_t *habits, const uint8_t *ram, int doublings)
{
    uint64_t place = 0;
    for (int i = 0; i < habits->hero_count; i++) {
        const int cell = habits->hero[i];
        int words[4] = {cell, ram[cell] >> (habits->hero_shifts[i] + doublings)};
        for (int side = 0; side < 2; side++)
            if (habits->bytes[cell].carries[side] > 0)
                words[2 + side] = ram[neighbour(cell, side)];
        place += hash_bytes(words, sizeof words);
    }
    return place;
}
