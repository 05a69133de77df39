/* Follows a fault on our ST into later builds. A play gets to a ghost if it takes the camera to
   where the ghost showed. It gets to any other fault if it shows the picture that came before it,
   and plays on as the case did. */
#include "harness/atari/computer/st_run.h"
#include "harness/base/memory.h"
#include "harness/game/base_build.h"
#include "harness/game/reach_by_pictures.h"
#include "harness/game/retime.h"

enum { NEAR_PIXELS = 16, FARTHEST = 1 << 24, LAST_PICTURES = 4 };

typedef struct {
    uint64_t identity;
    bool has_camera;
    int camera_x, camera_y;
    int side;
    uint64_t pictures[LAST_PICTURES]; /* the last that it showed before the fault; 0 for none */
} st_kept_t;

static const char *const side_names[] = {"a", "b", NULL};
static const char *const picture_keys[LAST_PICTURES] = {"picture", "picture_2", "picture_3",
                                                        "picture_4"};

/* Only those that are new, since a title that comes back says nothing. */
static void record_pictures(const st_run_t *run, int frames, json_t *evidence)
{
    const frame_record_t *records = run->records;
    int count = 0;
    for (int i = frames - 1; i >= MAX(frames - SEGMENT_FRAMES, 0) && count < LAST_PICTURES; i--) {
        int first = 0;
        while (records[first].picture != records[i].picture)
            first++;
        if (first == i)
            json_object_set_new(evidence, picture_keys[count++], json_of_hash(records[i].picture));
    }
    if (count == 0)
        json_object_set_new(evidence, picture_keys[0], json_of_hash(records[frames - 1].picture));
}

static json_t *record(target_t *target, const void *input, const verdict_t *verdict)
{
    st_target_t *atari = target->state;
    if (verdict_has_cause(verdict, CAUSE_CHANGED_PICTURE))
        return NULL;
    ghost_t ghost = {0};
    st_run_t *run = st_run_of_verdict(atari, input, verdict, &ghost);
    json_t *evidence = json_pack("{s:s}", "side", side_names[run->side]);
    uint64_t identity = 0;
    if (ghost.frame) {
        identity = st_site_of_ghost(run->machine, &ghost).identity;
        json_object_update_new(evidence, json_pack("{s:i, s:i}", "camera_x", ghost.camera_x,
                                                   "camera_y", ghost.camera_y));
    } else {
        if (verdict_has_cause(verdict, CAUSE_ST_CRASH) ||
            verdict_has_cause(verdict, CAUSE_ST_FREEZE))
            identity = st_site_of_stop(run).identity;
        record_pictures(run, CLAMP(verdict->frame - 1, 1, run->setup.frames), evidence);
    }
    if (identity)
        json_object_set_new(evidence, "identity", json_of_hash(identity));
    st_run_free(run);
    return evidence;
}

static void open_evidence(kept_case_t *kept, fields_t *evidence)
{
    st_kept_t *state = kept->state = allocate(1, sizeof *state);
    state->identity = field_hash(evidence, "identity", 0);
    state->side = field_choice(evidence, "side", side_names, 0);
    state->has_camera = field_value(evidence, "camera_x");
    state->camera_x = field_int(evidence, "camera_x", -FARTHEST, FARTHEST, 0);
    state->camera_y = field_int(evidence, "camera_y", -FARTHEST, FARTHEST, 0);
    for (int i = 0; i < LAST_PICTURES; i++)
        state->pictures[i] = field_hash(evidence, picture_keys[i], 0);
}

/* A title stands where a game begins, which may be where its ghost showed. */
static bool camera_arrives(const st_run_t *run, const st_kept_t *state)
{
    computer_machine_t *machine = run->machine;
    const st_camera_t *camera = &machine->history.camera;
    computer_machine_restart(machine);
    for (int i = 0; i < run->history.frames; i++) {
        computer_machine_run(machine, run->setup.controls[i], NULL);
        if (abs(camera_x(camera) - state->camera_x) <= NEAR_PIXELS &&
            abs(camera->y - state->camera_y) <= NEAR_PIXELS && camera->is_placed &&
            camera_has_scrolled(camera))
            return true;
    }
    return false;
}

/* What the case held around its fault may be what set it off. */
static bool holds_the_same(const kept_case_t *kept, const st_run_t *run, int frame)
{
    controls_t *old = play_controls(kept->input), wanted = 0, held = 0;
    const int old_frames = ((const play_t *)kept->input)->frames, fault = kept->verdict->frame;
    for (int i = MAX(fault - SEGMENT_FRAMES, 0); i < MIN(fault, old_frames); i++)
        wanted |= old[i];
    for (int i = MAX(frame - SEGMENT_FRAMES, 0); i < run->setup.frames; i++)
        held |= run->setup.controls[i];
    free(old);
    return (held & wanted) == wanted;
}

/* An edited case may end before its fault. */
static int frames_after_fault(const kept_case_t *kept)
{
    return MAX(((const play_t *)kept->input)->frames - kept->verdict->frame, 0);
}

static bool pictures_arrive(const kept_case_t *kept, const st_run_t *run)
{
    const st_kept_t *state = kept->state;
    const play_t *old = kept->input;
    if (old->press_count == 0) /* it has no button to miss */
        return run->setup.frames >= old->frames;
    for (int frame = 1; frame + frames_after_fault(kept) <= run->setup.frames; frame++)
        for (int i = 0; i < LAST_PICTURES; i++)
            if (run->records[frame - 1].picture == state->pictures[i])
                return holds_the_same(kept, run, frame);
    return false;
}

static bool arrives(const kept_case_t *kept, const void *input)
{
    const st_kept_t *state = kept->state;
    if (!state->has_camera && !state->pictures[0])
        return arrives_by_pictures(kept, input);
    st_run_t *run = st_run_play(kept->target->state, state->side, input, 0, NULL);
    const bool arrived =
        state->has_camera ? camera_arrives(run, state) : pictures_arrive(kept, run);
    st_run_free(run);
    return arrived;
}

static bool may_be_fault(const kept_case_t *kept, const void *input, const verdict_t *verdict)
{
    (void)input;
    return verdict_has_cause(verdict, kept->verdict->causes[0]);
}

/* An offset means nothing in another build, but the code that lies there does. */
static bool is_fault(const kept_case_t *kept, const void *input, const verdict_t *verdict)
{
    const uint64_t identity = ((const st_kept_t *)kept->state)->identity;
    const bool is_offset = strpbrk(verdict->site, "+$");
    if (!verdict_has_same_causes(kept->verdict, verdict))
        return false;
    if ((kept->same_build || !is_offset || !identity) &&
        verdict_is_same_fault(kept->verdict, verdict))
        return true;
    if (kept->same_build || !identity)
        return false;
    json_t *evidence = record(kept->target, input, verdict);
    fields_t fields = fields_of_file(evidence, "", &(problem_t){0});
    const bool is_same = field_hash(&fields, "identity", 0) == identity;
    json_decref(evidence);
    return is_same;
}

/* The author's word is taken, and later builds are held to how that play ends. */
static json_t *adopt(const kept_case_t *kept, const void *input)
{
    const st_kept_t *state = kept->state;
    st_run_t *run = st_run_play(kept->target->state, state->side, input, 0, NULL);
    json_t *evidence = json_pack("{s:s}", "side", side_names[state->side]);
    const int spare = frames_after_fault(kept);
    record_pictures(run, MAX(run->setup.frames - spare, 1), evidence);
    st_run_free(run);
    return evidence;
}

const reach_kind_t st_reach = {.record = record,
                               .open = open_evidence,
                               .attempt = retime_attempt,
                               .arrives = arrives,
                               .is_fault = is_fault,
                               .may_be_fault = may_be_fault,
                               .borrow = retime_borrow,
                               .adopt = adopt,
                               .shift = retime_shift};
