/* Time, for budgets and for people. It never decides what a run gives. */
#ifndef HARNESS_SEARCH_CLOCK_H
#define HARNESS_SEARCH_CLOCK_H

#include <stdint.h>
#include <time.h>

/* The same in every process of one machine. */
static inline uint64_t clock_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

/* For less than a second. A signal ends it early. */
static inline void clock_nap(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

#endif
