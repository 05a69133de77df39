/* A user's engine as a shared library: compiled if need be, and cached by its contents. */
#ifndef HARNESS_ATARI_SCROLLER_PLUGIN_H
#define HARNESS_ATARI_SCROLLER_PLUGIN_H

#include "harness/base/problem.h"

/* Compiled engines export a pointer of this name, to an array of uint32_t with this layout. Each
   basic block burns one unit of fuel, and raises SIGXCPU with the last. */
#define PROBE_SYMBOL "twinbeam_probe"
#define PROBE_FUEL 0
#define PROBE_PLACE 1 /* the last block's offset in the library */
/* The lowest and highest block that the outermost running function entered on the last of its
   fuel: the ends of the loop that hangs. */
#define PROBE_LOOP_FIRST 2
#define PROBE_LOOP_LAST 3
#define PROBE_LAST_FUEL 1000000
#define PROBE_COUNTS 4
#define PROBE_BLOCKS 8192

typedef struct {
    json_t *files;             /* C sources and headers, or one shared library */
    json_t *defines, *folders; /* for -D and -I; either may be null */
} sources_t;

typedef struct {
    char *name;      /* the first file */
    char *library;   /* a copy that a rebuild does not disturb */
    char *temporary; /* the folder that holds it, if there is no cache */
    uint64_t hash;   /* of the files */
    bool is_prebuilt;
} plugin_t;

/* A compiler's complaints go to stderr as it gave them. Call plugin_close() whatever this gives. */
bool plugin_open(plugin_t *plugin, const sources_t *sources, problem_t *problem);
void plugin_close(plugin_t *plugin);
/* What addr2line says of an offset in the library: for it and each function that it is inlined in,
   a line with the function and one with FILE:LINE. Null if that fails. The caller frees it. */
char *plugin_symbolise(const plugin_t *plugin, uint32_t offset);

#endif
