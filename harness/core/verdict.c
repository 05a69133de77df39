#include "harness/core/verdict.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/hash.h"

static const char *const severity_names[] = {"none", "note", "bug", NULL};

const char *severity_name(severity_t severity)
{
    return severity_names[severity];
}

verdict_t verdict_make(severity_t severity, const char *symptom, int frame, int line)
{
    verdict_t verdict = {.severity = severity, .frame = frame, .line = line};
    text_format(verdict.symptom, sizeof verdict.symptom, "%s", symptom ? symptom : "");
    return verdict;
}

void verdict_add_cause(verdict_t *verdict, const char *cause)
{
    enum { READABLE = 96 };
    if (verdict->cause_count < VERDICT_MAX_CAUSES)
        text_format(verdict->causes[verdict->cause_count++], VERDICT_WORD_SIZE, "%s", cause);
    text_append(verdict->id, sizeof verdict->id, "%s%s", verdict->id[0] ? "+" : "", cause);
    size_t length = strlen(verdict->id);
    if (length > READABLE + VERDICT_WORD_SIZE / 2) /* the rest of a long list becomes a hash */
        text_format(verdict->id + READABLE, sizeof verdict->id - READABLE, "-%.8s",
                    hash_text(hash_bytes(verdict->id, length)).digits);
}

bool verdict_has_cause(const verdict_t *verdict, const char *cause)
{
    for (size_t i = 0; i < verdict->cause_count; i++)
        if (strcmp(verdict->causes[i], cause) == 0)
            return true;
    return false;
}

bool verdict_is_unexplained(const verdict_t *verdict)
{
    return strcmp(verdict->causes[0], CAUSE_UNEXPLAINED) == 0;
}

size_t verdict_plain_length(const char *id)
{
    const char *dot = strrchr(id, '.');
    bool is_suffix = dot && dot[1] && dot[1 + strspn(dot + 1, "0123456789")] == '\0';
    return is_suffix ? (size_t)(dot - id) : strlen(id);
}

unsigned verdict_number(const verdict_t *verdict)
{
    const char *suffix = verdict->id + verdict_plain_length(verdict->id);
    return *suffix ? (unsigned)strtoul(suffix + 1, NULL, 10) : 1;
}

void verdict_set_number(verdict_t *verdict, unsigned number)
{
    verdict->id[verdict_plain_length(verdict->id)] = '\0';
    if (number > 1)
        text_append(verdict->id, sizeof verdict->id, ".%u", number);
}

bool verdict_has_same_causes(const verdict_t *a, const verdict_t *b)
{
    const size_t length = verdict_plain_length(a->id);
    return length == verdict_plain_length(b->id) && strncasecmp(a->id, b->id, length) == 0;
}

bool verdict_matches(const verdict_t *a, const verdict_t *b)
{
    /* After a rebuild, an address may belong to another variable. */
    if (a->alias[0] && b->alias[0])
        return strcmp(a->alias, b->alias) == 0;
    return verdict_has_same_causes(a, b);
}

bool verdict_is_same_fault(const verdict_t *a, const verdict_t *b)
{
    return verdict_matches(a, b) && (!a->site[0] || !b->site[0] || strcmp(a->site, b->site) == 0);
}

void verdicts_add(verdicts_t *verdicts, const verdict_t *verdict)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        if (strcmp(verdicts->items[i].id, verdict->id) == 0 &&
            strcmp(verdicts->items[i].site, verdict->site) == 0) {
            if (verdict->severity > verdicts->items[i].severity)
                verdicts->items[i] = *verdict;
            return;
        }
    }
    if (verdicts->count < MAX_VERDICTS)
        verdicts->items[verdicts->count++] = *verdict;
}

void verdicts_add_bug(verdicts_t *verdicts, const char *cause, const char *symptom, int frame,
                      int line)
{
    verdict_t verdict = verdict_make(SEVERITY_BUG, symptom, frame, line);
    verdict_add_cause(&verdict, cause);
    verdicts_add(verdicts, &verdict);
}

void verdicts_remove(verdicts_t *verdicts, size_t index)
{
    verdict_t *item = &verdicts->items[index];
    memmove(item, item + 1, (--verdicts->count - index) * sizeof *item);
}

const verdict_t *verdicts_find(const verdicts_t *verdicts, const verdict_t *like)
{
    for (size_t i = 0; i < verdicts->count; i++)
        if (verdict_is_same_fault(&verdicts->items[i], like) &&
            verdicts->items[i].severity >= like->severity)
            return &verdicts->items[i];
    return NULL;
}

bool verdicts_have_bug(const verdicts_t *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++)
        if (verdicts->items[i].severity == SEVERITY_BUG)
            return true;
    return false;
}

json_t *verdict_to_json(const verdict_t *verdict)
{
    json_t *causes = json_array();
    for (size_t i = 0; i < verdict->cause_count; i++)
        json_array_append_new(causes, text_json(verdict->causes[i]));
    return json_pack(
        "{s:o, s:o*, s:o*, s:o*, s:s, s:o, s:o, s:i, s:o*}", "id", text_json(verdict->id), "alias",
        verdict->alias[0] ? text_json(verdict->alias) : NULL, "site",
        verdict->site[0] ? text_json(verdict->site) : NULL, "origin",
        verdict->origin ? json_of_hash(verdict->origin) : NULL, "severity",
        severity_name(verdict->severity), "causes", causes, "symptom", text_json(verdict->symptom),
        "frame", verdict->frame, "line", verdict->line >= 0 ? json_integer(verdict->line) : NULL);
}

static void copy_text(fields_t *fields, const char *key, const char *text, char *to, size_t size)
{
    if (strlen(text) >= size)
        field_refuse(fields, key, "is too long; the limit is %zu characters", size - 1);
    text_format(to, size, "%s", text);
}

void verdict_from_fields(fields_t *fields, verdict_t *verdict)
{
    *verdict = (verdict_t){0};
    field_require(fields, "id");
    field_require(fields, "severity");
    copy_text(fields, "id", field_text(fields, "id", ""), verdict->id, sizeof verdict->id);
    copy_text(fields, "alias", field_text(fields, "alias", ""), verdict->alias,
              sizeof verdict->alias);
    copy_text(fields, "site", field_text(fields, "site", ""), verdict->site, sizeof verdict->site);
    verdict->origin = field_hash(fields, "origin", 0);
    verdict->severity = SEVERITY_NOTE + field_choice(fields, "severity", severity_names + 1, 0);
    json_t *causes = field_texts(fields, "causes", VERDICT_MAX_CAUSES);
    verdict->cause_count = json_array_size(causes);
    for (size_t i = 0; i < verdict->cause_count; i++)
        copy_text(fields, "causes", json_string_value(json_array_get(causes, i)),
                  verdict->causes[i], VERDICT_WORD_SIZE);
    copy_text(fields, "symptom", field_text(fields, "symptom", ""), verdict->symptom,
              sizeof verdict->symptom);
    verdict->frame = field_int(fields, "frame", 0, INT_MAX / 2, 0);
    verdict->line = field_int(fields, "line", -1, INT_MAX / 2, -1);
}
