#include "harness/gate/junit.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"

/* Fit for an attribute or an element. */
static void put_text(FILE *xml, const char *text)
{
    char *safe = text_new("%s", text);
    text_make_safe(safe);
    for (const char *letter = safe; *letter; letter++)
        if (strchr("<>&\"'", *letter))
            fprintf(xml, "&#%d;", *letter);
        else
            fputc(*letter, xml);
    free(safe);
}

static void put_attribute(FILE *xml, const char *name, const char *value)
{
    fprintf(xml, " %s=\"", name);
    put_text(xml, value);
    fputc('"', xml);
}

static void open_test(FILE *xml, const char *suite, const char *name)
{
    fputs("    <testcase", xml);
    put_attribute(xml, "classname", suite);
    put_attribute(xml, "name", name);
    fputc('>', xml);
}

static void put_failure(FILE *xml, const check_t *check)
{
    char *message = text_new("%s %s", check->verdict->id, check_sentence(check));
    const char *element = finding_answer(&check->facts) == ANSWER_FAILED ? "failure" : "error";
    fprintf(xml, "<%s", element);
    put_attribute(xml, "type", check_outcome(check));
    put_attribute(xml, "message", message);
    fputc('>', xml);
    json_t *lines = check_lines(check), *line;
    size_t index;
    json_array_foreach (lines, index, line) {
        put_text(xml, json_string_value(line));
        fputc('\n', xml);
    }
    fprintf(xml, "</%s>", element);
    json_decref(lines);
    free(message);
}

static void put_check(FILE *xml, const char *suite, const check_t *check)
{
    open_test(xml, suite, check->verdict->id);
    if (check->command) {
        put_failure(xml, check);
    } else {
        fprintf(xml, "<system-out>It %s. ", check_sentence(check));
        put_text(xml, check->facts.mark ? check->facts.mark->decision.reason : "");
        fputs("</system-out>", xml);
    }
    fputs("</testcase>\n", xml);
}

void junit_withdraw(const char *path, problem_t *problem)
{
    if (!file_starts_with(path, "<?xml") && !file_starts_with(path, "<testsuite"))
        return;
    char *file = realpath(path, NULL); /* a link stays, for the new report to go through */
    if (!file || (unlink(file) != 0 && truncate(file, 0) != 0))
        problem_set(problem, "%s: cannot remove the earlier report: %s; check the folder", path,
                    strerror(errno));
    free(file);
}

bool junit_save(const char *path, const gate_t *gate, problem_t *problem)
{
    const campaign_t *campaign = &gate->campaign;
    const char *suite = target_spec_short_name(campaign->writer.store.spec);
    char *text = NULL, *folder = path_folder(path);
    size_t size = 0;
    FILE *xml = allocated(open_memstream(&text, &size));
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite", xml);
    put_attribute(xml, "name", suite);
    fprintf(xml, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
            gate->check_count + 1, gate->failure_count, gate->unreached_count,
            (double)campaign->stats->milliseconds / 1000);
    /* So that a clean gate is a test that passed, and not an empty report. */
    open_test(xml, suite, "search");
    fprintf(xml, "<system-out>%ju run%s from seed %ju</system-out></testcase>\n",
            (uintmax_t)campaign->stats->runs, text_plural(campaign->stats->runs),
            (uintmax_t)campaign->plan.seed);
    for (size_t i = 0; i < gate->check_count; i++)
        put_check(xml, suite, &gate->checks[i]);
    fputs("  </testsuite>\n</testsuites>\n", xml);
    fclose(xml);
    bool saved = folder_make(folder, problem) && file_write(path, text, size, problem);
    free(text);
    free(folder);
    return saved;
}
