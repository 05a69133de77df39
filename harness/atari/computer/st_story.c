/* The story of a finding on our own ST. */
#include "harness/atari/computer/st_run.h"
#include "harness/atari/computer/st_stack.h"
#include "harness/base/memory.h"
#include "harness/game/base_build.h"

enum { MOST_PRESSES_TOLD = 12 };

typedef struct {
    char text[ST_PLACE_SIZE];
} st_place_text_t;

static st_place_text_t place(const computer_machine_t *machine, uint32_t address)
{
    st_place_text_t named;
    st_describe_place(machine->software, machine->st, address, named.text, sizeof named.text);
    return named;
}

/* As a call stack names it: by the BSR or JSR, and not by where that returns to. */
static st_place_text_t call_place(const computer_machine_t *machine, uint32_t return_address)
{
    for (uint32_t length = 6; length > 0 && length < return_address; length -= 2) {
        uint8_t bytes[M68K_LONGEST_INSTRUCTION];
        read_instruction(machine->st, return_address - length, bytes);
        const m68k_text_t call = m68k_disassemble(bytes, return_address - length);
        if (call.length == length && text_starts_with(call.text + 1, "sr "))
            return place(machine, return_address - length);
    }
    return place(machine, return_address);
}

static void tell_moment(const st_run_t *run, story_role_t role, moment_query_t query,
                        story_t *story)
{
    const st_moment_t moment = moment_catch(st_run_player(run), query);
    st_tell_moment(run->machine, role, &moment, &moment, story);
}

typedef struct {
    char text[(1 + WRITER_CALLERS) * (ST_PLACE_SIZE + 32)];
} calls_text_t;

static calls_text_t calls(const computer_machine_t *machine, const st_writer_t *writer)
{
    calls_text_t told;
    text_format(told.text, sizeof told.text, "%s%s",
                writer->agent == ST_BY_BLITTER ? "the blit started at " : "",
                place(machine, writer->pc).text);
    for (int i = 0; i < 2 && writer->callers[i]; i++)
        text_append(told.text, sizeof told.text, ", called from %s",
                    call_place(machine, writer->callers[i]).text);
    return told;
}

static json_t *place_to_json(const computer_machine_t *machine, uint32_t address)
{
    return address ? json_string(place(machine, address).text) : json_null();
}

/* The first is the wrong one. */
static void name_sides(const computer_machine_t *machine, const char *first, const char *second,
                       story_t *story)
{
    for (int side = 0; side < 2; side++)
        text_format(story->sides[side], sizeof story->sides[side], "Atari %s%s",
                    computer_machine_name(machine), side ? second : first);
    story->is_wrong[0] = true;
}

static void tell_ghost(const st_run_t *run, ghost_t ghost, story_t *story)
{
    const computer_machine_t *machine = run->machine;
    mending_t *mending = allocate(1, sizeof *mending);
    ghost_find(st_run_player(run), ghost.frame, &ghost, mending);
    free(mending);
    const rect_t area = ghost.area;
    const int x = ghost.camera_x + area.x, y = ghost.camera_y + area.y;
    story_say(story, STORY_WHAT,
              "In frame %d the STe shows a ghost of %dx%d pixels at x %d, y %d on the screen. That "
              "is world position %d, %d, but it shows %s %d, %d: the two share memory in the "
              "scroll buffer. Positions count from where the scrolling began.",
              ghost.frame, area.width, area.height, area.x, area.y, x, y,
              ghost.is_overhang ? "what was drawn for" : "the scenery of", ghost.source_x,
              ghost.source_y);
    story_say(story, STORY_WHAT, "It was written in frame %d by %s.", ghost.damage.frame,
              calls(machine, &ghost.damage).text);
    if (ghost.fill.frame)
        story_say(story, STORY_TRAIL, "Frame %d: the right scenery is drawn by %s.",
                  ghost.fill.frame, calls(machine, &ghost.fill).text);
    story_say(story, STORY_TRAIL, "Frame %d: %s writes over it.", ghost.damage.frame,
              place(machine, ghost.damage.pc).text);
    story_say(story, STORY_TRAIL, "Frame %d: the ghost is in view.", ghost.frame);
    story_say(
        story, STORY_EVIDENCE,
        "Each write to this memory was watched. %sThe ghost stays when the player lets go, so "
        "it is no sprite or animation.",
        ghost.right_was_seen
            ? "The place shows the right scenery on another visit or in another buffer. "
            : "");
    story_say(story, STORY_ADVICE,
              "Only as many columns as a line of the buffer holds are valid at one time. Clip each "
              "erase and each draw to those columns as they are after the camera has moved, and "
              "hide sprites that hang further over the edge.");
    story_mark(story, MARK_AREA, "ghost", ghost.frame, area);
    name_sides(machine, "", ", with the damage undone", story);
    json_object_update_new(
        story->facts,
        json_pack("{s:{s:i, s:i, s:i, s:i}, s:[i, i], s:[i, i], s:i, s:o, s:o, s:b}", "area", "x",
                  area.x, "y", area.y, "width", area.width, "height", area.height, "world", x, y,
                  "shows_world", ghost.source_x, ghost.source_y, "damage_frame", ghost.damage.frame,
                  "writer", place_to_json(machine, ghost.damage.pc), "caller",
                  place_to_json(machine, ghost.damage.callers[0]), "by_blitter",
                  ghost.damage.agent == ST_BY_BLITTER));
    const st_range_t cell = {ghost.address, ghost.address + GROUP_BYTES};
    tell_moment(run, ROLE_CAUSE,
                (moment_query_t){MOMENT_WRITES, ghost.damage.pc, cell, ghost.damage.frame}, story);
}

static void tell_stop_site(const st_run_t *run, st_site_t site, story_t *story)
{
    if (site.caller)
        story_say(story, STORY_WHAT, "That routine was called from %s.",
                  call_place(run->machine, site.caller).text);
    if (!run->machine->st->setup.is_ste && !run->history.has_picture && run->atari->fitness.asks)
        story_say(story, STORY_WHAT,
                  "It had asked which machine it was on, so it is not taken for an STe-only "
                  "program.");
    json_object_update_new(story->facts, json_pack("{s:s, s:o, s:o}", "machine",
                                                   computer_machine_name(run->machine), "place",
                                                   place_to_json(run->machine, site.pc), "caller",
                                                   place_to_json(run->machine, site.caller)));
}

/* After a wild jump, the cause is the last instruction that was the program's own. */
static void tell_crash_stacks(const st_run_t *run, story_t *story)
{
    const computer_machine_t *machine = run->machine;
    moment_query_t query = {MOMENT_LAST_OWN, run->outcome.site.pc,
                            .frame = run->history.stopped_at};
    if (!st_is_in_text(machine->software, machine->st, query.pc))
        tell_moment(run, ROLE_CAUSE, query, story);
    query.kind = MOMENT_LAST;
    tell_moment(run, ROLE_SYMPTOM, query, story);
}

static const char *crash_advice(const st_run_t *run)
{
    enum { OLD_TOS = 0xFC0000, OLD_TOS_END = 0xFF0000, NEW_TOS = 0xE00000, NEW_TOS_END = 0xE40000 };
    enum { HARDWARE = 0xFF8000 };
    const uint32_t address = run->outcome.address;
    if (run->outcome.code == M68K_BUS_ERROR && ((address >= OLD_TOS && address < OLD_TOS_END) ||
                                                (address >= NEW_TOS && address < NEW_TOS_END)))
        return "TOS lies at $FC0000 in an STf and at $E00000 in an STe. The long at $4F2 says "
               "where.";
    if (run->outcome.code == M68K_BUS_ERROR && address >= HARDWARE &&
        !run->machine->st->setup.is_ste)
        return "An STf has no blitter, DMA sound or joypads: use them only on an STe.";
    if (run->outcome.code == M68K_BUS_ERROR && (address < ST_PROTECTED_RAM || address >= HARDWARE))
        return "Only supervisor mode may use the hardware, or addresses below $800. Check the "
               "mode, "
               "and the pointers used there.";
    return "Check the pointers and the stack there.";
}

static void tell_crash(const st_run_t *run, story_t *story)
{
    char text[ST_OUTCOME_SIZE];
    st_describe_outcome(run->machine->software, run->machine->st, text);
    story_say(story, STORY_WHAT, "On the %s %s.", computer_machine_name(run->machine), text);
    tell_stop_site(run, run->outcome.site, story);
    story_say(story, STORY_EVIDENCE, "The exception reached TOS, which would show bombs.");
    story_say(story, STORY_ADVICE, "%s", crash_advice(run));
    tell_crash_stacks(run, story);
}

static void tell_loop_stack(const st_run_t *run, story_t *story)
{
    const moment_query_t query = {MOMENT_LAST, run->loop.site.pc, .frame = run->history.frames + 1};
    tell_moment(run, ROLE_SYMPTOM, query, story);
}

static void tell_freeze(const st_run_t *run, story_t *story)
{
    story_say(story, STORY_WHAT,
              "On the %s the picture stands still from frame %d, and the program stays in a loop "
              "at %s.",
              computer_machine_name(run->machine), run->history.last_motion + 1,
              place(run->machine, run->loop.site.pc).text);
    if (run->loop.awaited)
        story_say(story, STORY_WHAT, "The loop reads %s, which no interrupt handler changes.",
                  place(run->machine, run->loop.awaited).text);
    tell_stop_site(run, run->loop.site, story);
    story_say(story, STORY_EVIDENCE,
              "Neither half a minute nor any key or button gets it out of the loop.");
    story_say(story, STORY_ADVICE,
              "Check what should end that loop, and that the interrupts it waits for are on.");
    tell_loop_stack(run, story);
}

/* Halves the junk for as long as one half does the harm alone. */
static st_range_t narrow_junk(const st_run_t *run)
{
    st_range_t *junk = &run->machine->junk, harmful = *junk;
    const st_range_t whole = *junk;
    for (bool narrowed = true; narrowed && harmful.end - harmful.start > GROUP_BYTES;) {
        const uint32_t middle = (harmful.start + harmful.end) / 2;
        narrowed = false;
        for (int half = 0; half < 2 && !narrowed; half++) {
            *junk = half ? (st_range_t){middle, harmful.end} : (st_range_t){harmful.start, middle};
            narrowed = st_run_with_junk(run).severity == SEVERITY_BUG;
        }
        harmful = narrowed ? *junk : harmful;
    }
    *junk = whole;
    return harmful;
}

typedef struct {
    st_range_t range;
    st_access_t access; /* its size is 0 until there is one */
} first_read_t;

static void note_first_read(void *context, const st_access_t *access)
{
    first_read_t *first = context;
    const uint32_t size = access->agent == ST_BY_SHIFTER ? ST_LINE_BYTES : access->size;
    if (!first->access.size && access->address >= TOS_FREE_RAM &&
        st_range_overlaps(first->range, access->address, size))
        first->access = *access;
}

/* With junk only where it does the harm, both sides are alike up to the first read of it. */
static void tell_junk_stacks(const st_run_t *run, const first_read_t *first, int frame,
                             story_t *story)
{
    computer_machine_t *machine = run->machine;
    const st_range_t whole = machine->junk;
    machine->junk = first->range;
    st_run_t *dirty = st_run_play(run->atari, run->side, run->setup.play, ST_JUNK, NULL);
    if (first->access.size && first->access.agent != ST_BY_SHIFTER) {
        const moment_query_t query = {MOMENT_READS_JUNK, first->access.site.pc, first->range,
                                      frame};
        const st_moment_t with_zeros = moment_catch(st_run_player(run), query);
        const st_moment_t with_junk = moment_catch(st_run_player(dirty), query);
        st_tell_moment(machine, ROLE_CAUSE, &with_junk, &with_zeros, story);
    }
    if (st_run_has_crashed(dirty))
        tell_crash_stacks(dirty, story);
    else if (dirty->loop.kind == LOOP_FROZEN)
        tell_loop_stack(dirty, story);
    st_run_free(dirty);
    machine->junk = whole;
}

static void tell_junk(const st_run_t *run, const verdict_t *verdict, story_t *story)
{
    computer_machine_t *machine = run->machine;
    first_read_t first = {.range = narrow_junk(run)};
    computer_machine_restart(machine);
    computer_machine_watch(machine, &(st_hooks_t){.context = &first, .unwritten = note_first_read});
    while (!first.access.size && machine->history.frames < run->setup.frames)
        computer_machine_run(machine, run->setup.controls[machine->history.frames], NULL);
    computer_machine_watch(machine, NULL);
    story_say(story, STORY_WHAT,
              "With junk in free RAM, the program %s on the %s from frame %d. With zeros there it "
              "does not.",
              strcmp(verdict->symptom, "crash") == 0  ? "crashes"
              : strcmp(verdict->symptom, "hang") == 0 ? "hangs"
              : strcmp(verdict->symptom, "exit") == 0 ? "quits at another time"
                                                      : "shows another picture",
              computer_machine_name(machine), verdict->frame);
    if (first.access.size)
        story_say(story, STORY_WHAT, "In frame %d, %s reads $%06X, which nothing has written.",
                  machine->history.frames,
                  first.access.agent == ST_BY_SHIFTER ? "the display"
                                                      : place(machine, first.access.site.pc).text,
                  first.access.address);
    story_say(story, STORY_EVIDENCE, "Junk from $%06X to $%06X alone does it.", first.range.start,
              first.range.end - 1);
    story_say(story, STORY_ADVICE,
              "Clear screens and buffers before using them. TOS leaves free RAM as it is for a "
              "boot sector, and for a program with the fast-load flag.");
    name_sides(machine, ", with junk in RAM", ", with zeros", story);
    tell_junk_stacks(run, &first, machine->history.frames, story);
    story->telling_frame = st_run_with_junk(run).certain_at;
}

static void tell_presses(const play_t *play, story_t *story)
{
    for (int i = 0; i < MIN(play->press_count, MOST_PRESSES_TOLD); i++) {
        const press_t *press = &play->presses[i];
        story_say(story, STORY_TRAIL, "Hold %s from frame %d to %d.",
                  controls_text(play->format, press->held).text, press->frame,
                  press->frame + press->length - 1);
    }
    if (play->press_count > MOST_PRESSES_TOLD)
        story_say(story, STORY_TRAIL, "The case file holds the other presses.");
}

void st_tell(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    st_target_t *atari = target->state;
    const char *cause = verdict->causes[0];
    tell_presses(input, story);
    if (strcmp(cause, CAUSE_CHANGED_PICTURE) == 0) {
        atari->game.switches[0] = atari->game.switches[1] = ST_TRUE_PICTURES;
        game_describe(target, input, verdict, story);
        atari->game.switches[0] = atari->game.switches[1] = 0;
        return;
    }
    if (strcmp(cause, CAUSE_STE_ONLY) == 0) {
        story_say(story, STORY_WHAT, "It must run on both machines, but on the STf %s.",
                  atari->fitness.on_stf);
        return;
    }
    ghost_t ghost = {0};
    st_run_t *run = st_run_of_verdict(atari, input, verdict, &ghost);
    if (ghost.frame)
        tell_ghost(run, ghost, story);
    else if (strcmp(cause, CAUSE_ST_JUNK) == 0)
        tell_junk(run, verdict, story);
    else if (st_run_has_crashed(run))
        tell_crash(run, story);
    else if (run->loop.kind != LOOP_ALIVE)
        tell_freeze(run, story);
    st_run_free(run);
}
