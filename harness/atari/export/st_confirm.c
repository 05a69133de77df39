#include "harness/atari/export/st_confirm.h"

#include "harness/atari/computer/controls.h"
#include "harness/atari/export/hatari_play.h"
#include "harness/base/hash.h"
#include "models/m68k/disassemble.h"

enum {
    /* Hatari is a little out of step, in frames and in pixels. */
    SLACK_FRAMES = 6,
    SLACK_ACROSS = 32,
    SLACK_DOWN = 8,
    AFTER_FRAMES = 2 * ST_FRAMES_A_SECOND,
    STILL_FRAMES = ST_FRAMES_A_SECOND,
    JUNK_SEEDS = 3,
    DETAIL_SIZE = 200,
};

typedef struct {
    const st_run_t *run;
    const verdict_t *verdict;
    hatari_setup_t setup;
    ghost_t ghost;
    picture_t picture; /* of the ghost's frame */
    int attempt;
    picture_t seen;
    char detail[DETAIL_SIZE];
    problem_t *problem;
} confirmation_t;

/* One attempt: gives whether Hatari shows the fault, and says what it showed. */
typedef bool check_t(confirmation_t *it, hatari_play_t *play);

static bool see(confirmation_t *it, hatari_play_t *play, int frame)
{
    return hatari_play_reach(play, frame) &&
           debugger_picture(&hatari_play_session(play)->debugger, &it->seen);
}

static void tell_ending(confirmation_t *it, hatari_play_t *play, const char *otherwise)
{
    const ending_t *ending = &hatari_play_session(play)->ending;
    if (ending->kind == STOP_CRASHED && ending->offset >= 0 &&
        ending->offset < st_loaded_size(it->run->machine->software, it->run->machine->st))
        text_format(it->detail, DETAIL_SIZE, "%s near text+0x%jx", ending->fault,
                    (uintmax_t)ending->offset);
    else if (ending->kind == STOP_CRASHED)
        text_format(it->detail, DETAIL_SIZE, "%s at $%06X", ending->fault, ending->address);
    else
        text_format(it->detail, DETAIL_SIZE, "%s",
                    ending->kind == STOP_QUIT ? "the program quits" : otherwise);
}

static bool is_at(const picture_t *seen, const picture_t *own, rect_t area, int across, int down)
{
    if (area.x + across < 0 || area.x + area.width + across > seen->width || area.y + down < 0 ||
        area.y + area.height + down > seen->height)
        return false;
    for (int y = area.y; y < area.y + area.height; y++)
        if (memcmp(seen->pixels + (y + down) * seen->width + area.x + across,
                   own->pixels + y * own->width + area.x,
                   (size_t)area.width * sizeof *own->pixels) != 0)
            return false;
    return true;
}

static bool is_near(const picture_t *seen, const picture_t *own, rect_t area)
{
    const int left = MAX(area.x, 0);
    area = (rect_t){left, area.y, MIN(area.x + area.width, own->width) - left, area.height};
    bool found = false;
    for (int down = -SLACK_DOWN; down <= SLACK_DOWN; down++)
        for (int across = -SLACK_ACROSS; across <= SLACK_ACROSS && !found; across++)
            found = is_at(seen, own, area, across, down);
    return found;
}

static bool check_ghost(confirmation_t *it, hatari_play_t *play)
{
    const ghost_t *ghost = &it->ghost;
    for (int frame = ghost->frame - SLACK_FRAMES;
         frame <= ghost->frame + SLACK_FRAMES && see(it, play, frame); frame++)
        if (is_near(&it->seen, &it->picture, ghost->area)) {
            text_format(it->detail, DETAIL_SIZE, "the same %dx%d pixels of ghost, in frame %d",
                        ghost->area.width, ghost->area.height, frame);
            return true;
        }
    tell_ending(it, play, "the ghost does not show");
    return false;
}

/* Hatari names an instruction only roughly, and a failed jump by where it leads. */
static bool check_crash(confirmation_t *it, hatari_play_t *play)
{
    const st_outcome_t *own = &it->run->outcome;
    const ending_t *ending = &hatari_play_session(play)->ending;
    hatari_play_reach(play, it->run->history.stopped_at + AFTER_FRAMES);
    tell_ending(it, play, "no crash");
    const computer_machine_t *machine = it->run->machine;
    const bool is_wild = !st_is_in_text(machine->software, machine->st, own->site.pc) ||
                         machine->st->cpu.fault.access & M68K_ACCESS_FETCH;
    const int64_t distance = (int64_t)ending->address - hatari_play_address(play, own->site.pc);
    return ending->kind == STOP_CRASHED && (is_wild || llabs(distance) <= M68K_LONGEST_INSTRUCTION);
}

static bool check_freeze(confirmation_t *it, hatari_play_t *play)
{
    session_t *session = hatari_play_session(play);
    const int first = it->run->history.frames + AFTER_FRAMES;
    bool is_still = see(it, play, first);
    const uint64_t picture = hash_picture(&it->seen);
    for (int frame = first + 1; is_still && frame <= first + STILL_FRAMES; frame++)
        is_still = see(it, play, frame) && hash_picture(&it->seen) == picture;
    const uint32_t loop = hatari_play_address(play, it->run->loop.site.pc);
    debugger_command(&session->debugger, "breakpoint pc = $%x :once :quiet", loop);
    const int last_vbl = session->vbl + STILL_FRAMES;
    while (is_still && session->debugger.pc != loop && session->vbl < last_vbl)
        is_still = session_step(session);
    const bool hangs =
        (is_still && session->debugger.pc == loop) || session->ending.kind == STOP_HUNG;
    tell_ending(it, play, hangs ? "the picture stands still, in the same loop" : "no freeze");
    return hangs;
}

/* Of the second after the fault began. Gives how the program had stopped by then. */
static stop_t film(confirmation_t *it, hatari_play_t *play, uint64_t pictures[STILL_FRAMES])
{
    for (int i = 0; i < STILL_FRAMES && see(it, play, it->verdict->frame + SLACK_FRAMES + i); i++)
        pictures[i] = hash_picture(&it->seen);
    return hatari_play_session(play)->ending.kind;
}

static bool check_junk(confirmation_t *it, hatari_play_t *clean)
{
    uint64_t pictures[2][STILL_FRAMES] = {{0}};
    const stop_t clean_stop = film(it, clean, pictures[0]);
    const fill_t junk = {.seed = (uint32_t)it->attempt + 1};
    hatari_play_t *dirty =
        hatari_play_open(it->run, &it->setup, junk, (press_delays_t){0}, it->problem);
    if (!dirty)
        return false;
    const bool stops = film(it, dirty, pictures[1]) != clean_stop;
    int unlike = 0;
    for (int i = 0; i < STILL_FRAMES; i++)
        unlike += pictures[0][i] != pictures[1][i];
    tell_ending(it, dirty, "");
    if (!stops)
        text_format(it->detail, DETAIL_SIZE, "%d of %d pictures differ", unlike, STILL_FRAMES);
    text_append(it->detail, DETAIL_SIZE, " with junk in RAM");
    hatari_play_close(dirty);
    return stops || 2 * unlike >= STILL_FRAMES;
}

static check_t *check_for(const verdict_t *verdict)
{
    return !verdict                                      ? NULL
           : verdict_has_cause(verdict, CAUSE_FOLD)      ? check_ghost
           : verdict_has_cause(verdict, CAUSE_ST_CRASH)  ? check_crash
           : verdict_has_cause(verdict, CAUSE_ST_FREEZE) ? check_freeze
           : verdict_has_cause(verdict, CAUSE_ST_JUNK)   ? check_junk
                                                         : NULL;
}

/* A press that Hatari takes a frame early or late may be enough to miss the fault. */
static bool shows_on_hatari(confirmation_t *it)
{
    static const press_delays_t delays[] = {{0, 0}, {0, 1},   {0, -1}, {1, 1},
                                            {1, 2}, {-1, -1}, {2, 2},  {2, 3}};
    check_t *check = check_for(it->verdict);
    const int attempts = check == check_junk                ? JUNK_SEEDS
                         : it->run->setup.play->press_count ? (int)COUNT_OF(delays)
                                                            : 1;
    bool shows = false;
    for (; !shows && it->attempt < attempts && !problem_is_set(it->problem); it->attempt++) {
        const press_delays_t delay = delays[check == check_junk ? 0 : it->attempt];
        hatari_play_t *play =
            hatari_play_open(it->run, &it->setup, (fill_t){0}, delay, it->problem);
        shows = play && check(it, play);
        hatari_play_close(play);
    }
    return shows;
}

static bool can_be_played(const st_run_t *run, problem_t *problem)
{
    controls_t held = 0;
    for (int i = 0; i < run->setup.frames; i++)
        held |= run->setup.controls[i];
    if (st_input_of(held).joypad)
        return problem_set(problem, "the case presses the joypad, which Hatari cannot be sent");
    return run->setup.frames + AFTER_FRAMES <= JOYSTICK_MAX_TICKS ||
           problem_set(problem, "the case is too long for Hatari; shorten it with minimize");
}

bool st_confirm(target_t *target, const void *input, const verdict_t *verdict, json_t *rows,
                problem_t *problem)
{
    if (!check_for(verdict))
        return problem_set(problem, "Hatari can show a ghost, a crash, a freeze or junk in RAM, "
                                    "and this case has none of those");
    confirmation_t it = {.verdict = verdict, .problem = problem};
    st_run_t *run = st_run_of_verdict(target->state, input, verdict, &it.ghost);
    const char *machine = computer_machine_name(run->machine);
    /* As its own base, both sides are this machine, and the TOS need suit no other. */
    json_t *settings = json_pack(
        "{s:s*, s:i, s:[O], s:s, s:b, s:b}", "tos", target->system_rom, "memory",
        run->machine->st->setup.megabytes, "base", json_array_get(target->names, 0), "machine",
        run->machine->st->setup.is_ste ? "ste" : "stf", "by-vbl", true, "by-keyboard", true);
    fields_t fields = fields_of_options(settings, problem);
    it.run = run;
    it.seen = picture_new(ATARI_WIDTH, ATARI_HEIGHT);
    if (it.ghost.frame) {
        st_frame_t *frames = st_frames_of_ghost(run, &it.ghost);
        it.picture = picture_of_st_frame(frames);
        free(frames);
    }
    if (can_be_played(run, problem) && setup_read(&it.setup, target, &fields, problem)) {
        char own[16];
        text_format(own, sizeof own, "our %s", machine);
        const bool shows = shows_on_hatari(&it);
        confirm_add_row(rows, "Hatari", machine, shows ? own : "neither", it.detail);
    }
    setup_free(&it.setup);
    picture_free(&it.seen);
    picture_free(&it.picture);
    json_decref(settings);
    st_run_free(run);
    return !problem_is_set(problem);
}
