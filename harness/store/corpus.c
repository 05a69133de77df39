#include "harness/store/corpus.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/core/input.h"
#include "harness/store/visits_file.h"
#include "models/common/util.h"

enum { DISK_BLOCK = 4096 };

static const char inputs_name[] = "corpus", features_name[] = "features";

static char *entry_path(const char *folder, const char *part, uint64_t hash)
{
    return text_new("%s/%s/%s", folder, part, hash_text(hash).digits);
}

static uint8_t *read_part(const char *folder, const char *part, uint64_t hash, size_t *size)
{
    char *path = entry_path(folder, part, hash);
    uint8_t *bytes = file_read(path, CORPUS_MAX_INPUT, size, &(problem_t){0});
    free(path);
    return bytes;
}

uint8_t *corpus_read(const char *folder, uint64_t hash, size_t *size)
{
    uint8_t *bytes = read_part(folder, inputs_name, hash, size);
    if (bytes && hash_bytes(bytes, *size) == hash)
        return bytes;
    free(bytes);
    return NULL;
}

/* The caller frees the items. */
static feature_list_t read_features(const char *folder, uint64_t hash)
{
    reader_t reader = {0};
    uint8_t *bytes = read_part(folder, features_name, hash, &reader.size);
    size_t count = bytes ? MIN(reader.size / 2, FEATURE_COUNT) : 0;
    uint16_t *items = allocate(count + 1, sizeof *items);
    reader.bytes = bytes;
    for (size_t i = 0; i < count; i++)
        items[i] = read_u16(&reader);
    free(bytes);
    return (feature_list_t){items, count};
}

static bool write_part(const char *folder, const char *part, uint64_t hash, const uint8_t *bytes,
                       size_t size, problem_t *problem)
{
    char *path = entry_path(folder, part, hash), *parent = path_folder(path);
    char *draft = path_join(parent, ".draft");
    FILE *stream = file_exists(parent) || folder_make(parent, problem) ? fopen(draft, "wbe") : NULL;
    bool written = stream && fwrite(bytes, 1, size, stream) == size;
    if (!stream || fclose(stream) != 0 || !written || rename(draft, path) != 0) {
        written = problem_set(problem, "%s: cannot write: %s; check the folder and the free space",
                              path, strerror(errno));
        unlink(draft);
    }
    free(draft);
    free(parent);
    free(path);
    return written;
}

static void remove_entry(const char *folder, uint64_t hash)
{
    const char *const parts[] = {inputs_name, features_name};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char *path = entry_path(folder, parts[i], hash);
        unlink(path);
        free(path);
    }
}

static size_t disk_bytes_of(const corpus_entry_t *entry)
{
    return (entry->size / DISK_BLOCK + entry->feature_count * 2 / DISK_BLOCK + 2) * DISK_BLOCK;
}

static bool is_smaller(const corpus_entry_t *a, const corpus_entry_t *b)
{
    return a->size != b->size ? a->size < b->size : a->hash < b->hash;
}

/* The count of entries, if it is not listed. */
static size_t index_of(const corpus_t *corpus, uint64_t hash)
{
    size_t index = 0;
    while (index < corpus->count && corpus->entries[index].hash != hash)
        index++;
    return index;
}

/* Lists an entry, or measures a listed one anew, and hands it the features that it wins. */
static corpus_entry_t *enter(corpus_t *corpus, uint64_t hash, size_t size, feature_list_t features)
{
    size_t index = index_of(corpus, hash);
    if (index == corpus->count) {
        corpus->entries = reallocate(corpus->entries, ++corpus->count, sizeof *corpus->entries);
        corpus->entries[index] = (corpus_entry_t){.hash = hash, .size = size};
    } else {
        corpus->disk_bytes -= disk_bytes_of(&corpus->entries[index]);
    }
    corpus_entry_t *entry = &corpus->entries[index];
    entry->feature_count = features.count;
    corpus->disk_bytes += disk_bytes_of(entry);
    for (size_t i = 0; i < features.count; i++) {
        uint32_t *owner = &corpus->owners[features.items[i]];
        if (*owner && !is_smaller(entry, &corpus->entries[*owner - 1]))
            continue;
        if (*owner)
            corpus->entries[*owner - 1].owned--;
        else
            corpus->coverage++;
        *owner = (uint32_t)index + 1;
        entry->owned++;
    }
    return entry;
}

/* The hashes that name files in a folder's corpus, in order. The caller frees them. */
static uint64_t *list_hashes(const char *folder, size_t *count)
{
    char *path = path_join(folder, inputs_name);
    json_t *names = folder_list(path), *name;
    uint64_t *hashes = allocate(json_array_size(names) + 1, sizeof *hashes);
    size_t index;
    *count = 0;
    json_array_foreach (names, index, name) {
        hashes[*count] = strtoull(json_string_value(name), NULL, 16);
        *count += strcmp(hash_text(hashes[*count]).digits, json_string_value(name)) == 0;
    }
    json_decref(names);
    free(path);
    return hashes;
}

/* Of a file that does not hold what its name says. One with contents and no features beside it may
   be somebody's own. */
static bool is_damaged_entry(const char *folder, uint64_t hash)
{
    char *input = entry_path(folder, inputs_name, hash);
    char *features = entry_path(folder, features_name, hash);
    bool is_entry = file_exists(features) || !file_has_contents(input);
    free(features);
    free(input);
    return is_entry;
}

static void load(corpus_t *corpus)
{
    size_t count, size;
    uint64_t *hashes = list_hashes(corpus->folder, &count);
    corpus->count = corpus->coverage = corpus->disk_bytes = 0;
    memset(corpus->owners, 0, sizeof corpus->owners);
    for (size_t i = 0; i < count; i++) {
        uint8_t *bytes = corpus_read(corpus->folder, hashes[i], &size);
        feature_list_t features = read_features(corpus->folder, hashes[i]);
        if (bytes)
            enter(corpus, hashes[i], size, features);
        else if (is_damaged_entry(corpus->folder, hashes[i]))
            remove_entry(corpus->folder, hashes[i]);
        free((void *)features.items);
        free(bytes);
    }
    free(hashes);
}

size_t corpus_coverage(const char *folder)
{
    size_t count, coverage = 0;
    uint64_t *hashes = list_hashes(folder, &count);
    bool *seen = allocate(UINT16_MAX + 1, sizeof *seen);
    for (size_t i = 0; i < count; i++) {
        const feature_list_t features = read_features(folder, hashes[i]);
        for (size_t j = 0; j < features.count; j++) {
            coverage += !seen[features.items[j]];
            seen[features.items[j]] = true;
        }
        free((void *)features.items);
    }
    free(seen);
    free(hashes);
    return coverage;
}

corpus_t *corpus_open(const char *folder)
{
    corpus_t *corpus = allocate(1, sizeof *corpus);
    corpus->folder = text_new("%s", folder);
    load(corpus);
    return corpus;
}

void corpus_close(corpus_t *corpus)
{
    if (!corpus)
        return;
    free(corpus->entries);
    free(corpus->folder);
    free(corpus);
}

bool corpus_add(corpus_t *corpus, const uint8_t *bytes, size_t size, feature_list_t features,
                problem_t *problem)
{
    uint64_t hash = hash_bytes(bytes, size);
    if (enter(corpus, hash, size, features)->owned == 0 && features.count > 0)
        return true;
    writer_t writer = {.bytes = allocate(features.count + 1, 2), .capacity = features.count * 2};
    for (size_t i = 0; i < features.count; i++)
        write_u16(&writer, features.items[i]);
    bool written =
        write_part(corpus->folder, inputs_name, hash, bytes, size, problem) &&
        write_part(corpus->folder, features_name, hash, writer.bytes, writer.size, problem);
    free(writer.bytes);
    if (corpus->disk_bytes > CORPUS_MAX_BYTES + CORPUS_MAX_BYTES / 4)
        corpus_prune(corpus, true);
    return written;
}

bool corpus_absorb(corpus_t *corpus, const char *folder, problem_t *problem)
{
    size_t count, size;
    uint64_t *hashes = list_hashes(folder, &count);
    bool added = true;
    for (size_t i = 0; i < count && added; i++) {
        uint8_t *bytes = corpus_read(folder, hashes[i], &size);
        feature_list_t features = read_features(folder, hashes[i]);
        bool adds_nothing = !features.count && index_of(corpus, hashes[i]) < corpus->count;
        added = !bytes || adds_nothing || corpus_add(corpus, bytes, size, features, problem);
        free((void *)features.items);
        free(bytes);
    }
    free(hashes);
    return added;
}

void corpus_clear(corpus_t *corpus)
{
    visits_remove(corpus->folder);
    for (size_t i = 0; i < corpus->count; i++)
        remove_entry(corpus->folder, corpus->entries[i].hash);
    load(corpus);
}

void corpus_forget_features(corpus_t *corpus)
{
    visits_remove(corpus->folder);
    for (size_t i = 0; i < corpus->count; i++) {
        char *path = entry_path(corpus->folder, features_name, corpus->entries[i].hash);
        unlink(path);
        free(path);
    }
    load(corpus);
}

static int most_owned_first(const void *a, const void *b)
{
    const corpus_entry_t *x = a, *y = b;
    return x->owned != y->owned ? ORDER_OF(y->owned, x->owned) : ORDER_OF(x->hash, y->hash);
}

void corpus_prune(corpus_t *corpus, bool keep_unmeasured)
{
    if (corpus->count > 0)
        qsort(corpus->entries, corpus->count, sizeof *corpus->entries, most_owned_first);
    size_t kept_bytes = 0;
    for (size_t i = 0; i < corpus->count; i++) {
        const corpus_entry_t *entry = &corpus->entries[i];
        bool useful = entry->owned > 0 || (keep_unmeasured && entry->feature_count == 0);
        if (useful && kept_bytes + disk_bytes_of(entry) <= CORPUS_MAX_BYTES)
            kept_bytes += disk_bytes_of(entry);
        else
            remove_entry(corpus->folder, entry->hash);
    }
    load(corpus);
}

typedef struct {
    feature_list_t features;
    size_t gain; /* at least what it would add */
} corpus_candidate_t;

/* Gains only shrink, so a candidate whose old gain is no better need not be counted again. */
static corpus_candidate_t *best_candidate(corpus_candidate_t *candidates, size_t count,
                                          const bool *covered)
{
    corpus_candidate_t *best = NULL;
    for (corpus_candidate_t *each = candidates; each < candidates + count; each++) {
        if (each->gain <= (best ? best->gain : 0))
            continue;
        each->gain = 0;
        for (size_t i = 0; i < each->features.count; i++)
            each->gain += !covered[each->features.items[i]];
        if (each->gain > (best ? best->gain : 0))
            best = each;
    }
    return best;
}

void *corpus_cover(const corpus_t *corpus, const target_t *target, size_t limit, size_t *count)
{
    uint8_t *inputs = allocate(limit, target->kind->input->size);
    bool *covered = allocate(FEATURE_COUNT, sizeof *covered);
    corpus_candidate_t *candidates = allocate(corpus->count + 1, sizeof *candidates), *best;
    for (size_t i = 0; i < corpus->count; i++) {
        candidates[i].features = read_features(corpus->folder, corpus->entries[i].hash);
        candidates[i].gain = candidates[i].features.count;
    }
    *count = 0;
    while (*count < limit && (best = best_candidate(candidates, corpus->count, covered))) {
        for (size_t i = 0; i < best->features.count; i++)
            covered[best->features.items[i]] = true;
        size_t size;
        uint8_t *bytes =
            corpus_read(corpus->folder, corpus->entries[best - candidates].hash, &size);
        if (bytes)
            input_decode(target, bytes, size, inputs + (*count)++ * target->kind->input->size);
        free(bytes);
    }
    for (size_t i = 0; i < corpus->count; i++)
        free((void *)candidates[i].features.items);
    free(candidates);
    free(covered);
    return inputs;
}
