#include "harness/atari/scroller/scroll_runner.h"

#include <sys/mman.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "models/common/rng.h"

/* A prime number of words, so that junk lines up with no stride. */
enum { JUNK_PERIOD = 2 * 1021 };

int side_machine_type(int side)
{
    return side % MACHINE_COUNT == SIDE_STE ? TWINBEAM_STE : TWINBEAM_STF;
}

const char *side_machine_name(int side)
{
    return side_machine_type(side) == TWINBEAM_STE ? "STe" : "STf";
}

const machine_rules_t *side_rules(const scroll_runner_t *runner, int side)
{
    const rules_t *rules =
        side < MACHINE_COUNT ? &runner->bench->rules : &runner->bench->base_rules;
    return &rules->machines[side_machine_type(side)];
}

static side_t new_side(const scroll_runner_t *runner, int index)
{
    const bench_t *bench = runner->bench;
    if (!bench->plugin.name)
        return (side_t){.machine = allocate(1, sizeof(st_machine_t)),
                        .ram = allocate(ST_RAM_SIZE, 1),
                        .scroller = allocate(1, sizeof(scroller_t))};
    sandbox_t *sandbox = sandbox_new(
        index < MACHINE_COUNT ? &bench->plugin : &bench->base, runner->world,
        index < MACHINE_COUNT ? &bench->rules : &bench->base_rules, side_machine_type(index));
    return (side_t){
        .machine = &sandbox->exchange->machine, .ram = sandbox->ram, .sandbox = sandbox};
}

scroll_runner_t *scroll_runner_new(const bench_t *bench, problem_t *failure)
{
    scroll_runner_t *runner = allocate(1, sizeof *runner);
    runner->bench = bench;
    runner->failure = failure;
    runner->owner = getpid();
    runner->world = shared_memory(sizeof *runner->world);
    world_init(runner->world, bench->rules.art);
    runner->side_count = bench->base.name ? SIDE_COUNT : MACHINE_COUNT;
    for (int i = 0; i < runner->side_count; i++)
        runner->sides[i] = new_side(runner, i);
    return runner;
}

void scroll_runner_free(scroll_runner_t *runner)
{
    if (!runner)
        return;
    for (side_t *side = runner->sides; side < runner->sides + runner->side_count; side++) {
        free(side->lagging);
        if (side->sandbox) {
            if (runner->owner != getpid()) /* a fork's copy leaves the children to their parent */
                side->sandbox->child = 0;
            sandbox_free(side->sandbox);
        } else {
            free(side->machine);
            free(side->ram);
            free(side->scroller);
        }
    }
    munmap(runner->world, sizeof *runner->world);
    free(runner);
}

void fill_st_ram(uint8_t *ram, size_t size, int contents)
{
    if (contents == RAM_OF_ZEROS || contents == RAM_OF_ONES) {
        memset(ram, contents == RAM_OF_ONES ? 0xFF : 0, size);
        return;
    }
    rng_t rng = rng_stream(contents, 0);
    rng_fill(&rng, ram, MIN(size, JUNK_PERIOD));
    for (size_t done = JUNK_PERIOD; done < size; done += JUNK_PERIOD)
        memcpy(ram + done, ram, MIN(size - done, JUNK_PERIOD));
}

static bool is_prompt(const machine_rules_t *machine)
{
    return machine->period == 1 && machine->lag == 0;
}

static void start_view(scroll_runner_t *runner, int index)
{
    side_t *side = &runner->sides[index];
    side->is_due = false;
    if (is_prompt(side_rules(runner, index)))
        return;
    if (!side->lagging) {
        side->lagging = allocate(1, sizeof *side->lagging);
        world_init(side->lagging, runner->bench->rules.art);
    }
    world_start(side->lagging, runner->play, &runner->bench->rules);
}

static void step_view(scroll_runner_t *runner, int index)
{
    side_t *side = &runner->sides[index];
    const machine_rules_t *machine = side_rules(runner, index);
    world_t *world = is_prompt(machine) ? runner->world : side->lagging;
    int drawn = machine_drawn_frame(machine, runner->world->frame.number);
    while (world->frame.number < drawn)
        world_step(world, runner->play, &runner->bench->rules, runner->cast);
    side->is_due = drawn > 0;
    side->view = view_of(world, &runner->bench->rules, side_machine_type(index));
}

static void start_side(scroll_runner_t *runner, int index)
{
    const bench_t *bench = runner->bench;
    side_t *side = &runner->sides[index];
    int type = side_machine_type(index);
    /* The built-in engine keeps to its buffers, so the rest of the megabyte can be left alone. */
    fill_st_ram(side->ram,
                side->sandbox ? ST_RAM_SIZE : design_memory(&bench->design, &bench->rules, type),
                runner->play->ram);
    if (side->sandbox)
        return;
    side->scroller->design = bench->design;
    side->scroller->rules = bench->rules;
    st_machine_start(side->machine, type, side->ram, &runner->world->level, side->scroller);
}

void scroll_runner_start(scroll_runner_t *runner, const scroll_play_t *play, uint32_t cast,
                         unsigned sides)
{
    runner->play = play;
    runner->cast = cast;
    if (runner->stf_copies_strip && sides >> SIDE_STF & 1)
        sides |= 1u << SIDE_STE;
    world_start(runner->world, play, &runner->bench->rules);
    for (int i = 0; i < runner->side_count; i++) {
        runner->sides[i].is_running = sides >> i & 1 && side_rules(runner, i)->runs;
        if (i < MACHINE_COUNT)
            start_view(runner, i);
        runner->sides[i].fault = (sandbox_fault_t){.kind = FAULT_NONE};
        if (runner->sides[i].is_running)
            start_side(runner, i);
    }
}

static void finish_frame(scroll_runner_t *runner, side_t *side)
{
    if (side->sandbox)
        side->fault = sandbox_await(side->sandbox, runner->failure);
    else
        st_machine_run_frame(side->machine, &builtin_scroller, &runner->world->frame);
    if (side->fault.kind == FAULT_NONE && side->machine->refused)
        side->fault = (sandbox_fault_t){.kind = FAULT_REGISTER, .value = side->machine->refused};
    side->is_running = side->fault.kind == FAULT_NONE;
    side->fault_frame = runner->world->frame.number;
}

bool scroll_runner_step(scroll_runner_t *runner)
{
    if (runner->world->frame.number == runner->play->frame_count)
        return false;
    world_step(runner->world, runner->play, &runner->bench->rules, runner->cast);
    side_t *end = runner->sides + runner->side_count;
    for (side_t *side = runner->sides; side < end; side++)
        if (side->is_running && side->sandbox)
            side->is_running = sandbox_begin_frame(side->sandbox, runner->failure);
    runner->referenced.world = NULL;
    for (int i = 0; i < MACHINE_COUNT; i++)
        step_view(runner, i);
    for (side_t *side = runner->sides; side < end; side++)
        if (side->is_running)
            finish_frame(runner, side);
    if (runner->stf_copies_strip)
        memcpy(runner->recent_lines[runner->world->frame.number % RECENT_FRAMES],
               runner->sides[SIDE_STE].machine->lines, sizeof *runner->recent_lines);
    return true;
}

void scroll_runner_seek(scroll_runner_t *runner, const scroll_play_t *play, unsigned sides,
                        int frame)
{
    scroll_runner_start(runner, play, EVERY_ACTOR, sides);
    while (runner->world->frame.number < frame && scroll_runner_step(runner))
        continue;
}

static bool differs_from_base(scroll_runner_t *runner, const side_t *side, const side_t *base,
                              errors_t *errors)
{
    if (!base->is_running)
        return false;
    if (runner->bench->renderer != RENDERER_PLAIN)
        return fast_compare_displays(side->machine->lines, side->ram, base->machine->lines,
                                     base->ram, runner->bench->renderer, errors);
    screen_capture(&runner->seen, side->machine->lines, side->ram);
    screen_capture(&runner->expected, base->machine->lines, base->ram);
    return screen_compare(&runner->seen, &runner->expected, errors);
}

bool scroll_runner_compare(scroll_runner_t *runner, int index, const view_t *view, errors_t *errors)
{
    const side_t *side = &runner->sides[index];
    const shifter_line_t *lines = side->machine->lines;
    if (runner->bench->renderer == RENDERER_PLAIN) {
        reference_draw(&runner->expected, view, lines, side->ram);
        screen_capture(&runner->seen, lines, side->ram);
        return screen_compare(&runner->seen, &runner->expected, errors);
    }
    const view_t *held = &runner->referenced;
    if (held->world != view->world || held->shown != view->shown ||
        held->corner.x != view->corner.x || held->corner.y != view->corner.y)
        fast_reference_draw(&runner->reference, view);
    runner->referenced = *view;
    return fast_reference_compare(&runner->reference, view, lines, side->ram,
                                  runner->bench->renderer, errors);
}

static int count_errors(const errors_t *errors)
{
    int count = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        count += __builtin_popcount(errors->lines[y]);
    return count;
}

bool scroll_runner_find_errors(scroll_runner_t *runner, int index, errors_t *errors)
{
    side_t *side = &runner->sides[index];
    if (!side->is_running || !side->is_due)
        return false;
    if (runner->bench->base.name)
        return differs_from_base(runner, side, side + MACHINE_COUNT, errors);
    if (!scroll_runner_compare(runner, index, &side->view, errors))
        return false;
    /* A machine that scrolls in steps may count its guard from either camera. */
    view_t other = side->view;
    other.shown = view_shown_from_rounded(&other);
    errors_t fewer;
    if (other.shown == side->view.shown)
        return true;
    bool is_wrong = scroll_runner_compare(runner, index, &other, &fewer);
    if (count_errors(&fewer) < count_errors(errors)) {
        side->view = other;
        *errors = fewer;
    }
    return is_wrong;
}

bool scroll_runner_fault_is_doubtful(const scroll_runner_t *runner)
{
    for (const side_t *side = runner->sides; side < runner->sides + runner->side_count; side++)
        if (side->fault.kind != FAULT_NONE && side->sandbox && !side->sandbox->child &&
            side->sandbox->runs > 1)
            return true;
    return false;
}
