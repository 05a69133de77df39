#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/outputs.h"
#include "harness/cli/arguments.h"
#include "harness/cli/help.h"

static void declare_outputs(const command_t *command, const invocation_t *invocation)
{
    for (const option_t *option = command->options; option && option->name; option++) {
        const json_t *path = json_object_get(invocation->options.object, option->name);
        if (path && option->type == OPTION_OUTPUT)
            outputs_declare(json_string_value(path));
    }
}

static status_t run_command(const command_t *command, int argc, char **argv, problem_t *problem)
{
    invocation_t invocation;
    status_t status = STATUS_TROUBLE;
    arguments_result_t result = read_arguments(command, argc, argv, &invocation, problem);
    if (result != ARGUMENTS_HELP && command->prepare)
        command->prepare(&invocation);
    if (result == ARGUMENTS_READ && !problem_is_set(problem)) {
        declare_outputs(command, &invocation);
        status = command->run(&invocation);
    } else if (result == ARGUMENTS_HELP) {
        print_command_help(command);
        status = STATUS_CLEAN;
    }
    json_decref(invocation.options.object);
    json_decref(invocation.settings);
    free(invocation.case_path);
    return status;
}

static status_t dispatch(int argc, char **argv, problem_t *problem)
{
    if (argc < 2) {
        problem_set(problem, "no command; try twinbeam fuzz sms, or twinbeam --help");
        return STATUS_TROUBLE;
    }
    bool wants_help =
        !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    const char *name = argv[wants_help && argc > 2 && argv[2][0] != '-' ? 2 : 1];
    const command_t *command = command_named(name);
    if (command && wants_help) {
        print_command_help(command);
        return STATUS_CLEAN;
    }
    if (command)
        return run_command(command, argc - 1, argv + 1, problem);
    if (wants_help && name == argv[1]) {
        print_overview();
        return STATUS_CLEAN;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("twinbeam " TWINBEAM_VERSION);
        return STATUS_CLEAN;
    }
    problem_set(problem, "%s: %s; see twinbeam --help", name,
                name[0] == '-' ? "options go after the command" : "unknown command");
    return STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
    problem_t problem = {0};
    status_t status = dispatch(argc, argv, &problem);
    /* Ctrl-C also ends a pipe's reader, and the bug is in the campaign's folder all the same. */
    if ((fflush(stdout) != 0 || ferror(stdout)) && (errno != EPIPE || status != STATUS_BUG)) {
        problem_set(&problem, "cannot write the result: %s; check the free space", strerror(errno));
        status = STATUS_TROUBLE;
    }
    if (status == STATUS_TROUBLE && problem_is_set(&problem))
        fprintf(stderr, "twinbeam: %s\n", problem.message);
    return (int)status;
}
