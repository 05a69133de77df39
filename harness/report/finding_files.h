/* What people get for one finding: a picture, an animation and a few sentences. */
#ifndef HARNESS_REPORT_FINDING_FILES_H
#define HARNESS_REPORT_FINDING_FILES_H

#include "harness/core/target.h"

#define FINDING_PICTURE "picture.png"
#define FINDING_TEXT "finding.txt"
#define FINDING_STORY "story.json"
#define STORY_FORMAT "twinbeam-story"

enum { STORY_VERSION = 1 };

/* A PNG of both sides and their difference. In this and the next, the verdict and the story are
   null for a case that shows nothing. */
bool finding_save_picture(const char *path, target_t *target, const void *input,
                          const verdict_t *verdict, const story_t *story, problem_t *problem);
/* A GIF of both sides, from seconds before the verdict to seconds after it or the input's end. */
bool finding_save_animation(const char *path, target_t *target, const void *input,
                            const verdict_t *verdict, const story_t *story, problem_t *problem);

/* The story in sentences, then the command that replays it unless `case_path` is null. */
void finding_print(FILE *stream, const verdict_t *verdict, const story_t *story,
                   const char *case_path);

/* Writes, into the folder that holds the finding's case.json: the picture, the text, the story's
   figures, and last FINDING_STORY, which with the pictures that it names is all that triage needs
   to show the finding without running it. No file depends on the folder's name. */
bool finding_save_files(const char *folder, target_t *target, const void *input,
                        const verdict_t *verdict, problem_t *problem);

#endif
