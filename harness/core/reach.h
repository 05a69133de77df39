/* Whether a play gets to the place where a fault was. A case that no longer shows its fault proves
   a fix only if it does: a longer logo is enough to make it miss its button. */
#ifndef HARNESS_CORE_REACH_H
#define HARNESS_CORE_REACH_H

#include "harness/core/target.h"

/* A case that was made on some build, read for the build that is open now. */
typedef struct {
    target_t *target;
    const void *input;
    const void *original;       /* what it was shrunk from; or null */
    const verdict_t *verdict;   /* what it showed then */
    const json_t *frame_hashes; /* as it stores them; or null */
    bool same_build;
    bool is_cut_down;          /* see read_outgrown() */
    resemblance_t resemblance; /* of the two builds */
    void *state;               /* the kind's own, from `open` */
} kept_case_t;

/* Every function is optional. A kind without any gets there whenever its run has no doubt. */
typedef struct reach_kind {
    /* An object that shows where this input meets this verdict. It is stored in the case, as
       expected.reach, and holds none of the program's bytes. Its key `identity`, if any, is a hash
       that two builds share for as long as the fault's own code is the same. */
    json_t *(*record)(target_t *target, const void *input, const verdict_t *verdict);
    /* Reads that object into kept->state. evidence->object is null if the case has none. The
       caller closes the fields, and frees the state with free(). */
    void (*open)(kept_case_t *kept, fields_t *evidence);
    /* Reads an input that asks more than this build allows, and cuts it down to what does. Such a
       case can still show its fault, and never proves a fix. */
    void (*read_outgrown)(const target_t *target, fields_t *fields, void *input);
    /* Whether this build has the code that the evidence names. It is asked only of a build that
       may be another program. */
    bool (*has_code)(const kept_case_t *kept);
    /* Other ways to play the case, for step 0, 1, 2...: the likeliest first. `input` starts as a
       copy of the case's. The case itself and its original are tried without this. */
    offer_t (*attempt)(const kept_case_t *kept, size_t step, void *input);
    /* Whether this play gets to where the fault was, and goes on for long enough to show it. */
    bool (*arrives)(const kept_case_t *kept, const void *input);
    /* Whether a verdict that this input shows is the kept fault. By default it is if
       verdict_is_same_fault() says so. */
    bool (*is_fault)(const kept_case_t *kept, const void *input, const verdict_t *verdict);
    /* Whether it could be that fault, where is_fault() cannot be sure. That is enough to deny a
       fix, and not enough to pass as accepted. */
    bool (*may_be_fault)(const kept_case_t *kept, const void *input, const verdict_t *verdict);
    /* Gives another play whatever else of the case the fault needs, such as its power-on state. */
    void (*borrow)(const kept_case_t *kept, void *input);
    /* For a play that the author says gets there: an object like record()'s, or null if it plainly
       does not. */
    json_t *(*adopt)(const kept_case_t *kept, const void *input);
    /* Moves a play a little in time, for step 0, 1, 2... Shrinking keeps a bug showing under each
       of these, so that its case outlives small changes to the game. */
    offer_t (*shift)(const target_t *target, size_t step, void *input);
} reach_kind_t;

#endif
