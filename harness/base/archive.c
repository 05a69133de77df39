#include "harness/base/archive.h"

#include <string.h>
#include <zip.h>

#include "harness/base/memory.h"

enum { DOS_DATE_1_JANUARY_1980 = 1 << 5 | 1 };

bool archive_has_signature(const uint8_t *bytes, size_t size)
{
    return size >= 4 && (memcmp(bytes, "PK\3\4", 4) == 0 || memcmp(bytes, "PK\5\6", 4) == 0);
}

bool archive_open(archive_t *archive, const char *origin, const uint8_t *bytes, size_t size,
                  problem_t *problem)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = allocated(zip_source_buffer_create(bytes, size, 0, &error));
    zip_t *zip = zip_open_from_source(source, ZIP_RDONLY, &error);
    if (zip) {
        *archive = (archive_t){zip, origin, (size_t)zip_get_num_entries(zip, 0)};
    } else {
        problem_set(problem, "%s: is a truncated or damaged zip (%s); get a whole copy", origin,
                    zip_error_strerror(&error));
        zip_source_free(source);
    }
    zip_error_fini(&error);
    return zip != NULL;
}

void archive_close(archive_t *archive)
{
    zip_discard(archive->zip);
}

const char *archive_name(const archive_t *archive, size_t index)
{
    const char *name = zip_get_name(archive->zip, index, 0);
    if (!name)
        return "";
    for (const char *at = name; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return name[0] == '.' ? "" : name;
}

/* Asking for one byte more reaches the end, where libzip checks the CRC. */
static const char *unpack(zip_t *zip, size_t index, uint8_t *bytes, size_t size)
{
    zip_file_t *file = zip_fopen_index(zip, index, 0);
    if (!file)
        return zip_strerror(zip);
    bool whole =
        zip_fread(file, bytes, size) == (zip_int64_t)size && zip_fread(file, bytes + size, 1) == 0;
    zip_fclose(file);
    return whole ? NULL : "it is damaged";
}

uint8_t *archive_read(const archive_t *archive, size_t index, size_t limit, size_t *size,
                      problem_t *problem)
{
    const char *name = archive_name(archive, index);
    zip_stat_t status;
    zip_stat_init(&status);
    zip_stat_index(archive->zip, index, 0, &status);
    if (status.size > limit) {
        problem_set(problem,
                    "%s: %s is too large, at %ju bytes unpacked where the limit is %zu; "
                    "is it the right file?",
                    archive->origin, name, (uintmax_t)status.size, limit);
        return NULL;
    }
    *size = (size_t)status.size;
    uint8_t *bytes = allocate(*size + 1, 1);
    const char *fault = unpack(archive->zip, index, bytes, *size);
    if (!fault)
        return bytes;
    problem_set(problem, "%s: cannot unpack %s (%s); get a whole, unencrypted copy",
                archive->origin, name, fault);
    free(bytes);
    return NULL;
}

/* Nothing here can fail but for want of memory. */
static void succeed(bool done)
{
    static char anything;
    allocated(done ? &anything : NULL);
}

uint8_t *archive_pack(const archive_member_t *members, size_t count, size_t *size)
{
    zip_source_t *buffer = allocated(zip_source_buffer_create(NULL, 0, 0, NULL));
    zip_t *zip = allocated(zip_open_from_source(buffer, ZIP_TRUNCATE, NULL));
    zip_source_keep(buffer);
    for (size_t i = 0; i < count; i++) {
        const char *text = members[i].text;
        zip_source_t *source = allocated(zip_source_buffer(zip, text, strlen(text), 0));
        succeed(zip_file_add(zip, members[i].name, source, 0) >= 0 &&
                zip_file_set_dostime(zip, i, 0, DOS_DATE_1_JANUARY_1980, 0) == 0);
    }
    zip_stat_t status;
    zip_stat_init(&status);
    succeed(zip_close(zip) == 0 && zip_source_stat(buffer, &status) == 0 &&
            zip_source_open(buffer) == 0);
    *size = (size_t)status.size;
    uint8_t *bytes = allocate(*size, 1);
    succeed(zip_source_read(buffer, bytes, *size) == (zip_int64_t)*size);
    zip_source_close(buffer);
    zip_source_free(buffer);
    return bytes;
}
