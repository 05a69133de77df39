#include "harness/atari/computer/data_files.h"

#include <ctype.h>
#include <string.h>

#include "harness/atari/computer/host_folder.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "models/common/util.h"

enum { MOST_DEPTH = 4, LARGEST_UNREAD = ST_MAX_RAM };

/* The program and its memory, in capitals. */
typedef struct {
    char *letters;
    size_t size;
} haystack_t;

static bool is_mentioned(const haystack_t *haystack, const atari_file_t *file)
{
    const char *name = file->entry.name, *ending = strchr(name, '.');
    if (!(file->entry.attributes & ST_FOLDER)) {
        const char *word = ending ? ending : name;
        return memmem(haystack->letters, haystack->size, word, strlen(word) + 1);
    }
    char word[ST_NAME_SIZE + 1];
    bool found = false;
    for (int i = 0; i < 3; i++) {
        const size_t length = (size_t)(stpcpy(word, name) - word);
        word[length] = "\\/"[i];
        found = found || memmem(haystack->letters, haystack->size, word, length + 1);
    }
    return found;
}

static uint64_t add_folder(uint64_t hash, atari_file_t *folder, const haystack_t *haystack,
                           int depth)
{
    if (folder->unread)
        host_folder_read(folder);
    for (atari_file_t *it = folder->children; it < folder->children + folder->child_count; it++) {
        if (it->unread && (it->entry.size > LARGEST_UNREAD || !is_mentioned(haystack, it)))
            continue;
        if (it->entry.attributes & ST_FOLDER) {
            hash = depth < MOST_DEPTH ? add_folder(hash, it, haystack, depth + 1) : hash;
            continue;
        }
        if (it->unread)
            host_folder_read(it);
        hash = hash_more(hash, it->entry.name, strlen(it->entry.name));
        hash = it->bytes ? hash_more(hash, it->bytes, it->entry.size) : hash;
    }
    return hash;
}

void data_files_add(atari_software_t *software, const computer_t *st)
{
    if (software->floppy.image)
        return;
    const st_bytes_t program = software->drive.programs[0];
    const prg_t *prg = &software->programs[0].prg;
    /* Not its symbols, which name sources. */
    const size_t loaded = MIN(program.size, PRG_HEADER_SIZE + prg->text_size + prg->data_size);
    haystack_t haystack = {allocate(loaded + st->memory.size, 1), loaded + st->memory.size};
    for (size_t i = 0; i < haystack.size; i++)
        haystack.letters[i] =
            (char)toupper(i < loaded ? program.bytes[i] : st->memory.ram[i - loaded]);
    software->hash = add_folder(software->hash, &software->folder, &haystack, 0);
    free(haystack.letters);
}
