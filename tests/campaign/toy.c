/* A target with no hardware in it, which shows that campaigns need none. An input is a few numbers.
   A .toy file names the faults of its second side, so editing the file makes a new build. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/core/shrink.h"
#include "harness/core/target.h"
#include "models/common/util.h"

enum { MAX_NUMBERS = 8, MAX_FILE_SIZE = 256, PICTURE_SIZE = 16 };
enum { FEATURE_NUMBER = 0, FEATURE_DEPTH = 256 };

typedef struct {
    uint8_t count, numbers[MAX_NUMBERS];
} toy_t;

static bool has_fault(const target_t *target, const char *name)
{
    return strstr(target->state, name) != NULL;
}

static int count_between(const toy_t *toy, int low, int high)
{
    int count = 0;
    for (int i = 0; i < toy->count; i++)
        count += toy->numbers[i] >= low && toy->numbers[i] <= high;
    return count;
}

/* Four steps, each taken by one number in 32, so only guidance gets to the end in a hurry. */
static int depth_of(const toy_t *toy)
{
    int depth = 0;
    while (depth < MIN(toy->count, 4) && toy->numbers[depth] / 8 == 7 + depth)
        depth++;
    return depth;
}

static void name_faults(const target_t *target, const toy_t *toy, verdicts_t *named)
{
    static const struct {
        const char *name;
        int low, high, least;
    } faults[] = {{"seven", 7, 7, 1}, {"lucky", 7, 7, 1}, {"teens", 13, 19, 2}, {"blink", 3, 5, 2}};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (has_fault(target, faults[i].name) &&
            count_between(toy, faults[i].low, faults[i].high) >= faults[i].least)
            verdicts_add_bug(named, faults[i].name, "picture", 1, 0);
    if (has_fault(target, "deep") && depth_of(toy) == 4)
        verdicts_add_bug(named, "deep", "picture", 1, 0);
    /* The same cause as a note, on inputs that come sooner and shrink further than the bug's. */
    if ((has_fault(target, "blink") || has_fault(target, "faint")) &&
        count_between(toy, 3, 5) > 0) {
        verdict_t note = verdict_make(SEVERITY_NOTE, "picture", 1, 0);
        verdict_add_cause(&note, "blink");
        verdicts_add(named, &note);
    }
    for (int i = 0; i < toy->count && has_fault(target, "many"); i++) {
        char cause[VERDICT_WORD_SIZE];
        text_format(cause, sizeof cause, "number:%d", toy->numbers[i]);
        if (toy->numbers[i] > 0)
            verdicts_add_bug(named, cause, "picture", 1, 0);
    }
}

/* Two faults with one symptom and no name; the first is about seven times as frequent. */
static bool pictures_differ(const target_t *target, const toy_t *toy)
{
    return (has_fault(target, "common") && count_between(toy, 240, 255) > 0) ||
           (has_fault(target, "rare") && count_between(toy, 100, 101) > 0);
}

static void show(viewer_t *viewer, const toy_t *toy, bool differ)
{
    const uint64_t hash = hash_bytes(toy->numbers, toy->count);
    picture_t pictures[2];
    for (int side = 0; side < 2; side++) {
        pictures[side] = picture_new(PICTURE_SIZE, PICTURE_SIZE);
        pictures[side].pixels[0] = side && differ ? 0xFFFFFF : 0;
    }
    bool wanted = viewer->first_picture <= 1 && viewer->last_picture >= 1;
    viewer->show(viewer, 1, (const uint64_t[]){hash, hash + differ}, wanted ? pictures : NULL);
    picture_free(&pictures[0]);
    picture_free(&pictures[1]);
}

static difference_t compare(target_t *target, const void *input, const trial_t *trial)
{
    const toy_t *toy = input;
    target->counts.drawn_twice++;
    if (has_fault(target, "fatal") && toy->count == 1 && toy->numbers[0] == 42)
        abort();
    if (has_fault(target, "breaks") && count_between(toy, 42, 42) > 0)
        problem_set(&target->failure, "the toy broke; mend it");
    for (int i = 0; i < toy->count && trial->features; i++)
        trial->features[FEATURE_NUMBER + toy->numbers[i] / 16] = 1;
    if (trial->features)
        trial->features[FEATURE_DEPTH + depth_of(toy)] = 1;
    if (trial->named)
        name_faults(target, toy, trial->named);
    bool differ = pictures_differ(target, toy);
    if (trial->viewer)
        show(trial->viewer, toy, differ);
    return differ ? (difference_t){.severity = SEVERITY_BUG, .symptom = "picture", .frame = 1}
                  : (difference_t){0};
}

/* Naming a cause can outlast a campaign. */
static void conclude(target_t *target, const void *input, verdicts_t *verdicts)
{
    static bool has_slept;
    (void)input;
    if (has_fault(target, "slow") && verdicts->count > 0 && target->owner && !has_slept) {
        has_slept = true;
        sleep(4);
    }
}

static bool claims(const char *name, const json_t *settings)
{
    (void)settings;
    return text_ends_with(name, ".toy");
}

static bool open_toy(target_t *target, fields_t *settings, problem_t *problem)
{
    size_t size;
    const char *path = target_name(target, 0);
    field_text(settings, "colour", NULL);
    target->state = file_read(path, MAX_FILE_SIZE, &size, problem);
    if (!target->state)
        return false;
    target->hash = hash_bytes(target->state, size);
    target->gate_runs = 1000;
    text_format(target->title, sizeof target->title, "%s", basename(path));
    text_format(target->sides[0], sizeof target->sides[0], "Sound");
    text_format(target->sides[1], sizeof target->sides[1], "Faulty");
    return !has_fault(target, "typo") ||
           problem_set(problem, "%s: does not compile; mend it", path);
}

static void close_toy(target_t *target)
{
    free(target->state);
}

static void generate(const target_t *target, rng_t *rng, uint64_t index, void *input)
{
    (void)target, (void)index;
    toy_t *toy = input;
    *toy = (toy_t){.count = (uint8_t)rng_between(rng, 1, MAX_NUMBERS)};
    rng_fill(rng, toy->numbers, toy->count);
}

static void mutate(const target_t *target, rng_t *rng, const void *donor, void *input)
{
    (void)target, (void)donor;
    toy_t *toy = input;
    uint32_t place = rng_below(rng, MIN(toy->count + 1, MAX_NUMBERS));
    if (place == toy->count)
        toy->count++;
    toy->numbers[place] = (uint8_t)rng_next(rng);
}

static void encode(const target_t *target, const void *input, writer_t *writer)
{
    (void)target;
    const toy_t *toy = input;
    write_u8(writer, toy->count);
    write_bytes(writer, toy->numbers, toy->count);
}

static void decode(const target_t *target, reader_t *reader, void *input)
{
    (void)target;
    toy_t *toy = input;
    *toy = (toy_t){.count = read_u8(reader) % (MAX_NUMBERS + 1)};
    read_bytes(reader, toy->numbers, toy->count);
}

static json_t *to_json(const target_t *target, const void *input)
{
    (void)target;
    const toy_t *toy = input;
    return json_pack("{s:o}", "numbers", json_of_bytes(toy->numbers, toy->count));
}

static void from_json(const target_t *target, fields_t *fields, void *input)
{
    (void)target;
    toy_t *toy = input;
    toy->count = (uint8_t)field_bytes(fields, "numbers", toy->numbers, MAX_NUMBERS);
}

static measure_t measure(const target_t *target, const void *input)
{
    (void)target;
    const toy_t *toy = input;
    measure_t size = {.frames = 1, .operations = toy->count};
    for (int i = 0; i < toy->count; i++)
        size.values += toy->numbers[i];
    return size;
}

static offer_t drop_numbers(const target_t *target, const verdict_t *verdict, size_t step,
                            void *input)
{
    (void)target, (void)verdict;
    toy_t *toy = input;
    size_t first, length;
    if (!shrink_span(toy->count, step, &first, &length))
        return OFFER_EXHAUSTED;
    toy->count -= (uint8_t)length;
    memmove(toy->numbers + first, toy->numbers + first + length, toy->count - first);
    return OFFER_MADE;
}

static uint64_t signature(const target_t *target, const void *input)
{
    (void)target;
    return count_between(input, 240, 255) > 0;
}

static void describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    (void)input;
    story_say(story, STORY_WHAT, "%s has the fault %s.", target->title, verdict->id);
}

static const input_format_t input_format = {
    .size = sizeof(toy_t),
    .max_encoded_size = sizeof(toy_t),
    .generate = generate,
    .mutate = mutate,
    .encode = encode,
    .decode = decode,
    .to_json = to_json,
    .from_json = from_json,
    .operation_name = "numbers",
    .measure = measure,
    /* Values are left alone, so that examples of one finding differ. */
    .passes = (const shrink_pass_t[]){{"drop-numbers", drop_numbers}, {0}},
    .signature = signature,
};

static const target_kind_t toy_kind = {
    .name = "toy",
    .subject = "a toy",
    .settings = (const option_t[]){{"colour", OPTION_TEXT, "NAME", "has no effect"}, {0}},
    .claims = claims,
    .open = open_toy,
    .close = close_toy,
    .input = &input_format,
    .compare = compare,
    .conclude = conclude,
    .describe = describe,
};

const target_kind_t *const target_kinds[] = {&toy_kind, NULL};
