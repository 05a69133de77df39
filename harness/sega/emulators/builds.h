/* Two builds of one libretro core, given the same cartridges: --base as side A, --core as side B.
   No model stands between them, so everything that they show is compared. */
#ifndef HARNESS_SEGA_EMULATORS_BUILDS_H
#define HARNESS_SEGA_EMULATORS_BUILDS_H

#include "harness/sega/emulators/core_side.h"

/* clang-format off */
#define BUILDS_OPTIONS \
    CORE_FILE_OPTIONS, \
    {"base", OPTION_FILES, "OLD", "compare with this earlier build of the core"}, \
    CORE_TIMEOUT_OPTION, \
    SEGA_PAL_OPTION
/* clang-format on */

enum { OLD_BUILD, NEW_BUILD };

typedef struct {
    core_side_t sides[2];
    /* False if the pixel format has changed, so that only the console's 64 colours compare. */
    bool compares_frames;
} builds_t;

bool builds_are_wanted(const json_t *settings);
/* Close them whatever this gives. */
bool builds_open(builds_t *builds, target_t *target, fields_t *settings, problem_t *problem);
void builds_close(builds_t *builds);

/* Each build's run stays in its process. */
bool builds_run(builds_t *builds, core_request_t request, problem_t *problem);
/* Among that many frames of the last run, counting from 1; or 0. */
int builds_first_changed_frame(const builds_t *builds, int frames);
bool builds_failed(const builds_t *builds);
/* After a run in which a build failed or the two differ. Names a crash or a hang in `named`, which
   may be null. Gives the reason why the run says nothing against the new build, or null. */
const char *builds_doubt(builds_t *builds, core_request_t request, verdicts_t *named,
                         problem_t *problem);
/* Shows the first `frames` of a request. The pictures are the console's, unless those are alike
   where the frames as the builds send them are not. */
void builds_show(builds_t *builds, core_request_t request, int frames, viewer_t *viewer,
                 problem_t *problem);
/* If the new build failed in the last run, says how and gives true. */
bool builds_tell_failure(const builds_t *builds, const target_t *target, story_t *story);
void builds_tell(const builds_t *builds, int frames, story_t *story);

#endif
