/* A target is two sides that take the same input: two consoles, or two builds of a program. Its
   kind opens it from the user's words, compares the sides, and describes what it found.

       json_t *spec = target_spec_from_names((char *[]){"game.sms"}, 1, NULL, problem);
       target_t *target = target_open(spec, NULL, problem);
       void *input = input_new(target);
       input_generate(target, seed, 0, input);
       examine(target, input, NULL, &verdicts);                          see examine.h
       free(input);
       target_close(target);
*/
#ifndef HARNESS_CORE_TARGET_H
#define HARNESS_CORE_TARGET_H

#include "harness/base/option.h"
#include "harness/base/picture.h"
#include "harness/base/problem.h"
#include "harness/core/explorer.h"
#include "harness/core/parts.h"
#include "harness/core/sketch.h"
#include "harness/core/story.h"

enum {
    FEATURE_COUNT = 1 << 16,
    /* The last features are the campaign's, which reports verdicts through them. */
    TARGET_FEATURE_COUNT = FEATURE_COUNT - 1024,
    MAX_SWITCHES = 64,
    MAX_TWINS = 8,
};

/* A known difference that can be turned on or off singly. */
typedef struct {
    const char *name, *summary, *evidence, *source, *advice;
} switch_t;

/* A further machine for a game's side A to be compared with: itself, with some switches flipped. It
   is run only for an input that consults one of them. */
typedef struct {
    switches_t switches;
    char name[64];  /* for people */
    bool one_cause; /* the switches act as one, and the first of them names it */
    /* It is spared a fault of the program's own. What other twins show only while that fault is
       there is no finding. */
    bool repairs;
} twin_t;

/* Is shown each frame of a trial, in order. With a viewer a trial runs to the input's end. */
typedef struct viewer {
    int first_picture, last_picture; /* the frames for which pictures are wanted */
    /* The hashes are the XXH3 of each side's frame. The pictures are null outside the wanted
       frames, and last only for the call. */
    void (*show)(struct viewer *viewer, int frame, const uint64_t hashes[2],
                 const picture_t pictures[2]);
} viewer_t;

/* One comparison. All zero compares side A with side B, as they are, to the end. */
typedef struct {
    switches_t flipped;   /* the switches to flip on side A */
    switches_t shared;    /* with against_a: more to flip, on both sides */
    const parts_t *parts; /* which parts of the flipped switches act; null for all */
    const char *site;     /* with against_a: the one flipped switch acts only for this site */
    bool against_a;       /* compare A with flipped A, instead of flipped A with B */
    severity_t enough;    /* the trial may stop once a difference this severe is certain */
    int last_frame;       /* the trial may stop after this frame; 0 for no limit */

    /* Each of these may be null. */
    uint8_t *features;   /* set features[i] = 1, i < TARGET_FEATURE_COUNT, to guide the search */
    verdicts_t *named;   /* for what the target can name by itself: events, crashes, diagnoses */
    parts_t *parts_read; /* to mark the parts that could have mattered */
    viewer_t *viewer;
    /* All that the caller looks for. A target may skip its other checks, and show the viewer the
       two sides that tell most of this one. */
    const verdict_t *wanted;
} trial_t;

/* What a trial found, apart from anything the target named. */
typedef struct {
    severity_t severity;  /* SEVERITY_NONE when the sides agree */
    const char *symptom;  /* a static word: "picture", "collision-flag" */
    int frame, line;      /* as in verdict_t */
    switches_t consulted; /* flipping any other switch would have changed nothing */
    /* Why this run's silence means nothing, as a static clause: "it dies on both machines". */
    const char *doubt;

    /* For games. */
    int certain_at; /* the frame by which the severity was settled */
    bool fatal;     /* a crash or a hang */
    bool excused;   /* a note that would be a bug but for one cause, so others may hide in it */
} difference_t;

typedef struct {
    char text[VERDICT_SITE_SIZE];
} site_name_t;

/* How far the search got, so that "no bugs" means something. */
typedef struct {
    json_t *figures;  /* an object, added to the campaign's result */
    visits_t *visits; /* what explorers have noted, or null; the caller frees what is left here */
    char sentence[1024];
    picture_t sheet; /* may stay empty */
} survey_t;

/* Every function is deterministic: caches and snapshots may change how long it takes, never what
   it gives. Those marked optional may be null. */
typedef struct {
    const char *name;           /* as stored in case files */
    const char *subject;        /* for the help: "a Master System ROM" */
    const char *const *bundled; /* optional: TARGET names that are no files; ends with null */
    const option_t *settings;   /* optional: options of `fuzz` and `gate`, stored in each case */

    /* Whether TARGET is of this kind. Kinds are asked in the registry's order. */
    bool (*claims)(const char *name, const json_t *settings);
    /* Reads target->names and the settings, which the caller closes, and fills in the rest of
       `target`. Once it has set the state, `close` is called, even if it fails. */
    bool (*open)(target_t *target, fields_t *settings, problem_t *problem);
    void (*close)(target_t *target);

    const input_format_t *input;
    /* Optional: lengthens a stored input that ends before it could show what its case expects.
       Returns whether it did. */
    bool (*lengthen)(const target_t *target, void *input, const verdict_t *expected);

    /* Adds to target->counts. If the tool itself breaks, sets target->failure. */
    difference_t (*compare)(target_t *target, const void *input, const trial_t *trial);
    /* For a target with parts: names the verdict's switch `row` after the verdict's parts, and
       marks in `group` every part that belongs to the same causes. */
    void (*name_parts)(target_t *target, const void *input, size_t row, verdict_t *verdict,
                       parts_t *group);

    /* Optional, for games: the sites at which this input brings one switch into play, in order.
       Gives how many it wrote. */
    size_t (*list_sites)(target_t *target, const void *input, size_t row, site_name_t *sites,
                         size_t limit);

    /* Optional, for games: is given all that the comparisons have shown. Adds the faults that need
       no twin, takes out what is only their effect, and sets the doubt. */
    void (*conclude)(target_t *target, const void *input, verdicts_t *verdicts);

    const struct reach_kind *reach; /* optional: see reach.h */

    /* Says what differs and marks where. The caller adds what the switch table says. */
    void (*describe)(target_t *target, const void *input, const verdict_t *verdict, story_t *story);
    /* Optional: `inputs` holds `count` inputs, end to end. */
    void (*survey)(target_t *target, const void *inputs, size_t count, survey_t *survey);
} target_kind_t;

/* Frames really compared, by how they were made; those skipped by a snapshot do not count. */
typedef struct {
    uint64_t drawn_twice, drawn_once, reused;
    uint64_t explored; /* played on one machine and not compared, so no part of the total */
} frame_counts_t;

struct target {
    const target_kind_t *kind;
    json_t *names;    /* TARGET as an array: one bundled name, or absolute paths */
    json_t *settings; /* an object */

    /* Filled in by `open`. */
    const struct reach_kind *reach; /* starts as the kind's */
    void *state;
    char title[128];        /* for people; may hold users' text */
    char sides[2][64];      /* the machines' names, for people */
    uint64_t hash;          /* of the user's program; 0 for a bundled target */
    sketch_t sketch;        /* of the user's program; if left empty, that of its files */
    const char *caution;    /* why a clean result would mean nothing; or null */
    bool tells_traces;      /* the command wants them in each story */
    const char *system_rom; /* the command's, for an outside emulator; or null */
    uint64_t gate_runs;     /* a budget that takes well under 30 seconds */
    bool
        finds_own_opening; /* its generated inputs get past the menus, so a gate does not explore */
    size_t shrink_limit;   /* the most trials that one shrink may take; 0 for no limit */
    /* The most frames that shrinking a bug or a note may run, over all its trials; 0 for no limit.
     */
    uint64_t bug_shrink_frames, note_shrink_frames;
    /* Optional, and set by the owner: when it gives true, a shrink ends with what it has. */
    bool (*must_hurry)(const void *owner);
    /* Likewise: is told that the input in hand shows harm, before the slow work of naming it. */
    void (*note_harm)(const void *owner);
    const void *owner;
    bool slow;         /* an outside emulator sets the pace, so `random` is the default */
    bool b_is_foreign; /* side B is no set of our switches, so flipping all is no better guess */
    const switch_t *switches;
    size_t switch_count;
    switches_t flippable;  /* the switches that may explain a difference */
    switches_t with_parts; /* those of them that narrow to parts */
    /* Side B is side A with every flippable switch flipped, and not every difference is a bug:
       bugs are explained before notes, and causes that only do harm together are one finding. */
    bool is_game;
    switches_t harmless; /* in a game these give notes, unless they end in a crash or a hang */
    twin_t twins[MAX_TWINS];
    size_t twin_count;

    frame_counts_t counts;
    problem_t failure;
};

static inline void target_note_harm(const target_t *target, bool is_harmed)
{
    if (is_harmed && target->note_harm)
        target->note_harm(target->owner);
}

/* Every kind, ending with null. Defined beside the targets. */
extern const target_kind_t *const target_kinds[];

/* A spec is {kind, names, hash, sketch, settings}: all that is needed to open a target again. This
   one has no hash or sketch yet. Takes TARGET as typed, and borrows the settings. */
json_t *target_spec_from_names(char *const *names, size_t count, json_t *settings,
                               problem_t *problem);
/* `origin` is the file that holds the spec, or null for the command line; relative paths start
   from its folder. The spec's hash is not checked against the files. */
target_t *target_open(json_t *spec, const char *origin, problem_t *problem);
void target_close(target_t *target);
bool target_is_bundled(const char *name);
/* Passes on its failure, if it has one. */
bool target_is_sound(const target_t *target, problem_t *problem);
/* Null if it names no kind that is known. */
const target_kind_t *target_spec_kind(const json_t *spec);
/* The first kind that takes this TARGET with these settings; or null. */
const target_kind_t *target_kind_claiming(const char *name, const json_t *settings);
json_t *target_spec(const target_t *target);
/* The first name, without its folder. */
const char *target_spec_short_name(const json_t *spec);
/* The name of one side of the comparison that shows a verdict, which may be null. */
const char *target_side(const target_t *target, const verdict_t *verdict, int side);
/* Element `index` of target->names. */
const char *target_name(const target_t *target, size_t index);
/* 0 if it cannot be explored. */
size_t target_visits_size(const target_t *target);
uint64_t frame_counts_total(const frame_counts_t *counts);
uint64_t target_frame_pairs(const target_t *target);

#endif
