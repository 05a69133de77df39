/* The parsers of command lines, and of the settings that they and cases give to a target. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/parsers/parsers.h"
#include "harness/atari/emulators/setup.h"
#include "harness/atari/scroller/settings.h"
#include "harness/campaign/status.h"
#include "harness/cli/arguments.h"
#include "harness/cli/settings_file.h"

enum { MAX_WORDS = 64 };

static target_t *target;

static void open_bundled(const char *name)
{
    target = open_target(name);
}

static void parse_settings(const uint8_t *bytes, size_t size)
{
    json_t *settings = parse_document(bytes, size);
    if (!settings)
        return;
    problem_t problem = {0};
    json_t *spec = json_pack("{s:s, s:O, s:o}", "kind", target->kind->name, "names", target->names,
                             "settings", settings);
    target_t *opened = target_open(spec, "input", &problem);
    outcome(opened != NULL, &problem);
    target_close(opened);
    json_decref(spec);
}

/* Its hints are read as the game opens. Other kinds of target would start other programs. */
static void parse_settings_file(const uint8_t *bytes, size_t size)
{
    problem_t problem = {0};
    settings_file_t file;
    if (outcome(settings_file_parse("input", "alf", bytes, size, &file, &problem), &problem)) {
        json_t *spec =
            json_pack("{s:s, s:[s], s:O}", "kind", "rom", "names", "alf", "settings", file.values);
        target_t *opened = target_open(spec, NULL, &problem);
        settings_file_own_problem(&file, &problem);
        outcome(opened != NULL, &problem);
        target_close(opened);
        json_decref(spec);
    }
    settings_file_free(&file);
}

/* Stops short of opening the target, which would start Hatari. */
static void parse_hatari_settings(const uint8_t *bytes, size_t size)
{
    json_t *settings = parse_document(bytes, size);
    if (!settings)
        return;
    problem_t problem = {0};
    target_t unopened = {.names = json_pack("[s]", "game.prg")};
    fields_t fields = fields_of_file(settings, "input", &problem);
    hatari_setup_t setup = {0};
    outcome(setup_read(&setup, &unopened, &fields, &problem), &problem);
    setup_free(&setup);
    json_decref(unopened.names);
    json_decref(settings);
}

static void parse_declared_rules(const uint8_t *bytes, size_t size)
{
    problem_t problem = {0};
    rules_t rules = default_rules();
    char *text = strndup((const char *)bytes, size);
    outcome(read_declared_rules(text, "input", &rules, &problem), &problem);
    free(text);
}

static void read_command_line(const command_t *command, int count, char **words)
{
    problem_t problem = {0};
    invocation_t invocation;
    outcome(read_arguments(command, count, words, &invocation, &problem) != ARGUMENTS_WRONG,
            &problem);
    const char *time = json_string_value(json_object_get(invocation.options.object, "time"));
    if (time)
        duration_text(duration_parse(time));
    json_decref(invocation.options.object);
    json_decref(invocation.settings);
}

/* A word to a line. The command is read, but not run. */
static void parse_arguments(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size), *rest = text, *words[MAX_WORDS + 1] = {0};
    int count = 0;
    while (rest && count < MAX_WORDS)
        words[count++] = strsep(&rest, "\n");
    const command_t *command = count > 0 ? command_named(words[0]) : NULL;
    if (command)
        read_command_line(command, count, words);
    free(text);
}

const parser_t setting_parsers[] = {
    {.name = "arguments", .parse = parse_arguments},
    {.name = "settings-file", .parse = parse_settings_file},
    {"scene-settings", parse_settings, true, open_bundled, "sms"},
    {"scroll-settings", parse_settings, true, open_bundled, "scroll-fixed"},
    {.name = "hatari-settings", .parse = parse_hatari_settings, .is_json = true},
    {.name = "engine-settings", .parse = parse_declared_rules},
    {0},
};
