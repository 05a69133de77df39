#include "harness/base/pinned.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"

enum { MAX_FILE_SIZE = 1 << 30 };

typedef enum { PIN_FILE, PIN_ABSENT, PIN_MADE } pin_type_t;

/* An export is a series of these, each followed by its name and its bytes. */
typedef struct {
    pin_type_t type;
    size_t name_size, size;
    uint64_t stamp; /* of the file, before it was read */
} pin_header_t;

typedef struct pin {
    pin_header_t header;
    char *name;
    uint8_t *bytes;
    char *copy_path; /* once another program has needed one */
    struct pin *next;
} pin_t;

static bool started;
static pin_t *pins;

void pinned_start(void)
{
    started = true;
}

/* Changes whenever the file is written or replaced. */
static uint64_t stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    const uint64_t facts[] = {status.st_ino, status.st_size, status.st_ctim.tv_sec,
                              status.st_ctim.tv_nsec};
    return hash_bytes(facts, sizeof facts);
}

static pin_t *find(const char *name)
{
    pin_t *pin = pins;
    while (pin && strcmp(pin->name, name) != 0)
        pin = pin->next;
    return pin;
}

static uint8_t *clone_bytes(const void *bytes, size_t size)
{
    return memcpy(allocate(size + 1, 1), bytes, size);
}

static void add(pin_type_t type, const char *name, const void *bytes, size_t size, uint64_t stamp)
{
    if (!started || find(name))
        return;
    pin_t *pin = allocate(1, sizeof *pin);
    *pin = (pin_t){.header = {type, strlen(name) + 1, size, stamp},
                   .name = text_new("%s", name),
                   .bytes = clone_bytes(bytes, size),
                   .next = pins};
    pins = pin;
}

void pinned_keep(const char *name, const void *bytes, size_t size)
{
    add(PIN_MADE, name, bytes, size, 0);
}

uint8_t *pinned_recall(const char *name, size_t *size)
{
    const pin_t *pin = find(name);
    if (!pin || pin->header.type == PIN_ABSENT)
        return NULL;
    *size = pin->header.size;
    return clone_bytes(pin->bytes, *size);
}

uint8_t *pinned_read(const char *path, size_t limit, size_t *size, problem_t *problem)
{
    if (find(path)) {
        uint8_t *bytes = pinned_recall(path, size);
        if (!bytes)
            problem_set(problem, "%s: was not there when this command began; run it again", path);
        return bytes;
    }
    uint64_t stamp = stamp_of(path);
    uint8_t *bytes = file_read(path, limit, size, problem);
    if (bytes)
        add(PIN_FILE, path, bytes, *size, stamp);
    return bytes;
}

bool pinned_exists(const char *path)
{
    const pin_t *pin = find(path);
    if (pin)
        return pin->header.type != PIN_ABSENT;
    bool exists = file_exists(path);
    if (!exists)
        add(PIN_ABSENT, path, "", 0, 0);
    return exists;
}

json_t *pinned_list(const char *folder)
{
    json_t *names = folder_list(folder);
    char *start = path_join(folder, "");
    for (const pin_t *pin = pins; pin; pin = pin->next) {
        if (pin->header.type != PIN_FILE || !text_starts_with(pin->name, start))
            continue;
        const char *name = pin->name + strlen(start);
        char *path = text_new("%s%.*s", start, (int)strcspn(name, "/"), name);
        if (!file_exists(path))
            json_array_append_new(names, json_string_nocheck(path + strlen(start)));
        free(path);
    }
    free(start);
    return names;
}

json_t *pinned_under(const char *folder)
{
    json_t *paths = json_array();
    char *start = path_join(folder, "");
    for (const pin_t *pin = pins; pin; pin = pin->next)
        if (pin->header.type == PIN_FILE && text_starts_with(pin->name, start))
            json_array_append_new(paths, json_string_nocheck(pin->name + strlen(start)));
    free(start);
    return paths;
}

static bool put(int descriptor, const void *bytes, size_t size)
{
    return write(descriptor, bytes, size) == (ssize_t)size;
}

static char *descriptor_path(pid_t process, int descriptor)
{
    return text_new("/proc/%d/fd/%d", process, descriptor);
}

const char *pinned_path(const char *path)
{
    if (started && !find(path))
        free(pinned_read(path, MAX_FILE_SIZE, &(size_t){0}, &(problem_t){0}));
    pin_t *pin = find(path);
    if (!pin || pin->header.stamp == stamp_of(path))
        return path;
    /* If the copy cannot be made, its reader reports that. */
    if (!pin->copy_path) {
        int copy = memfd_create("twinbeam-pinned", MFD_CLOEXEC);
        pin->copy_path =
            descriptor_path(getpid(), put(copy, pin->bytes, pin->header.size) ? copy : -1);
    }
    return pin->copy_path;
}

const char *pinned_changed(void)
{
    for (const pin_t *pin = pins; pin; pin = pin->next) {
        if (pin->header.type != PIN_FILE || pin->header.stamp == stamp_of(pin->name))
            continue;
        size_t size;
        uint8_t *now = file_read(pin->name, pin->header.size, &size, &(problem_t){0});
        bool same = now && size == pin->header.size && memcmp(now, pin->bytes, size) == 0;
        free(now);
        if (!same)
            return pin->name;
    }
    return NULL;
}

int pinned_export(problem_t *problem)
{
    int descriptor = memfd_create("twinbeam-build", MFD_CLOEXEC);
    bool written = descriptor >= 0;
    for (const pin_t *pin = pins; pin && written; pin = pin->next)
        written = put(descriptor, &pin->header, sizeof pin->header) &&
                  put(descriptor, pin->name, pin->header.name_size) &&
                  put(descriptor, pin->bytes, pin->header.size);
    if (written)
        return descriptor;
    problem_set(problem, "cannot keep a copy of the build: %s; check the memory and ulimit -f",
                strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

bool pinned_import(pid_t process, int descriptor, problem_t *problem)
{
    char *path = descriptor_path(process, descriptor);
    size_t size = 0;
    uint8_t *all = file_read(path, SIZE_MAX - 1, &size, problem);
    pinned_start();
    for (size_t place = 0; all && place < size;) {
        pin_header_t header;
        memcpy(&header, all + place, sizeof header);
        const char *name = (const char *)all + place + sizeof header;
        add(header.type, name, name + header.name_size, header.size, header.stamp);
        place += sizeof header + header.name_size + header.size;
    }
    free(all);
    free(path);
    return !problem_is_set(problem);
}
