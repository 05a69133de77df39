#include "harness/sega/console/landmarks.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/game/retime.h"
#include "models/common/util.h"

enum {
    MAX_BRANCHES = 1 << 14,
    MOST_NEEDED = 28,  /* the rest of the landmarks are cues */
    ALWAYS_NEEDED = 6, /* the last few, whatever led to them */
    ALIKE_KEPT = 3,    /* of those that are passed on the very same frames */
    JUST_BEFORE = 4,   /* frames */
};

static const char *const passing_names[] = {"passed", "taken", "not-taken"};

/* One way of passing one instruction. */
typedef struct {
    uint32_t key; /* 3 * offset + passing */
    int count, last_passed, bursts[MAX_BURSTS];
    uint64_t order; /* of its last burst, among all */
} branch_t;

typedef struct {
    const cartridge_t *cartridge;
    uint8_t *executed;
    play_end_t end;
    int frame;
    uint64_t clock;
    size_t count;
    uint16_t places[2 * MAX_BRANCHES]; /* a hash table of indices, plus 1 */
    branch_t items[MAX_BRANCHES];
} branch_log_t;

static uint16_t *place_of_key(branch_log_t *log, uint32_t key)
{
    size_t slot = key * 0x9E3779B1U >> 17;
    while (log->places[slot] && log->items[log->places[slot] - 1].key != key)
        slot = (slot + 1) % COUNT_OF(log->places);
    return &log->places[slot];
}

static int count_in(branch_log_t *log, uint32_t key)
{
    uint16_t place = *place_of_key(log, key);
    return place ? log->items[place - 1].count : 0;
}

/* Gives whether a burst begins. */
static bool count_passing(int frame, int *last_passed, int *count, int bursts[MAX_BURSTS])
{
    bool begins = *count == 0 || frame - *last_passed > 1;
    if (begins && *count < MAX_BURSTS)
        bursts[*count] = frame;
    *count += begins;
    *last_passed = frame;
    return begins;
}

static passing_t passing_of(z80_instruction_t branch, uint32_t from, uint32_t to)
{
    if (!branch.conditional)
        return PASS_ANY_WAY;
    return to == from + (uint32_t)branch.length ? PASS_FALLING_THROUGH : PASS_BRANCHING;
}

static void log_branch(void *context, uint32_t from, uint32_t to)
{
    branch_log_t *log = context;
    if (from >= log->cartridge->size ||
        (log->frame == log->end.frame && log->end.offset && log->executed[log->end.offset]))
        return;
    z80_instruction_t instruction = rom_instruction(log->cartridge, from);
    bool is_computed = !instruction.conditional && instruction.operand_kind == Z80_OPERAND_NONE;
    uint32_t offset = is_computed && to < log->cartridge->size ? to : from;
    uint32_t key = 3 * offset + passing_of(instruction, from, to);
    uint16_t *place = place_of_key(log, key);
    if (!*place && log->count == MAX_BRANCHES)
        return;
    if (!*place) {
        log->items[log->count].key = key;
        *place = (uint16_t)++log->count;
    }
    branch_t *branch = &log->items[*place - 1];
    if (count_passing(log->frame, &branch->last_passed, &branch->count, branch->bursts))
        branch->order = ++log->clock;
}

static branch_log_t *log_play(rom_t *rom, const play_t *input, const trial_t *trial, int side,
                              play_end_t end)
{
    branch_log_t *log = allocate(1, sizeof *log);
    log->cartridge = &rom->file.cartridge;
    log->executed = allocate(log->cartridge->size, 1);
    log->end = end;
    game_run_t *game_run = rom_run_open(rom, input, trial);
    console_t *console = allocated(malloc(sizeof *console));
    setup_power_on(&game_run->setups[side], console);
    console_probe_t probe = {.branched = log_branch, .context = log};
    for (log->frame = 1; log->frame <= MIN(end.frame, input->frames); log->frame++) {
        probe.executed = log->frame == end.frame ? log->executed : NULL;
        setup_begin_frame(&game_run->setups[side], log->frame - 1, console);
        console_run_frame(console, NULL, &probe);
    }
    free(console);
    free(log->executed);
    game_run_close(game_run);
    return log;
}

/* What is learnt of each branch of the play itself, by its index. */
typedef struct {
    int least, most; /* bursts, in the plays that are as good */
    bool needs_presses;
} spread_t;

static void widen(spread_t *spreads, const branch_log_t *log, branch_log_t *other)
{
    for (size_t i = 0; i < log->count; i++) {
        int count = count_in(other, log->items[i].key);
        spreads[i].least = MIN(spreads[i].least, count);
        spreads[i].most = MAX(spreads[i].most, count);
    }
    free(other);
}

static spread_t *measure_spreads(rom_t *rom, const play_t *input, const trial_t *trial,
                                 const branch_log_t *log, play_test_t *test, void *context)
{
    static const retiming_t retimings[] = {{.shift = 5}, {.shift = 34}, {.spacing = 23, .hold = 3}};
    spread_t *spreads = allocate(log->count + 1, sizeof *spreads);
    play_t *other = allocated(malloc(sizeof *other));
    *other = *input;
    other->press_count = 0;
    branch_log_t *idle = log_play(rom, other, trial, 0, (play_end_t){.frame = log->end.frame});
    for (size_t i = 0; i < log->count; i++) {
        int count = log->items[i].count;
        spreads[i] = (spread_t){count, count, count > count_in(idle, log->items[i].key)};
    }
    free(idle);
    widen(spreads, log, log_play(rom, input, trial, 1, log->end));
    for (size_t i = 0; i < COUNT_OF(retimings) && input->press_count > 0; i++) {
        *other = *input;
        retime(other, retimings[i]);
        play_end_t end;
        if (test(context, other, &end))
            widen(spreads, log, log_play(rom, other, trial, 0, end));
    }
    free(other);
    return spreads;
}

static bool answers_presses(const play_t *input, const branch_t *branch)
{
    int answers = 0;
    for (int burst = 0; burst < branch->count; burst++) {
        bool is_answer = false;
        for (const press_t *press = input->presses; press < input->presses + input->press_count;
             press++)
            is_answer |=
                (unsigned)(branch->bursts[burst] - press->frame) < JUST_BEFORE ||
                (unsigned)(branch->bursts[burst] - press->frame - press->length) < JUST_BEFORE;
        answers += is_answer;
    }
    return answers == branch->count;
}

static int latest_first(const void *a, const void *b)
{
    const branch_t *x = *(const branch_t *const *)a, *y = *(const branch_t *const *)b;
    return ORDER_OF(y->order, x->order);
}

/* Branches that are passed on the very same frames say much the same. */
static size_t count_alike(const landmarks_t *landmarks, const branch_t *branch)
{
    size_t alike = 0;
    for (const landmark_t *it = landmarks->items; it < landmarks->items + landmarks->count; it++)
        alike += it->burst_count == branch->count &&
                 memcmp(it->bursts, branch->bursts, sizeof it->bursts) == 0;
    return alike;
}

static landmark_t *add_landmark(landmarks_t *landmarks, const branch_log_t *log,
                                const branch_t *branch)
{
    landmark_t *landmark = &landmarks->items[landmarks->count++];
    *landmark = (landmark_t){fingerprint_take(log->cartridge, branch->key / 3),
                             (passing_t)(branch->key % 3), .burst_count = branch->count};
    memcpy(landmark->bursts, branch->bursts, sizeof landmark->bursts);
    return landmark;
}

static int last_burst_before(const branch_t *branch, int frame)
{
    int last = 0;
    for (int i = 0; i < branch->count && branch->bursts[i] < frame; i++)
        last = branch->bursts[i];
    return last;
}

/* For each press, what the game last did for the first few times before it. */
static void add_cues(landmarks_t *landmarks, const branch_log_t *log, const play_t *input,
                     const branch_t **rare, size_t count)
{
    for (int i = 0; i < input->press_count && landmarks->count < MAX_LANDMARKS; i++) {
        const branch_t *cue = NULL;
        int frame = input->presses[i].frame, latest = i ? input->presses[i - 1].frame : 0;
        for (size_t j = 0; j < count; j++) {
            if (last_burst_before(rare[j], frame) > latest) {
                cue = rare[j];
                latest = last_burst_before(cue, frame);
            }
        }
        if (cue && count_alike(landmarks, cue) == 0)
            add_landmark(landmarks, log, cue);
    }
}

void landmarks_record(rom_t *rom, const play_t *input, const trial_t *trial, play_end_t end,
                      play_test_t *test, void *context, landmarks_t *landmarks)
{
    branch_log_t *log = log_play(rom, input, trial, 0, end);
    spread_t *spreads = measure_spreads(rom, input, trial, log, test, context);
    const branch_t **rare = allocate(log->count + 1, sizeof(const branch_t *));
    size_t count = 0;
    for (size_t i = 0; i < log->count; i++)
        if (log->items[i].count <= MAX_BURSTS && spreads[i].least > 0)
            rare[count++] = &log->items[i];
    qsort(rare, count, sizeof(const branch_t *), latest_first);

    landmarks->count = 0;
    for (size_t i = 0; i < count && landmarks->count < MOST_NEEDED; i++) {
        const branch_t *branch = rare[i];
        const spread_t spread = spreads[branch - log->items];
        bool is_last = landmarks->count < ALWAYS_NEEDED;
        if (count_alike(landmarks, branch) >= ALIKE_KEPT || !(is_last || spread.needs_presses))
            continue;
        bool counts =
            spread.needs_presses || branch->bursts[branch->count - 1] + JUST_BEFORE > end.frame;
        landmark_t *landmark = add_landmark(landmarks, log, branch);
        landmark->needed = counts ? spread.least : 1;
        landmark->exact =
            spread.needs_presses && spread.least == spread.most && answers_presses(input, branch);
    }
    add_cues(landmarks, log, input, rare, count);
    free(rare);
    free(spreads);
    free(log);
}

json_t *landmarks_to_json(const landmarks_t *landmarks)
{
    json_t *list = json_array();
    for (const landmark_t *it = landmarks->items; it < landmarks->items + landmarks->count; it++) {
        char text[256];
        text_format(text, sizeof text, "%s %s %d%s at", fingerprint_text(&it->print).text,
                    passing_names[it->passing], it->needed, it->exact ? "" : "+");
        for (int i = 0; i < it->burst_count; i++)
            text_append(text, sizeof text, " %d", it->bursts[i]);
        json_array_append_new(list, json_string(text));
    }
    return list;
}

static bool parse_landmark(char *text, landmark_t *landmark)
{
    char *rest;
    const char *code = strtok_r(text, " ", &rest), *passing = strtok_r(NULL, " ", &rest);
    const char *needed = strtok_r(NULL, " ", &rest), *at = strtok_r(NULL, " ", &rest);
    *landmark = (landmark_t){0};
    if (!at || !fingerprint_parse(code, &landmark->print) || *needed < '0' ||
        *needed > '0' + MAX_BURSTS)
        return false;
    landmark->needed = *needed - '0';
    landmark->exact = needed[1] != '+';
    while (strcmp(passing, passing_names[landmark->passing]) != 0)
        if (++landmark->passing == COUNT_OF(passing_names))
            return false;
    for (const char *word; (word = strtok_r(NULL, " ", &rest));) {
        int64_t frame;
        if (landmark->burst_count == MAX_BURSTS || !text_to_number(word, &frame) || frame < 1 ||
            frame > PLAY_MAX_FRAMES)
            return false;
        landmark->bursts[landmark->burst_count++] = (int)frame;
    }
    return true;
}

void landmarks_from_field(fields_t *fields, const char *key, landmarks_t *landmarks)
{
    json_t *list = field_texts(fields, key, MAX_LANDMARKS), *item;
    size_t index;
    landmarks->count = 0;
    json_array_foreach (list, index, item) {
        char *text = text_new("%s", json_string_value(item));
        if (parse_landmark(text, &landmarks->items[landmarks->count]))
            landmarks->count++;
        else
            field_refuse(fields, key, "item %zu is damaged; restore the file", index);
        free(text);
    }
}

landmark_watch_t *landmark_watch_open(rom_t *rom, const play_t *input, const landmarks_t *landmarks)
{
    landmark_watch_t *watch = allocate(1, sizeof *watch);
    watch->landmarks = landmarks;
    watch->executed = allocate(rom->file.cartridge.size, 1);
    game_run_t *game_run = rom_run_open(rom, input, &(trial_t){0});
    setup_power_on(&game_run->setups[0], &watch->console);
    game_run_close(game_run);
    return watch;
}

void landmark_watch_close(landmark_watch_t *watch)
{
    free(watch->executed);
    free(watch);
}

static void watch_passing(landmark_watch_t *watch, size_t index)
{
    count_passing(watch->frame, &watch->last_passed[index], &watch->counts[index],
                  watch->bursts[index]);
}

static void watch_branch(void *context, uint32_t from, uint32_t to)
{
    landmark_watch_t *watch = context;
    for (size_t i = 0; i < watch->landmarks->count; i++) {
        const landmark_t *landmark = &watch->landmarks->items[i];
        if (landmark->location.offset == from && landmark->location.how == LOCATED_INTACT &&
            passing_of(rom_instruction(&watch->console.cartridge, from), from, to) ==
                landmark->passing)
            watch_passing(watch, i);
    }
}

void landmark_watch_frame(landmark_watch_t *watch, controls_t buttons)
{
    const landmarks_t *landmarks = watch->landmarks;
    const uint32_t size = watch->console.cartridge.size;
    for (size_t i = 0; i < landmarks->count; i++) {
        uint32_t offset = landmarks->items[i].location.offset;
        watch->executed[offset] = watch->executed[MAX(offset, 1) - 1] = 0;
    }
    watch->frame++;
    console_hold_buttons(&watch->console, (buttons_t)buttons);
    console_run_frame(&watch->console, NULL,
                      &(console_probe_t){
                          .executed = watch->executed, .branched = watch_branch, .context = watch});
    for (size_t i = 0; i < landmarks->count; i++) {
        const location_t place = landmarks->items[i].location;
        /* A gap lies between two instructions, of which a fix may leave only the first in use. */
        bool ran = place.offset < size &&
                   (watch->executed[place.offset] ||
                    (place.how == LOCATED_GAP && watch->executed[MAX(place.offset, 1) - 1]));
        if (ran && place.how != LOCATED_NOWHERE && landmarks->items[i].passing == PASS_ANY_WAY)
            watch_passing(watch, i);
    }
}
