#include "harness/cli/settings_file.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "harness/base/files.h"
#include "harness/base/lines.h"
#include "harness/base/memory.h"

enum { MAX_FILE_SIZE = 64 << 10 };

static const char blanks[] = " \t";

static const option_t *setting_named(const char *key)
{
    for (const target_kind_t *const *kind = target_kinds; *kind; kind++)
        for (const option_t *option = (*kind)->settings; option && option->name; option++)
            if (strcasecmp(key, option->name) == 0)
                return option;
    return NULL;
}

/* Lists the keys of the kind that the program beside the file is likely to be. */
static bool refuse_key(const settings_file_t *file, const char *program, size_t line,
                       const char *key, problem_t *problem)
{
    char known[600] = "";
    const target_kind_t *kind = target_kind_claiming(program, file->values);
    for (const option_t *option = kind ? kind->settings : NULL; option && option->name; option++)
        text_append(known, sizeof known, "%s%s", *known ? ", " : "", option->name);
    return problem_set(problem, "%s:%zu: \"%.60s\" is no setting; the keys here are: %s",
                       file->path, line, key, known);
}

static void cut_comment(char *line)
{
    int quote = 0;
    char *end = line;
    for (; *end; end++) {
        const bool starts_word = end == line || strchr(" \t=", end[-1]);
        if (quote ? *end == quote : starts_word && strchr("\"'", *end))
            quote = quote ? 0 : *end;
        else if (!quote && strchr("#;", *end) && (end == line || isblank((unsigned char)end[-1])))
            break;
    }
    while (end > line && isblank((unsigned char)end[-1]))
        end--;
    *end = '\0';
}

static char *without_quotes(char *text)
{
    const size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", text[0]) || text[length - 1] != text[0])
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static bool is_one_of(const char *text, const char *const *words)
{
    while (*words && strcasecmp(text, *words) != 0)
        words++;
    return *words != NULL;
}

/* Null if the text is no value of that type, and then `wanted` says what would be. */
static json_t *value_of(const settings_file_t *file, const option_t *option, const char *text,
                        const char **wanted)
{
    int64_t number;
    if (option->type == OPTION_FLAG) {
        *wanted = "yes, no or nothing";
        return is_one_of(text, (const char *[]){"", "yes", "true", "on", "1", NULL}) ? json_true()
               : is_one_of(text, (const char *[]){"no", "false", "off", "0", NULL})  ? json_false()
                                                                                     : NULL;
    }
    if (option->type == OPTION_NUMBER) {
        *wanted = "a whole number";
        return text_to_number(text, &number) ? json_integer(number) : NULL;
    }
    *wanted = "a value, in UTF-8";
    if (!*text || !option_names_input(option))
        return *text ? json_string(text) : NULL;
    char *folder = path_folder(file->path), *path = path_join(folder, text);
    json_t *value = json_string(path);
    free(path);
    free(folder);
    return value;
}

static bool read_line(settings_file_t *file, const char *program, size_t number, char *line,
                      problem_t *problem)
{
    cut_comment(line);
    if (!*line)
        return true;
    char *key = line + strspn(line, "-"), *end = key + strcspn(key, " \t=:");
    char *text = end + strspn(end, blanks);
    text += *text == '=' || *text == ':';
    text = without_quotes(text + strspn(text, blanks));
    *end = '\0';

    const option_t *option = setting_named(key);
    if (!option)
        return refuse_key(file, program, number, key, problem);
    const json_t *earlier = json_array_get(json_object_get(file->lines, option->name), 0);
    if (earlier && !option_is_list(option))
        return problem_set(problem, "%s:%zu: %s is on line %d too; keep one of them", file->path,
                           number, option->name, (int)json_integer_value(earlier));
    const char *wanted;
    json_t *value = value_of(file, option, text, &wanted);
    if (!value)
        return problem_set(problem, "%s:%zu: %s takes %s, not \"%.60s\"", file->path, number,
                           option->name, wanted, text);
    json_append_at(file->lines, option->name, json_integer((json_int_t)number));
    if (option_is_list(option))
        json_append_at(file->values, option->name, value);
    else if (!json_is_false(value))
        json_object_set_new(file->values, option->name, value);
    return true;
}

bool settings_file_parse(const char *path, const char *program, const uint8_t *bytes, size_t size,
                         settings_file_t *file, problem_t *problem)
{
    *file = (settings_file_t){text_new("%s", path), json_object(), json_object()};
    lines_t lines = lines_open(bytes, size);
    bool sound = true;
    for (char *line; sound && (line = lines_next(&lines));)
        sound = read_line(file, program, lines.number, line, problem);
    lines_close(&lines);
    return sound;
}

bool settings_file_load_beside(const char *program, settings_file_t *file, problem_t *problem)
{
    *file = (settings_file_t){0};
    const char *dot = strrchr(basename(program), '.');
    char *paths[2] = {text_new("%s" SETTINGS_FILE_ENDING, program),
                      text_new("%.*s" SETTINGS_FILE_ENDING,
                               (int)(dot ? (size_t)(dot - program) : strlen(program)), program)};
    const char *path = paths[!file_exists(paths[0])];
    size_t size;
    uint8_t *bytes = NULL;
    if (dot && path == paths[0] && file_exists(paths[1]))
        problem_set(problem, "%s and %s both hold its settings; keep one", paths[0], paths[1]);
    else if (file_exists(path) && (bytes = file_read(path, MAX_FILE_SIZE, &size, problem)))
        settings_file_parse(path, program, bytes, size, file, problem);
    free(bytes);
    free(paths[0]);
    free(paths[1]);
    return !problem_is_set(problem);
}

void settings_file_apply(settings_file_t *file, json_t *settings)
{
    const char *key;
    json_t *value;
    json_object_foreach (settings, key, value)
        json_object_del(file->lines, key);
    json_object_update_missing(settings, file->values);
}

void settings_file_own_problem(const settings_file_t *file, problem_t *problem)
{
    const problem_t told = *problem;
    const char *key = told.message + 2;
    const json_t *lines = text_starts_with(told.message, "--")
                              ? json_object_getn(file->lines, key, strcspn(key, ": "))
                              : NULL;
    if (!lines)
        return;
    *problem = (problem_t){0};
    if (json_array_size(lines) == 1)
        problem_set(problem, "%s:%d: %s", file->path,
                    (int)json_integer_value(json_array_get(lines, 0)), key);
    else
        problem_set(problem, "%s: %s", file->path, key);
}

void settings_file_free(settings_file_t *file)
{
    free(file->path);
    json_decref(file->values);
    json_decref(file->lines);
    *file = (settings_file_t){0};
}
