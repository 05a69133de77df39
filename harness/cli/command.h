/* What a command is, and what it is handed. */
#ifndef HARNESS_CLI_COMMAND_H
#define HARNESS_CLI_COMMAND_H

#include "harness/core/case.h"

/* As diff's. */
typedef enum {
    STATUS_CLEAN,
    STATUS_BUG,
    STATUS_TROUBLE,
    STATUS_SKIP_COMMIT = 125, /* trouble, as `git bisect run` needs to hear of it */
} status_t;

enum { ANY_NUMBER = 1 << 20, RESULT_VERSION = 1 };

typedef struct {
    char *const *words; /* the command line from the command's name on; ends with null */
    char *const *operands;
    size_t operand_count;
    fields_t options; /* the command's own; see whether problem is set after reading them */
    json_t *settings; /* the options that belong to a kind of target */
    problem_t *problem;
    char *case_path; /* of the file that the first operand names, once it is opened */
} invocation_t;

typedef struct {
    const char *name;
    const char *operands; /* "CASE", "DIR..." */
    size_t min_operands, max_operands;
    const char *summary; /* one line; null hides a command that only twinbeam itself runs */
    const char *example; /* a whole command line */
    const option_t *options;
    bool takes_settings;
    /* Optional: what must be done even if the command line is wrong, and so `run` is not called. */
    void (*prepare)(invocation_t *invocation);
    /* With STATUS_TROUBLE it has set the problem, which the caller prints. */
    status_t (*run)(invocation_t *invocation);
} command_t;

/* Ends with null. */
extern const command_t *const commands[];
/* Null if there is none. */
const command_t *command_named(const char *name);

/* An option of every command that takes settings. */
#define NO_SETTINGS_FILE "no-settings-file"
/* Opens the target that the operands, the settings and its settings file name, and pins its build;
   or gives null. */
target_t *invocation_target(invocation_t *invocation);
/* For a command whose first operand is a case. */
#define CASE_SYMBOLS_OPTION                                                                        \
    {                                                                                              \
        OPTION_NAME_SYMBOLS, OPTION_FILE, "FILE",                                                  \
            "the symbol file, if it is not beside the ROM or program"                              \
    }
#define CASE_TARGET_OPTION                                                                         \
    {                                                                                              \
        "target", OPTION_FILES, "FILE", "use this build or copy of the case's program"             \
    }
#define KNOWN_OPTION                                                                               \
    {                                                                                              \
        "known", OPTION_FILE, "DIR",                                                               \
            "the folder of marked findings (default twinbeam-known/TARGET)"                        \
    }
/* Makes a spec name the files that --target gives, if it gives any. */
void invocation_retarget(invocation_t *invocation, json_t *spec);
/* A finding's folder stands for its case, even after recheck has moved it, and corpus/... that is
   not here for the bundled case. The caller frees the path. */
char *case_path_from_word(const char *word);
/* Reads the input of a case, or a recording in a format that the target knows. */
bool input_from_word(target_t *target, const char *word, void *input, problem_t *problem);
/* By its ending, or as a finding's folder. No target has such a name. */
bool word_names_play(const char *word);
/* The inputs of --from, end to end. The caller frees them. */
void *invocation_starts(invocation_t *invocation, target_t *target, size_t *count);
/* Opens that case, honouring --target. Call case_close() whatever this gives. */
bool invocation_case(invocation_t *invocation, case_t *opened);
/* Why it means nothing that this replay shows no bug, as a clause; or null. */
const char *replay_doubt(const case_t *opened, const replay_t *replay);
/* A bug, clean, or could not tell. */
status_t replay_status(invocation_t *invocation, const case_t *opened, const replay_t *replay);
/* The object that --json prints, holding only its format and version. */
json_t *result_new(void);

#endif
