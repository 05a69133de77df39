#include "harness/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/outputs.h"

static uint8_t *read_open_file(int file, const char *path, size_t limit, size_t *size,
                               problem_t *problem)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        problem_set(problem, "%s: is a folder or a device; name a file", path);
        return NULL;
    }
    if ((uintmax_t)status.st_size > limit) {
        problem_set(problem,
                    "%s: too large, at %jd bytes where the limit is %zu; is it the right file?",
                    path, (intmax_t)status.st_size, limit);
        return NULL;
    }
    *size = (size_t)status.st_size;
    uint8_t *bytes = allocate(*size + 1, 1);
    if (read(file, bytes, *size) != status.st_size) {
        problem_set(problem, "%s: cannot be read to its end; check the disk", path);
        free(bytes);
        return NULL;
    }
    return bytes;
}

uint8_t *file_read(const char *path, size_t limit, size_t *size, problem_t *problem)
{
    if (!outputs_check_input(path, problem))
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not block us */
    if (file < 0) {
        problem_set(problem, "%s: %s; check the path", path, strerror(errno));
        return NULL;
    }
    uint8_t *bytes = read_open_file(file, path, limit, size, problem);
    close(file);
    return bytes;
}

static bool write_through(const char *path, const void *bytes, size_t size)
{
    FILE *stream = fopen(path, "wbe");
    if (!stream)
        return false;
    bool written = (size == 0 || fwrite(bytes, size, 1, stream) == 1) && fflush(stream) == 0 &&
                   (fsync(fileno(stream)) == 0 || errno == EINVAL);
    return fclose(stream) == 0 && written;
}

static void sync_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_CLOEXEC | O_DIRECTORY);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static bool write_and_rename(const char *path, const void *bytes, size_t size)
{
    char *folder = path_folder(path);
    char *draft = text_new("%s/.draft-%d", folder, getpid());
    bool written = write_through(draft, bytes, size) && rename(draft, path) == 0;
    int cause = errno;
    if (written)
        sync_folder(folder);
    else
        unlink(draft);
    free(draft);
    free(folder);
    errno = cause;
    return written;
}

bool file_write(const char *path, const void *bytes, size_t size, problem_t *problem)
{
    if (!outputs_are_safe(problem))
        return false;
    /* Renaming over /dev/null or /dev/stdout would replace it. */
    struct stat status;
    bool special = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    if (special ? write_through(path, bytes, size) : write_and_rename(path, bytes, size))
        return true;
    return problem_set(problem, "%s: cannot write: %s; check the folder and the free space", path,
                       strerror(errno));
}

bool file_starts_with(const char *path, const char *start)
{
    size_t length = strlen(start);
    char *bytes = allocate(length + 1, 1);
    FILE *stream = file_has_contents(path) ? fopen(path, "rbe") : NULL;
    bool starts = stream && fread(bytes, 1, length, stream) == length && !strcmp(bytes, start);
    if (stream)
        fclose(stream);
    free(bytes);
    return starts;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_has_contents(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_make(const char *path, problem_t *problem)
{
    char *parent = path_folder(path);
    bool made = strcmp(parent, path) == 0 || file_exists(parent) || folder_make(parent, problem);
    struct stat status;
    if (made && mkdir(path, 0777) == 0)
        sync_folder(parent);
    else if (made && (errno != EEXIST || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)))
        made = problem_set(problem, "%s: cannot make this folder: %s; choose another place", path,
                           strerror(errno));
    free(parent);
    return made;
}

char *folder_make_temporary(problem_t *problem)
{
    const char *parent = getenv("TMPDIR");
    char *path = path_join(parent && *parent ? parent : P_tmpdir, "twinbeam-XXXXXX");
    if (mkdtemp(path))
        return path;
    problem_set(problem, "%s: %s; set TMPDIR to a folder that you can write", path,
                strerror(errno));
    free(path);
    return NULL;
}

static bool move_entry(const char *from_folder, const char *to_folder, const char *name)
{
    char *from = path_join(from_folder, name), *to = path_join(to_folder, name);
    bool moved = rename(from, to) == 0;
    free(to);
    free(from);
    return moved;
}

bool folder_publish(const char *draft, const char *path, const char *last, problem_t *problem)
{
    bool moved = true;
    if (file_exists(path)) {
        json_t *names = folder_list(draft), *name;
        size_t index;
        bool has_last = false;
        json_array_foreach (names, index, name) {
            if (strcmp(json_string_value(name), last) == 0)
                has_last = true;
            else
                moved = moved && move_entry(draft, path, json_string_value(name));
        }
        moved = moved && (!has_last || move_entry(draft, path, last));
        json_decref(names);
    } else {
        moved = rename(draft, path) == 0;
    }
    if (!moved)
        return problem_set(problem, "%s: cannot write: %s; check the folder and the free space",
                           path, strerror(errno));
    char *parent = path_folder(path);
    sync_folder(path);
    sync_folder(parent);
    free(parent);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

json_t *folder_list(const char *path)
{
    json_t *names = json_array();
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            json_array_append_new(names, json_string_nocheck(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return names;
}

char *path_join(const char *folder, const char *path)
{
    if (path[0] == '/')
        return text_new("%s", path);
    return text_new("%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", path);
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return text_new(".");
    return text_new("%.*s", slash == path ? 1 : (int)(slash - path), path);
}

char *path_absolute(const char *path)
{
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    char *here = allocated(getcwd(NULL, 0));
    char *absolute = path_join(here, path);
    free(here);
    return absolute;
}

/* Absolute, without "." and "..", and with a slash after each part. */
static char *path_in_parts(const char *path)
{
    char *absolute = path_absolute(path), *rest;
    char *tidy = allocate(strlen(absolute) + 2, 1), *end = stpcpy(tidy, "/");
    for (char *part = strtok_r(absolute, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        if (strcmp(part, "..") == 0 && end > tidy + 1) {
            end[-1] = '\0';
            end = stpcpy(strrchr(tidy, '/'), "/");
        } else if (strcmp(part, ".") != 0 && strcmp(part, "..") != 0) {
            end = stpcpy(stpcpy(end, part), "/");
        }
    }
    free(absolute);
    return tidy;
}

char *path_relative(const char *folder, const char *path)
{
    char *from = path_in_parts(folder), *to = path_in_parts(path);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    char *relative = allocate(3 * strlen(from) + strlen(to) + 2, 1), *end = relative;
    for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
        end = stpcpy(end, "../");
    end = stpcpy(end, to + shared);
    if (end == relative)
        *end = '.';
    else
        end[-1] = '\0';
    free(to);
    free(from);
    return relative;
}

char *path_normal(const char *path)
{
    char *way = path_relative("/", path), *normal = text_new("/%s", strcmp(way, ".") ? way : "");
    free(way);
    return normal;
}

char *path_shell_word(const char *path)
{
    char *normal = path_normal(path), *word = text_shell_word(normal);
    free(normal);
    return word;
}

char *path_beside_program(const char *name)
{
    char *program = allocated(realpath("/proc/self/exe", NULL));
    char *folder = path_folder(program);
    char *path = path_join(folder, name);
    free(folder);
    free(program);
    return path;
}
