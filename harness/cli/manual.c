/* twinbeam manual: the man page and docs/commands.md, from the tables of commands and settings. */
#include <ctype.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/cli/arguments.h"
#include "harness/cli/completion.h"
#include "harness/cli/help.h"

/* How one format sets each part of the manual. */
typedef struct {
    const char *opening, *section[2], *subsection[2], *paragraph[2], *code[2];
    const char *table_head; /* before the first item */
    const char *item[3];    /* before the term, between it and its meaning, and after that */
    bool capital_sections;
    void (*put_letter)(char letter, bool is_code);
} format_t;

static void put_roff(char letter, bool is_code)
{
    if (letter == '\\')
        fputs("\\e", stdout);
    else if (letter == '\'')
        fputs("\\(aq", stdout);
    else if (letter == '-' && is_code)
        fputs("\\-", stdout);
    else
        putchar(letter);
}

static void put_markdown(char letter, bool is_code)
{
    if (!is_code && strchr("\\|<*_$`", letter))
        putchar('\\');
    putchar(letter);
}

static const format_t roff = {
    .opening = ".TH TWINBEAM 1 \"\" \"twinbeam " TWINBEAM_VERSION "\"\n.nh\n.ad l\n.SH NAME\n"
               "twinbeam \\- differential fuzzer for retro video hardware\n",
    .section = {".SH ", "\n"},
    .subsection = {".SS ", "\n"},
    .paragraph = {".PP\n\\&", "\n"},
    .code = {".IP \"\" 4\n\\fB", "\\fR\n"},
    .table_head = "",
    .item = {".TP\n\\fB", "\\fR\n\\&", "\n"},
    .capital_sections = true,
    .put_letter = put_roff,
};

static const format_t markdown = {
    .opening = "<!-- Generated: build/twinbeam manual markdown > docs/commands.md -->\n"
               "# Command reference\n",
    .section = {"\n## ", "\n"},
    .subsection = {"\n### ", "\n"},
    .paragraph = {"\n", "\n"},
    .code = {"\n    ", "\n"},
    .table_head = "\n| Option | Meaning |\n|---|---|\n",
    .item = {"| `", "` | ", " |\n"},
    .put_letter = put_markdown,
};

static void put(const format_t *format, const char *before, const char *text, bool is_code)
{
    fputs(before, stdout);
    for (; *text; text++)
        format->put_letter(*text, is_code);
}

static void put_block(const format_t *format, const char *const ends[2], const char *text)
{
    put(format, ends[0], text, ends == format->code);
    fputs(ends[1], stdout);
}

static void put_section(const format_t *format, const char *heading)
{
    fputs(format->section[0], stdout);
    for (; *heading; heading++)
        putchar(format->capital_sections ? toupper((unsigned char)*heading) : *heading);
    fputs(format->section[1], stdout);
}

static void put_options(const format_t *format, const option_t *options)
{
    if (options && options->name)
        fputs(format->table_head, stdout);
    for (; options && options->name; options++) {
        char *usage = option_usage(options);
        /* A bar would end the cell of a Markdown table, even in code. */
        for (char *bar; (bar = strchr(usage, '|'));)
            *bar = '/';
        put(format, format->item[0], usage, true);
        put(format, format->item[1], options->help, false);
        fputs(format->item[2], stdout);
        free(usage);
    }
}

static void put_command(const format_t *format, const command_t *command)
{
    char line[512];
    put_block(format, format->subsection, command->name);
    text_format(line, sizeof line, "twinbeam %s %s%s[OPTIONS]", command->name, command->operands,
                *command->operands ? " " : "");
    put_block(format, format->code, line);
    text_format(line, sizeof line, "%s.%s", command->summary,
                command->takes_settings ? " It also takes the target's settings." : "");
    put_block(format, format->paragraph, line);
    put_options(format, command->options);
    put_block(format, format->paragraph, "Example:");
    put_block(format, format->code, command->example);
}

static void put_settings(const format_t *format, const target_kind_t *kind)
{
    char line[256];
    text_format(line, sizeof line, "Settings for %s", kind->subject);
    put_block(format, format->subsection, line);
    text_format(line, sizeof line, "Case files call this kind of target \"%s\".", kind->name);
    for (const char *const *name = kind->bundled; name && *name; name++)
        text_append(line, sizeof line, "%s%s%s",
                    name == kind->bundled ? " Bundled targets: " : ", ", *name, name[1] ? "" : ".");
    put_block(format, format->paragraph, line);
    put_options(format, kind->settings);
}

static void put_manual(const format_t *format)
{
    fputs(format->opening, stdout);
    put_section(format, "Synopsis");
    put_block(format, format->code, "twinbeam COMMAND [OPTIONS]");
    put_block(format, format->paragraph,
              "twinbeam finds bugs in Master System games, Atari ST programs, scroll engines and "
              "emulators. It plays them on two machines with the same random input, and explains "
              "any difference with a small test case that you can replay. Progress goes to stderr "
              "and results to stdout. Every command takes --help.");
    put_block(format, format->paragraph,
              "TARGET is what to check: your own ROM, floppy, Atari program or scroll engine, or "
              "the name of an example that is bundled with twinbeam. The two machines that are "
              "compared are its sides. A run is one try with one input, and a campaign is a search "
              "of many runs, kept in a folder. Each fault that it finds is a finding.");
    put_block(format, format->paragraph,
              "A case is a file that holds one input and what it shows. For CASE, give such a file "
              "or a finding's folder. A path that starts with corpus/ and is not in the current "
              "folder names a bundled case.");
    put_section(format, "Commands");
    for (const command_t *const *command = commands; *command; command++)
        if ((*command)->summary)
            put_command(format, *command);
    put_section(format, "Target settings");
    put_block(format, format->paragraph,
              "Each kind of target takes its own settings, as further options. A case stores them, "
              "so you need not repeat them to replay it. They can also be kept in a file beside "
              "the program.");
    put_options(format, settings_file_options);
    for (size_t i = 0; help_kind(i); i++)
        put_settings(format, help_kind(i));
    put_section(format, "Exit status");
    put_block(format, format->paragraph,
              "0 for no bug, 1 for a bug found or reproduced, and 2 when twinbeam could not tell, "
              "or for bad usage, bad input or a failure.");
    put_section(format, "See also");
    put_block(format, format->paragraph,
              "README.md leads to a page for each job. Once installed, it and the examples are in "
              "share/doc/twinbeam, under /usr for the Debian package.");
}

static status_t run(invocation_t *invocation)
{
    const char *name = invocation->operands[0];
    if (strcmp(name, "man") == 0)
        put_manual(&roff);
    else if (strcmp(name, "markdown") == 0)
        put_manual(&markdown);
    else if (strcmp(name, "bash") == 0)
        print_bash_completion();
    else
        problem_set(invocation->problem, "%s: unknown format; give man, markdown or bash", name);
    return problem_is_set(invocation->problem) ? STATUS_TROUBLE : STATUS_CLEAN;
}

const command_t manual_command = {
    .name = "manual",
    .operands = "FORMAT",
    .min_operands = 1,
    .max_operands = 1,
    .example = "twinbeam manual man",
    .run = run,
};
