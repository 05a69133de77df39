/* The parsers of users' programs, and of the files that campaigns keep. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/parsers/parsers.h"
#include "harness/atari/scroller/headers.h"
#include "harness/base/hash.h"
#include "harness/marks/known.h"
#include "harness/sega/formats/bk2.h"
#include "harness/sega/formats/rom_file.h"
#include "harness/sega/formats/symbols.h"
#include "harness/store/corpus.h"
#include "harness/triage/page.h"

/* Identifying a ROM runs it for seconds, so only some inputs get that. */
static void parse_rom(const uint8_t *bytes, size_t size)
{
    problem_t problem = {0};
    rom_file_t rom;
    mapper_t mapper = hash_bytes(bytes, size) % 64 == 0 ? MAPPER_AUTO : MAPPER_SEGA;
    if (outcome(rom_file_parse("input", bytes, size, mapper, &rom, &problem), &problem))
        insist(rom.size > 0 && rom.cartridge.size <= CARTRIDGE_MAX_SIZE, "a ROM fits a cartridge");
    rom_file_free(&rom);
}

static void parse_symbols(const uint8_t *bytes, size_t size)
{
    problem_t problem = {0};
    symbols_t symbols;
    outcome(symbols_parse("input", bytes, size, NULL, &symbols, &problem), &problem);
    for (size_t i = 0; i < symbols.name_count && i < 8; i++) {
        console_place_t place;
        char name[SYMBOL_TEXT_SIZE];
        if (!symbols.names[i].text || !symbols_find(&symbols, symbols.names[i].text, &place))
            continue;
        place.offset++;
        if (symbols_name(&symbols, place, name))
            symbols_find(&symbols, name, &place);
    }
    for (size_t i = 0; i < symbols.line_count; i++) {
        const source_line_t *line = source_map_line(&symbols, symbols.lines[i].address);
        insist(!line || line->file < symbols.file_count, "a line is in a file");
    }
    symbols_free(&symbols);
}

static void parse_listing(const uint8_t *bytes, size_t size)
{
    static const char symbols[] = "[labels]\n[sections]\n00008000 02:0000 8000 00000100 far\n"
                                  "[source files v2]\n0001:0001 00000000 game.asm\n";
    replace_file("game.lst", bytes, size);
    parse_symbols((const uint8_t *)symbols, sizeof symbols - 1);
}

static void parse_movie(const uint8_t *bytes, size_t size)
{
    problem_t problem = {0};
    movie_t movie;
    if (outcome(bk2_parse("input", bytes, size, &movie, &problem), &problem))
        free(movie.frames);
}

/* A zip's checksums keep mutations from the text inside it. */
static void parse_movie_log(const uint8_t *bytes, size_t size)
{
    problem_t problem = {0};
    movie_t movie;
    if (outcome(bk2_parse_log("input", bytes, size, &movie, &problem), &problem))
        insist(movie.count > 0 && movie.frames[movie.count - 1] <= BUTTONS_ALL,
               "a movie has frames");
    free(movie.frames);
}

static void parse_preprocessed(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size);
    hash_own_headers(0, text);
    free(text);
}

/* These parsers read folders, in which one file is replaced by each input. */
static const char *replaced_file;

static void choose_file(const char *path)
{
    replaced_file = path;
}

static void parse_known(const uint8_t *bytes, size_t size)
{
    problem_t problem = {0};
    known_t known;
    replace_file(replaced_file, bytes, size);
    if (outcome(known_open(&known, "known", &problem), &problem))
        for (size_t i = 0; i < known.count; i++)
            known_find(&known, known_fault(&known.items[i]));
    known_close(&known);
}

/* Triage reads all of a campaign, and its page shows all that was read. */
static void parse_campaign(const uint8_t *bytes, size_t size)
{
    problem_t problem = {0};
    triage_t triage;
    char folder[] = "campaign";
    replace_file(replaced_file, bytes, size);
    if (outcome(triage_open(&triage, (char *[]){folder}, 1, NULL, &problem), &problem))
        outcome(page_save("report.html", &triage, &problem), &problem);
    triage_close(&triage);
}

/* The bytes are both an input of the corpus and the list of its features. */
static void parse_corpus(const uint8_t *bytes, size_t size)
{
    char input[64], features[64];
    text_format(input, sizeof input, "corpus/%s", hash_text(hash_bytes(bytes, size)).digits);
    text_format(features, sizeof features, "features/%s", basename(input));
    replace_file(input, bytes, size);
    replace_file(features, bytes, size);
    corpus_t *corpus = corpus_open(".");
    insist(corpus->count == 1 && corpus->coverage <= size / 2, "a feature takes two bytes");
    size_t coverage = corpus->coverage;
    corpus_prune(corpus, true);
    insist(corpus->coverage == coverage, "pruning loses no feature");
    corpus_close(corpus);
    remove(input);
    remove(features);
}

const parser_t file_parsers[] = {
    {.name = "rom", .parse = parse_rom},
    {.name = "symbols", .parse = parse_symbols},
    {.name = "wla-symbols", .parse = parse_symbols},
    {.name = "wla-listing", .parse = parse_listing},
    {.name = "elf", .parse = parse_symbols},
    {.name = "movie", .parse = parse_movie},
    {.name = "movie-log", .parse = parse_movie_log},
    {.name = "preprocessed", .parse = parse_preprocessed},
    {.name = "corpus", .parse = parse_corpus},
    {"known-mark", parse_known, true, choose_file, "known/mask-collision/mark.json"},
    {"known-case", parse_known, true, choose_file, "known/mask-collision/case.json"},
    {"campaign", parse_campaign, true, choose_file, "campaign/campaign.json"},
    {"story", parse_campaign, true, choose_file, "campaign/findings/mask-collision/story.json"},
    {0},
};
