/* In a game one run can hold several bugs, so each cause that is found is retired and the search
   goes on without it. Every experiment compares side A with itself, some switches flipped. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/explain.h"
#include "models/common/util.h"

/* Bounds on the findings that one input may give for one switch. */
enum { MAX_BUGS = 12, MAX_NOTES = 2, MAX_SITES = 8 };

typedef struct {
    target_t *target;
    const void *input;
    parts_t *live; /* parts that were read, and are not yet retired */
    verdicts_t *verdicts;
    const char *site;  /* the only one at which switches are flipped; or null */
    switches_t shared; /* as in trial_t */
    bool one_cause;    /* as in twin_t */
} cause_search_t;

/* What an experiment must show to count. */
typedef struct {
    severity_t severity;
    bool fatal;
    int last_frame;
} goal_t;

static difference_t experiment(const cause_search_t *search, switches_t flipped,
                               const parts_t *parts, goal_t goal)
{
    trial_t trial = {.flipped = flipped,
                     .shared = search->shared,
                     .parts = parts,
                     .site = search->site,
                     .against_a = true,
                     .enough = goal.fatal ? SEVERITY_NONE : goal.severity,
                     .last_frame = goal.last_frame};
    return search->target->kind->compare(search->target, search->input, &trial);
}

static bool meets(const difference_t *difference, goal_t goal)
{
    /* What is excused is narrowed and retired like a bug, so that it hides nothing. */
    return goal.fatal ? difference->fatal
                      : difference->severity >= goal.severity || difference->excused;
}

static bool shows(const cause_search_t *search, switches_t flipped, const parts_t *parts,
                  goal_t goal)
{
    difference_t difference = experiment(search, flipped, parts, goal);
    return meets(&difference, goal);
}

/* The verdict's parts without the one at `skip`, and the first `count` of a list. */
static const parts_t *gather(parts_t *parts, const verdict_t *verdict, size_t skip,
                             const uint32_t *list, size_t count)
{
    *parts = (parts_t){0};
    for (size_t i = 0; i < verdict->part_count; i++)
        if (i != skip)
            parts_add(parts, verdict->parts[i]);
    for (size_t i = 0; i < count; i++)
        parts_add(parts, list[i]);
    return parts;
}

/* Bisection finds the shortest start of the list that works; its last part is needed, and the
   search repeats on those before it. That takes log n trials for each part needed. */
static void pick_parts(const cause_search_t *search, verdict_t *verdict, goal_t goal)
{
    uint32_t *list = allocate(PART_COUNT, sizeof *list);
    size_t count = 0;
    for (uint32_t part = 0; part < PART_COUNT; part++)
        if (parts_has(search->live, part))
            list[count++] = part;
    parts_t parts;
    while (count > 0 && verdict->part_count < VERDICT_MAX_PARTS) {
        size_t too_few = 0;
        while (count - too_few > 1) {
            size_t middle = (too_few + count) / 2;
            if (shows(search, verdict->switches, gather(&parts, verdict, SIZE_MAX, list, middle),
                      goal))
                count = middle;
            else
                too_few = middle;
        }
        memmove(verdict->parts + 1, verdict->parts, verdict->part_count++ * sizeof *list);
        verdict->parts[0] = list[--count];
        if (shows(search, verdict->switches, gather(&parts, verdict, SIZE_MAX, NULL, 0), goal))
            break;
    }
    free(list);
}

/* A part picked under a frame limit may only have brought the symptom forward. */
static void drop_spare_parts(const cause_search_t *search, verdict_t *verdict, goal_t goal)
{
    parts_t parts;
    for (size_t i = verdict->part_count; i-- > 0 && verdict->part_count > 1;)
        if (shows(search, verdict->switches, gather(&parts, verdict, i, NULL, 0), goal))
            memmove(verdict->parts + i, verdict->parts + i + 1,
                    (--verdict->part_count - i) * sizeof *verdict->parts);
}

static void name_causes(const cause_search_t *search, verdict_t *verdict)
{
    target_t *target = search->target;
    parts_t group = {0};
    for (size_t row = 0; row < target->switch_count; row++) {
        if (!(verdict->switches & switch_bit(row)))
            continue;
        if (target->with_parts & switch_bit(row))
            target->kind->name_parts(target, search->input, row, verdict, &group);
        else
            verdict_add_cause(verdict, target->switches[row].name);
        if (search->one_cause)
            break;
    }
    for (size_t i = 0; i < verdict->part_count; i++)
        parts_add(&group, verdict->parts[i]);
    for (size_t i = 0; i < sizeof group.bits; i++)
        search->live->bits[i] &= (uint8_t)~group.bits[i];
}

static severity_t judge(const target_t *target, switches_t switches, const difference_t *difference)
{
    bool excused = (switches & target->harmless) && !difference->fatal;
    return excused && difference->severity == SEVERITY_BUG ? SEVERITY_NOTE : difference->severity;
}

/* Narrows and names what `shown` showed, and retires its parts. */
static void record(const cause_search_t *search, switches_t switches, difference_t shown,
                   goal_t goal)
{
    verdict_t causes = {.switches = switches};
    if (switches & search->target->with_parts) {
        const bool is_bug = judge(search->target, switches, &shown) == SEVERITY_BUG;
        pick_parts(search, &causes, (goal_t){goal.severity, goal.fatal, shown.certain_at});
        drop_spare_parts(search, &causes, goal);
        parts_t parts;
        shown = experiment(search, switches, gather(&parts, &causes, SIZE_MAX, NULL, 0),
                           (goal_t){SEVERITY_BUG, goal.fatal, 0});
        if (!meets(&shown, goal)) { /* it takes more parts than a verdict holds */
            if (is_bug)
                search->verdicts->doubt = DOUBT_NEEDS "junk in too many bytes at once to name them "
                                                      "as the cause of its harm; clear all RAM";
            *search->live = (parts_t){0};
            return;
        }
    }
    verdict_t verdict = verdict_make(judge(search->target, switches, &shown), shown.symptom,
                                     shown.frame, shown.line);
    verdict.basis = BASIS_EXPERIMENT;
    verdict.against_a = true;
    verdict.switches = switches;
    verdict.part_count = causes.part_count;
    memcpy(verdict.parts, causes.parts, sizeof verdict.parts);
    if (search->site && verdict.severity == SEVERITY_BUG)
        text_format(verdict.site, sizeof verdict.site, "%s", search->site);
    name_causes(search, &verdict);
    verdicts_add(search->verdicts, &verdict);
}

/* Records a bug for each site at which the switch does harm alone, so that one fault cannot hide
   another with the same cause. Gives whether there was any. */
static bool record_by_site(const cause_search_t *search, switches_t one, goal_t bug)
{
    target_t *target = search->target;
    site_name_t sites[MAX_SITES];
    size_t count = 0;
    if (target->kind->list_sites)
        count = target->kind->list_sites(target, search->input, (size_t)__builtin_ctzll(one), sites,
                                         MAX_SITES);
    bool recorded = false;
    cause_search_t narrowed = *search;
    for (size_t i = 0; i < count; i++) {
        narrowed.site = sites[i].text;
        difference_t shown = experiment(&narrowed, one, search->live, bug);
        if (judge(target, one, &shown) == SEVERITY_BUG) {
            record(&narrowed, one, shown, bug);
            recorded = true;
        }
    }
    return recorded;
}

/* Records the bugs that one switch gives alone. Gives what it still does after those. */
static difference_t find_single_bugs(const cause_search_t *search, switches_t one,
                                     switches_t *retired)
{
    const goal_t bug = {SEVERITY_BUG, (one & search->target->harmless) != 0, 0};
    for (int found = 0; found < MAX_BUGS; found++) {
        difference_t shown = experiment(search, one, search->live, bug);
        if (!meets(&shown, bug))
            return shown;
        if (!record_by_site(search, one, bug))
            record(search, one, shown, bug);
        if (!(one & search->target->with_parts))
            break;
    }
    *retired |= one;
    return (difference_t){0};
}

/* Records bugs that take several of the switches at once. Gives the switches not retired. */
static switches_t find_joint_bugs(const cause_search_t *search, switches_t live, goal_t bug)
{
    for (int found = 0; found < MAX_BUGS && !is_one_switch(live); found++) {
        difference_t shown = experiment(search, live, search->live, bug);
        if (!meets(&shown, bug))
            break;
        switches_t needed = live;
        for (size_t row = search->target->switch_count; row-- > 0;) {
            switches_t others = needed & ~switch_bit(row);
            if (others == needed || is_one_switch(others))
                continue;
            difference_t without = experiment(search, others, search->live, bug);
            if (meets(&without, bug)) {
                needed = others;
                shown = without;
            }
        }
        record(search, needed, shown, bug);
        if (!(needed & search->target->with_parts))
            live &= ~needed;
    }
    return live;
}

static void find_notes(const cause_search_t *search, switches_t one, difference_t shown)
{
    const goal_t note = {.severity = SEVERITY_NOTE};
    if (!(one & search->target->with_parts)) {
        if (meets(&shown, note))
            record(search, one, shown, note);
        return;
    }
    for (int found = 0; found < MAX_NOTES && meets(&shown, note); found++) {
        shown = experiment(search, one, search->live, note);
        if (meets(&shown, note))
            record(search, one, shown, note);
    }
}

static void explain_among(const cause_search_t *search, switches_t consulted,
                          const difference_t *difference)
{
    const target_t *target = search->target;
    /* A switch that does harm only by itself, while the real pair plays alike, is no bug. */
    const bool may_be_bug = difference->severity == SEVERITY_BUG || difference->excused;

    difference_t rest[MAX_SWITCHES] = {0};
    switches_t retired = 0;
    for (size_t row = 0; row < target->switch_count; row++) {
        switches_t one = consulted & switch_bit(row);
        if (one && may_be_bug)
            rest[row] = find_single_bugs(search, one, &retired);
        else if (one)
            rest[row] = experiment(search, one, search->live, (goal_t){.severity = SEVERITY_BUG});
    }
    if (may_be_bug) {
        switches_t live = consulted & ~retired, harmless = live & target->harmless;
        live = find_joint_bugs(search, live & ~harmless, (goal_t){.severity = SEVERITY_BUG});
        if (harmless && difference->fatal)
            find_joint_bugs(search, live | harmless, (goal_t){SEVERITY_BUG, true, 0});
    }
    for (size_t row = 0; row < target->switch_count; row++)
        if (may_be_bug || rest[row].severity != SEVERITY_BUG)
            find_notes(search, switch_bit(row), rest[row]);
}

void explain_game(target_t *target, const void *input, const difference_t *difference,
                  parts_t *parts, verdicts_t *verdicts)
{
    const cause_search_t search = {target, input, parts, .verdicts = verdicts};
    explain_among(&search, difference->consulted & target->flippable, difference);
}

void explain_twin(target_t *target, const void *input, const twin_t *twin, verdicts_t *verdicts)
{
    parts_t parts = {0};
    const cause_search_t search = {target, input, &parts, verdicts, .one_cause = twin->one_cause};
    const goal_t bug = {.severity = SEVERITY_BUG};
    const difference_t difference = experiment(&search, twin->switches, NULL, (goal_t){0});
    if (difference.severity == SEVERITY_NONE)
        return;
    target_note_harm(target, meets(&difference, bug));
    if (!twin->one_cause)
        explain_among(&search, difference.consulted & twin->switches, &difference);
    else if (!meets(&difference, bug) || !record_by_site(&search, twin->switches, bug))
        record(&search, twin->switches, experiment(&search, twin->switches, NULL, bug), bug);
}

static bool is_repaired(target_t *target, const void *input, const verdict_t *verdict,
                        switches_t repair)
{
    const cause_search_t search = {target, input, .site = verdict->site[0] ? verdict->site : NULL,
                                   .shared = repair};
    parts_t parts;
    return !shows(&search, verdict->switches, gather(&parts, verdict, SIZE_MAX, NULL, 0),
                  (goal_t){.severity = verdict->severity});
}

void drop_repaired(target_t *target, const void *input, verdicts_t *verdicts)
{
    for (const twin_t *twin = target->twins; twin < target->twins + target->twin_count; twin++) {
        severity_t harm = SEVERITY_NONE;
        for (size_t i = 0; i < verdicts->count && twin->repairs; i++)
            if (verdicts->items[i].switches == twin->switches)
                harm = MAX(harm, verdicts->items[i].severity);
        for (size_t i = verdicts->count; i-- > 0;) {
            const verdict_t *verdict = &verdicts->items[i];
            if (verdict->severity <= harm && verdict->switches != twin->switches &&
                is_repaired(target, input, verdict, twin->switches))
                verdicts_remove(verdicts, i);
        }
    }
}

bool game_still_shows(target_t *target, const void *input, verdict_t *verdict)
{
    const cause_search_t search = {
        .target = target, .input = input, .site = verdict->site[0] ? verdict->site : NULL};
    const bool fatal_only =
        verdict->severity == SEVERITY_BUG && verdict->switches & target->harmless;
    const goal_t bug = {SEVERITY_BUG, fatal_only, 0};
    parts_t parts;
    gather(&parts, verdict, SIZE_MAX, NULL, 0);
    difference_t shown = experiment(&search, verdict->switches, &parts, bug);
    if (judge(target, verdict->switches, &shown) != verdict->severity ||
        strcmp(shown.symptom, verdict->symptom) != 0)
        return false;
    for (size_t row = 0; row < target->switch_count; row++) {
        switches_t others = verdict->switches & ~switch_bit(row);
        if (others && others != verdict->switches && shows(&search, others, &parts, bug))
            return false;
    }
    for (size_t i = 0; i < verdict->part_count && verdict->part_count > 1; i++)
        if (shows(&search, verdict->switches, gather(&parts, verdict, i, NULL, 0), bug))
            return false;
    verdict->frame = shown.frame;
    verdict->line = shown.line;
    return true;
}
