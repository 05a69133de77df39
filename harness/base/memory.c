#include "harness/base/memory.h"

#include <stdio.h>

void *allocated(void *memory)
{
    if (!memory) {
        fputs("twinbeam: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size));
}

void *reallocate(void *memory, size_t count, size_t size)
{
    return allocated(reallocarray(memory, count ? count : 1, size));
}
