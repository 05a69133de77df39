/* Combines campaigns. The result depends on neither their order nor how often each is given. */
#ifndef HARNESS_STORE_MERGE_H
#define HARNESS_STORE_MERGE_H

#include "harness/store/store_writer.h"

/* Opens the target that all these folders hold, in the build that they hold; or gives null. */
target_t *merge_open_target(const store_t *stores, size_t count, problem_t *problem);
/* The stores may include the writer's own folder, as it was. */
bool merge(store_writer_t *writer, const store_t *stores, size_t count, problem_t *problem);

#endif
