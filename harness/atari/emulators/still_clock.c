/* Preloaded into Hatari, and no part of twinbeam itself. Hatari seeds rand() from the clock, which
   then moves keyboard replies, floppy rotation and the STf's palette noise; it also hands the
   clock to the Atari. With the clock stopped, a run repeats exactly. */
#include <time.h>

enum { NEW_YEAR_2000 = 946684800 };

time_t time(time_t *timer)
{
    if (timer)
        *timer = NEW_YEAR_2000;
    return NEW_YEAR_2000;
}
