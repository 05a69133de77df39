#include "harness/sega/emulators/builds.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/game/base_build.h"
#include "harness/sega/view.h"
#include "models/common/util.h"

bool builds_are_wanted(const json_t *settings)
{
    return json_object_get(settings, "core") && json_object_get(settings, "base");
}

bool builds_open(builds_t *builds, target_t *target, fields_t *settings, problem_t *problem)
{
    core_side_t *old = &builds->sides[OLD_BUILD], *new = &builds->sides[NEW_BUILD];
    const char *base = game_base_path(settings);
    if (!base || !file_exists(base))
        return field_refuse(settings, "base", "there is no file %s; give the core's earlier build",
                            base ? base : "");
    for (const char *const *key = (const char *const[]){"machine", "pair", "opt-in", NULL}; *key;
         key++)
        if (field_value(settings, *key))
            field_refuse(settings, *key,
                         "does not go with --base, which uses no model of ours; "
                         "choose the machine with --core-option");
    if (!core_side_start(old, base, target, settings, problem) ||
        !core_side_start(new, NULL, target, settings, problem))
        return false;
    builds->compares_frames = !old->shows_test_card || !new->shows_test_card ||
                              old->process.geometry.format == new->process.geometry.format;
    if (!new->shows_test_card)
        new->process.geometry = old->process.geometry;
    text_format(target->sides[OLD_BUILD], sizeof target->sides[0], "old build");
    text_format(target->sides[NEW_BUILD], sizeof target->sides[0], "new build");
    target->switch_count = 0;
    target->flippable = 0;
    return true;
}

void builds_close(builds_t *builds)
{
    for (int side = 0; side < 2; side++)
        core_process_stop(&builds->sides[side].process);
}

static bool run_side(builds_t *builds, int side, core_request_t request, problem_t *problem)
{
    request.plan.hashes_frames = builds->compares_frames;
    return core_process_run(&builds->sides[side].process, &request, problem);
}

bool builds_run(builds_t *builds, core_request_t request, problem_t *problem)
{
    return run_side(builds, OLD_BUILD, request, problem) &&
           run_side(builds, NEW_BUILD, request, problem);
}

static uint64_t picture_hash(const builds_t *builds, int side, int frame)
{
    const core_process_t *process = &builds->sides[side].process;
    return frame < process->outcome.frames_done ? process->job->hashes[frame] : 0;
}

/* What a build showed in a frame of the last run, from 0; or 0 if it did not get so far. */
static uint64_t frame_hash(const builds_t *builds, int side, int frame)
{
    const core_process_t *process = &builds->sides[side].process;
    return builds->compares_frames && frame < process->outcome.frames_done
               ? process->job->frame_hashes[frame]
               : picture_hash(builds, side, frame);
}

/* A scene's readings are in RAM. A game is judged by its pictures alone. */
static uint64_t hash_old_run(const builds_t *builds, const core_plan_t *plan)
{
    const core_outcome_t *outcome = &builds->sides[OLD_BUILD].process.outcome;
    uint64_t hash = plan->cue_value ? hash_bytes(outcome->ram, sizeof outcome->ram) : 0;
    for (int frame = 0; frame < outcome->frames_done; frame++)
        hash = hash_more(hash, &(uint64_t){frame_hash(builds, OLD_BUILD, frame)}, sizeof hash);
    return hash;
}

bool builds_failed(const builds_t *builds)
{
    return core_side_failed(&builds->sides[OLD_BUILD], NULL) ||
           core_side_failed(&builds->sides[NEW_BUILD], NULL);
}

/* In a new host, since what a core reads out of bounds may depend on where it was loaded. */
static bool old_build_repeats(builds_t *builds, core_request_t request, problem_t *problem)
{
    uint64_t first = hash_old_run(builds, &request.plan);
    core_process_stop(&builds->sides[OLD_BUILD].process);
    return run_side(builds, OLD_BUILD, request, problem) &&
           hash_old_run(builds, &request.plan) == first;
}

const char *builds_doubt(builds_t *builds, core_request_t request, verdicts_t *named,
                         problem_t *problem)
{
    const core_side_t *old = &builds->sides[OLD_BUILD], *new = &builds->sides[NEW_BUILD];
    if (core_side_failed(old, NULL)) {
        verdict_t note =
            verdict_make(SEVERITY_NOTE, "crash", new->process.outcome.frames_done + 1, -1);
        verdict_add_cause(&note, "both-builds-fail");
        if (named && core_side_failed(new, NULL))
            verdicts_add(named, &note);
        return "the old build crashes or hangs, so there is nothing to compare with.";
    }
    if (!old_build_repeats(builds, request, problem))
        return "the old build differs from itself; is one of its options set to random?";
    core_side_failed(new, named);
    return NULL;
}

int builds_first_changed_frame(const builds_t *builds, int frames)
{
    for (int frame = 0; frame < frames; frame++)
        if (frame_hash(builds, OLD_BUILD, frame) != frame_hash(builds, NEW_BUILD, frame))
            return frame + 1;
    return 0;
}

/* Whether the first frame that has changed differs in nothing but levels or borders. */
static bool differ_only_in_output(const builds_t *builds, int frames)
{
    const int frame = builds_first_changed_frame(builds, frames) - 1;
    return frame >= 0 &&
           picture_hash(builds, OLD_BUILD, frame) == picture_hash(builds, NEW_BUILD, frame);
}

static picture_t kept_picture(core_process_t *process, const core_plan_t *plan, int frame)
{
    if (frame > process->outcome.frames_done)
        return picture_new(VDP_WIDTH, VDP_HEIGHT);
    if (plan->takes_screenshots)
        return core_process_screenshot(process, frame - plan->first_picture);
    const core_picture_t *picture = core_process_picture(process, frame - plan->first_picture);
    return sega_picture(picture->pixels[0], picture->height);
}

static void make_equally_wide(picture_t pictures[2])
{
    picture_t *narrow = &pictures[pictures[1].width < pictures[0].width];
    picture_t wide = picture_new(MAX(pictures[0].width, pictures[1].width), narrow->height);
    picture_paste(&wide, 0, 0, narrow);
    picture_free(narrow);
    *narrow = wide;
}

void builds_show(builds_t *builds, core_request_t request, int frames, viewer_t *viewer,
                 problem_t *problem)
{
    core_plan_t *plan = &request.plan;
    if (problem_is_set(problem))
        return;
    plan->takes_screenshots = differ_only_in_output(builds, frames);
    plan->first_picture = plan->picture_count = 0;
    for (int frame = 1; frame <= frames; frame++) {
        bool wanted = frame >= viewer->first_picture && frame <= viewer->last_picture;
        if (wanted && frame >= plan->first_picture + plan->picture_count) {
            plan->first_picture = frame;
            plan->picture_count =
                plan->takes_screenshots ? CORE_MAX_SCREENSHOTS : CORE_MAX_PICTURES;
            if (!builds_run(builds, request, problem))
                return;
        }
        uint64_t hashes[2];
        picture_t pictures[2] = {{0}};
        for (int side = 0; side < 2; side++) {
            hashes[side] = frame_hash(builds, side, frame - 1);
            if (wanted)
                pictures[side] = kept_picture(&builds->sides[side].process, plan, frame);
        }
        if (wanted)
            make_equally_wide(pictures);
        viewer->show(viewer, frame, hashes, wanted ? pictures : NULL);
        picture_free(&pictures[0]);
        picture_free(&pictures[1]);
    }
}

bool builds_tell_failure(const builds_t *builds, const target_t *target, story_t *story)
{
    if (!core_side_failed(&builds->sides[NEW_BUILD], NULL))
        return false;
    core_side_tell_failure(&builds->sides[NEW_BUILD], target, story);
    story_say(story, STORY_WHAT, "The old build %s.",
              core_side_failed(&builds->sides[OLD_BUILD], NULL)
                  ? "fails here too, so this is not new"
                  : "plays this to its end");
    return true;
}

void builds_tell(const builds_t *builds, int frames, story_t *story)
{
    if (differ_only_in_output(builds, frames))
        story_say(story, STORY_WHAT,
                  "Both builds draw the same picture in the console's 64 colours. What has changed "
                  "is the exact shade of a colour, the border or the size of the frame.");
    story_say(story, STORY_ADVICE,
              "If you meant this change, make the new build your base. To see which build is "
              "right, `twinbeam export` makes this case a file to run on a console.");
}
