#include "harness/sega/pair.h"

#include <string.h>
#include <strings.h>

#include "harness/base/memory.h"

static sega_machine_t parse_machine(fields_t *fields, const char *key, const char *text)
{
    sega_machine_t machine;
    const char *wrong = sega_machine_parse(text, &machine);
    if (!wrong)
        return machine;
    int length = (int)strcspn(wrong, "+");
    length = length > 60 ? 60 : length;
    if (wrong == text)
        field_refuse(fields, key,
                     "\"%.*s\" is no machine; give sms1, sms2 or pbc, with any +SWITCH or "
                     "+no-SWITCH",
                     length, wrong);
    else if (machine.added & machine.removed)
        field_refuse(fields, key, "\"%.*s\" undoes an earlier change; keep one", length, wrong);
    else
        field_refuse(fields, key, "\"%.*s\" is no switch; `twinbeam quirks` lists them", length,
                     wrong);
    return (sega_machine_t){.model = MACHINE_SMS2};
}

sega_machine_t sega_field_machine(fields_t *fields, const char *key, const char *absent)
{
    return parse_machine(fields, key, field_text(fields, key, absent));
}

static void read_machines(fields_t *settings, sega_machine_t machines[2])
{
    char *first = text_new("%s", field_text(settings, "pair", "sms2,pbc"));
    char *comma = strchr(first, ',');
    if (comma && !strchr(comma + 1, ',')) {
        *comma = '\0';
        machines[0] = parse_machine(settings, "pair", first);
        machines[1] = parse_machine(settings, "pair", comma + 1 + strspn(comma + 1, " "));
    } else {
        field_refuse(settings, "pair", "must be two machines and a comma, such as sms1,pbc");
        machines[0] = machines[1] = (sega_machine_t){.model = MACHINE_SMS2};
    }
    free(first);
}

static quirk_set_t read_opt_ins(fields_t *settings)
{
    char choices[400] = "";
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (quirk_table[quirk].unknown_on)
            text_append(choices, sizeof choices, "%s, ", quirk_table[quirk].name);

    quirk_set_t opted_in = 0;
    json_t *names = field_texts(settings, "opt-in", MAX_SWITCHES);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        quirk_t quirk = quirk_find(name, strlen(name));
        if (strcasecmp(name, "all") == 0)
            opted_in = QUIRKS_ALL;
        else if (quirk < QUIRK_COUNT && quirk_table[quirk].unknown_on)
            opted_in |= QUIRK_BIT(quirk);
        else
            field_refuse(settings, "opt-in", "\"%.60s\" is no opt-in switch; give %sor all", name,
                         choices);
    }
    return opted_in;
}

static const switch_t *switch_table(void)
{
    static switch_t rows[QUIRK_COUNT];
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++) {
        const quirk_info_t *info = &quirk_table[quirk];
        rows[quirk] = (switch_t){info->name, info->summary, evidence_meaning(info->evidence),
                                 info->source, info->advice};
    }
    return rows;
}

void sega_machine_title(sega_machine_t machine, char *title, size_t size)
{
    text_format(title, size, "%s", machine_model_title(machine.model));
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if ((machine.added | machine.removed) & QUIRK_BIT(quirk))
            text_append(title, size, " +%s%s", machine.removed & QUIRK_BIT(quirk) ? "no-" : "",
                        quirk_table[quirk].name);
}

bool sega_pair_open(sega_pair_t *pair, target_t *target, fields_t *settings)
{
    read_machines(settings, pair->machines);
    pair->pal = field_flag(settings, "pal", false);
    pair->watched = false;
    pair->opted_in = read_opt_ins(settings);
    sega_machine_pair_quirks(pair->machines, pair->opted_in, pair->quirks);
    pair->renderer = chosen_renderer(settings->problem);

    for (int side = 0; side < 2; side++)
        sega_machine_title(pair->machines[side], target->sides[side], sizeof target->sides[side]);
    target->switches = switch_table();
    target->switch_count = QUIRK_COUNT;
    target->flippable = pair->quirks[0] ^ pair->quirks[1];
    return !problem_is_set(settings->problem);
}

sega_pair_t sega_pair_of(const target_t *target)
{
    sega_pair_t pair;
    problem_t problem = {0};
    fields_t settings = fields_of_options(target->settings, &problem);
    sega_pair_open(&pair, &(target_t){0}, &settings);
    return pair;
}

void sega_pair_swap(sega_pair_t *pair, target_t *target)
{
    const sega_pair_t before = *pair;
    for (int side = 0; side < 2; side++) {
        pair->machines[side] = before.machines[!side];
        pair->quirks[side] = before.quirks[!side];
        sega_machine_title(pair->machines[side], target->sides[side], sizeof target->sides[side]);
    }
}
