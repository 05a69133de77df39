#include "harness/targets/scroll/rig.h"

#include <sys/mman.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "models/common/rng.h"

/* A prime number of words, so that junk lines up with no stride. */
enum { JUNK_PERIOD = 2 * 1021 };

static int machine_type(int side)
{
    return side % MACHINE_COUNT == SIDE_STE ? TWINBEAM_STE : TWINBEAM_STF;
}

const char *side_machine_name(int side)
{
    return machine_type(side) == TWINBEAM_STE ? "STe" : "STf";
}

static side_t new_side(const rig_t *rig, int index)
{
    const bench_t *bench = rig->bench;
    if (!bench->plugin.name)
        return (side_t){.machine = allocate(1, sizeof(st_machine_t)),
                        .ram = allocate(ST_RAM_SIZE, 1),
                        .scroller = allocate(1, sizeof(scroller_t))};
    sandbox_t *sandbox = sandbox_new(index < MACHINE_COUNT ? &bench->plugin : &bench->base,
                                     rig->world, machine_type(index));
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
    world_init(rig->world);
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

static void start_side(rig_t *rig, int index)
{
    const bench_t *bench = rig->bench;
    side_t *side = &rig->sides[index];
    int type = machine_type(index);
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
    rig->reference_frame = 0;
    world_start(rig->world, play, &rig->bench->rules);
    for (int i = 0; i < rig->side_count; i++) {
        rig->sides[i].is_running = sides >> i & 1;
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
        side->fault.kind = FAULT_REGISTER;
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
    for (side_t *side = rig->sides; side < end; side++)
        if (side->is_running)
            finish_frame(rig, side);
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

bool rig_find_errors(rig_t *rig, int index, errors_t *errors)
{
    const bench_t *bench = rig->bench;
    const world_t *world = rig->world;
    const side_t *side = &rig->sides[index];
    if (!side->is_running)
        return false;
    if (bench->base.name)
        return differs_from_base(rig, side, side + MACHINE_COUNT, errors);

    bool is_drawn = rig->reference_frame == world->frame.number;
    rig->reference_frame = world->frame.number;
    if (bench->renderer == RENDERER_PLAIN) {
        if (!is_drawn)
            reference_draw(&rig->expected, &world->level, &world->frame, bench->rules.guard);
        screen_capture(&rig->seen, side->machine->lines, side->ram);
        return screen_compare(&rig->seen, &rig->expected, errors);
    }
    if (!is_drawn)
        fast_reference_draw(&rig->reference, &world->level, &world->frame, bench->rules.guard);
    return fast_reference_compare(&rig->reference, side->machine->lines, side->ram, bench->renderer,
                                  errors);
}

bool rig_fault_is_doubtful(const rig_t *rig)
{
    for (const side_t *side = rig->sides; side < rig->sides + rig->side_count; side++)
        if (side->fault.kind != FAULT_NONE && side->sandbox && !side->sandbox->child &&
            side->sandbox->runs > 1)
            return true;
    return false;
}
