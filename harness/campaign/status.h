/* Progress on stderr: one line that is rewritten on a terminal, plain lines in a log. */
#ifndef HARNESS_CAMPAIGN_STATUS_H
#define HARNESS_CAMPAIGN_STATUS_H

#include "harness/base/text.h"

typedef struct {
    bool live;    /* stderr is a terminal */
    bool visible; /* the cursor is at the end of a status */
    uint64_t due; /* in milliseconds of the sitting */
} status_line_t;

typedef struct {
    uint64_t milliseconds;
    int64_t milliseconds_left, since_discovery; /* -1 where there is none */
    uint64_t runs, runs_wanted, runs_this_sitting;
    size_t coverage, bugs, notes, shrinking;
} campaign_progress_t;

typedef struct {
    char text[24];
} duration_text_t;

status_line_t status_line_new(void);
bool status_is_due(const status_line_t *line, uint64_t milliseconds);
void status_show(status_line_t *line, campaign_progress_t progress);
/* Makes way for another line. */
void status_clear(status_line_t *line);

/* "45s", "3m05s", "8h00m" */
duration_text_t duration_text(uint64_t milliseconds);
/* "90", "90s", "1.5m", "8h", "2d", "1h30m"; 0 for anything else. */
uint64_t duration_parse(const char *text);

#endif
