#include "harness/store/sample.h"

#include <math.h>

#include "models/common/util.h"

/* A shrink costs hundreds or thousands of runs. Rough windows widen from the first width to the
   last, and then go on for ever, so a rare fault behind a frequent one still gets its turn. */
enum { FIRST_ROUGH_WIDTH = 64, LAST_ROUGH_WIDTH = 4096 };
enum { WIDENING_WINDOWS = LAST_ROUGH_WIDTH / FIRST_ROUGH_WIDTH / 2 };
enum { WIDENING_RUNS = WIDENING_WINDOWS * WIDENING_WINDOWS * FIRST_ROUGH_WIDTH };

sample_key_t sample_key(const verdict_t *verdict)
{
    sample_key_t key;
    text_format(key.text, sizeof key.text, "%s%s/%s%s%s",
                verdict_is_unexplained(verdict) ? "?" : "", severity_name(verdict->severity),
                verdict->id, verdict->site[0] ? "@" : "", verdict->site);
    return key;
}

bool sample_key_is_rough(const char *key)
{
    return key[0] == '?';
}

static uint64_t rough_window(uint64_t run)
{
    if (run >= WIDENING_RUNS)
        return WIDENING_WINDOWS + (run - WIDENING_RUNS) / LAST_ROUGH_WIDTH;
    return (uint64_t)sqrt((double)run / FIRST_ROUGH_WIDTH);
}

/* A verdict with a name needs one case, and a few more for variety. */
static uint64_t named_window(uint64_t run)
{
    static const uint64_t ends[] = {1 << 13, 1 << 17, 1 << 21, 1 << 25};
    uint64_t window = 0;
    while (window < COUNT_OF(ends) && run >= ends[window])
        window++;
    return window;
}

bool sample_same_window(const char *key, uint64_t run, uint64_t other_run)
{
    if (sample_key_is_rough(key))
        return rough_window(run) == rough_window(other_run);
    return named_window(run) == named_window(other_run);
}
