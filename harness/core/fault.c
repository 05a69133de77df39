#include "harness/core/fault.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/core/same_program.h"

uint64_t fault_origin(const verdict_t *verdict, uint64_t build)
{
    if (verdict->origin)
        return verdict->origin;
    uint64_t hash = hash_more(build, verdict->id, verdict_plain_length(verdict->id));
    return hash_more(hash, verdict->site, strlen(verdict->site));
}

fault_key_t fault_key_of(json_t *case_document, const verdict_t *verdict)
{
    json_t *reach = json_object_get(json_object_get(case_document, "expected"), "reach");
    fields_t fields = fields_of_file(reach, "", &(problem_t){0});
    const uint64_t build = spec_build(json_object_get(case_document, "target"));
    return (fault_key_t){build, fault_origin(verdict, build), field_hash(&fields, "identity", 0)};
}

bool fault_is_same(const verdict_t *a, fault_key_t a_key, const verdict_t *b, fault_key_t b_key)
{
    if (a_key.build == b_key.build) {
        verdict_t unnamed = *a; /* addresses hold, whichever symbol file each was found with */
        unnamed.alias[0] = '\0';
        return verdict_is_same_fault(&unnamed, b);
    }
    if (a_key.origin == b_key.origin)
        return true;
    if (!a_key.identity || !b_key.identity)
        return verdict_is_same_fault(a, b);
    /* Addresses say nothing across builds, and two variables may be used by like code. */
    if (a->alias[0] && b->alias[0])
        return strcmp(a->alias, b->alias) == 0;
    return a_key.identity == b_key.identity;
}
