#include "harness/base/outputs.h"

#include <assert.h>
#include <sys/stat.h>

enum { MAX_OUTPUTS = 8 };

typedef struct {
    char path[256]; /* for the message */
    dev_t device;
    ino_t inode;
} output_t;

/* Those that exist already: no other can be an input. */
static output_t outputs[MAX_OUTPUTS];
static size_t output_count;
static problem_t refusal;

static output_t *output_at(const char *path)
{
    struct stat status;
    if (output_count == 0 || stat(path, &status) != 0)
        return NULL;
    for (output_t *output = outputs; output < outputs + output_count; output++)
        if (output->device == status.st_dev && output->inode == status.st_ino)
            return output;
    return NULL;
}

void outputs_declare(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || output_at(path))
        return;
    assert(output_count < MAX_OUTPUTS);
    output_t *output = &outputs[output_count++];
    *output = (output_t){.device = status.st_dev, .inode = status.st_ino};
    text_format(output->path, sizeof output->path, "%s", path);
}

void outputs_allow(const char *path)
{
    output_t *output = output_at(path);
    if (output)
        *output = outputs[--output_count];
}

bool outputs_check_input(const char *path, problem_t *problem)
{
    const output_t *output = output_at(path);
    if (!output)
        return true;
    problem_set(&refusal, "%s: writing it would replace the input %s; give the output another name",
                output->path, path);
    return outputs_are_safe(problem);
}

bool outputs_are_safe(problem_t *problem)
{
    return !problem_is_set(&refusal) || problem_set(problem, "%s", refusal.message);
}
