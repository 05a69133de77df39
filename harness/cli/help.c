#include "harness/cli/help.h"

#include <stdlib.h>

#include "harness/cli/arguments.h"

void print_overview(void)
{
    puts(
        "twinbeam gives two machines the same input, and turns any disagreement into the smallest\n"
        "case that shows it, with its cause named.\n\n"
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

void print_command_help(const command_t *command)
{
    printf("Usage: twinbeam %s %s%s[OPTIONS]\n\n%s\n", command->name, command->operands,
           *command->operands ? " " : "",
           command->summary ? command->summary : "Run by twinbeam itself.");
    if (command->options && command->options->name) {
        puts("\nOptions:");
        print_options(command->options);
    }
    for (const target_kind_t *const *kind = target_kinds; command->takes_settings && *kind;
         kind++) {
        if (!(*kind)->settings)
            continue;
        printf("\nSettings for %s targets", (*kind)->name);
        for (const char *const *name = (*kind)->bundled; name && *name; name++)
            printf("%s%s%s", name == (*kind)->bundled ? " (bundled: " : ", ", *name,
                   name[1] ? "" : ")");
        puts(":");
        print_options((*kind)->settings);
    }
    printf("\nExample:\n  %s\n", command->example);
}
