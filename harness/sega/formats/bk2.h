/* BizHawk movies (.bk2): a zip whose "Input Log.txt" has one line of buttons a frame. */
#ifndef HARNESS_SEGA_FORMATS_BK2_H
#define HARNESS_SEGA_FORMATS_BK2_H

#include "harness/base/problem.h"
#include "models/sega/console.h"

/* The size holds for the file and for each member unpacked. The frames are over four hours. */
enum { BK2_MAX_SIZE = 32 << 20, BK2_MAX_FRAMES = 1000000 };

typedef struct {
    buttons_t *frames; /* frames[0] is held during frame 1 */
    size_t count;
    bool pal;
    /* Of one that was read. */
    bool is_from_gpgx, uses_bios;
    char rom_hash[48]; /* SHA-1, MD5 or CRC32, in hexadecimal; or empty */
} movie_t;

/* After success the caller frees movie->frames. A movie that we could not play as recorded is
   refused: another machine's, one that starts from saved state, one that presses Reset. */
bool bk2_load(const char *path, movie_t *movie, problem_t *problem);
bool bk2_parse(const char *origin, const uint8_t *bytes, size_t size, movie_t *movie,
               problem_t *problem);
/* The text of "Input Log.txt" alone. */
bool bk2_parse_log(const char *origin, const uint8_t *text, size_t size, movie_t *movie,
                   problem_t *problem);

/* For the SMSHawk core, without its BIOS. The caller frees the bytes. */
uint8_t *bk2_pack(const movie_t *movie, const char *game_name, size_t *size);
bool bk2_save(const char *path, const movie_t *movie, const char *game_name, problem_t *problem);

#endif
