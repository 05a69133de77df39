#include "harness/cli/arguments.h"

#include <assert.h>
#include <getopt.h>
#include <string.h>

#include "models/common/util.h"

/* getopt_long gives this plus an option's index. */
enum { FIRST_OPTION = 256 };

static size_t find_option(const option_list_t *list, const char *name)
{
    size_t index = 0;
    while (index < list->count && strcmp(list->items[index]->name, name) != 0)
        index++;
    return index;
}

static void add_options(option_list_t *list, const option_t *options)
{
    for (; options && options->name; options++) {
        assert(list->count < MAX_OPTIONS);
        if (find_option(list, options->name) == list->count)
            list->items[list->count++] = options;
    }
}

const option_t settings_file_options[] = {
    {NO_SETTINGS_FILE, OPTION_FLAG, NULL, "do not read game.twinbeam beside game.sms"}, {0}};

option_list_t options_of(const command_t *command)
{
    option_list_t list = {0};
    add_options(&list, command->options);
    if (command->takes_settings)
        add_options(&list, settings_file_options);
    list.own_count = list.count;
    for (const target_kind_t *const *kind = target_kinds; command->takes_settings && *kind; kind++)
        add_options(&list, (*kind)->settings);
    return list;
}

int option_letter(const option_t *option)
{
    static const struct {
        const char *name;
        int letter;
    } letters[] = {{"output", 'o'}, {"out", 'o'}, {"jobs", 'j'}, {"define", 'D'}, {"include", 'I'}};
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (strcmp(option->name, letters[i].name) == 0)
            return letters[i].letter;
    return 0;
}

char *option_usage(const option_t *option)
{
    const char letter[] = {'-', (char)option_letter(option), ',', ' ', '\0'};
    return text_new("%s--%s%s%s", letter[1] ? letter : "", option->name,
                    option->placeholder ? " " : "", option->placeholder ? option->placeholder : "");
}

static bool store_option(json_t *values, const option_t *option, const char *text,
                         problem_t *problem)
{
    int64_t number = 0;
    if (option->type == OPTION_NUMBER && !text_to_number(text, &number))
        return problem_set(problem, "--%s: \"%s\" is not a whole number below 2^63; give one",
                           option->name, text);
    if (text && !*text)
        return problem_set(problem, "--%s: the value is empty; give one", option->name);
    json_t *value = option->type == OPTION_FLAG     ? json_true()
                    : option->type == OPTION_NUMBER ? json_integer(number)
                                                    : json_string_nocheck(text);
    if (option_is_list(option))
        json_append_at(values, option->name, value);
    else
        json_object_set_new(values, option->name, value);
    return true;
}

static bool check_operands(const command_t *command, const invocation_t *invocation)
{
    if (invocation->operand_count < command->min_operands)
        return problem_set(invocation->problem, "%s needs %s; for example: %s", command->name,
                           command->operands, command->example);
    if (invocation->operand_count > command->max_operands)
        return problem_set(invocation->problem, "%s: one argument too many; see twinbeam %s --help",
                           invocation->operands[command->max_operands], command->name);
    return true;
}

static void refuse_option(const command_t *command, int code, char **argv, problem_t *problem)
{
    const char letter[] = {'-', (char)optopt, '\0'};
    const char *cause = code == ':'              ? "needs a value"
                        : optopt >= FIRST_OPTION ? "takes no value"
                                                 : "unknown option";
    problem_set(problem, "%s: %s; see twinbeam %s --help",
                code != ':' && optopt > 0 && optopt < FIRST_OPTION ? letter : argv[optind - 1],
                cause, command->name);
}

arguments_result_t read_arguments(const command_t *command, int argc, char **argv,
                                  invocation_t *invocation, problem_t *problem)
{
    *invocation = (invocation_t){.words = argv,
                                 .options = fields_of_options(json_object(), problem),
                                 .settings = json_object(),
                                 .problem = problem};
    const option_list_t list = options_of(command);
    struct option table[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t i = 0; i < list.count; i++)
        table[i + 1] = (struct option){list.items[i]->name, list.items[i]->type != OPTION_FLAG,
                                       NULL, FIRST_OPTION + (int)i};
    char letters[3 + 2 * MAX_OPTIONS] = ":h";
    for (size_t i = 0; i < list.count; i++)
        if (option_letter(list.items[i])) {
            table[i + 1].val = option_letter(list.items[i]);
            text_append(letters, sizeof letters, "%c:", table[i + 1].val);
        }

    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        if (code == 'h' && !problem_is_set(problem))
            return ARGUMENTS_HELP;
        size_t index = 0;
        while (index < list.count && table[index + 1].val != code)
            index++;
        if (index >= list.count) {
            refuse_option(command, code, argv, problem);
            continue; /* the command's `prepare` needs the other options */
        }
        json_t *values = index < list.own_count ? invocation->options.object : invocation->settings;
        store_option(values, list.items[index], optarg, problem);
        /* A shell's pattern gives several plays after one --from. */
        while (strcmp(list.items[index]->name, "from") == 0 && optind < argc &&
               argv[optind][0] != '-' && word_names_play(argv[optind]))
            store_option(values, list.items[index], argv[optind++], problem);
    }
    if (problem_is_set(problem))
        return ARGUMENTS_WRONG;
    invocation->operands = argv + optind;
    invocation->operand_count = (size_t)(argc - optind);
    return check_operands(command, invocation) ? ARGUMENTS_READ : ARGUMENTS_WRONG;
}
