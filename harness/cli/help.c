#include "harness/cli/help.h"

#include <stdlib.h>

#include "harness/cli/arguments.h"

void print_overview(void)
{
    puts("twinbeam finds bugs in Master System games, Atari ST programs, scroll engines and\n"
         "emulators. It plays them on two machines with the same random input, and explains any\n"
         "difference with a small test case that you can replay.\n\n"
         "Usage: twinbeam COMMAND [OPTIONS]\n");
    for (const command_t *const *command = commands; *command; command++)
        if ((*command)->summary)
            printf("  %-10s %s\n", (*command)->name, (*command)->summary);
    puts("\nExit status: 0 no bug, 1 a bug found or reproduced, 2 could not tell, bad input or "
         "a failure.\n"
         "twinbeam COMMAND --help lists a command's options; twinbeam --version gives the "
         "version.\n"
         "The manual and the examples are in the checkout, or in share/doc/twinbeam once "
         "installed.\n\n"
         "Example:\n  twinbeam fuzz game.sms");
}

static void print_options(const option_t *options)
{
    for (; options->name; options++) {
        char *usage = option_usage(options);
        printf("  %-24s %s\n", usage, options->help);
        free(usage);
    }
}

const target_kind_t *help_kind(size_t place)
{
    size_t index = 0;
    while (target_kinds[index])
        index++;
    while (index-- > 0)
        if (target_kinds[index]->settings && place-- == 0)
            return target_kinds[index];
    return NULL;
}

void print_command_help(const command_t *command)
{
    printf("Usage: twinbeam %s %s%s[OPTIONS]\n\n%s\n", command->name, command->operands,
           *command->operands ? " " : "",
           command->summary ? command->summary : "Run by twinbeam itself.");
    if (command->options && command->options->name) {
        puts("\nOptions:");
        print_options(command->options);
    }
    if (command->takes_settings)
        print_options(settings_file_options);
    const target_kind_t *kind;
    for (size_t i = 0; command->takes_settings && (kind = help_kind(i)); i++) {
        printf("\nSettings for %s", kind->subject);
        for (const char *const *name = kind->bundled; name && *name; name++)
            printf("%s%s%s", name == kind->bundled ? " (bundled: " : ", ", *name,
                   name[1] ? "" : ")");
        puts(":");
        print_options(kind->settings);
    }
    printf("\nExample:\n  %s\n", command->example);
}
