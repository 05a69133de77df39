#include "harness/atari/scroller/scroll.h"

#include <sys/mman.h>
#include <unistd.h>

#include "harness/atari/scroller/art.h"
#include "harness/atari/scroller/declarations.h"
#include "harness/atari/scroller/input.h"
#include "harness/atari/scroller/pictures.h"
#include "harness/atari/scroller/reach.h"
#include "harness/atari/scroller/settings.h"
#include "harness/base/memory.h"
#include "harness/core/renderers.h"

enum { BUNDLED_GATE_RUNS = 8000, PLUGIN_GATE_RUNS = 1200, MAX_LIST = 256 };

static bool is_bundled(const char *name)
{
    return strcmp(name, TARGET_GHOST) == 0 || strcmp(name, TARGET_FIXED) == 0;
}

static bool claims(const char *name, const json_t *settings)
{
    (void)settings;
    return is_bundled(name) || text_ends_with(name, ".c") || text_ends_with(name, ".so");
}

static bool open_bundled(target_t *target, fields_t *settings, problem_t *problem)
{
    bench_t *bench = &((scroll_t *)target->state)->bench;
    const char *name = target_name(target, 0);
    if (json_array_size(target->names) > 1)
        return problem_set(problem, "%s: one target too many; %s takes no files",
                           target_name(target, 1), name);
    read_rules(settings, &bench->rules);
    read_design(settings, name, &bench->design, &bench->rules);
    text_format(target->title, sizeof target->title, "%s", name);
    target->gate_runs = BUNDLED_GATE_RUNS;
    return !problem_is_set(problem);
}

/* Builds an engine, and narrows the rules to what it declares and then to the settings. Its own
   level goes to `art`, unless that is null. */
static bool open_plugin(plugin_t *plugin, const sources_t *sources, fields_t *settings, art_t *art,
                        rules_t *rules, problem_t *problem)
{
    if (problem_is_set(problem) || !plugin_open(plugin, sources, problem))
        return false;
    sandbox_t *sandbox = sandbox_new(plugin, NULL, rules, TWINBEAM_STE);
    const declaration_t *declared = &sandbox->exchange->declaration;
    sandbox->art = art;
    if (sandbox_load(sandbox, problem)) {
        rules_set_guard(rules, declared->guard);
        if (art)
            art_apply(art, rules);
        read_declared_rules(declared->settings, plugin->name, rules, problem);
        read_rules(settings, rules);
        read_declarations(settings, rules);
    }
    sandbox_free(sandbox);
    return !problem_is_set(problem);
}

static bool have_a_machine_in_common(const bench_t *bench)
{
    for (int type = 0; type < MACHINE_COUNT; type++)
        if (bench->rules.machines[type].runs && bench->base_rules.machines[type].runs)
            return true;
    return false;
}

static bool open_users(target_t *target, fields_t *settings, problem_t *problem)
{
    scroll_t *scroll = target->state;
    bench_t *bench = &scroll->bench;
    sources_t sources = {.defines = field_texts(settings, "define", MAX_LIST)};
    sources.folders = field_texts(settings, "include", MAX_LIST);
    sources.files = field_texts(settings, "base", MAX_LIST);
    bench->base_rules = bench->rules;
    if (sources.files &&
        !open_plugin(&bench->base, &sources, settings, NULL, &bench->base_rules, problem))
        return false;
    sources.files = target->names;
    scroll->art = shared_memory(sizeof *scroll->art);
    if (!open_plugin(&bench->plugin, &sources, settings, scroll->art, &bench->rules, problem))
        return false;
    mprotect(scroll->art, sizeof *scroll->art, PROT_READ);
    if (bench->base.name && !have_a_machine_in_common(bench))
        return problem_set(problem,
                           "%s: is for another machine than its base; give a base that "
                           "runs on the same",
                           bench->plugin.name);
    text_format(target->title, sizeof target->title, "%s", basename(bench->plugin.name));
    target->hash = bench->plugin.hash;
    target->gate_runs = PLUGIN_GATE_RUNS;
    return true;
}

static void name_sides(target_t *target, const bench_t *bench)
{
    static const char *const machines[] = {"STf, software scroll", "STe, hardware scroll"};
    static const char *const versions[] = {"Base version", "New version"};
    static const char *const unlike[] = {"From the level", "Displayed"};
    for (int i = 0; i < 2; i++)
        if (pictures_are_stacked(bench))
            text_format(target->sides[i], sizeof target->sides[i], "%s (STe above, STf below)",
                        bench->base.name ? versions[i] : unlike[i]);
        else
            text_format(target->sides[i], sizeof target->sides[i], "%s",
                        bench->rules.machines[i].runs ? machines[i] : "Drawn from the level");
}

static bool open_target(target_t *target, fields_t *settings, problem_t *problem)
{
    scroll_t *scroll = target->state = allocate(1, sizeof *scroll);
    scroll->bench.rules = default_rules();
    scroll->bench.renderer =
        field_renderer(settings, "renderer", chosen_renderer(settings->problem));
    bool opened = is_bundled(target_name(target, 0)) ? open_bundled(target, settings, problem)
                                                     : open_users(target, settings, problem);
    name_sides(target, &scroll->bench);
    return opened;
}

static void close_target(target_t *target)
{
    scroll_t *scroll = target->state;
    diagnoser_free(scroll->diagnoser);
    scroll_runner_free(scroll->runner);
    plugin_close(&scroll->bench.plugin);
    plugin_close(&scroll->bench.base);
    if (scroll->art)
        munmap(scroll->art, sizeof *scroll->art);
    free(scroll);
}

scroll_t *scroll_ready(target_t *target)
{
    /* A worker that was forked must not share its parent's machines. */
    scroll_t *scroll = target->state;
    if (!scroll->runner || scroll->runner->owner != getpid()) {
        diagnoser_free(scroll->diagnoser);
        scroll_runner_free(scroll->runner);
        scroll->runner = scroll_runner_new(&scroll->bench, &target->failure);
        scroll->diagnoser = diagnoser_new(scroll->runner);
    }
    return scroll;
}

static const char *symptom_of(const scroll_sign_t *sign)
{
    static const char *const words[2][MACHINE_COUNT] = {{"ste-picture", "stf-picture"},
                                                        {"ste-fault", "stf-fault"}};
    return words[sign->fault.kind != FAULT_NONE][sign->wrong_cell.side];
}

const scroll_sign_t *sign_of_verdict(const diagnosis_t *diagnosis, const verdict_t *verdict)
{
    scroll_cause_t cause = 0;
    while (cause < SCROLL_UNEXPLAINED && strcmp(scroll_causes[cause].name, verdict->causes[0]) != 0)
        cause++;
    return diagnosis_find(diagnosis, cause, verdict->site);
}

static difference_t compare(target_t *target, const void *input, const trial_t *trial)
{
    scroll_t *scroll = scroll_ready(target);
    /* Pictures and their hashes need no diagnosis, which runs a failing play many times. */
    if (trial->viewer) {
        show_play(scroll->runner, input, trial->viewer);
        target->counts.drawn_twice += scroll->runner->world->frame.number;
        return (difference_t){.severity = SEVERITY_NONE};
    }
    diagnosis_t diagnosis;
    diagnose(scroll->diagnoser, input, trial->features, &diagnosis);
    target->counts.drawn_twice += diagnosis.frames_compared;
    for (int i = 0; trial->named && i < diagnosis.count; i++) {
        const scroll_sign_t *sign = &diagnosis.signs[i];
        verdict_t verdict = verdict_make(SEVERITY_BUG, symptom_of(sign), sign->wrong_cell.frame,
                                         sign->wrong_cell.line);
        verdict_add_cause(&verdict, scroll_causes[sign->cause].name);
        text_format(verdict.site, sizeof verdict.site, "%s", sign->site);
        if (sign->cause != SCROLL_UNEXPLAINED)
            verdicts_add(trial->named, &verdict);
    }
    const scroll_sign_t *rest = diagnosis_find(&diagnosis, SCROLL_UNEXPLAINED, "");
    const char *doubt =
        diagnosis.base_faulted ? "the base crashes or stops, and the rest is not compared" : NULL;
    if (!rest)
        return (difference_t){.severity = SEVERITY_NONE, .doubt = doubt};
    return (difference_t){.severity = SEVERITY_BUG,
                          .symptom = symptom_of(rest),
                          .frame = rest->wrong_cell.frame,
                          .line = rest->wrong_cell.line};
}

static const input_format_t input_format = {
    .size = sizeof(scroll_play_t),
    .max_encoded_size = ENCODED_PLAY_SIZE,
    .generate = scroll_play_generate,
    .mutate = scroll_play_mutate,
    .encode = scroll_play_encode,
    .decode = scroll_play_decode,
    .to_json = scroll_play_to_json,
    .from_json = scroll_play_from_json,
    .operation_name = "tile_edits",
    .measure = scroll_play_measure,
    .passes = scroll_play_passes,
    .signature = scroll_play_signature,
};

const target_kind_t scroll_kind = {
    .name = "scroll",
    .subject = "a scroll engine",
    .bundled = (const char *const[]){TARGET_GHOST, TARGET_FIXED, NULL},
    .settings = scroll_options,
    .claims = claims,
    .open = open_target,
    .close = close_target,
    .input = &input_format,
    .compare = compare,
    .reach = &scroll_reach,
    .describe = scroll_describe,
};
