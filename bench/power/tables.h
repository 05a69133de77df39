/* The benchmark's results, as Markdown. */
#ifndef BENCH_POWER_TABLES_H
#define BENCH_POWER_TABLES_H

#include <jansson.h>

#define DEFAULT_FUZZER "libfuzzer"

/* `records` is an array of what hunt_run() gave. */
void tables_print(const json_t *records);

#endif
