/* Tells whether two stored cases show one fault, without running either. Where a target is open,
   proof.h does it better. */
#ifndef HARNESS_CORE_FAULT_H
#define HARNESS_CORE_FAULT_H

#include "harness/core/verdict.h"

/* What a case holds, beside its verdict, that says which fault it shows. */
typedef struct {
    uint64_t build;
    uint64_t origin;   /* names the finding for as long as a campaign follows it */
    uint64_t identity; /* of the fault's own code; or 0 */
} fault_key_t;

uint64_t fault_origin(const verdict_t *verdict, uint64_t build);
fault_key_t fault_key_of(json_t *case_document, const verdict_t *verdict);
bool fault_is_same(const verdict_t *a, fault_key_t a_key, const verdict_t *b, fault_key_t b_key);

#endif
