#include "harness/store/visits_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "models/common/util.h"

enum { MOST_BYTES = 64 << 20 };

static const char file_name[] = "features/visits";

visits_t *visits_map(const char *folder, size_t size)
{
    char *path = path_join(folder, file_name), *parent = path_folder(path);
    folder_make(parent, &(problem_t){0});
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    /* With its blocks in place, a full disk cannot make a later write fault. */
    const bool has_file = file >= 0 && posix_fallocate(file, 0, (off_t)size) == 0;
    void *visits =
        mmap(NULL, size, PROT_READ | PROT_WRITE,
             has_file ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, has_file ? file : -1, 0);
    if (file >= 0)
        close(file);
    free(parent);
    free(path);
    return allocated(visits == MAP_FAILED ? NULL : visits);
}

void visits_unmap(visits_t *visits, size_t size)
{
    munmap(visits, size);
}

static visits_t *read_any(const char *folder, size_t *size)
{
    char *path = path_join(folder, file_name);
    void *bytes = file_read(path, MOST_BYTES, size, &(problem_t){0});
    free(path);
    return bytes;
}

visits_t *visits_read(const char *folder, size_t size)
{
    size_t found;
    visits_t *visits = read_any(folder, &found);
    if (visits && found == size)
        return visits;
    free(visits);
    return NULL;
}

void visits_absorb(const char *folder, const char *other)
{
    size_t size;
    visits_t *theirs = read_any(other, &size);
    if (theirs && size >= sizeof *theirs) {
        visits_t *ours = visits_map(folder, size);
        for (size_t i = 0; i < VISIT_FIGURES; i++)
            ours->highest[i] = MAX(ours->highest[i], theirs->highest[i]);
        for (size_t i = 0; i < size - sizeof *ours; i++)
            ours->marks[i] = ours->marks[i] || theirs->marks[i];
        visits_unmap(ours, size);
    }
    free(theirs);
}

void visits_remove(const char *folder)
{
    char *path = path_join(folder, file_name);
    unlink(path);
    free(path);
}
