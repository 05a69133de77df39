/* The parsers of cases, of journals and of each target's inputs. A case could name a plug-in or a
   core to load, so it is always read for a target that is already open. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/parsers/parsers.h"
#include "harness/atari/emulators/joystick_input.h"
#include "harness/base/document.h"
#include "harness/core/case.h"
#include "harness/core/input.h"
#include "harness/core/proof.h"
#include "harness/store/journal.h"

enum { SEEDS = 8, SEED_BYTES = 40, LONGEST_FOLLOWED = 20 };

extern const target_kind_t hatari_kind;

static target_t *target;
static void *input, *again;

static void make_inputs(void)
{
    input = input_new(target);
    again = input_new(target);
}

static void open_bundled(const char *name)
{
    target = open_target(name);
    make_inputs();
}

/* Opening this one would start Hatari, and its inputs depend on no program. */
static void open_hatari(const char *unused)
{
    static play_format_t format;
    static game_t game = {.format = &format};
    static target_t unopened = {.kind = &hatari_kind, .state = &game};
    (void)unused;
    format = joystick_format(1);
    target = &unopened;
    make_inputs();
}

static void save_seeds(void)
{
    for (size_t i = 0; i < SEEDS; i++) {
        uint8_t noise[SEEDS * SEED_BYTES];
        char path[32];
        rng_t rng = rng_stream(1, i);
        rng_fill(&rng, noise, sizeof noise);
        input_decode(target, noise, (i + 1) * SEED_BYTES, input);
        json_t *json = target->kind->input->to_json(target, input);
        text_format(path, sizeof path, "seeds/%zu", i);
        insist(document_save(path, json, &(problem_t){0}), "there is a folder for seeds");
        json_decref(json);
    }
}

static void open_with_seeds(const char *name)
{
    (name ? open_bundled : open_hatari)(name);
    save_seeds();
}

static bool read_json(json_t *json, void *into)
{
    problem_t problem = {0};
    fields_t fields = fields_of_file(json, "input", &problem);
    memset(into, 0, target->kind->input->size);
    target->kind->input->from_json(target, &fields, into);
    return outcome(fields_close(&fields), &problem);
}

static void check_round_trips(const void *read)
{
    uint8_t *bytes = malloc(target->kind->input->max_encoded_size);
    input_decode(target, bytes, input_encode(target, read, bytes), again);
    free(bytes);
    insist(input_order(target, read, again) == 0, "decoding undoes encoding");
    json_t *json = target->kind->input->to_json(target, read);
    insist(read_json(json, again), "an input's own JSON can be read");
    insist(input_order(target, read, again) == 0, "reading JSON undoes writing it");
    json_decref(json);
}

static void parse_encoded(const uint8_t *bytes, size_t size)
{
    input_decode(target, bytes, size, input);
    check_round_trips(input);
}

static void parse_json(const uint8_t *bytes, size_t size)
{
    json_t *document = parse_document(bytes, size);
    if (document && read_json(document, input))
        check_round_trips(input);
    json_decref(document);
}

static void parse_case(const uint8_t *bytes, size_t size)
{
    json_t *document = parse_document(bytes, size);
    if (!document)
        return;
    problem_t problem = {0};
    case_t opened;
    static replay_t replay;
    if (outcome(case_from_json(&opened, document, "input", target, &problem), &problem))
        outcome(case_replay(&opened, &replay, &problem), &problem);
    case_close(&opened);
    json_decref(document);
}

/* What a case keeps of where its fault was. Without a hash it is never opened on its own target. */
static void parse_evidence(const uint8_t *bytes, size_t size)
{
    json_t *document = parse_document(bytes, size);
    json_object_del(json_object_get(document, "target"), "hash");
    problem_t problem = {0};
    prover_t prover = {0};
    if (document &&
        outcome(prover_from_json(&prover, document, "input", target, &problem), &problem) &&
        target->kind->input->measure(target, prover.kept.input).frames <= LONGEST_FOLLOWED)
        target->kind->reach->arrives(&prover.kept, prover.kept.input);
    prover_close(&prover);
    json_decref(document);
}

/* The index and the samples have one format name, so each input is tried as both. */
static void parse_journal(const uint8_t *bytes, size_t size)
{
    replace_file("journal/index.json", bytes, size);
    replace_file("journal/0.json", bytes, size);
    problem_t index_problem = {0}, sample_problem = {0};
    journal_t journal;
    sample_t sample;
    outcome(journal_open(&journal, ".", &index_problem), &index_problem);
    if (outcome(journal_read_sample(&journal, target, 0, &sample, &sample_problem),
                &sample_problem))
        check_round_trips(sample.example.input);
    example_free(&sample.example);
    journal_free(&journal);
}

const parser_t input_parsers[] = {
    {"case", parse_case, true, open_bundled, "sms"},
    {"evidence", parse_evidence, true, open_bundled, "alf"},
    {"journal", parse_journal, true, open_bundled, "sms"},
    {"scene-bytes", parse_encoded, false, open_bundled, "sms"},
    {"scene-json", parse_json, true, open_with_seeds, "sms"},
    {"game-bytes", parse_encoded, false, open_bundled, "alf"},
    {"game-json", parse_json, true, open_with_seeds, "alf"},
    {"scroll-bytes", parse_encoded, false, open_bundled, "scroll-fixed"},
    {"scroll-json", parse_json, true, open_with_seeds, "scroll-fixed"},
    {"hatari-bytes", parse_encoded, false, open_hatari, NULL},
    {"hatari-json", parse_json, true, open_with_seeds, NULL},
    {0},
};
