/* The explorer, on a machine that is nothing but RAM: a corridor of rooms with pits to jump, and a
   last door whose key lies near the start. */
#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/game/archive.h"
#include "harness/game/game.h"
#include "tests/unit.h"

enum {
    X = 100,
    ROOM = 200,
    AIR = 300,
    LIVES = 400,
    DYING = 500,
    KEY = 600,
    CLOCK = 700,
    WON = 800
};
enum {
    LAST_ROOM = 4,
    ENTRANCE = 20,
    PIT = 120,
    PIT_WIDTH = 16,
    EXIT = 236,
    WORK = 1000 * WORK_OF_A_RUN
};

typedef struct {
    machine_t machine;
    controls_t forward, back;
    uint8_t ram[WATCHED_RAM_SIZE];
} corridor_t;

static void power_on(machine_t *machine, const setup_t *setup)
{
    (void)setup;
    uint8_t *ram = memset(((corridor_t *)machine)->ram, 0, WATCHED_RAM_SIZE);
    ram[X] = ENTRANCE;
    ram[LIVES] = 3;
}

static void change_room(uint8_t *ram)
{
    if (ram[X] > EXIT && ram[ROOM] == LAST_ROOM) {
        ram[WON] = ram[KEY];
        ram[X] = EXIT;
    } else if (ram[X] > EXIT) {
        ram[ROOM]++;
        ram[X] = ENTRANCE;
    } else if (ram[X] < ENTRANCE) {
        ram[X] = ram[ROOM] ? EXIT : ENTRANCE;
        ram[ROOM] -= ram[ROOM] > 0;
    }
}

static void run_frame(machine_t *machine, const frame_job_t *job)
{
    corridor_t *corridor = (corridor_t *)machine;
    uint8_t *ram = corridor->ram;
    ram[CLOCK]++;
    if (ram[DYING] && --ram[DYING] == 0) {
        ram[LIVES]--;
        ram[X] = ENTRANCE;
    }
    if (ram[DYING] || !ram[LIVES])
        return;
    ram[X] += job->controls & corridor->forward ? 2 : job->controls & corridor->back ? -2 : 0;
    ram[AIR] = ram[AIR] ? ram[AIR] - 1 : job->controls & CONTROL_FIRE ? 20 : 0;
    ram[DYING] = !ram[AIR] && ram[X] >= PIT && ram[X] < PIT + PIT_WIDTH ? 40 : 0;
    ram[KEY] |= ram[ROOM] == 1 && ram[X] > 200 && job->controls & CONTROL_DOWN;
    change_room(ram);
}

static snapshot_t save(machine_t *machine)
{
    uint8_t *ram =
        memcpy(allocate(WATCHED_RAM_SIZE, 1), ((corridor_t *)machine)->ram, WATCHED_RAM_SIZE);
    return (snapshot_t){ram, hash_bytes(ram, WATCHED_RAM_SIZE), ram, .size = WATCHED_RAM_SIZE};
}

static void restore(machine_t *machine, const setup_t *setup, const snapshot_t *snapshot)
{
    (void)setup;
    memcpy(((corridor_t *)machine)->ram, snapshot->state, WATCHED_RAM_SIZE);
}

static const machine_kind_t kind = {power_on, run_frame, .save = save, .restore = restore,
                                    .discard = free};
static const play_format_t format = {
    .controls = (const control_t[]){{"down", CONTROL_DOWN, 0, 0},
                                    {"left", CONTROL_LEFT, CONTROL_RIGHT, 0},
                                    {"right", CONTROL_RIGHT, CONTROL_LEFT, 0},
                                    {"fire", CONTROL_FIRE, 0, 0},
                                    {0}}};

static corridor_t corridor;
static game_t game;
static target_t target = {.state = &game};
static play_t play;

/* Takes the explorer's plays until one wins from power-on. Gives its hash; 0 if none does. */
static uint64_t take_win(void *explorer)
{
    uint64_t hash = 0;
    while (!hash && game_explorer.take(explorer, &play)) {
        controls_t *controls = play_controls(&play);
        power_on(&corridor.machine, NULL);
        for (int i = 0; i < play.frames; i++)
            run_frame(&corridor.machine, &(frame_job_t){.controls = controls[i]});
        hash = corridor.ram[WON] ? hash_bytes(controls, (size_t)play.frames * sizeof *controls) : 0;
        free(controls);
    }
    return hash;
}

static uint64_t find_win(controls_t forward, controls_t back, uint64_t seed)
{
    corridor = (corridor_t){{.kind = &kind}, .forward = forward, .back = back};
    game = (game_t){&format,
                    {&corridor.machine, &corridor.machine},
                    .frames = 900,
                    .rules = judge_usual_rules(60)};
    void *explorer = game_explorer.open(&target, seed, NULL);
    uint64_t hash = 0;
    for (uint64_t work = 0; work < WORK && !hash; hash = take_win(explorer))
        work += game_explorer.explore(explorer, 10 * WORK_OF_A_RUN, NULL);
    game_explorer.close(explorer);
    return hash;
}

static void an_adopted_play_is_handed_over_unless_it_was_compared(void **state)
{
    (void)state;
    static play_t winning;
    assert_true(find_win(CONTROL_RIGHT, CONTROL_LEFT, 1));
    winning = play;
    for (int is_compared = 0; is_compared < 2; is_compared++) {
        void *explorer = game_explorer.open(&target, 2, NULL);
        const uint64_t work = game_explorer.adopt(explorer, &winning, is_compared);
        assert_int_equal(take_win(explorer) != 0, !is_compared);
        assert_true(game_explorer.adopt(explorer, &winning, true) < work / 4);
        game_explorer.close(explorer);
    }
}

static void it_wins_whichever_way_the_game_runs(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        assert_true(find_win(CONTROL_RIGHT, CONTROL_LEFT, seed));
        assert_true(find_win(CONTROL_LEFT, CONTROL_RIGHT, seed));
    }
}

static void a_seed_repeats(void **state)
{
    (void)state;
    const uint64_t first = find_win(CONTROL_RIGHT, CONTROL_LEFT, 1);
    assert_int_equal(find_win(CONTROL_RIGHT, CONTROL_LEFT, 1), first);
    assert_int_not_equal(find_win(CONTROL_RIGHT, CONTROL_LEFT, 2), first);
}

/* Shows one byte going from 3 to 2 several times, each after so many looks with these presses. */
static bool is_taken_for_lives(int looks, controls_t pressed, bool scores)
{
    static habits_t habits;
    static uint8_t ram[3][WATCHED_RAM_SIZE];
    uint16_t changed[WATCHED_RAM_SIZE];
    memset(&habits, 0, sizeof habits);
    for (int outing = 0; outing < 8; outing++) {
        for (int i = 0; i < 3; i++) {
            ram[i][LIVES] = (uint8_t)(3 - i);
            ram[i][WON] = (uint8_t)(scores ? 2 * outing + i : 0);
        }
        habits_begin(&habits);
        for (int i = 0; i < 2; i++) {
            for (int look = 0; look < looks; look++)
                habits_look(&habits, ram[i], ram[i], pressed, changed);
            habits_look(&habits, ram[i], ram[i + 1], pressed, changed);
        }
    }
    return habits_is_loss(&habits, LIVES, 3, 2);
}

static void lives_are_told_from_a_clock_bombs_and_enemies(void **state)
{
    (void)state;
    assert_true(is_taken_for_lives(10, CONTROL_RIGHT, false));
    assert_false(is_taken_for_lives(3, CONTROL_RIGHT, false));
    assert_false(is_taken_for_lives(10, CONTROL_FIRE, false));
    assert_false(is_taken_for_lives(10, CONTROL_RIGHT, true));
}

static void a_clock_beside_the_hero_is_not_his_high_byte(void **state)
{
    (void)state;
    static habits_t habits = {.hero_count = 1, .hero = {X}};
    static uint8_t ram[2][WATCHED_RAM_SIZE];
    uint16_t changed[WATCHED_RAM_SIZE];
    for (int look = 1; look <= 64; look++) {
        uint8_t *now = ram[look % 2];
        now[X - 1] = (uint8_t)look;
        now[X] = (uint8_t)(32 * look);
        now[X + 1] = (uint8_t)(32 * look >> 8);
        habits_look(&habits, ram[1 - look % 2], now, CONTROL_RIGHT, changed);
    }
    const uint64_t place = habits_hero_place(&habits, ram[0], 0);
    ram[0][X - 1]++;
    assert_int_equal(habits_hero_place(&habits, ram[0], 0), place);
    ram[0][X + 1]++;
    assert_int_not_equal(habits_hero_place(&habits, ram[0], 0), place);
}

static void a_full_archive_keeps_power_on_and_the_best(void **state)
{
    (void)state;
    state_archive_t archive = {free, .max_bytes = 1000};
    for (int i = 0; i < 100; i++)
        archive_add(&archive, (kept_state_t){{allocate(1, 1), .hash = (uint64_t)i, .size = 100},
                                             .novelty = {{[NOVELTY_PROGRAM] = i == 7}}});
    assert_int_equal(archive.count, 10);
    assert_int_equal(archive.states[0].snapshot.hash, 0);
    assert_int_equal(archive.states[1].snapshot.hash, 7);
    archive_free(&archive);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_wins_whichever_way_the_game_runs),
        cmocka_unit_test(a_seed_repeats),
        cmocka_unit_test(an_adopted_play_is_handed_over_unless_it_was_compared),
        cmocka_unit_test(lives_are_told_from_a_clock_bombs_and_enemies),
        cmocka_unit_test(a_clock_beside_the_hero_is_not_his_high_byte),
        cmocka_unit_test(a_full_archive_keeps_power_on_and_the_best),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
