#include "harness/atari/scroller/plugin.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/atari/scroller/headers.h"
#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "harness/base/process.h"

enum { MAX_FILE_SIZE = 64 << 20, TOOL_SECONDS = 300, SHOWN_LINES = 200 };

#define QUOTE(text) #text
#define VALUE(macro) QUOTE(macro)

/* Linked into the engine and hidden there, so it never meets a fuzzer's callback of the same name.
 */
/* clang-format off */
static const char probe_source[] =
    "#include <signal.h>\n"
    "static unsigned unread[" VALUE(PROBE_COUNTS + PROBE_BLOCKS) "];\n"
    "unsigned *" PROBE_SYMBOL " = unread;\n"
    "#pragma GCC visibility push(hidden)\n"
    "extern const char __ehdr_start[];\n"
    "#ifdef __clang__\n"
    "__attribute__((no_sanitize(\"coverage\")))\n"
    "#else\n"
    "__attribute__((no_sanitize_coverage))\n"
    "#endif\n"
    "void __sanitizer_cov_trace_pc(void)\n"
    "{\n"
    "    unsigned *probe = " PROBE_SYMBOL ";\n"
    "    unsigned place = (const char *)__builtin_return_address(0) - __ehdr_start;\n"
    "    probe[" VALUE(PROBE_PLACE) "] = place;\n"
    "    probe[" VALUE(PROBE_COUNTS) " + place / 4 % " VALUE(PROBE_BLOCKS) "]++;\n"
    "    if (--probe[" VALUE(PROBE_FUEL) "] >= " VALUE(PROBE_LAST_FUEL) ")\n"
    "        return;\n"
    "    static char *outermost;\n"
    "    char *depth = __builtin_frame_address(0);\n"
    "    unsigned *first = probe + " VALUE(PROBE_LOOP_FIRST) ";\n"
    "    unsigned *last = probe + " VALUE(PROBE_LOOP_LAST) ";\n"
    "    if (depth > outermost || probe[" VALUE(PROBE_FUEL) "] == " VALUE(PROBE_LAST_FUEL) " - 1)\n"
    "        outermost = depth, *first = *last = place;\n"
    "    if (depth == outermost && place < *first)\n"
    "        *first = place;\n"
    "    if (depth == outermost && place > *last)\n"
    "        *last = place;\n"
    "    if (probe[" VALUE(PROBE_FUEL) "] == 0)\n"
    "        raise(SIGXCPU);\n"
    "}\n";
/* clang-format on */

/* Code for the ST casts pointers and overflows freely, and must still run the same way each time.
 */
static const char build_flags[] =
    "-O2 -g -shared -fPIC -fsanitize-coverage=trace-pc -fno-strict-aliasing -fwrapv "
    "-ftrivial-auto-var-init=pattern -Wl,-Bsymbolic,-z,defs,-z,now -lm";

/* Not $CC, which in an Atari project names a cross-compiler. */
static const char *compiler(void)
{
    const char *chosen = getenv("TWINBEAM_CC");
    return chosen && *chosen ? chosen : "cc";
}

static void add_word(json_t *words, const char *word)
{
    json_array_append_new(words, json_string_nocheck(word));
}

static void add_each(json_t *words, const char *flag, json_t *values)
{
    for (size_t i = 0; i < json_array_size(values); i++) {
        add_word(words, flag);
        json_array_append(words, json_array_get(values, i));
    }
}

static json_t *compiler_words(const sources_t *sources, const char *flags)
{
    json_t *words = json_array();
    char *include = path_beside_program("share/twinbeam/include"), *spaced = text_new("%s", flags),
         *rest;
    add_word(words, compiler());
    add_each(words, "-D", sources->defines);
    add_each(words, "-I", sources->folders);
    add_word(words, "-I");
    add_word(words, include);
    add_word(words, "-xc");
    for (size_t i = 0; i < json_array_size(sources->files); i++)
        if (!text_ends_with(json_string_value(json_array_get(sources->files, i)), ".h"))
            json_array_append(words, json_array_get(sources->files, i));
    for (char *flag = strtok_r(spaced, " ", &rest); flag; flag = strtok_r(NULL, " ", &rest))
        add_word(words, flag);
    free(spaced);
    free(include);
    return words;
}

/* Gives what a tool printed, or null if it did not start. Takes over the words. */
static char *run_tool(json_t *words, const char *input, bool *succeeded, problem_t *problem)
{
    const char **argv = allocate(json_array_size(words) + 1, sizeof *argv);
    for (size_t i = 0; i < json_array_size(words); i++)
        argv[i] = json_string_value(json_array_get(words, i));
    int in = memfd_create("input", MFD_CLOEXEC), out = memfd_create("output", MFD_CLOEXEC);
    char *printed = NULL;
    pid_t child = -1;
    if (out >= 0 && pwrite(in, input, strlen(input), 0) >= 0)
        child = process_start(&(process_t){.argv = argv, .streams = {in, out, out}}, problem);
    else
        problem_set(problem, "cannot run %s: too many open files, or too little memory", argv[0]);
    *succeeded = child > 0 && process_wait(child, TOOL_SECONDS) == 0;
    if (child > 0) {
        size_t size = (size_t)lseek(out, 0, SEEK_END);
        printed = allocate(size + 1, 1);
        *succeeded &= pread(out, printed, size, 0) == (ssize_t)size;
    }
    close(in);
    close(out);
    free((void *)argv);
    json_decref(words);
    return printed;
}

static bool compile(const plugin_t *plugin, const sources_t *sources, problem_t *problem)
{
    char *draft = text_new("%s.%d", plugin->library, (int)getpid()), *rest;
    json_t *words = compiler_words(sources, build_flags);
    add_word(words, "-");
    add_word(words, "-o");
    add_word(words, draft);
    bool built;
    char *printed = run_tool(words, probe_source, &built, problem);
    char *line = printed && !built ? strtok_r(printed, "\n", &rest) : NULL;
    for (int count = 0; line && count < SHOWN_LINES; count++, line = strtok_r(NULL, "\n", &rest))
        text_print_line(stderr, "%s", line);
    /* Through file_write, so that a power cut leaves no torn library in the cache. */
    size_t size;
    uint8_t *bytes = built ? file_read(draft, MAX_FILE_SIZE, &size, problem) : NULL;
    built = bytes && file_write(plugin->library, bytes, size, problem);
    unlink(draft);
    free(bytes);
    free(printed);
    free(draft);
    return built ||
           problem_set(
               problem,
               "%s: does not compile; mend what %s reports above, and name every source file",
               plugin->name, compiler());
}

/* Pinned under its command line, since the compiler reads the files as they are now. */
static char *preprocess(const sources_t *sources, problem_t *problem)
{
    json_t *words = compiler_words(sources, "-E");
    char *name = text_new("%s", "preprocessed");
    for (size_t i = 0; i < json_array_size(words); i++) {
        char *longer = text_new("%s\n%s", name, json_string_value(json_array_get(words, i)));
        free(name);
        name = longer;
    }
    char *text = (char *)pinned_recall(name, &(size_t){0});
    if (!text)
        text = run_tool(json_incref(words), "", &(bool){false}, problem);
    if (text)
        pinned_keep(name, text, strlen(text));
    json_decref(words);
    free(name);
    return text;
}

/* A worker finds the library gone if there is no cache, or if `make clean` has emptied it. */
static bool provide_library(const plugin_t *plugin, const sources_t *sources, problem_t *problem)
{
    const char *name = basename(plugin->library);
    size_t size;
    uint8_t *bytes = pinned_recall(name, &size);
    if (!file_exists(plugin->library))
        (void)(bytes ? file_write(plugin->library, bytes, size, problem)
                     : compile(plugin, sources, problem));
    if (!bytes && !problem_is_set(problem))
        bytes = file_read(plugin->library, MAX_FILE_SIZE, &size, problem);
    if (bytes)
        pinned_keep(name, bytes, size);
    free(bytes);
    return !problem_is_set(problem);
}

/* The preprocessor's output covers every header, named or not. Gives the library's key in the
 * cache. */
static uint64_t hash_build(plugin_t *plugin, const sources_t *sources, problem_t *problem)
{
    char *text = preprocess(sources, problem);
    char *all = text_new("%s %s %s %s", compiler(), build_flags, probe_source, text ? text : "");
    uint64_t hash = hash_bytes(all, strlen(all));
    plugin->hash = hash_own_headers(plugin->hash, text);
    free(all);
    free(text);
    return hash;
}

static bool name_library(plugin_t *plugin, uint64_t key, problem_t *problem)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *folder = cache && *cache == '/' ? text_new("%s/twinbeam", cache)
                   : home && *home == '/' ? text_new("%s/.cache/twinbeam", home)
                                          : NULL;
    bool usable = folder && folder_make(folder, &(problem_t){0}) && access(folder, W_OK) == 0;
    plugin->temporary = usable ? NULL : folder_make_temporary(problem);
    if (usable || plugin->temporary)
        plugin->library =
            text_new("%s/%s.so", usable ? folder : plugin->temporary, hash_text(key).digits);
    free(folder);
    return plugin->library != NULL;
}

/* Hashes one file, and takes it as the library if it is one. */
static bool read_source(plugin_t *plugin, const char *path, bool is_alone, problem_t *problem)
{
    size_t size;
    uint8_t *bytes = pinned_read(path, MAX_FILE_SIZE, &size, problem);
    if (!bytes)
        return false;
    plugin->hash = hash_more(plugin->hash, bytes, size);
    bool is_binary = size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
    if (is_binary && !is_alone)
        problem_set(problem, "%s: is already built; give it alone, or give only C files", path);
    else if (is_binary && name_library(plugin, plugin->hash, problem))
        (void)(file_exists(plugin->library) || file_write(plugin->library, bytes, size, problem));
    else if (text_ends_with(path, ".so"))
        problem_set(problem, "%s: is no shared library; build one with cc -shared -fPIC", path);
    else if (memchr(bytes, 0, size))
        problem_set(problem, "%s: is neither C nor a library; if it is UTF-16, save it as UTF-8",
                    path);
    free(bytes);
    return !problem_is_set(problem);
}

bool plugin_open(plugin_t *plugin, const sources_t *sources, problem_t *problem)
{
    size_t count = json_array_size(sources->files);
    plugin->name = text_new("%s", json_string_value(json_array_get(sources->files, 0)));
    for (size_t i = 0; i < count; i++)
        if (!read_source(plugin, json_string_value(json_array_get(sources->files, i)), count == 1,
                         problem))
            return false;
    plugin->is_prebuilt = plugin->library != NULL;
    if (plugin->is_prebuilt)
        return true;
    uint64_t key = hash_build(plugin, sources, problem);
    return !problem_is_set(problem) && name_library(plugin, key, problem) &&
           provide_library(plugin, sources, problem);
}

void plugin_close(plugin_t *plugin)
{
    if (plugin->temporary)
        folder_remove(plugin->temporary);
    free(plugin->temporary);
    free(plugin->library);
    free(plugin->name);
}

char *plugin_symbolise(const plugin_t *plugin, uint32_t offset)
{
    json_t *words = json_pack("[s, s, s]", "addr2line", "-fi", "-e");
    add_word(words, plugin->library);
    json_array_append_new(words, json_sprintf("%x", offset));
    bool found;
    char *printed = run_tool(words, "", &found, &(problem_t){0});
    if (found)
        return printed;
    free(printed);
    return NULL;
}
