/* TRAP #1: the table of calls, and those for the console and the processor's mode. */
#include "models/atari/tos/files.h"

enum { CRAWIO_READS = 0xFF, LONGEST_TEXT = 0x10000, VERSION = 0x1500 };

static int64_t cconout(computer_t *st, const int32_t *arguments)
{
    tos_print(st, (uint8_t)arguments[0], false);
    return 0;
}

static int64_t cconin(computer_t *st, const int32_t *arguments)
{
    int64_t key = tos_read_key(st, arguments);
    if (key != TOS_NO_RETURN)
        tos_print(st, (uint8_t)key, false);
    return key;
}

static int64_t crawio(computer_t *st, const int32_t *arguments)
{
    if ((uint8_t)arguments[0] != CRAWIO_READS)
        return cconout(st, arguments);
    return tos_key_waiting(st, arguments) ? tos_read_key(st, arguments) : 0;
}

static int64_t cconws(computer_t *st, const int32_t *arguments)
{
    uint32_t count = 0;
    for (uint8_t letter; count < LONGEST_TEXT &&
                         (letter = (uint8_t)tos_peek(st, (uint32_t)arguments[0] + count, BYTE));
         count++)
        tos_print(st, letter, false);
    return count;
}

int64_t tos_read_line(computer_t *st, uint32_t buffer, uint32_t size)
{
    uint8_t *typed = &st->tos.console.typed;
    while (*typed < MIN(size, UINT8_MAX)) {
        int64_t key = cconin(st, NULL);
        if (key == TOS_NO_RETURN)
            return key;
        if ((uint8_t)key == '\r')
            break;
        if ((uint8_t)key == '\b')
            *typed = (uint8_t)MAX(*typed - 1, 0);
        else
            tos_poke(st, buffer + (*typed)++, BYTE, (uint32_t)key);
    }
    uint8_t length = *typed;
    *typed = 0;
    return length;
}

/* The buffer is its size, the length, and the letters. */
static int64_t cconrs(computer_t *st, const int32_t *arguments)
{
    uint32_t buffer = (uint32_t)arguments[0];
    int64_t length = tos_read_line(st, buffer + 2, tos_peek(st, buffer, BYTE));
    if (length != TOS_NO_RETURN)
        tos_poke(st, buffer + 1, BYTE, (uint32_t)length);
    return length;
}

/* Either way, the caller goes on with the stack that it had, unless it names another. */
static int64_t super(computer_t *st, const int32_t *arguments)
{
    m68k_t *cpu = &st->cpu;
    m68k_registers_t *reg = &cpu->reg;
    if (arguments[0] == 1)
        return tos_peek(st, reg->r[M68K_SP], WORD) & M68K_SUPERVISOR ? -1 : 0;
    m68k_rte(cpu);
    uint32_t stack = reg->r[M68K_SP];
    uint32_t supervisor_stack = arguments[0] ? (uint32_t)arguments[0] : stack;
    reg->r[0] = reg->supervisor ? stack : reg->other_sp;
    reg->supervisor = !reg->supervisor;
    reg->r[M68K_SP] = reg->supervisor ? supervisor_stack : stack;
    reg->other_sp = reg->supervisor ? stack : supervisor_stack;
    return TOS_NO_RETURN;
}

static int64_t tgetdate(computer_t *st, const int32_t *arguments)
{
    (void)st, (void)arguments;
    return TOS_DATE;
}

/* It runs from noon, since programs wait on it. */
int64_t tos_tgettime(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    int64_t seconds = 12 * 3600 + st->cpu.cycle / ST_CYCLES_PER_SECOND;
    return seconds / 3600 % 24 << 11 | seconds / 60 % 60 << 5 | seconds % 60 / 2;
}

static int64_t sversion(computer_t *st, const int32_t *arguments)
{
    (void)st, (void)arguments;
    return VERSION;
}

void tos_gemdos(computer_t *st)
{
    static const tos_call_t calls[] = {
        [0] = {"Pterm0", "", tos_pterm},
        [1] = {"Cconin", "", cconin},
        [2] = {"Cconout", "w", cconout},
        [3] = {.name = "Cauxin"},
        [4] = {"Cauxout", "", tos_give_zero},
        [5] = {"Cprnout", "", tos_give_zero},
        [6] = {"Crawio", "w", crawio},
        [7] = {"Crawcin", "", tos_read_key},
        [8] = {"Cnecin", "", tos_read_key},
        [9] = {"Cconws", "l", cconws},
        [10] = {"Cconrs", "l", cconrs},
        [11] = {"Cconis", "", tos_key_waiting},
        [14] = {"Dsetdrv", "w", tos_dsetdrv},
        [16] = {"Cconos", "", tos_give_true},
        [17] = {"Cprnos", "", tos_give_zero},
        [18] = {"Cauxis", "", tos_give_zero},
        [19] = {"Cauxos", "", tos_give_true},
        [25] = {"Dgetdrv", "", tos_dgetdrv},
        [26] = {"Fsetdta", "l", tos_fsetdta},
        [32] = {"Super", "l", super},
        [42] = {"Tgetdate", "", tgetdate},
        [43] = {.name = "Tsetdate"},
        [44] = {"Tgettime", "", tos_tgettime},
        [45] = {.name = "Tsettime"},
        [47] = {"Fgetdta", "", tos_fgetdta},
        [48] = {"Sversion", "", sversion},
        [49] = {"Ptermres", "lw", tos_ptermres},
        [54] = {"Dfree", "l", tos_dfree},
        [57] = {"Dcreate", "l", tos_dcreate},
        [58] = {.name = "Ddelete"},
        [59] = {"Dsetpath", "l", tos_dsetpath},
        [60] = {"Fcreate", "lw", tos_fcreate},
        [61] = {"Fopen", "lw", tos_fopen},
        [62] = {"Fclose", "w", tos_fclose},
        [63] = {"Fread", "wll", tos_fread},
        [64] = {"Fwrite", "wll", tos_fwrite},
        [65] = {"Fdelete", "l", tos_fdelete},
        [66] = {"Fseek", "lww", tos_fseek},
        [67] = {"Fattrib", "lww", tos_fattrib},
        [68] = {"Mxalloc", "lw", tos_malloc},
        [69] = {.name = "Fdup"},
        [70] = {"Fforce", "ww", tos_fforce},
        [71] = {"Dgetpath", "l", tos_dgetpath},
        [72] = {"Malloc", "l", tos_malloc},
        [73] = {"Mfree", "l", tos_mfree},
        [74] = {"Mshrink", "wll", tos_mshrink},
        [75] = {"Pexec", "wlll", tos_pexec},
        [76] = {"Pterm", "w", tos_pterm},
        [78] = {"Fsfirst", "lw", tos_fsfirst},
        [79] = {"Fsnext", "", tos_fsnext},
        [86] = {"Frename", "wll", tos_frename},
        [87] = {"Fdatime", "lww", tos_fdatime},
    };
    tos_dispatch(st, "GEMDOS", calls, COUNT_OF(calls), TOS_NO_FUNCTION);
}
