#include "harness/cli/command.h"

#include "harness/base/document.h"

target_t *invocation_target(invocation_t *invocation)
{
    json_t *spec = target_spec_from_names(invocation->operands, invocation->operand_count,
                                          invocation->settings, invocation->problem);
    target_t *target = spec ? target_open(spec, NULL, invocation->problem) : NULL;
    json_decref(spec);
    return target;
}

json_t *result_new(void)
{
    return document_new("twinbeam-result", RESULT_VERSION);
}
