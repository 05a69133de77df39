#include "harness/campaign/tally.h"

#include <string.h>

#include "harness/campaign/sample.h"
#include "models/common/util.h"

tally_t tally_new(const char *fuzzer, uint64_t seed, uint64_t first_run)
{
    tally_t tally = {.seed = seed, .first_run = first_run};
    text_format(tally.fuzzer, sizeof tally.fuzzer, "%s", fuzzer);
    tally.doubts = json_object();
    tally.reached = json_object();
    tally.sightings = json_object();
    tally.sampled = json_object();
    return tally;
}

tally_t tally_clone(const tally_t *tally)
{
    tally_t clone = *tally;
    clone.doubts = json_deep_copy(tally->doubts);
    clone.reached = json_deep_copy(tally->reached);
    clone.sightings = json_deep_copy(tally->sightings);
    clone.sampled = json_deep_copy(tally->sampled);
    return clone;
}

void tally_free(tally_t *tally)
{
    json_decref(tally->doubts);
    json_decref(tally->reached);
    json_decref(tally->sightings);
    json_decref(tally->sampled);
    *tally = (tally_t){0};
}

int tally_compare_search(const tally_t *a, const tally_t *b)
{
    if (a->seed != b->seed)
        return ORDER_OF(a->seed, b->seed);
    if (a->first_run != b->first_run)
        return ORDER_OF(a->first_run, b->first_run);
    return strcmp(a->fuzzer, b->fuzzer);
}

sighting_t tally_sighting(const tally_t *tally, const char *id)
{
    const json_t *entry = json_object_get(tally->sightings, id);
    return (sighting_t){json_count_at(entry, "count"), json_count_at(entry, "first_run"),
                        json_count_at(entry, "first_milliseconds")};
}

void tally_sight(tally_t *tally, const char *id, sighting_t sighting)
{
    uint64_t more = sighting.count;
    if (json_object_get(tally->sightings, id)) {
        sighting = tally_sighting(tally, id);
        sighting.count += more;
    }
    json_object_set_new(tally->sightings, id,
                        json_pack("{s:I, s:I, s:I}", "count", (json_int_t)sighting.count,
                                  "first_run", (json_int_t)sighting.first_run, "first_milliseconds",
                                  (json_int_t)sighting.first_milliseconds));
}

/* The moment whose neighbours are nearest each other, for their age: early ones stay dense,
   because that is when most happens. */
static size_t least_telling_moment(const tally_t *tally)
{
    size_t least = 1;
    uint64_t least_gap = UINT64_MAX;
    for (size_t i = 1; i + 1 < tally->moment_count; i++) {
        const moment_t *moment = &tally->history[i];
        uint64_t gap = (moment[1].milliseconds - moment[-1].milliseconds) * 1000 / (i + 10);
        if (gap < least_gap) {
            least = i;
            least_gap = gap;
        }
    }
    return least;
}

void tally_rename(tally_t *tally, const json_t *new_ids)
{
    const tally_t before = *tally;
    tally->sightings = json_object();
    const char *id;
    json_t *entry;
    json_object_foreach (before.sightings, id, entry) {
        const char *new_id =
            sample_key_is_rough(id) ? id : json_string_value(json_object_get(new_ids, id));
        if (new_id)
            tally_sight(tally, new_id, tally_sighting(&before, id));
    }
    json_decref(before.sightings);
    json_object_foreach (tally->sampled, id, entry) {
        const char *old = json_string_value(json_object_get(entry, "finding"));
        json_object_set(entry, "finding", json_object_get(new_ids, old ? old : ""));
    }
}

void tally_record(tally_t *tally, moment_t moment)
{
    if (tally->moment_count == TALLY_MAX_MOMENTS) {
        size_t least = least_telling_moment(tally);
        tally->moment_count--;
        memmove(&tally->history[least], &tally->history[least + 1],
                (tally->moment_count - least) * sizeof moment);
    }
    tally->history[tally->moment_count++] = moment;
}

void tally_doubt(tally_t *tally, const char *doubt, uint64_t runs)
{
    runs += json_count_at(tally->doubts, doubt);
    json_object_set_new(tally->doubts, doubt, json_integer((json_int_t)runs));
}

void tally_add_work(tally_t *tally, const tally_t *more)
{
    const char *doubt;
    json_t *runs;
    json_object_foreach (more->doubts, doubt, runs)
        tally_doubt(tally, doubt, (uint64_t)json_integer_value(runs));
    tally->lost += more->lost;
    tally->runs += more->runs;
    tally->frames.drawn_twice += more->frames.drawn_twice;
    tally->frames.drawn_once += more->frames.drawn_once;
    tally->frames.reused += more->frames.reused;
    json_object_update(tally->reached, more->reached);
}

void tally_add(tally_t *tally, const tally_t *later)
{
    moment_t last = tally->moment_count ? tally->history[tally->moment_count - 1] : (moment_t){0};
    for (size_t i = 0; i < later->moment_count; i++) {
        moment_t moment = later->history[i];
        tally_record(tally,
                     (moment_t){tally->milliseconds + moment.milliseconds,
                                tally->runs + moment.runs, MAX(last.coverage, moment.coverage),
                                MAX(last.findings, moment.findings)});
    }
    const char *id;
    json_t *entry;
    json_object_foreach (later->sightings, id, entry) {
        sighting_t sighting = tally_sighting(later, id);
        sighting.first_milliseconds += tally->milliseconds;
        tally_sight(tally, id, sighting);
    }
    tally_add_work(tally, later);
    tally->milliseconds += later->milliseconds;
    tally->unexplained += later->unexplained;
    tally->unexplained_shrunk += later->unexplained_shrunk;
}

json_t *frame_counts_to_json(frame_counts_t frames)
{
    return json_pack("{s:I, s:I, s:I}", "drawn_twice", (json_int_t)frames.drawn_twice, "drawn_once",
                     (json_int_t)frames.drawn_once, "reused", (json_int_t)frames.reused);
}

json_t *tally_history_to_json(const tally_t *tally)
{
    json_t *history = json_array();
    for (size_t i = 0; i < tally->moment_count; i++) {
        const moment_t *moment = &tally->history[i];
        json_array_append_new(history, json_pack("{s:I, s:I, s:I, s:I}", "milliseconds",
                                                 (json_int_t)moment->milliseconds, "runs",
                                                 (json_int_t)moment->runs, "coverage",
                                                 (json_int_t)moment->coverage, "findings",
                                                 (json_int_t)moment->findings));
    }
    return history;
}

json_t *tally_to_json(const tally_t *tally)
{
    json_t *json = json_pack(
        "{s:s, s:I, s:I, s:I, s:I, s:I, s:I, s:o, s:O, s:O, s:O, s:o}", "fuzzer", tally->fuzzer,
        "seed", (json_int_t)tally->seed, "first_run", (json_int_t)tally->first_run, "runs",
        (json_int_t)tally->runs, "milliseconds", (json_int_t)tally->milliseconds, "unexplained",
        (json_int_t)tally->unexplained, "unexplained_shrunk", (json_int_t)tally->unexplained_shrunk,
        "frames", frame_counts_to_json(tally->frames), "reached", tally->reached, "sightings",
        tally->sightings, "sampled", tally->sampled, "history", tally_history_to_json(tally));
    if (json_object_size(tally->doubts) > 0)
        json_object_set(json, "doubts", tally->doubts);
    if (tally->lost > 0)
        json_object_set_new(json, "lost", json_integer((json_int_t)tally->lost));
    if (tally->stopped)
        json_object_set_new(json, "stopped", json_true());
    return json;
}

static uint64_t field_figure(fields_t *fields, const char *key)
{
    return (uint64_t)field_number(fields, key, 0, INT64_MAX, 0);
}

static void read_history(fields_t *fields, tally_t *tally)
{
    tally->moment_count = field_count(fields, "history", TALLY_MAX_MOMENTS);
    for (size_t i = 0; i < tally->moment_count; i++) {
        fields_t item = field_item(fields, "history", i);
        tally->history[i].milliseconds = field_figure(&item, "milliseconds");
        tally->history[i].runs = field_figure(&item, "runs");
        tally->history[i].coverage = field_figure(&item, "coverage");
        tally->history[i].findings = field_figure(&item, "findings");
        fields_close(&item);
    }
}

static void read_tables(fields_t *fields, tally_t *tally)
{
    const char *key;
    json_t *entry;
    json_object_update(tally->reached, field_object(fields, "reached").object);
    fields_t doubts = field_object(fields, "doubts");
    json_object_foreach (doubts.object, key, entry) {
        fields_t outer = doubts; /* which can note only so many keys as read */
        tally_doubt(tally, key, field_figure(&outer, key));
    }
    json_t *sightings = field_object(fields, "sightings").object;
    json_object_foreach (sightings, key, entry) {
        fields_t outer = field_object(fields, "sightings"), item = field_object(&outer, key);
        sighting_t sighting = {.count = field_figure(&item, "count")};
        sighting.first_run = field_figure(&item, "first_run");
        sighting.first_milliseconds = field_figure(&item, "first_milliseconds");
        fields_close(&item);
        tally_sight(tally, key, sighting);
    }
    json_t *sampled = field_object(fields, "sampled").object;
    json_object_foreach (sampled, key, entry) {
        fields_t outer = field_object(fields, "sampled"), item = field_object(&outer, key);
        field_figure(&item, "run");
        field_require(&item, "finding");
        field_text(&item, "finding", NULL);
        if (fields_close(&item))
            json_object_set(tally->sampled, key, entry);
    }
}

tally_t tally_from_fields(fields_t *fields)
{
    tally_t tally = tally_new(field_text(fields, "fuzzer", ""), 0, 0);
    tally.seed = field_figure(fields, "seed");
    tally.first_run = field_figure(fields, "first_run");
    tally.runs = field_figure(fields, "runs");
    tally.milliseconds = field_figure(fields, "milliseconds");
    tally.unexplained = field_figure(fields, "unexplained");
    tally.unexplained_shrunk = field_figure(fields, "unexplained_shrunk");
    tally.lost = field_figure(fields, "lost");
    tally.stopped = field_flag(fields, "stopped", false);
    fields_t frames = field_object(fields, "frames");
    tally.frames.drawn_twice = field_figure(&frames, "drawn_twice");
    tally.frames.drawn_once = field_figure(&frames, "drawn_once");
    tally.frames.reused = field_figure(&frames, "reused");
    fields_close(&frames);
    read_tables(fields, &tally);
    read_history(fields, &tally);
    return tally;
}
