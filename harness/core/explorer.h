/* An explorer searches a target's states instead of its inputs. It runs one side alone, which is
   quick and proves nothing, and hands over the inputs that are worth comparing.

       void *explorer = kind->open(target, seed, NULL);
       kind->explore(explorer, 10, NULL);
       while (kind->take(explorer, input))
           examine(target, input, NULL, &verdicts);
       kind->close(explorer);

   The same calls always give the same inputs. */
#ifndef HARNESS_CORE_EXPLORER_H
#define HARNESS_CORE_EXPLORER_H

#include "harness/core/input.h"

enum { VISIT_FIGURES = 16 };

/* What compared inputs have reached, in the target's own layout. Two are merged by taking the
   higher of each member. */
typedef struct {
    uint32_t highest[VISIT_FIGURES]; /* the first is 0 only if nothing has been compared */
    uint8_t marks[];
} visits_t;

/* Work is counted in hundredths of a fresh input, as the explorer would run it. */
enum { WORK_OF_A_RUN = 100 };

typedef struct explorer_kind {
    /* The size of the target's visits_t; 0 if it cannot be explored. */
    size_t (*visits_size)(const target_t *target);
    /* It borrows `visits`, which may be null if learn() is never called. */
    void *(*open)(target_t *target, uint64_t seed, visits_t *visits);
    void (*close)(void *explorer);
    /* Does a little more than this much work, and gives how much. It may borrow pieces of `donor`,
       which is an input or null. */
    uint64_t (*explore)(void *explorer, uint64_t work, const void *donor);
    /* Writes the input that reaches the most that was not yet handed over. Gives the length of its
       new part, as work; or 0 if there is none. */
    uint64_t (*take)(void *explorer, void *input);
    /* Takes in any input that has been compared: keeps its new states, and adds to the visits and
       to its features, which are as in trial_t. */
    void (*learn)(void *explorer, const void *input, uint8_t *features);
    /* Keeps the new states of an input from the corpus, which is far quicker than comparing it.
       Unless it has been compared on this build, they are handed over too. Gives the work. */
    uint64_t (*adopt)(void *explorer, const void *input, bool is_compared);
    /* The work of all the target's comparisons so far. */
    uint64_t (*work_compared)(const target_t *target);
} explorer_kind_t;

#endif
