/* The custom mutator that afl-fuzz loads. See afl_handoff.h. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/afl_handoff.h"

void *afl_custom_init(void *afl, unsigned seed);
size_t afl_custom_fuzz(void *state, uint8_t *parent, size_t parent_size, uint8_t **result,
                       uint8_t *donor, size_t donor_size, size_t max_size);
void afl_custom_deinit(void *state);

/* Runs before afl-fuzz starts the target, which inherits the descriptor and the variable. */
void *afl_custom_init(void *afl, unsigned seed)
{
    (void)afl, (void)seed;
    int descriptor = memfd_create("twinbeam-handoff", 0);
    void *handoff = MAP_FAILED;
    if (descriptor >= 0 && ftruncate(descriptor, sizeof(handoff_t)) == 0)
        handoff = mmap(NULL, sizeof(handoff_t), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (handoff == MAP_FAILED) {
        perror("cannot share memory with the target");
        exit(2);
    }
    char number[16];
    snprintf(number, sizeof number, "%d", descriptor);
    setenv(HANDOFF_VARIABLE, number, 1);
    return handoff;
}

static void pass_over(handoff_input_t *input, const uint8_t *bytes, size_t size)
{
    input->size = bytes ? size : 0;
    if (bytes)
        memcpy(input->bytes, bytes, size);
}

size_t afl_custom_fuzz(void *state, uint8_t *parent, size_t parent_size, uint8_t **result,
                       uint8_t *donor, size_t donor_size, size_t max_size)
{
    /* afl-fuzz reads the result again after the run, when the worker has made the next one. */
    static uint8_t taken[HANDOFF_MAX_SIZE];
    (void)max_size;
    handoff_t *handoff = state;
    pass_over(&handoff->parent, parent, parent_size);
    pass_over(&handoff->donor, donor, donor_size);
    size_t size = handoff->next.size;
    handoff->next.size = 0;
    handoff->fresh = size > 0;
    *result = handoff->fresh ? memcpy(taken, handoff->next.bytes, size) : parent;
    return handoff->fresh ? size : parent_size;
}

void afl_custom_deinit(void *state)
{
    munmap(state, sizeof(handoff_t));
}
