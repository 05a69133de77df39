#include "harness/sega/formats/ips.h"

#include "harness/base/files.h"
#include "harness/base/memory.h"

enum { LONGEST_RECORD = 0xFFFF };

static bool differs(ips_image_t before, ips_image_t after, size_t at)
{
    return at < after.size && (at >= before.size || before.bytes[at] != after.bytes[at]);
}

static void put_big_endian(FILE *patch, size_t value, int bytes)
{
    while (bytes-- > 0)
        fputc((int)(value >> 8 * bytes & 0xFF), patch);
}

bool ips_save(const char *path, ips_image_t before, ips_image_t after, size_t header,
              problem_t *problem)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *patch = allocated(open_memstream(&bytes, &size));
    fputs("PATCH", patch);
    for (size_t first = 0; first < after.size;) {
        size_t length = 0;
        while (length < LONGEST_RECORD && differs(before, after, first + length))
            length++;
        if (length > 0) {
            put_big_endian(patch, header + first, 3);
            put_big_endian(patch, length, 2);
            fwrite(after.bytes + first, 1, length, patch);
        }
        first += length ? length : 1;
    }
    fputs("EOF", patch);
    fclose(patch);
    bool saved = file_write(path, bytes, size, problem);
    free(bytes);
    return saved;
}
