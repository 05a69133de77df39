/* twinbeam quirks */
#include <string.h>

#include "harness/base/document.h"
#include "harness/cli/command.h"
#include "models/sega/quirks.h"

enum { PAGE_WIDTH = 100, LABEL_WIDTH = 12 };

static json_t *machines_json(unsigned machines)
{
    json_t *names = json_array();
    for (unsigned model = MACHINE_SMS1; model <= MACHINE_PBC; model <<= 1)
        if (machines & model)
            json_array_append_new(names, json_string(machine_model_name(model)));
    return names;
}

static json_t *row_json(const quirk_info_t *row)
{
    return json_pack("{s:s, s:o, s:s, s:s, s:s, s:s, s:b, s:b, s:o, s:o}", "name", row->name,
                     "machines", machines_json(row->machines), "summary", row->summary, "evidence",
                     evidence_name(row->evidence), "source", row->source, "advice", row->advice,
                     "timing", row->timing, "opt_in", row->unknown_on != 0, "unknown_on",
                     machines_json(row->unknown_on), "suspected_on",
                     machines_json(row->suspected_on));
}

static void print_json(quirk_set_t chosen)
{
    json_t *result = result_new(), *rows = json_array(), *omissions = json_array();
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (chosen & QUIRK_BIT(quirk))
            json_array_append_new(rows, row_json(&quirk_table[quirk]));
    for (size_t i = 0; i < quirk_omission_count; i++)
        json_array_append_new(omissions,
                              json_pack("{s:s, s:s}", "behaviour", quirk_omissions[i].behaviour,
                                        "reason", quirk_omissions[i].reason));
    json_object_set_new(result, "quirks", rows);
    json_object_set_new(result, "left_out", omissions);
    document_print(result);
    json_decref(result);
}

static void print_entry(const char *label, const char *text)
{
    const size_t room = PAGE_WIDTH - 2 - LABEL_WIDTH;
    while (*text) {
        size_t length = strlen(text);
        if (length > room)
            length = (size_t)((const char *)memrchr(text, ' ', room + 1) - text);
        printf("  %-*s%.*s\n", LABEL_WIDTH, label, (int)length, text);
        text += length + (text[length] == ' ');
        label = "";
    }
}

static void append_machines(char *text, size_t size, unsigned machines)
{
    for (unsigned model = MACHINE_SMS1; model <= MACHINE_PBC; model <<= 1)
        if (machines & model)
            text_append(text, size, "%s%s", machines & (model - 1) ? ", " : "",
                        machine_model_name(model));
}

static void print_row(const quirk_info_t *row)
{
    char text[512] = "";
    append_machines(text, sizeof text, row->machines);
    printf("%s (%s)\n", row->name, *text ? text : "no machine");
    print_entry("what", row->summary);
    text_format(text, sizeof text, "%s: %s", evidence_name(row->evidence), row->source);
    print_entry("evidence", text);
    print_entry("advice", row->advice);
    if (row->unknown_on) {
        text_format(text, sizeof text, "Not known for ");
        append_machines(text, sizeof text, row->unknown_on);
        text_append(text, sizeof text,
                    ": when fuzzing, that side copies the other. With --opt-in %s it %s.",
                    row->name, row->suspected_on ? "has the switch" : "lacks the switch");
        print_entry("opt-in", text);
    }
    if (row->timing)
        print_entry("timing", "In a game this gives a note, unless it ends in a crash or a hang.");
    putchar('\n');
}

static void print_appendix(void)
{
    puts("Evidence");
    for (evidence_t evidence = EVIDENCE_DIE; evidence <= EVIDENCE_DISPUTED; evidence++)
        print_entry(evidence_name(evidence), evidence_meaning(evidence));
    puts("\nLeft out");
    for (size_t i = 0; i < quirk_omission_count; i++) {
        print_entry("what", quirk_omissions[i].behaviour);
        print_entry("  why", quirk_omissions[i].reason);
    }
}

static status_t run(invocation_t *invocation)
{
    quirk_set_t chosen = invocation->operand_count ? 0 : QUIRKS_ALL;
    for (size_t i = 0; i < invocation->operand_count; i++) {
        const char *name = invocation->operands[i];
        /* A finding such as ram:C1D7 names its switch before the colon. */
        quirk_t quirk = quirk_find(name, strcspn(name, ":"));
        if (quirk == QUIRK_COUNT) {
            problem_set(invocation->problem, "%s: no such switch; `twinbeam quirks` lists them all",
                        name);
            return STATUS_TROUBLE;
        }
        chosen |= QUIRK_BIT(quirk);
    }

    if (field_flag(&invocation->options, "json", false)) {
        print_json(chosen);
        return STATUS_CLEAN;
    }
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (chosen & QUIRK_BIT(quirk))
            print_row(&quirk_table[quirk]);
    if (chosen == QUIRKS_ALL)
        print_appendix();
    return STATUS_CLEAN;
}

const command_t quirks_command = {
    .name = "quirks",
    .operands = "[SWITCH...]",
    .max_operands = ANY_NUMBER,
    .summary = "List the known differences between the Sega machines, with their evidence",
    .example = "twinbeam quirks mask-collision",
    .options = (const option_t[]){{"json", OPTION_FLAG, NULL, "print the table as JSON"}, {0}},
    .run = run,
};
