#include "harness/campaign/hosts.h"

bool hosts_check(problem_t *problem)
{
    return problem_set(problem, "--hosts: not in this build; use merge");
}

bool hosts_run(campaign_t *campaign, problem_t *problem)
{
    (void)campaign;
    return hosts_check(problem);
}
