#include "harness/sega/formats/bk2.h"

#include <string.h>
#include <strings.h>

#include "harness/base/archive.h"
#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/lines.h"
#include "harness/base/memory.h"
#include "models/common/util.h"

#define LOG_NAME "Input Log.txt"
#define HEADER_NAME "Header.txt"
#define SETTINGS_NAME "SyncSettings.json"
#define KEY_PREFIX "LogKey:"

enum { MAX_COLUMNS = 128 };

typedef struct {
    const char *name;
    buttons_t button; /* 0 for one that the model lacks */
    char letter;
    bool ends_group;
} column_t;

/* SMSHawk's, in its order. */
static const column_t COLUMNS[] = {
    {"Reset", 0, 'r', false},
    {"Pause", BUTTON_PAUSE, 'p', true},
    {"P1 Up", BUTTON_UP, 'U', false},
    {"P1 Down", BUTTON_DOWN, 'D', false},
    {"P1 Left", BUTTON_LEFT, 'L', false},
    {"P1 Right", BUTTON_RIGHT, 'R', false},
    {"P1 B1", BUTTON_1, '1', false},
    {"P1 B2", BUTTON_2, '2', true},
    {"P2 Up", BUTTON_UP << SECOND_PAD_SHIFT, 'U', false},
    {"P2 Down", BUTTON_DOWN << SECOND_PAD_SHIFT, 'D', false},
    {"P2 Left", BUTTON_LEFT << SECOND_PAD_SHIFT, 'L', false},
    {"P2 Right", BUTTON_RIGHT << SECOND_PAD_SHIFT, 'R', false},
    {"P2 B1", BUTTON_1 << SECOND_PAD_SHIFT, '1', false},
    {"P2 B2", BUTTON_2 << SECOND_PAD_SHIFT, '2', true},
};

typedef struct {
    const char *origin;
    lines_t lines;
    column_t columns[MAX_COLUMNS];
    size_t column_count, capacity;
    movie_t *movie;
    problem_t *problem;
} log_reader_t;

static bool read_key(log_reader_t *reader, char *key)
{
    buttons_t named = 0;
    char *rest;
    reader->column_count = 0;
    for (char *name = strtok_r(key, "#|", &rest); name && reader->column_count < MAX_COLUMNS;
         name = strtok_r(NULL, "#|", &rest)) {
        column_t *column = &reader->columns[reader->column_count++];
        *column = (column_t){.name = name + strspn(name, " \t")};
        for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
            if (strcasecmp(column->name, COLUMNS[i].name) == 0)
                column->button = COLUMNS[i].button;
        named |= column->button;
    }
    return named & BUTTON_1 ||
           problem_set(reader->problem,
                       "%s: its LogKey has no 'P1 B1'; record with a Master System joypad",
                       reader->origin);
}

static bool append_frame(log_reader_t *reader, buttons_t held)
{
    movie_t *movie = reader->movie;
    if (movie->count == BK2_MAX_FRAMES)
        return problem_set(reader->problem, "%s: has more than %d frames; record a shorter movie",
                           reader->origin, BK2_MAX_FRAMES);
    if (movie->count == reader->capacity) {
        reader->capacity = 2 * reader->capacity + 1024;
        movie->frames = reallocate(movie->frames, reader->capacity, sizeof *movie->frames);
    }
    movie->frames[movie->count++] = held;
    return true;
}

/* One character a column: a dot for released, anything else for held. */
static bool read_frame(log_reader_t *reader, const char *line)
{
    if (reader->column_count == 0)
        return problem_set(reader->problem,
                           "%s: " LOG_NAME " has no LogKey line before its frames; save the movie "
                           "again in BizHawk",
                           reader->origin);
    size_t count = 0;
    for (const char *at = line; *at; at++)
        count += *at != '|';
    if (count != reader->column_count)
        return problem_set(reader->problem,
                           "%s: line %zu of " LOG_NAME " has %zu columns where LogKey names %zu; "
                           "record with plain joypads",
                           reader->origin, reader->lines.number, count, reader->column_count);
    buttons_t held = 0;
    for (const column_t *column = reader->columns; *line; column += *line++ != '|') {
        if (*line == '|' || *line == '.')
            continue;
        if (!column->button && reader->movie->count > 0)
            return problem_set(reader->problem,
                               "%s: frame %zu presses '%.40s', which twinbeam lacks; end the movie "
                               "before that frame",
                               reader->origin, reader->movie->count + 1, column->name);
        held |= column->button;
    }
    return append_frame(reader, held);
}

bool bk2_parse_log(const char *origin, const uint8_t *text, size_t size, movie_t *movie,
                   problem_t *problem)
{
    *movie = (movie_t){0};
    log_reader_t reader = {
        .origin = origin, .lines = lines_open(text, size), .movie = movie, .problem = problem};
    bool sound = true;
    for (char *line; sound && (line = lines_next(&reader.lines));) {
        if (strncasecmp(line, KEY_PREFIX, strlen(KEY_PREFIX)) == 0)
            sound = read_key(&reader, line + strlen(KEY_PREFIX));
        else if (line[0] == '|')
            sound = read_frame(&reader, line);
    }
    lines_close(&reader.lines);
    if (sound && movie->count == 0)
        sound = problem_set(problem, "%s: has no frames; record some play first", origin);
    if (!sound) {
        free(movie->frames);
        *movie = (movie_t){0};
    }
    return sound;
}

/* Lines of "Key value". */
static bool read_header(const char *origin, const uint8_t *text, size_t size, movie_t *movie,
                        problem_t *problem)
{
    lines_t lines = lines_open(text, size);
    bool sound = true;
    for (char *line; sound && (line = lines_next(&lines));) {
        const char *key = strsep(&line, " \t");
        const char *value = line ? line + strspn(line, " \t") : "";
        bool is_true = strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0;
        if (strcasecmp(key, "Platform") == 0 && strcasecmp(value, "SMS") != 0)
            sound = problem_set(problem, "%s: is a movie for '%.40s'; record on the Master System",
                                origin, value);
        else if (strncasecmp(key, "StartsFromSave", strlen("StartsFromSave")) == 0 && is_true)
            sound = problem_set(
                problem, "%s: starts from a saved state or game; record from power-on", origin);
        else if (strcasecmp(key, "PAL") == 0)
            movie->pal = is_true;
        else if (strcasecmp(key, "Core") == 0)
            movie->is_from_gpgx = strcasecmp(value, "Genplus-gx") == 0;
        else if (*value &&
                 (!strcasecmp(key, "SHA1") || !strcasecmp(key, "MD5") || !strcasecmp(key, "CRC32")))
            text_format(movie->rom_hash, sizeof movie->rom_hash, "%s",
                        strchr(value, ':') ? strchr(value, ':') + 1 : value);
    }
    lines_close(&lines);
    return sound;
}

/* The archive's count if there is none. */
static size_t find_member(const archive_t *archive, const char *name)
{
    size_t index = 0;
    while (index < archive->count && strcasecmp(archive_name(archive, index), name) != 0)
        index++;
    return index;
}

/* Each core has its own name for it. */
static bool uses_bios(const archive_t *archive)
{
    size_t index = find_member(archive, SETTINGS_NAME), size;
    problem_t ignored = {0};
    uint8_t *text =
        index < archive->count ? archive_read(archive, index, BK2_MAX_SIZE, &size, &ignored) : NULL;
    json_t *document = text ? document_parse(text, size, SETTINGS_NAME, &ignored) : NULL;
    const json_t *settings = json_object_get(document, "o");
    const bool uses = json_is_true(json_object_get(settings, "UseBios")) ||
                      json_is_true(json_object_get(settings, "LoadBIOS"));
    json_decref(document);
    free(text);
    return uses;
}

static bool read_members(const archive_t *archive, movie_t *movie, problem_t *problem)
{
    size_t header = find_member(archive, HEADER_NAME), log = find_member(archive, LOG_NAME), size;
    if (log == archive->count)
        return problem_set(problem, "%s: holds no '" LOG_NAME "'; name a BizHawk movie",
                           archive->origin);
    movie_t facts = {.uses_bios = uses_bios(archive)};
    bool sound = true;
    if (header < archive->count) {
        uint8_t *text = archive_read(archive, header, BK2_MAX_SIZE, &size, problem);
        sound = text && read_header(archive->origin, text, size, &facts, problem);
        free(text);
    }
    uint8_t *text = sound ? archive_read(archive, log, BK2_MAX_SIZE, &size, problem) : NULL;
    sound = text && bk2_parse_log(archive->origin, text, size, movie, problem);
    free(text);
    facts.frames = movie->frames;
    facts.count = movie->count;
    *movie = facts;
    return sound;
}

bool bk2_parse(const char *origin, const uint8_t *bytes, size_t size, movie_t *movie,
               problem_t *problem)
{
    *movie = (movie_t){0};
    if (!archive_has_signature(bytes, size))
        return problem_set(problem, "%s: is %s; name a movie that BizHawk saved", origin,
                           size ? "not a zip, as a .bk2 is" : "empty");
    archive_t archive;
    if (!archive_open(&archive, origin, bytes, size, problem))
        return false;
    bool sound = read_members(&archive, movie, problem);
    archive_close(&archive);
    return sound;
}

bool bk2_load(const char *path, movie_t *movie, problem_t *problem)
{
    size_t size;
    uint8_t *bytes = file_read(path, BK2_MAX_SIZE, &size, problem);
    bool loaded = bytes && bk2_parse(path, bytes, size, movie, problem);
    free(bytes);
    return loaded;
}

static void write_frame(FILE *log, buttons_t held)
{
    fputc('|', log);
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        fputc(held & COLUMNS[i].button ? COLUMNS[i].letter : '.', log);
        if (COLUMNS[i].ends_group)
            fputc('|', log);
    }
    fputs("\r\n", log);
}

static char *log_text(const movie_t *movie)
{
    char *text;
    size_t size;
    FILE *log = allocated(open_memstream(&text, &size));
    fputs("[Input]\r\n" KEY_PREFIX, log);
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        fprintf(log, "%s%s|", i == 0 || COLUMNS[i - 1].ends_group ? "#" : "", COLUMNS[i].name);
    fputs("\r\n", log);
    for (size_t i = 0; i < movie->count; i++)
        write_frame(log, movie->frames[i]);
    fputs("[/Input]\r\n", log);
    return allocated(fclose(log) == 0 ? text : NULL);
}

uint8_t *bk2_pack(const movie_t *movie, const char *game_name, size_t *size)
{
    char *name = text_new("%s", game_name);
    text_make_safe(name);
    char *header = text_new("MovieVersion BizHawk v2.0.0\r\nAuthor twinbeam\r\nPlatform SMS\r\n"
                            "GameName %s\r\nCore SMSHawk\r\nrerecordCount 0\r\n%s",
                            name, movie->pal ? "PAL True\r\n" : "");
    char *settings = text_new("{\"o\":{\"$type\":\"BizHawk.Emulation.Cores.Sega.MasterSystem."
                              "SMS+SmsSyncSettings, BizHawk.Emulation.Cores\","
                              "\"UseBios\":false,\"DisplayType\":\"%s\"}}\r\n",
                              movie->pal ? "Pal" : "Ntsc");
    char *log = log_text(movie);
    const archive_member_t members[] = {
        {HEADER_NAME, header}, {SETTINGS_NAME, settings}, {LOG_NAME, log}};
    uint8_t *bytes = archive_pack(members, COUNT_OF(members), size);
    free(name);
    free(header);
    free(settings);
    free(log);
    return bytes;
}

bool bk2_save(const char *path, const movie_t *movie, const char *game_name, problem_t *problem)
{
    size_t size;
    uint8_t *bytes = bk2_pack(movie, game_name, &size);
    bool saved = file_write(path, bytes, size, problem);
    free(bytes);
    return saved;
}
