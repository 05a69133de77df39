/* A frame of ours is a picture and then its blanking, and the Z80 starts at the top. A frame of
   Genesis Plus GX is a blanking and then the next picture, and the Z80 starts near the bottom of
   the first one. So a game may miss the first interrupt there, and run a frame behind from then on.
 */
#include "harness/sega/formats/movie_timing.h"

#include <md5.h>
#include <sha1.h>
#include <string.h>
#include <strings.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

/* Where that emulator starts the Z80, and a bound on how long a game takes to fall into step. */
enum { START_LINE_NTSC = 159, START_LINE_PAL = 132, START_CYCLE = 67, MOST_FRAMES_COMPARED = 600 };
enum { FIRST_BLANK_LINE = 192 };

static void power_on(console_t *console, const rom_file_t *rom, bool pal)
{
    console_power_on(console, rom->cartridge,
                     sega_machine_quirks((sega_machine_t){.model = MACHINE_SMS2}), pal, NULL);
}

static size_t distance(const console_t *a, const console_t *b)
{
    size_t count = (a->video_digest != b->video_digest) + (a->sound_digest != b->sound_digest);
    for (size_t i = 0; i < CONSOLE_RAM_SIZE; i++)
        count += a->cells[i] != b->cells[i];
    return count;
}

/* Whether the game, started late, is more like ours a frame later than on the same frame. */
static bool falls_behind(const rom_file_t *rom, const movie_t *movie)
{
    console_t *ours = allocate(2, sizeof *ours), *theirs = ours + 1;
    power_on(ours, rom, movie->pal);
    power_on(theirs, rom, movie->pal);
    theirs->cpu.cycle +=
        (1 + (movie->pal ? START_LINE_PAL : START_LINE_NTSC)) * VDP_CYCLES_PER_LINE + START_CYCLE;
    console_run_frame(theirs, NULL, NULL);
    size_t level = 0, behind = 0;
    for (size_t frame = 0; frame < MIN(movie->count, MOST_FRAMES_COMPARED); frame++) {
        console_run_frame(ours, NULL, NULL);
        level += distance(ours, theirs);
        console_run_frame(theirs, NULL, NULL);
        behind += distance(ours, theirs);
    }
    free(ours);
    return behind < level;
}

/* Whether the next frame reads the pads during its picture, and not after it. */
static bool reads_only_early(console_t console, buttons_t held)
{
    console_hold_buttons(&console, held);
    console.pads_read = false;
    console_trace_t trace;
    while (console.vdp.line != FIRST_BLANK_LINE)
        if (console_step(&console, NULL, NULL, &trace))
            return false;
    if (!console.pads_read)
        return false;
    console.pads_read = false;
    console_run_frame(&console, NULL, NULL);
    return !console.pads_read;
}

static void retime_from_gpgx(const rom_file_t *rom, movie_t *movie)
{
    const size_t delay = falls_behind(rom, movie);
    console_t *console = allocate(1, sizeof *console);
    power_on(console, rom, movie->pal);
    for (size_t i = 0; i < movie->count; i++) {
        const buttons_t early = i + delay < movie->count ? movie->frames[i + delay] : 0;
        const buttons_t late = i + delay + 1 < movie->count ? movie->frames[i + delay + 1] : 0;
        const buttons_t other = (early & ~BUTTON_PAUSE) | (late & BUTTON_PAUSE);
        movie->frames[i] = other != late && reads_only_early(*console, other) ? other : late;
        console_hold_buttons(console, movie->frames[i]);
        console_run_frame(console, NULL, NULL);
    }
    free(console);
}

/* BizHawk writes whichever of three hashes its catalogue has. */
static bool is_for_rom(const movie_t *movie, const rom_file_t *rom)
{
    char ours[SHA1_DIGEST_STRING_LENGTH];
    const size_t digits = strlen(movie->rom_hash);
    if (digits == SHA1_DIGEST_STRING_LENGTH - 1)
        SHA1Data(rom->image, rom->size, ours);
    else if (digits == MD5_DIGEST_STRING_LENGTH - 1)
        MD5Data(rom->image, rom->size, ours);
    else if (digits == 2 * sizeof rom->crc32)
        text_format(ours, sizeof ours, "%08x", rom->crc32);
    else
        return true;
    return strcasecmp(ours, movie->rom_hash) == 0;
}

bool movie_load_for(const char *path, const rom_file_t *rom, movie_t *movie, problem_t *problem)
{
    if (!bk2_load(path, movie, problem))
        return false;
    if (movie->uses_bios)
        text_print_line(stderr,
                        "%s: was recorded with a BIOS, and twinbeam runs none, so its presses come "
                        "late; record it again with the BIOS off",
                        path);
    if (!is_for_rom(movie, rom))
        text_print_line(stderr,
                        "%s: was recorded on another ROM or build, so it may play differently here",
                        path);
    if (movie->is_from_gpgx)
        retime_from_gpgx(rom, movie);
    return true;
}
