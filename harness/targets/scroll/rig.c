#include "harness/targets/scroll/rig.h"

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

const machine_rules_t *side_rules(const rig_t *rig, int side)
{
    const rules_t *rules = side < MACHINE_COUNT ? &rig->bench->rules : &rig->bench->base_rules;
    return &rules->machines[side_machine_type(side)];
}

static side_t new_side(const rig_t *rig, int index)
{
    const bench_t *bench = rig->bench;
    if (!bench->plugin.name)
        return (side_t){.machine = allocate(1, sizeof(st_machine_t)),
                        .ram = allocate(ST_RAM_SIZE, 1),
                        .scroller = allocate(1, sizeof(scroller_t))};
    sandbox_t *sandbox = sandbox_new(
        index < MACHINE_COUNT ? &bench->plugin : &bench->base, rig->world,
        index < MACHINE_COUNT ? &bench->rules : &bench->base_rules, side_machine_type(index));
    return (side_t){
        .machine = &sandbox->exchange->machine, .ram = sandbox->ram, .sandbox = sandbox};
}

rig_t *rig_new(const bench_t *bench, problem_t *failure)
{
    rig_t *rig = allocate(1, sizeof *rig);
    rig->bench = bench;
    rig->failure = failure;
    rig->owner = getpid();
    rig->world = shared_memory(sizeof *rig->world);
    world_init(rig->world, bench->rules.art);
    rig->side_count = bench->base.name ? SIDE_COUNT : MACHINE_COUNT;
    for (int i = 0; i < rig->side_count; i++)
        rig->sides[i] = new_side(rig, i);
    return rig;
}

void rig_free(rig_t *rig)
{
    if (!rig)
        return;
    for (side_t *side = rig->sides; side < rig->sides + rig->side_count; side++) {
        free(side->lagging);
        if (side->sandbox) {
            if (rig->owner != getpid()) /* a fork's copy leaves the children to their parent */
                side->sandbox->child = 0;
            sandbox_free(side->sandbox);
        } else {
            free(side->machine);
            free(side->ram);
            free(side->scroller);
        }
    }
    munmap(rig->world, sizeof *rig->world);
    free(rig);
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

static void start_view(rig_t *rig, int index)
{
    side_t *side = &rig->sides[index];
    side->is_due = false;
    if (is_prompt(side_rules(rig, index)))
        return;
    if (!side->lagging) {
        side->lagging = allocate(1, sizeof *side->lagging);
        world_init(side->lagging, rig->bench->rules.art);
    }
    world_start(side->lagging, rig->play, &rig->bench->rules);
}

static void step_view(rig_t *rig, int index)
{
    side_t *side = &rig->sides[index];
    const machine_rules_t *machine = side_rules(rig, index);
    world_t *world = is_prompt(machine) ? rig->world : side->lagging;
    int drawn = machine_drawn_frame(machine, rig->world->frame.number);
    while (world->frame.number < drawn)
        world_step(world, rig->play, &rig->bench->rules, rig->cast);
    side->is_due = drawn > 0;
    side->view = view_of(world, &rig->bench->rules, side_machine_type(index));
}

static void start_side(rig_t *rig, int index)
{
    const bench_t *bench = rig->bench;
    side_t *side = &rig->sides[index];
    int type = side_machine_type(index);
    /* The built-in engine keeps to its buffers, so the rest of the megabyte can be left alone. */
    fill_st_ram(side->ram,
                side->sandbox ? ST_RAM_SIZE : design_memory(&bench->design, &bench->rules, type),
                rig->play->ram);
    if (side->sandbox)
        return;
    side->scroller->design = bench->design;
    side->scroller->rules = bench->rules;
    st_machine_start(side->machine, type, side->ram, &rig->world->level, side->scroller);
}

void rig_start(rig_t *rig, const play_t *play, uint32_t cast, unsigned sides)
{
    rig->play = play;
    rig->cast = cast;
    if (rig->stf_copies_strip && sides >> SIDE_STF & 1)
        sides |= 1u << SIDE_STE;
    world_start(rig->world, play, &rig->bench->rules);
    for (int i = 0; i < rig->side_count; i++) {
        rig->sides[i].is_running = sides >> i & 1 && side_rules(rig, i)->runs;
        if (i < MACHINE_COUNT)
            start_view(rig, i);
        rig->sides[i].fault = (fault_t){.kind = FAULT_NONE};
        if (rig->sides[i].is_running)
            start_side(rig, i);
    }
}

static void finish_frame(rig_t *rig, side_t *side)
{
    if (side->sandbox)
        side->fault = sandbox_await(side->sandbox, rig->failure);
    else
        st_machine_run_frame(side->machine, &builtin_scroller, &rig->world->frame);
    if (side->fault.kind == FAULT_NONE && side->machine->refused)
        side->fault = (fault_t){.kind = FAULT_REGISTER, .value = side->machine->refused};
    side->is_running = side->fault.kind == FAULT_NONE;
    side->fault_frame = rig->world->frame.number;
}

bool rig_step(rig_t *rig)
{
    if (rig->world->frame.number == rig->play->frame_count)
        return false;
    world_step(rig->world, rig->play, &rig->bench->rules, rig->cast);
    side_t *end = rig->sides + rig->side_count;
    for (side_t *side = rig->sides; side < end; side++)
        if (side->is_running && side->sandbox)
            side->is_running = sandbox_begin_frame(side->sandbox, rig->failure);
    rig->referenced.world = NULL;
    for (int i = 0; i < MACHINE_COUNT; i++)
        step_view(rig, i);
    for (side_t *side = rig->sides; side < end; side++)
        if (side->is_running)
            finish_frame(rig, side);
    if (rig->stf_copies_strip)
        memcpy(rig->recent_lines[rig->world->frame.number % RECENT_FRAMES],
               rig->sides[SIDE_STE].machine->lines, sizeof *rig->recent_lines);
    return true;
}

void rig_seek(rig_t *rig, const play_t *play, unsigned sides, int frame)
{
    rig_start(rig, play, EVERY_ACTOR, sides);
    while (rig->world->frame.number < frame && rig_step(rig))
        continue;
}

static bool differs_from_base(rig_t *rig, const side_t *side, const side_t *base, errors_t *errors)
{
    if (!base->is_running)
        return false;
    if (rig->bench->renderer != RENDERER_PLAIN)
        return fast_compare_displays(side->machine->lines, side->ram, base->machine->lines,
                                     base->ram, rig->bench->renderer, errors);
    screen_capture(&rig->seen, side->machine->lines, side->ram);
    screen_capture(&rig->expected, base->machine->lines, base->ram);
    return screen_compare(&rig->seen, &rig->expected, errors);
}

bool rig_compare(rig_t *rig, int index, const view_t *view, errors_t *errors)
{
    const side_t *side = &rig->sides[index];
    const shifter_line_t *lines = side->machine->lines;
    if (rig->bench->renderer == RENDERER_PLAIN) {
        reference_draw(&rig->expected, view, lines, side->ram);
        screen_capture(&rig->seen, lines, side->ram);
        return screen_compare(&rig->seen, &rig->expected, errors);
    }
    const view_t *held = &rig->referenced;
    if (held->world != view->world || held->shown != view->shown ||
        held->corner.x != view->corner.x || held->corner.y != view->corner.y)
        fast_reference_draw(&rig->reference, view);
    rig->referenced = *view;
    return fast_reference_compare(&rig->reference, view, lines, side->ram, rig->bench->renderer,
                                  errors);
}

static int count_errors(const errors_t *errors)
{
    int count = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        count += __builtin_popcount(errors->lines[y]);
    return count;
}

bool rig_find_errors(rig_t *rig, int index, errors_t *errors)
{
    side_t *side = &rig->sides[index];
    if (!side->is_running || !side->is_due)
        return false;
    if (rig->bench->base.name)
        return differs_from_base(rig, side, side + MACHINE_COUNT, errors);
    if (!rig_compare(rig, index, &side->view, errors))
        return false;
    /* A machine that scrolls in steps may count its guard from either camera. */
    view_t other = side->view;
    other.shown = view_shown_from_rounded(&other);
    errors_t fewer;
    if (other.shown == side->view.shown)
        return true;
    bool is_wrong = rig_compare(rig, index, &other, &fewer);
    if (count_errors(&fewer) < count_errors(errors)) {
        side->view = other;
        *errors = fewer;
    }
    return is_wrong;
}

bool rig_fault_is_doubtful(const rig_t *rig)
{
    for (const side_t *side = rig->sides; side < rig->sides + rig->side_count; side++)
        if (side->fault.kind != FAULT_NONE && side->sandbox && !side->sandbox->child &&
            side->sandbox->runs > 1)
            return true;
    return false;
}
