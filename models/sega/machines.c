/* Machines by name, and the switches that each has alone or in a pair. */
#include "models/sega/quirks.h"

#include <string.h>
#include <strings.h>

const char *machine_model_name(machine_model_t model)
{
    return model == MACHINE_SMS1 ? "sms1" : model == MACHINE_SMS2 ? "sms2" : "pbc";
}

const char *machine_model_title(machine_model_t model)
{
    return model == MACHINE_SMS1   ? "Master System 1"
           : model == MACHINE_SMS2 ? "Master System 2"
                                   : "Power Base Converter";
}

static bool parse_model(const char *word, size_t length, machine_model_t *model)
{
    for (unsigned candidate = MACHINE_SMS1; candidate <= MACHINE_PBC; candidate <<= 1) {
        const char *name = machine_model_name(candidate);
        if (strlen(name) == length && strncasecmp(name, word, length) == 0) {
            *model = candidate;
            return true;
        }
    }
    return false;
}

/* A switch named both ways is a mistake. */
static bool parse_change(const char *word, size_t length, sega_machine_t *machine)
{
    static const char removal[] = "no-";
    size_t prefix = strncasecmp(word, removal, strlen(removal)) == 0 ? strlen(removal) : 0;
    quirk_t quirk = quirk_find(word + prefix, length - prefix);
    if (quirk == QUIRK_COUNT)
        return false;
    *(prefix ? &machine->removed : &machine->added) |= QUIRK_BIT(quirk);
    return !(machine->added & machine->removed);
}

const char *sega_machine_parse(const char *text, sega_machine_t *machine)
{
    *machine = (sega_machine_t){0};
    size_t length = strcspn(text, "+");
    if (!parse_model(text, length, &machine->model))
        return text;
    while (text[length] == '+') {
        text += length + 1;
        length = strcspn(text, "+");
        if (!parse_change(text, length, machine))
            return text;
    }
    return NULL;
}

static quirk_set_t with_changes(quirk_set_t set, sega_machine_t machine)
{
    return (set | machine.added) & ~machine.removed;
}

quirk_set_t sega_machine_quirks(sega_machine_t machine)
{
    quirk_set_t set = 0;
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (quirk_table[quirk].machines & machine.model)
            set |= QUIRK_BIT(quirk);
    return with_changes(set, machine);
}

static bool has_in_pair(const quirk_info_t *row, machine_model_t self, machine_model_t other,
                        bool opted_in)
{
    if (opted_in)
        return (row->machines | row->suspected_on) & self;
    /* Two machines that are both unknown still behave alike, and do without what is disputed. */
    if ((row->unknown_on & self) && (row->unknown_on & other))
        return row->evidence != EVIDENCE_DISPUTED && row->machines & (self | other);
    return row->machines & (row->unknown_on & self ? other : self);
}

void sega_machine_pair_quirks(const sega_machine_t pair[2], quirk_set_t opted_in,
                              quirk_set_t sides[2])
{
    for (int side = 0; side < 2; side++) {
        quirk_set_t set = 0;
        for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++)
            if (has_in_pair(&quirk_table[quirk], pair[side].model, pair[!side].model,
                            opted_in & QUIRK_BIT(quirk)))
                set |= QUIRK_BIT(quirk);
        sides[side] = with_changes(set, pair[side]);
    }
}
