/* Allocation that ends the program, with exit status 2, when memory runs out. */
#ifndef HARNESS_BASE_MEMORY_H
#define HARNESS_BASE_MEMORY_H

#include <stdlib.h>

/* Passes on what an allocating call gave, unless it is null. */
void *allocated(void *memory) __attribute__((returns_nonnull));
/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
