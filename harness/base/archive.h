/* Zip archives, in memory. */
#ifndef HARNESS_BASE_ARCHIVE_H
#define HARNESS_BASE_ARCHIVE_H

#include <stdint.h>

#include "harness/base/problem.h"

typedef struct {
    struct zip *zip;
    const char *origin; /* for messages */
    size_t count;
} archive_t;

typedef struct {
    const char *name, *text;
} archive_member_t;

bool archive_has_signature(const uint8_t *bytes, size_t size);
/* Borrows the bytes and the origin until archive_close(), which is needed only after success. */
bool archive_open(archive_t *archive, const char *origin, const uint8_t *bytes, size_t size,
                  problem_t *problem);
void archive_close(archive_t *archive);
/* A member's name without its folders. It is empty for a folder, and for the hidden files that
   archivers add. */
const char *archive_name(const archive_t *archive, size_t index);
/* As file_read(). */
uint8_t *archive_read(const archive_t *archive, size_t index, size_t limit, size_t *size,
                      problem_t *problem);

/* The same members always give the same bytes. The caller frees them. */
uint8_t *archive_pack(const archive_member_t *members, size_t count, size_t *size);

#endif
