/* What the parts of the speed benchmark share. Every figure is in processor time. */
#ifndef BENCH_SPEED_BENCH_H
#define BENCH_SPEED_BENCH_H

#include "harness/core/target.h"

enum { MAX_SAMPLES = 256 };

typedef struct {
    const char *twinbeam; /* the program */
    const char *peer;     /* a libretro core; null for MAME */
    char *const *roms;
    size_t rom_count;
    const char *atari,
        *tos;           /* a program or a floppy; the TOS image that Hatari needs for it, or null */
    const char *before; /* an earlier twinbeam, for the campaign on Hatari; or null for this one */
    int seconds;        /* of each campaign */
    char *folder;       /* for files that are thrown away */
    problem_t problem;
} bench_t;

typedef struct {
    double values[MAX_SAMPLES];
    size_t count;
} samples_t;

/* Frames per second of one ROM. */
typedef struct {
    double drawn;       /* ours, with every line of every frame drawn and the frame hashed */
    double kept;        /* ours as it is compared: watched for faults, keeping unchanged lines */
    double undrawn;     /* ours as the search plays, with coverage and no picture */
    double peer;        /* drawing every frame */
    double peer_hashed; /* and hashing it */
} console_rates_t;

typedef struct {
    double pairs_per_second;
    frame_counts_t frames;
} campaign_rate_t;

double own_seconds(void);
/* Runs a program to its end, with its output in a file. Gives the time that it and all that it
   started took; 0 if it ended with a status above `worst_status`. */
double program_seconds(bench_t *bench, const char *const *argv, const char *output,
                       int worst_status);
/* Null if the problem is set. */
target_t *open_target(bench_t *bench, const char *name, int frames);

void samples_add(samples_t *samples, double value);
typedef enum { AT_LEAST, AT_MOST } speed_goal_t;
/* A row of the summary: the median and the worst, and which of them reach the goal. */
void summary_row(FILE *summary, const char *measure, samples_t samples, speed_goal_t goal,
                 double bound);

console_rates_t measure_console(bench_t *bench, const char *path);
/* The options end with null, or are null. */
campaign_rate_t measure_campaign(bench_t *bench, const char *target, const char *fuzzer, int length,
                                 const char *const *options);
/* The speed of the default check, over that of --pair sms2,pbc on the same inputs. */
double measure_twins(bench_t *bench, const char *rom);
/* Frames per second of the Atari program. A campaign's are those that each machine plays in a
   comparison, and those that the explorer plays. */
typedef struct {
    double campaign, compared, hatari, hatari_campaign;
} atari_rates_t;
atari_rates_t measure_atari(bench_t *bench);
/* Inputs examined per second, with the fast code and with the plain. */
void measure_renderers(bench_t *bench, const char *name, double *fast, double *plain);
/* Adds the seconds that shrinking takes for up to `findings` findings among `runs` inputs. */
void measure_shrinking(bench_t *bench, const char *name, int frames, int findings, int runs,
                       samples_t *seconds);
/* How many times longer a ROM's case takes with ten times the frames. */
double measure_growth(bench_t *bench, const char *rom);

#endif
