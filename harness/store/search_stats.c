#include "harness/store/search_stats.h"

#include <string.h>

#include "harness/store/sample.h"
#include "models/common/util.h"

search_stats_t stats_new(const char *fuzzer, uint64_t seed, uint64_t first_run)
{
    search_stats_t stats = {.seed = seed, .first_run = first_run};
    text_format(stats.fuzzer, sizeof stats.fuzzer, "%s", fuzzer);
    stats.doubts = json_object();
    stats.reached = json_object();
    stats.sightings = json_object();
    stats.sampled = json_object();
    return stats;
}

search_stats_t stats_clone(const search_stats_t *stats)
{
    search_stats_t clone = *stats;
    clone.doubts = json_deep_copy(stats->doubts);
    clone.reached = json_deep_copy(stats->reached);
    clone.sightings = json_deep_copy(stats->sightings);
    clone.sampled = json_deep_copy(stats->sampled);
    return clone;
}

void stats_free(search_stats_t *stats)
{
    json_decref(stats->doubts);
    json_decref(stats->reached);
    json_decref(stats->sightings);
    json_decref(stats->sampled);
    *stats = (search_stats_t){0};
}

int stats_compare_search(const search_stats_t *a, const search_stats_t *b)
{
    if (a->seed != b->seed)
        return ORDER_OF(a->seed, b->seed);
    if (a->first_run != b->first_run)
        return ORDER_OF(a->first_run, b->first_run);
    return strcmp(a->fuzzer, b->fuzzer);
}

sighting_t stats_sighting(const search_stats_t *stats, const char *id)
{
    const json_t *entry = json_object_get(stats->sightings, id);
    return (sighting_t){json_count_at(entry, "count"), json_count_at(entry, "first_run"),
                        json_count_at(entry, "first_milliseconds")};
}

void stats_note_sighting(search_stats_t *stats, const char *id, sighting_t sighting)
{
    uint64_t more = sighting.count;
    if (json_object_get(stats->sightings, id)) {
        sighting = stats_sighting(stats, id);
        sighting.count += more;
    }
    json_object_set_new(stats->sightings, id,
                        json_pack("{s:I, s:I, s:I}", "count", (json_int_t)sighting.count,
                                  "first_run", (json_int_t)sighting.first_run, "first_milliseconds",
                                  (json_int_t)sighting.first_milliseconds));
}

/* The moment whose neighbours are nearest each other, for their age: early ones stay dense,
   because that is when most happens. */
static size_t least_telling_moment(const search_stats_t *stats)
{
    size_t least = 1;
    uint64_t least_gap = UINT64_MAX;
    for (size_t i = 1; i + 1 < stats->moment_count; i++) {
        const stats_point_t *moment = &stats->history[i];
        uint64_t gap = (moment[1].milliseconds - moment[-1].milliseconds) * 1000 / (i + 10);
        if (gap < least_gap) {
            least = i;
            least_gap = gap;
        }
    }
    return least;
}

void stats_rename(search_stats_t *stats, const json_t *new_ids)
{
    const search_stats_t before = *stats;
    stats->sightings = json_object();
    const char *id;
    json_t *entry;
    json_object_foreach (before.sightings, id, entry) {
        const char *new_id =
            sample_key_is_rough(id) ? id : json_string_value(json_object_get(new_ids, id));
        if (new_id)
            stats_note_sighting(stats, new_id, stats_sighting(&before, id));
    }
    json_decref(before.sightings);
    json_object_foreach (stats->sampled, id, entry) {
        const char *old = json_string_value(json_object_get(entry, "finding"));
        json_object_set(entry, "finding", json_object_get(new_ids, old ? old : ""));
    }
}

void stats_record(search_stats_t *stats, stats_point_t moment)
{
    if (stats->moment_count == STATS_MAX_MOMENTS) {
        size_t least = least_telling_moment(stats);
        stats->moment_count--;
        memmove(&stats->history[least], &stats->history[least + 1],
                (stats->moment_count - least) * sizeof moment);
    }
    stats->history[stats->moment_count++] = moment;
}

void stats_doubt(search_stats_t *stats, const char *doubt, uint64_t runs)
{
    runs += json_count_at(stats->doubts, doubt);
    json_object_set_new(stats->doubts, doubt, json_integer((json_int_t)runs));
}

void stats_add_work(search_stats_t *stats, const search_stats_t *more)
{
    const char *doubt;
    json_t *runs;
    json_object_foreach (more->doubts, doubt, runs)
        stats_doubt(stats, doubt, (uint64_t)json_integer_value(runs));
    stats->lost += more->lost;
    stats->runs += more->runs;
    stats->frames.drawn_twice += more->frames.drawn_twice;
    stats->frames.drawn_once += more->frames.drawn_once;
    stats->frames.reused += more->frames.reused;
    stats->frames.explored += more->frames.explored;
    json_object_update(stats->reached, more->reached);
}

void stats_add(search_stats_t *stats, const search_stats_t *later)
{
    stats_point_t last =
        stats->moment_count ? stats->history[stats->moment_count - 1] : (stats_point_t){0};
    for (size_t i = 0; i < later->moment_count; i++) {
        stats_point_t moment = later->history[i];
        stats_record(stats,
                     (stats_point_t){stats->milliseconds + moment.milliseconds,
                                     stats->runs + moment.runs, MAX(last.coverage, moment.coverage),
                                     MAX(last.findings, moment.findings)});
    }
    const char *id;
    json_t *entry;
    json_object_foreach (later->sightings, id, entry) {
        sighting_t sighting = stats_sighting(later, id);
        sighting.first_milliseconds += stats->milliseconds;
        stats_note_sighting(stats, id, sighting);
    }
    stats_add_work(stats, later);
    stats->milliseconds += later->milliseconds;
    stats->unexplained += later->unexplained;
    stats->unexplained_shrunk += later->unexplained_shrunk;
}

json_t *frame_counts_to_json(frame_counts_t frames)
{
    return json_pack("{s:I, s:I, s:I, s:o*}", "drawn_twice", (json_int_t)frames.drawn_twice,
                     "drawn_once", (json_int_t)frames.drawn_once, "reused",
                     (json_int_t)frames.reused, "explored",
                     frames.explored ? json_integer((json_int_t)frames.explored) : NULL);
}

json_t *stats_history_to_json(const search_stats_t *stats)
{
    json_t *history = json_array();
    for (size_t i = 0; i < stats->moment_count; i++) {
        const stats_point_t *moment = &stats->history[i];
        json_array_append_new(history, json_pack("{s:I, s:I, s:I, s:I}", "milliseconds",
                                                 (json_int_t)moment->milliseconds, "runs",
                                                 (json_int_t)moment->runs, "coverage",
                                                 (json_int_t)moment->coverage, "findings",
                                                 (json_int_t)moment->findings));
    }
    return history;
}

json_t *stats_to_json(const search_stats_t *stats)
{
    json_t *json = json_pack(
        "{s:s, s:I, s:I, s:I, s:I, s:I, s:I, s:o, s:O, s:O, s:O, s:o}", "fuzzer", stats->fuzzer,
        "seed", (json_int_t)stats->seed, "first_run", (json_int_t)stats->first_run, "runs",
        (json_int_t)stats->runs, "milliseconds", (json_int_t)stats->milliseconds, "unexplained",
        (json_int_t)stats->unexplained, "unexplained_shrunk", (json_int_t)stats->unexplained_shrunk,
        "frames", frame_counts_to_json(stats->frames), "reached", stats->reached, "sightings",
        stats->sightings, "sampled", stats->sampled, "history", stats_history_to_json(stats));
    if (json_object_size(stats->doubts) > 0)
        json_object_set(json, "doubts", stats->doubts);
    if (stats->lost > 0)
        json_object_set_new(json, "lost", json_integer((json_int_t)stats->lost));
    if (stats->stopped)
        json_object_set_new(json, "stopped", json_true());
    return json;
}

static uint64_t field_figure(fields_t *fields, const char *key)
{
    return (uint64_t)field_number(fields, key, 0, INT64_MAX, 0);
}

static void read_history(fields_t *fields, search_stats_t *stats)
{
    stats->moment_count = field_count(fields, "history", STATS_MAX_MOMENTS);
    for (size_t i = 0; i < stats->moment_count; i++) {
        fields_t item = field_item(fields, "history", i);
        stats->history[i].milliseconds = field_figure(&item, "milliseconds");
        stats->history[i].runs = field_figure(&item, "runs");
        stats->history[i].coverage = field_figure(&item, "coverage");
        stats->history[i].findings = field_figure(&item, "findings");
        fields_close(&item);
    }
}

static void read_tables(fields_t *fields, search_stats_t *stats)
{
    const char *key;
    json_t *entry;
    json_object_update(stats->reached, field_object(fields, "reached").object);
    fields_t doubts = field_object(fields, "doubts");
    json_object_foreach (doubts.object, key, entry) {
        fields_t outer = doubts; /* which can note only so many keys as read */
        stats_doubt(stats, key, field_figure(&outer, key));
    }
    json_t *sightings = field_object(fields, "sightings").object;
    json_object_foreach (sightings, key, entry) {
        fields_t outer = field_object(fields, "sightings"), item = field_object(&outer, key);
        sighting_t sighting = {.count = field_figure(&item, "count")};
        sighting.first_run = field_figure(&item, "first_run");
        sighting.first_milliseconds = field_figure(&item, "first_milliseconds");
        fields_close(&item);
        stats_note_sighting(stats, key, sighting);
    }
    json_t *sampled = field_object(fields, "sampled").object;
    json_object_foreach (sampled, key, entry) {
        fields_t outer = field_object(fields, "sampled"), item = field_object(&outer, key);
        field_figure(&item, "run");
        field_require(&item, "finding");
        field_text(&item, "finding", NULL);
        if (fields_close(&item))
            json_object_set(stats->sampled, key, entry);
    }
}

search_stats_t stats_from_fields(fields_t *fields)
{
    search_stats_t stats = stats_new(field_text(fields, "fuzzer", ""), 0, 0);
    stats.seed = field_figure(fields, "seed");
    stats.first_run = field_figure(fields, "first_run");
    stats.runs = field_figure(fields, "runs");
    stats.milliseconds = field_figure(fields, "milliseconds");
    stats.unexplained = field_figure(fields, "unexplained");
    stats.unexplained_shrunk = field_figure(fields, "unexplained_shrunk");
    stats.lost = field_figure(fields, "lost");
    stats.stopped = field_flag(fields, "stopped", false);
    fields_t frames = field_object(fields, "frames");
    stats.frames.drawn_twice = field_figure(&frames, "drawn_twice");
    stats.frames.drawn_once = field_figure(&frames, "drawn_once");
    stats.frames.reused = field_figure(&frames, "reused");
    stats.frames.explored = field_figure(&frames, "explored");
    fields_close(&frames);
    read_tables(fields, &stats);
    read_history(fields, &stats);
    return stats;
}
