/* A campaign on our own ST, against Hatari alone and against a campaign on Hatari. */
#include <stdlib.h>

#include "bench/speed/bench.h"
#include "harness/base/files.h"

enum { HATARI_FRAMES = 3000, CAMPAIGN_LENGTHS = 6 };

static double hatari_rate(bench_t *bench)
{
    char *log = path_join(bench->folder, "hatari.log"), *frames = text_new("%d", HATARI_FRAMES);
    char *home = text_new("HOME=%s", bench->folder); /* so that it reads no settings */
    /* clang-format off */
    const char *const argv[] = {
        "env", home, "SDL_AUDIODRIVER=dummy", "hatari", "--tos", bench->tos ? bench->tos : "none",
        "--machine", "ste", "--memsize", "1", "--sound", "off", "--fast-forward", "on",
        "--frameskips", "0", "--borders", "off", "--statusbar", "off", "--zoom", "1",
        "--log-level", "fatal", "--alert-level", "fatal", "--run-vbls", frames, bench->atari, NULL};
    /* clang-format on */
    const double seconds = program_seconds(bench, argv, log, 0);
    free(home);
    free(frames);
    free(log);
    return seconds > 0 ? HATARI_FRAMES / seconds : 0;
}

static double frames_per_second(campaign_rate_t rate, bool counts_explored)
{
    const frame_counts_t *frames = &rate.frames;
    const uint64_t pairs = frame_counts_total(frames);
    const uint64_t played = pairs + frames->drawn_twice + (counts_explored ? frames->explored : 0);
    return pairs > 0 ? rate.pairs_per_second * (double)played / (double)pairs : 0;
}

atari_rates_t measure_atari(bench_t *bench)
{
    /* Each of these chooses its machine, whether or not the program names a tick. */
    const char *const ours[] = {"--frames", "750", "--jobs", "1", NULL};
    const char *const theirs[] = {"--jobs", "1", bench->tos ? "--tos" : "--ticks",
                                  bench->tos ? bench->tos : "250", NULL};
    const int length = CAMPAIGN_LENGTHS * bench->seconds;
    const char *twinbeam = bench->twinbeam;
    atari_rates_t rates = {0};
    rates.hatari = hatari_rate(bench);
    const campaign_rate_t own = measure_campaign(bench, bench->atari, "libfuzzer", length, ours);
    rates.campaign = frames_per_second(own, true);
    rates.compared = frames_per_second(own, false);
    bench->twinbeam = bench->before ? bench->before : twinbeam;
    rates.hatari_campaign =
        frames_per_second(measure_campaign(bench, bench->atari, "random", length, theirs), true);
    bench->twinbeam = twinbeam;
    return rates;
}
