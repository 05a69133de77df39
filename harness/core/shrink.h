/* Shrinks an input while it keeps showing one verdict. */
#ifndef HARNESS_CORE_SHRINK_H
#define HARNESS_CORE_SHRINK_H

#include "harness/core/target.h"

/* Repeats the target's passes until none helps, or its budget for shrinking is spent. Leaves the
   result in `input`, and in `verdict` what examining the result gives, with its id settled.
   `log`, if not null, is an object that counts the offers taken from each pass. */
void shrink(target_t *target, void *input, verdict_t *verdict, json_t *log);

/* For passes that delete from a list: step 0 names all `count` items, then come halves, quarters
   and so on down to single items. False when the steps are used up. */
bool shrink_span(size_t count, size_t step, size_t *first, size_t *length);

#endif
