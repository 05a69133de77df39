#include "harness/campaign/status.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "models/common/util.h"

/* In milliseconds. A log's lines grow rarer, so that a night makes a page or two. */
enum { LIVE_INTERVAL = 250, FIRST_LOG_INTERVAL = 10000, LAST_LOG_INTERVAL = 300000 };

status_line_t status_line_new(void)
{
    const char *terminal = getenv("TERM");
    bool live = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    return (status_line_t){.live = live, .due = live ? LIVE_INTERVAL : FIRST_LOG_INTERVAL / 2};
}

bool status_is_due(const status_line_t *line, uint64_t milliseconds)
{
    return milliseconds >= line->due;
}

static void describe(char *text, size_t size, const campaign_progress_t *progress)
{
    if (progress->milliseconds_left >= 0)
        text_format(text, size, "%s left", duration_text(progress->milliseconds_left + 500).text);
    else
        text_format(text, size, "%ju%%",
                    (uintmax_t)(progress->runs * 100 / MAX(progress->runs_wanted, 1)));
    double rate = (double)progress->runs_this_sitting * 1000 / (double)progress->milliseconds;
    text_append(text, size, ", %ju run%s (%.*f/s), coverage %zu, %zu bug%s, %zu note%s",
                (uintmax_t)progress->runs, text_plural(progress->runs), rate < 10, rate,
                progress->coverage, progress->bugs, text_plural(progress->bugs), progress->notes,
                text_plural(progress->notes));
    if (progress->shrinking > 0)
        text_append(text, size, ", shrinking %zu", progress->shrinking);
    if (progress->since_discovery >= 0)
        text_append(text, size, ", last %s ago", duration_text(progress->since_discovery).text);
}

void status_show(status_line_t *line, campaign_progress_t progress)
{
    char text[200];
    describe(text, sizeof text, &progress);
    if (line->live) {
        struct winsize window = {0};
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
        fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : (int)sizeof text, text);
        line->visible = true;
        line->due = progress.milliseconds + LIVE_INTERVAL;
    } else {
        fprintf(stderr, "%s\n", text);
        line->due = progress.milliseconds +
                    CLAMP(progress.milliseconds / 5, FIRST_LOG_INTERVAL, LAST_LOG_INTERVAL);
    }
}

void status_clear(status_line_t *line)
{
    if (line->visible)
        fputs("\r\033[K", stderr);
    line->visible = false;
}

duration_text_t duration_text(uint64_t milliseconds)
{
    duration_text_t duration;
    uintmax_t seconds = milliseconds / 1000, minutes = seconds / 60;
    if (minutes == 0)
        text_format(duration.text, sizeof duration.text, "%jus", seconds);
    else if (minutes < 60)
        text_format(duration.text, sizeof duration.text, "%jum%02jus", minutes, seconds % 60);
    else
        text_format(duration.text, sizeof duration.text, "%juh%02jum", minutes / 60, minutes % 60);
    return duration;
}

uint64_t duration_parse(const char *text)
{
    static const char units[] = "smhd";
    static const double unit_seconds[] = {1, 60, 3600, 86400}, most_seconds = 366 * 86400.0;
    double seconds = 0;
    for (const char *part = text; *part;) {
        char *end;
        double number = strtod(part, &end);
        if (end == part || end != part + strspn(part, "0123456789."))
            return 0;
        /* Only a lone number may leave out its unit. */
        const char *unit = *end ? strchr(units, tolower((unsigned char)*end++)) : NULL;
        if (!unit && (part != text || !isdigit((unsigned char)end[-1])))
            return 0;
        seconds += number * (unit ? unit_seconds[unit - units] : 1);
        part = end;
    }
    return seconds <= most_seconds ? (uint64_t)(seconds * 1000) : 0;
}
