/* The settings of a scroll target, from the command line, a case file or an engine's declaration.
 */
#ifndef HARNESS_ATARI_SCROLLER_SETTINGS_H
#define HARNESS_ATARI_SCROLLER_SETTINGS_H

#include "harness/base/fields.h"
#include "harness/base/option.h"
#include "models/scroll/scroller.h"

#define TARGET_GHOST "scroll-ghost"
#define TARGET_FIXED "scroll-fixed"

extern const option_t scroll_options[];

/* The limits of the play. Each reader changes only what the fields mention. */
void read_rules(fields_t *fields, rules_t *rules);
/* `text` is "key=value key=value", and `origin` the engine that declares it. */
bool read_declared_rules(const char *text, const char *origin, rules_t *rules, problem_t *problem);
/* The design and the guard of a bundled target. Refuses a layout that does not fit in ST RAM. */
void read_design(fields_t *fields, const char *target, design_t *design, rules_t *rules);

#endif
