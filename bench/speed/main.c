/* The speed benchmark: prints a table for each kind of measurement, and then a summary. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "bench/speed/bench.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "models/common/util.h"

enum { DEFAULT_SECONDS = 10, MAX_SECONDS = 3600, GAME_FRAMES = 900, TROUBLE = 2 };

/* A game spends its first seconds on shrinking and picturing what it finds at once. */
enum { GAME_LENGTHS = 6 };

static const char USAGE[] =
    "usage: scripts/bench [--peer CORE.so] [--seconds N] [--only PART]... [ROM...]\n"
    "       scripts/bench power [--help]\n"
    "  --peer CORE.so  compare with this libretro core, in process; otherwise with MAME\n"
    "  --seconds N     the length of a campaign (10); a game's is six times that\n"
    "  --only PART     atari, console, campaign, renderers, fuzzers, shrinking, growth or twins\n"
    "  --atari FILE    the Atari program or floppy to measure (the example game)\n"
    "  --tos IMAGE     the TOS that Hatari needs for it\n"
    "  --before FILE   an earlier twinbeam, to run the campaign on Hatari\n"
    "Without a ROM it measures the bundled game.\n";

static bool going(const bench_t *bench)
{
    return !problem_is_set(&bench->problem);
}

static void console_part(bench_t *bench, FILE *summary)
{
    samples_t ratios = {0};
    puts("\n| Frames per CPU-second | All drawn | As compared | Not drawn | Peer | All "
         "drawn / peer |\n"
         "|---|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < bench->rom_count; i++) {
        console_rates_t rates = measure_console(bench, bench->roms[i]);
        if (!going(bench))
            return;
        samples_add(&ratios, rates.drawn / rates.peer);
        text_print_line(stdout, "| %s | %.0f | %.0f | %.0f | %.0f | %.2f |",
                        basename(bench->roms[i]), rates.drawn, rates.kept, rates.undrawn,
                        rates.peer, rates.drawn / rates.peer);
    }
    summary_row(summary, "One console, every frame drawn and hashed, / the peer", ratios, AT_LEAST,
                4);
}

static double percent(uint64_t part, frame_counts_t frames)
{
    return 100.0 * (double)part /
           (double)MAX(frames.drawn_twice + frames.drawn_once + frames.reused, 1);
}

static void campaign_part(bench_t *bench, FILE *summary)
{
    samples_t ratios = {0};
    puts("\n| Frame pairs per CPU-second | Campaign | Two peers | Ratio | Drawn on both sides | "
         "Drawn once | Reused | Explored besides |\n|---|--:|--:|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < bench->rom_count; i++) {
        double peers = measure_console(bench, bench->roms[i]).peer_hashed / 2;
        campaign_rate_t rate = measure_campaign(bench, bench->roms[i], "libfuzzer",
                                                GAME_LENGTHS * bench->seconds, NULL);
        if (!going(bench))
            return;
        frame_counts_t frames = rate.frames;
        samples_add(&ratios, rate.pairs_per_second / peers);
        text_print_line(stdout, "| %s | %.0f | %.0f | %.2f | %.0f%% | %.0f%% | %.0f%% | %.0f |",
                        basename(bench->roms[i]), rate.pairs_per_second, peers,
                        rate.pairs_per_second / peers, percent(frames.drawn_twice, frames),
                        percent(frames.drawn_once, frames), percent(frames.reused, frames),
                        rate.pairs_per_second * percent(frames.explored, frames) / 100);
    }
    summary_row(summary, "A ROM campaign, fuzzer included, / two peers", ratios, AT_LEAST, 10);
}

static void twins_part(bench_t *bench, FILE *summary)
{
    samples_t ratios = {0};
    puts("\n| ROM | Every check / one pair |\n|---|--:|");
    for (size_t i = 0; i < bench->rom_count && going(bench); i++) {
        const double ratio = measure_twins(bench, bench->roms[i]);
        samples_add(&ratios, ratio);
        text_print_line(stdout, "| %s | %.2f |", basename(bench->roms[i]), ratio);
    }
    summary_row(summary, "Inputs a second, every check / one pair", ratios, AT_LEAST, 0.5);
}

static void renderers_part(bench_t *bench, FILE *summary)
{
    static const char *const TARGETS[] = {"sms", "scroll-ghost", "scroll-fixed"};
    samples_t ratios = {0};
    puts("\n| Inputs per CPU-second | Fast | Plain | Ratio |\n|---|--:|--:|--:|");
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++) {
        double fast, plain;
        measure_renderers(bench, TARGETS[i], &fast, &plain);
        if (!going(bench))
            return;
        samples_add(&ratios, fast / plain);
        printf("| %s | %.0f | %.1f | %.1f |\n", TARGETS[i], fast, plain, fast / plain);
    }
    summary_row(summary, "Scenes and the scroll pair, fast / plain", ratios, AT_LEAST, 10);
}

static void fuzzers_part(bench_t *bench, FILE *summary)
{
    const char *const targets[] = {"sms", "scroll-fixed", bench->roms[0]};
    samples_t libfuzzer_ratios = {0}, afl_ratios = {0};
    puts("\n| Frame pairs per CPU-second | random | libFuzzer | AFL++ |\n|---|--:|--:|--:|");
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        int length = (targets[i] == bench->roms[0] ? GAME_LENGTHS : 1) * bench->seconds;
        double libfuzzer =
            measure_campaign(bench, targets[i], "libfuzzer", length, NULL).pairs_per_second;
        double blind = measure_campaign(bench, targets[i], "random", length, NULL).pairs_per_second;
        double afl = measure_campaign(bench, targets[i], "afl", length, NULL).pairs_per_second;
        if (!going(bench))
            return;
        samples_add(&libfuzzer_ratios, libfuzzer / blind);
        samples_add(&afl_ratios, afl / blind);
        text_print_line(stdout, "| %s | %.0f | %.0f | %.0f |", basename(targets[i]), blind,
                        libfuzzer, afl);
    }
    summary_row(summary, "libFuzzer / random", libfuzzer_ratios, AT_LEAST, 0.7);
    summary_row(summary, "AFL++ / random", afl_ratios, AT_LEAST, 0.7);
}

static void shrinking_part(bench_t *bench, FILE *summary)
{
    samples_t scenes = {0}, scrolls = {0}, games = {0};
    measure_shrinking(bench, "sms", 0, 20, 10000, &scenes);
    measure_shrinking(bench, "scroll-ghost", 0, 10, 10000, &scrolls);
    for (size_t i = 0; i < bench->rom_count && going(bench); i++)
        measure_shrinking(bench, bench->roms[i], GAME_FRAMES, 2, 20, &games);
    summary_row(summary, "Seconds to shrink a scene", scenes, AT_MOST, 1);
    summary_row(summary, "Seconds to shrink a scroll finding", scrolls, AT_MOST, 1);
    summary_row(summary, "Seconds to shrink a game's bug from 900 frames", games, AT_MOST, 10);
}

static void growth_part(bench_t *bench, FILE *summary)
{
    samples_t ratios = {0};
    for (size_t i = 0; i < bench->rom_count && going(bench); i++)
        samples_add(&ratios, measure_growth(bench, bench->roms[i]));
    summary_row(summary, "Time for 12,000 frames / for 1,200", ratios, AT_MOST, 11);
}

static void atari_part(bench_t *bench, FILE *summary)
{
    if (!bench->atari)
        return;
    const atari_rates_t rates = measure_atari(bench);
    if (!going(bench))
        return;
    puts("\n| Frames per CPU-second | Campaign on our ST | Of those, judged | Hatari with video | "
         "Campaign on Hatari |\n"
         "|---|--:|--:|--:|--:|");
    text_print_line(stdout, "| %s | %.0f | %.0f | %.0f | %.0f |", basename(bench->atari),
                    rates.campaign, rates.compared, rates.hatari, rates.hatari_campaign);
    summary_row(summary, "An Atari campaign / Hatari with video",
                (samples_t){{rates.campaign / rates.hatari}, 1}, AT_LEAST, 5);
    summary_row(summary, "An Atari campaign / one on Hatari",
                (samples_t){{rates.campaign / rates.hatari_campaign}, 1}, AT_LEAST, 100);
}

static const struct {
    const char *name;
    void (*run)(bench_t *bench, FILE *summary);
} PARTS[] = {{"console", console_part},     {"campaign", campaign_part},
             {"renderers", renderers_part}, {"fuzzers", fuzzers_part},
             {"shrinking", shrinking_part}, {"growth", growth_part},
             {"atari", atari_part},         {"twins", twins_part}};

static unsigned part_named(const char *name, problem_t *problem)
{
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        if (strcmp(name, PARTS[i].name) == 0)
            return 1U << i;
    return problem_set(problem, "--only %s: there is no such part; see --help", name);
}

/* Gives the parts to run, bit i for PARTS[i]. */
static unsigned read_options(bench_t *bench, int argc, char **argv)
{
    static const struct option OPTIONS[] = {
        {"peer", required_argument, NULL, 'p'},   {"seconds", required_argument, NULL, 's'},
        {"atari", required_argument, NULL, 'a'},  {"tos", required_argument, NULL, 't'},
        {"before", required_argument, NULL, 'b'}, {"only", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},         {0}};
    unsigned parts = 0;
    int64_t seconds = DEFAULT_SECONDS;
    for (int option; (option = getopt_long(argc, argv, "", OPTIONS, NULL)) != -1;) {
        if (option == 'p') {
            bench->peer = path_absolute(optarg);
        } else if (option == 'a' || option == 't') {
            *(option == 'a' ? &bench->atari : &bench->tos) = path_absolute(optarg);
        } else if (option == 'b') {
            bench->before = path_absolute(optarg);
        } else if (option == 'o') {
            parts |= part_named(optarg, &bench->problem);
        } else if (option != 's') {
            fputs(option == 'h' ? USAGE : "", stdout);
            exit(option == 'h' ? EXIT_SUCCESS : TROUBLE);
        } else if (!text_to_number(optarg, &seconds) || seconds < 1 || seconds > MAX_SECONDS) {
            problem_set(&bench->problem, "--seconds %s: give 1 to %d", optarg, MAX_SECONDS);
        }
    }
    bench->seconds = (int)seconds;
    return parts ? parts : ~0U;
}

static void run_parts(bench_t *bench, unsigned parts)
{
    char *text;
    size_t size;
    FILE *summary = allocated(open_memstream(&text, &size));
    for (size_t i = 0; i < COUNT_OF(PARTS) && going(bench); i++)
        if (parts >> i & 1)
            PARTS[i].run(bench, summary);
    if (fclose(summary) == 0 && going(bench))
        printf("\n| Measure | Goal | Median | Worst | Samples | Reached "
               "|\n|---|---|--:|--:|--:|---|\n%s",
               text);
    free(text);
}

int main(int argc, char **argv)
{
    static bench_t bench;
    static char *roms[MAX_SAMPLES];
    setvbuf(stdout, NULL, _IOLBF, 0);
    unsigned parts = read_options(&bench, argc, argv);
    bench.twinbeam = path_beside_program("twinbeam");
    bench.roms = roms;
    if (argc - optind > MAX_SAMPLES)
        problem_set(&bench.problem, "name at most %d ROMs", MAX_SAMPLES);
    for (int i = optind; i < argc && going(&bench); i++)
        roms[bench.rom_count++] = path_absolute(argv[i]);
    if (bench.rom_count == 0)
        roms[bench.rom_count++] = path_beside_program("share/twinbeam/alf.sms");
    if (going(&bench) && (bench.folder = folder_make_temporary(&bench.problem))) {
        run_parts(&bench, parts);
        folder_remove(bench.folder);
    }
    if (going(&bench))
        return EXIT_SUCCESS;
    text_print_line(stderr, "bench: %s", bench.problem.message);
    return TROUBLE;
}
