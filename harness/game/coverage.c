#include "harness/game/coverage.h"

#include <string.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

enum { BLOCKS_A_FEATURE = 4, MOST_CONSULTS = 64 /* by then every play there consults it */ };

void coverage_open(program_coverage_t *coverage, const machine_t *machine)
{
    const size_t blocks = program_blocks(machine);
    coverage->machine = machine;
    coverage->blocks = allocate(2, blocks);
    coverage->leg_blocks = coverage->blocks + blocks;
    coverage->owners = allocate(blocks, sizeof *coverage->owners);
    coverage->new_blocks = allocate(blocks, sizeof *coverage->new_blocks);
}

void coverage_close(program_coverage_t *coverage)
{
    free(coverage->blocks);
    free(coverage->owners);
    free(coverage->new_blocks);
}

static int count_new_branches(program_coverage_t *coverage)
{
    enum { CHUNK = 128 };
    int count = 0;
    for (const uint8_t *chunk = coverage->branches; chunk < coverage->branches + EDGE_COUNT;
         chunk += CHUNK) {
        uint8_t sum = 0;
        for (int i = 0; i < CHUNK; i++)
            sum = (uint8_t)(sum + chunk[i]);
        count += sum;
    }
    const int added = count - coverage->branch_count;
    coverage->branch_count = count;
    return added;
}

static void measure_blocks(program_coverage_t *coverage, leg_t *leg, uint8_t *features,
                           visits_t *visits)
{
    uint8_t *first = coverage->leg_blocks, *end = first + program_blocks(coverage->machine);
    int owned[MOST_AREAS] = {0};
    for (uint8_t *hit = first; (hit = memchr(hit, 1, (size_t)(end - hit))); *hit++ = 0) {
        const size_t block = (size_t)(hit - first);
        if (!coverage->blocks[block])
            coverage->new_blocks[leg->new_blocks++] = (uint32_t)block;
        coverage->blocks[block] = 1;
        const int owner = coverage->owners[block];
        if (++owned[owner] == SOME_BLOCKS)
            leg->known_area = MAX(leg->known_area, owner);
        if (!features)
            continue;
        visits->marks[visits_read_offset(coverage->machine) + block] = 1;
        features[FIRST_BLOCK_FEATURE + block / BLOCKS_A_FEATURE % BLOCK_FEATURES] = 1;
    }
}

static int count_new_reads(program_coverage_t *coverage)
{
    const machine_t *machine = coverage->machine;
    size_t count = 0;
    cell_read_t *reads =
        machine->kind->list_reads ? machine->kind->list_reads(machine, &count) : NULL;
    int added = 0;
    for (size_t i = 0; i < count; i++) {
        added += !coverage->unwritten[reads[i].cell % READ_FEATURES];
        coverage->unwritten[reads[i].cell % READ_FEATURES] = 1;
    }
    free(reads);
    return added;
}

void coverage_measure(program_coverage_t *coverage, leg_t *leg, uint8_t *features, visits_t *visits)
{
    measure_blocks(coverage, leg, features, visits);
    leg->new_reads = count_new_reads(coverage);
    leg->new_program = leg->new_blocks + leg->new_reads + count_new_branches(coverage);
}

void coverage_note_area(program_coverage_t *coverage, const leg_t *leg, const standing_t *standing)
{
    if (standing->area_legs >= (leg->sight.is_blank ? LOADING_LEGS : 1))
        return;
    for (int i = 0; i < leg->new_blocks; i++)
        coverage->owners[coverage->new_blocks[i]] = (uint16_t)standing->area;
}

int coverage_count_consults(program_coverage_t *coverage, const leg_t *leg, int area)
{
    int due = 0;
    for (switches_t rest = leg->sight.consulted; rest; rest &= rest - 1) {
        uint8_t *count = &coverage->consults[area][__builtin_ctzll(rest)];
        *count = (uint8_t)MIN(*count + 1, MOST_CONSULTS + 1);
        due += (*count & (*count - 1)) == 0;
    }
    return due;
}
