#include "models/sega/quirks.h"

#include <string.h>
#include <strings.h>

#include "models/common/util.h"

_Static_assert(QUIRK_COUNT < 64, "a machine is a 64-bit set");

enum { MASTER_SYSTEMS = MACHINE_SMS1 | MACHINE_SMS2, ALL_MACHINES = MASTER_SYSTEMS | MACHINE_PBC };

#define VDP_NOTES "Charles MacDonald's VDP notes"
#define HARDWARE_NOTES "Charles MacDonald's hardware notes"
#define Z80_MANUAL "Zilog's Z80 CPU User Manual"
#define BOTH_DIES "Nuked-SMS; Nuked-MD"
#define BIOS_SOURCES                                                                               \
    "segmtfault's BIOS disassembly; Charles MacDonald, \"Power Base Converter info\""

/* clang-format off */
const quirk_info_t quirk_table[QUIRK_COUNT] = {
    [QUIRK_MASK_COLLISION] = {
        .name = "mask-collision",
        .machines = MACHINE_PBC,
        .summary = "Sprite pixels under the masked left column are never erased, so later ones "
                   "collide with them, and they show for a line when the mask is lifted.",
        .evidence = EVIDENCE_DIE,
        .source = "Nicole Express, \"Alf 2\" (2021); Charles MacDonald, quoted in MAME; Nuked-MD",
        .advice = "Hide sprites whose x is below 8, or test their rectangles exactly before "
                  "trusting the flag.",
    },
    [QUIRK_MASK_OVERLAP] = {
        .name = "mask-overlap",
        .summary = "Two sprites that overlap under the masked left column collide, but a lone "
                   "one does not. Some emulators do this; no console does.",
        .evidence = EVIDENCE_EMULATORS,
        .source = "Genesis Plus GX; Mednafen; BlastEm",
        .advice = "Hide sprites whose x is below 8.",
    },
    [QUIRK_LINE_192_COLLISION] = {
        .name = "line-192-collision",
        .machines = MACHINE_PBC,
        .summary = "Sprites are also painted on line 192, just below the picture, and collide "
                   "there. Those pixels last until a line is output with the display on.",
        .evidence = EVIDENCE_DIE,
        .source = "Nuked-MD; BlastEm (Genesis Plus GX dissents)",
        .advice = "Park unused sprites at Y = $C0 to $CF, or end the table with Y = $D0.",
    },
    [QUIRK_COLLISION_TIMING] = {
        .name = "collision-timing",
        .machines = MACHINE_PBC,
        .timing = true,
        .summary = "The collision flag rises as the line starts, not when the beam reaches the "
                   "overlap.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES "; Genesis Plus GX; MAME",
        .advice = "Do not use the collision flag to find a position within a line.",
    },
    [QUIRK_TOP_BORDER_COLLISION] = {
        .name = "top-border-collision",
        .unknown_on = MACHINE_SMS2,
        .suspected_on = MACHINE_SMS2,
        .summary = "Sprites that overlap in the border above the picture collide.",
        .evidence = EVIDENCE_DISPUTED,
        .source = "MAME and FluBBa's VDPTEST say so; the SMS1 die and jgenesis do not",
        .advice = "Park unused sprites at Y = $C0 to $CF, or give them an empty tile.",
    },
    [QUIRK_OVERFLOW_DISPLAY_OFF] = {
        .name = "overflow-display-off",
        .machines = MASTER_SYSTEMS,
        .summary = "Nine sprites on a line raise the overflow flag even with the display off.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES "; Genesis Plus GX; MAME",
        .advice = "Ignore the overflow flag after a frame in which the display was off.",
    },
    [QUIRK_SPRITE_ZOOM] = {
        .name = "sprite-zoom",
        .machines = MASTER_SYSTEMS,
        .summary = "Register 1 bit 0 doubles the size of sprites. The Genesis ignores it.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES "; Genesis Plus GX; SMSTestSuite",
        .advice = "Keep register 1 bit 0 clear, and build large objects from more sprites.",
    },
    [QUIRK_ZOOM_WIDTH_LIMIT] = {
        .name = "zoom-width-limit",
        .machines = MACHINE_SMS1,
        .summary = "The last four zoomed sprites on a line are doubled in height only.",
        .evidence = EVIDENCE_DIE,
        .source = "Nuked-SMS; Genesis Plus GX; SMSTestSuite",
        .advice = "Do without zoom, or follow the zoomed sprites on a line with four empty ones.",
    },
    [QUIRK_STATUS_BLANKING_BITS] = {
        .name = "status-blanking-bits",
        .machines = MACHINE_PBC,
        .unknown_on = MASTER_SYSTEMS,
        .summary = "Status bits 3, 2 and 0 tell vertical blank, horizontal blank and PAL, and "
                   "bits 4 and 1 are zero. Without this the five low bits read as ones.",
        .evidence = EVIDENCE_DIE,
        .source = "Nuked-MD",
        .advice = "Mask the status byte with $E0 before using it.",
    },
    [QUIRK_STATUS_SPRITE_NUMBER] = {
        .name = "status-sprite-number",
        .machines = MACHINE_SMS1,
        .unknown_on = MACHINE_SMS2,
        .suspected_on = MACHINE_SMS2,
        .summary = "After an overflow, status bits 4-0 hold half the number of the ninth sprite.",
        .evidence = EVIDENCE_DIE,
        .source = "Nuked-SMS; for the SMS2, MAME agrees and Genesis Plus GX does not",
        .advice = "Mask the status byte with $E0 before using it.",
    },
    [QUIRK_WRITE_LOADS_BUFFER] = {
        .name = "write-loads-buffer",
        .machines = MASTER_SYSTEMS,
        .summary = "A data write also loads the read buffer, so the next read returns that byte.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES "; " VDP_NOTES,
        .advice = "Send a read command before reading from the data port.",
    },
    [QUIRK_ADDRESS_LATCH] = {
        .name = "address-latch",
        .machines = MASTER_SYSTEMS,
        .summary = "The first control byte changes the address at once, without the second.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES "; " VDP_NOTES,
        .advice = "Always send both control bytes, with interrupts disabled between them.",
    },
    [QUIRK_CODE2_CRAM] = {
        .name = "code2-cram",
        .machines = MACHINE_PBC,
        .summary = "Data written after a register command goes to CRAM instead of VRAM.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES "; " VDP_NOTES,
        .advice = "Set the address again after writing a register, and keep interrupt handlers "
                  "that write registers out of uploads.",
    },
    [QUIRK_REGISTER_MIRROR] = {
        .name = "register-mirror",
        .machines = MASTER_SYSTEMS,
        .summary = "A second control byte of $90 to $9A writes registers 0 to 10.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES "; Genesis Plus GX; BlastEm",
        .advice = "Write registers with $80 to $8A only.",
    },
    [QUIRK_TALL_MODES] = {
        .name = "tall-modes",
        .machines = MACHINE_SMS2,
        .summary = "M2 with M1 gives 224 lines, and M2 with M3 gives 240. The Genesis stays at "
                   "192.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES "; " VDP_NOTES,
        .advice = "Keep register 1 bits 4 and 3 clear, or state that the game needs an SMS2.",
    },
    [QUIRK_TEXT_MODE] = {
        .name = "text-mode",
        .machines = MASTER_SYSTEMS,
        .summary = "M1 without M2 turns Mode 4 into a broken text mode, which is reported and "
                   "not drawn.",
        .evidence = EVIDENCE_DOCUMENTS,
        .source = VDP_NOTES,
        .advice = "Keep register 1 bit 4 clear.",
    },
    [QUIRK_TALL_TEXT_MODE] = {
        .name = "tall-text-mode",
        .machines = MACHINE_SMS1,
        .summary = "M1 with M2, which is 224 lines on an SMS2, gives a broken text mode, which "
                   "is reported and not drawn.",
        .evidence = EVIDENCE_DIE,
        .source = "Nuked-SMS; " VDP_NOTES,
        .advice = "Keep register 1 bit 4 clear, or state that the game needs an SMS2.",
    },
    [QUIRK_ADDRESS_MASKS] = {
        .name = "address-masks",
        .machines = MACHINE_SMS1,
        .summary = "The spare bits of registers 2 to 6 are ANDed into table and tile addresses.",
        .evidence = EVIDENCE_DIE,
        .source = "Nuked-SMS; Genesis Plus GX; MAME",
        .advice = "Set the spare bits: bit 0 of registers 2 and 5, bits 1-0 of register 6, and "
                  "all of registers 3 and 4.",
    },
    [QUIRK_GAP_PATTERN] = {
        .name = "gap-pattern",
        .machines = MACHINE_SMS1 | MACHINE_PBC,
        .unknown_on = MACHINE_SMS2,
        .summary = "The gap that fine scroll leaves at the left edge shows bytes 12-15 of the "
                   "sprite table as a tile row, instead of colour 0.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES,
        .advice = "Mask the left column (register 0 bit 5) while scrolling horizontally.",
    },
    [QUIRK_GAP_SPRITE_ATTRIBUTES] = {
        .name = "gap-sprite-attributes",
        .machines = MACHINE_SMS1,
        .unknown_on = MACHINE_SMS2,
        .summary = "That gap takes its flip, palette and priority from the line's last sprite "
                   "row, instead of from the last column of the line above.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES,
        .advice = "Mask the left column (register 0 bit 5) while scrolling horizontally.",
    },
    [QUIRK_LOST_WRITES] = {
        .name = "lost-writes",
        .machines = MACHINE_SMS1,
        .unknown_on = MACHINE_SMS2,
        .suspected_on = MACHINE_SMS2,
        .timing = true,
        .summary = "During the picture, a VRAM or CRAM access waits for a free slot. If the next "
                   "access or command comes first, a byte is lost or goes to the wrong address.",
        .evidence = EVIDENCE_DIE,
        .source = "Nuked-SMS; real SMS2s lose fast writes too (Maxim; " VDP_NOTES ")",
        .advice = "While the picture is being drawn, leave 27 cycles or more between a data "
                  "access and the next access or command. Or use vertical blanking, or turn the "
                  "display off.",
    },
    [QUIRK_LOST_WRITES_AT_26] = {
        .name = "lost-writes-at-26",
        .machines = MACHINE_SMS1,
        .unknown_on = MACHINE_SMS1,
        .timing = true,
        .summary = "With lost-writes, a waiting access can be spoilt for one dot longer, so that "
                   "a few writes fail even 26 cycles apart.",
        .evidence = EVIDENCE_DISPUTED,
        .source = "Nuked-SMS fails there; Maxim found 26 cycles safe on a real SMS2",
        .advice = "Leave 27 cycles or more between writes while the picture is being drawn.",
    },
    [QUIRK_TMS_MODES] = {
        .name = "tms-modes",
        .machines = MASTER_SYSTEMS,
        .summary = "With register 0 bit 2 clear it shows a TMS9918 mode, which is reported and "
                   "not drawn. The Genesis shows black.",
        .evidence = EVIDENCE_DIE_READ,
        .source = BOTH_DIES "; " VDP_NOTES "; Genesis Plus GX",
        .advice = "Set register 0 bit 2 before turning the display on. A game that needs a "
                  "TMS9918 mode cannot run on a Genesis.",
    },
    [QUIRK_MODE5] = {
        .name = "mode5",
        .machines = MACHINE_PBC,
        .summary = "Register 1 bit 2 switches to the Genesis's own Mode 5. Uploads go astray, "
                   "interrupts and counters change, and the picture, which is not drawn, is wrong.",
        .evidence = EVIDENCE_DIE,
        .source = "Nuked-MD; " VDP_NOTES,
        .advice = "Keep bit 2 clear in every value written to register 1.",
    },
    [QUIRK_PAD_PORT_BIT5] = {
        .name = "pad-port-bit5",
        .machines = MACHINE_PBC,
        .summary = "Bit 5 of port $DD reads 0, so the idle value is $DF instead of $FF.",
        .evidence = EVIDENCE_DIE,
        .source = "Nuked-MD; " HARDWARE_NOTES,
        .advice = "Test only the bits of port $DD that you need.",
    },
    [QUIRK_PAD_PORT_MIRRORS] = {
        .name = "pad-port-mirrors",
        .machines = MASTER_SYSTEMS,
        .summary = "All of ports $C0-$FF read the pads. The Genesis answers only at $C0, $C1, "
                   "$DC and $DD.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES "; " HARDWARE_NOTES,
        .advice = "Read the pads at $DC and $DD.",
    },
    [QUIRK_MEMORY_CONTROL] = {
        .name = "memory-control",
        .machines = MASTER_SYSTEMS,
        .summary = "Memory control, at every even port below $40, can switch off the cartridge "
                   "and the controller chip.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES ", for the controller chip; " HARDWARE_NOTES,
        .advice = "Leave port $3E alone, or write $AB. Only a BIOS puts that value at $C000.",
    },
    [QUIRK_OPEN_BUS] = {
        .name = "open-bus",
        .machines = MACHINE_SMS1,
        .summary = "A port that nothing drives reads as the last byte of the instruction, not $FF.",
        .evidence = EVIDENCE_DOCUMENTS,
        .source = HARDWARE_NOTES "; Genesis Plus GX (MAME dissents)",
        .advice = "Do not read ports $00-$3F, nor the pads while their chip is switched off.",
    },
    [QUIRK_PIN_CONTROL_MIRRORS] = {
        .name = "pin-control-mirrors",
        .machines = MASTER_SYSTEMS,
        .unknown_on = MACHINE_PBC,
        .summary = "Every odd port below $3F acts as $3F.",
        .evidence = EVIDENCE_DISPUTED,
        .source = "For the Genesis, Nuked-MD says no; " HARDWARE_NOTES " and BlastEm say yes",
        .advice = "Write the pin control register at $3F.",
    },
    [QUIRK_INTERRUPT_BUS_BYTE] = {
        .name = "interrupt-bus-byte",
        .machines = MACHINE_SMS1,
        .summary = "In interrupt modes 0 and 2 the byte on the bus is unpredictable, not $FF.",
        .evidence = EVIDENCE_DOCUMENTS,
        .source = HARDWARE_NOTES,
        .advice = "Use interrupt mode 1, or fill all 257 bytes of the vector table alike.",
    },
    [QUIRK_COUNTER_TIMING] = {
        .name = "counter-timing",
        .machines = MACHINE_PBC,
        .unknown_on = MACHINE_PBC,
        .timing = true,
        .summary = "The H counter is latched about four dots later, and the frame and overflow "
                   "flags can be read one cycle before the V counter changes.",
        .evidence = EVIDENCE_DISPUTED,
        .source = "FluBBa's VDPTEST; Nuked-MD latches one dot less",
        .advice = "Do not depend on the exact value of the H counter.",
    },
    [QUIRK_GENESIS_PAD] = {
        .name = "genesis-pad",
        .summary = "Mega Drive pads are plugged in. While its TH pin is driven low, such a pad "
                   "reads as left and right held, and buttons 1 and 2 as released.",
        .evidence = EVIDENCE_DOCUMENTS,
        .source = HARDWARE_NOTES "; Genesis Plus GX",
        .advice = "Write $FF to port $3F after a region check, and before reading the pads.",
    },
    [QUIRK_SIX_BUTTON_PAD] = {
        .name = "six-button-pad",
        .summary = "With genesis-pad, the pads have six buttons. After two or three rising edges "
                   "of TH, under 1.5 ms apart, they send other things in place of the directions.",
        .evidence = EVIDENCE_DOCUMENTS,
        .source = HARDWARE_NOTES "; Genesis Plus GX",
        .advice = "Read the pads before toggling TH, or 2 ms or more after it.",
    },
    [QUIRK_FRAME_RATE] = {
        .name = "frame-rate",
        .summary = "The console is of the other television standard. A frame has 262 lines at 60 "
                   "Hz and 313 at 50 Hz, and all the extra lines are in vertical blanking.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES "; " VDP_NOTES,
        .advice = "Wait for the frame flag or a line of the picture, never for a count of cycles "
                  "that suits one standard.",
    },
    [QUIRK_STACK_OVERFLOW] = {
        .name = "stack-overflow",
        .machines = ALL_MACHINES,
        .summary = "The stack and the variables share one RAM, and nothing stops either from "
                   "overwriting the other.",
        .evidence = EVIDENCE_DOCUMENTS,
        .source = Z80_MANUAL,
        .advice = "Use less stack, or leave more room under it. An interrupt needs its share on "
                  "top of the deepest call.",
    },
    [QUIRK_INTERRUPT_RACE] = {
        .name = "interrupt-race",
        .machines = ALL_MACHINES,
        .summary = "The video chip has one address and one half-written command, which the "
                   "program shares with its interrupt handlers.",
        .evidence = EVIDENCE_DIE,
        .source = BOTH_DIES "; " VDP_NOTES,
        .advice = "Disable interrupts from the first byte of a command to the last byte of its "
                  "data, or keep the handler off the video ports meanwhile.",
    },
    [QUIRK_UNSET_LOCAL] = {
        .name = "unset-local",
        .machines = ALL_MACHINES,
        .summary = "A local variable starts with whatever the stack last held there.",
        .evidence = EVIDENCE_DOCUMENTS,
        .source = Z80_MANUAL "; the code that SDCC makes",
        .advice = "Give the local a value on every path that leads to its use.",
    },
    [QUIRK_RAM] = {
        .name = "ram",
        .machines = MASTER_SYSTEMS,
        .summary = "The BIOS clears RAM before the game starts. The converter has no BIOS, "
                   "and sets only $C000 and $DFFF.",
        .evidence = EVIDENCE_DOCUMENTS,
        .source = BIOS_SOURCES,
        .advice = "Clear RAM at start-up, or give each variable a value before reading it.",
    },
    [QUIRK_VRAM] = {
        .name = "vram",
        .machines = MASTER_SYSTEMS,
        .summary = "VRAM and CRAM start as zeros on our Master Systems, and may hold anything on "
                   "the converter. A real BIOS leaves its logo there, so a game that needs zeros "
                   "is at risk on Master Systems too.",
        .evidence = EVIDENCE_DOCUMENTS,
        .source = BIOS_SOURCES,
        .advice = "Clear VRAM and load the whole palette before turning the display on.",
    },
    [QUIRK_BOOT_REGISTERS] = {
        .name = "boot-registers",
        .machines = MASTER_SYSTEMS,
        .summary = "The BIOS leaves the video registers set up for Mode 4, and the stack at $DFF0.",
        .evidence = EVIDENCE_DOCUMENTS,
        .source = BIOS_SOURCES,
        .advice = "Set SP and all eleven video registers at start-up.",
    },
    [QUIRK_REFRESH_SEED] = {
        .name = "refresh-seed",
        .machines = MASTER_SYSTEMS,
        .summary = "The Z80's R register starts at zero. Its real value depends on what ran "
                   "before the game.",
        .evidence = EVIDENCE_DOCUMENTS,
        .source = BIOS_SOURCES,
        .advice = "Nothing, if R only seeds random numbers. Otherwise load R before reading it.",
    },
};

const quirk_omission_t quirk_omissions[] = {
    {"The SMS1 can raise the overflow flag without nine sprites while the display is off.",
     "It may depend on the board."},
    {"Without an overflow, the SMS1's status bits 4-0 follow its sprite scan.",
     "They change within a line, in a sequence that is not documented. They read as ones here."},
    {"With register 1 bit 2 set, the SMS1's status bits 4-0 show the colour under the beam.",
     "It needs a model that works dot by dot."},
    {"During the picture, a Genesis can give stale data to reads 21 cycles apart.",
     "It was seen in one run on the die, which gives no rule. A Master System fails there too."},
    {"In Mode 5 a Genesis has more memory, DMA, and with register 1 bit 3 a 512-line frame.",
     "Only what Mode 4 can see afterwards is kept, and a frame always has 262 or 313 lines."},
    {"The BIOS starts a game with the last bank that it summed at $8000.",
     "The mapper starts with banks 0, 1 and 2 on every machine."},
    {"Port $3E can select the card slot, the expansion slot and the BIOS.",
     "The machines have a cartridge and nothing else."},
    {"The SMS1 has a reset button, and the SMS2 has no card slot.",
     "Reset is never pressed, which reads as it does where there is none. Cards run as ROMs."},
    {"Each machine turns a 2-bit colour into different voltages.",
     "Pictures are compared as 6-bit colours, or every frame would differ."},
    {"A zoomed 8x16 sprite at Y = $E0 may not wrap onto line 0 on the SMS2.",
     "Emulators disagree, and there is no die to ask. It wraps here, as on the SMS1."},
};
/* clang-format on */

const size_t quirk_omission_count = COUNT_OF(quirk_omissions);

static const struct {
    const char *name, *meaning;
} evidence_table[] = {
    [EVIDENCE_DIE] = {"die", "seen on simulations derived from photographs of the SMS1 and "
                             "Genesis chips (there is none of the SMS2)"},
    [EVIDENCE_DIE_READ] =
        {"die-read",
         "read from the logic of simulations derived from chip photographs, but not run"},
    [EVIDENCE_EMULATORS] = {"emulators", "several emulators agree"},
    [EVIDENCE_DOCUMENTS] = {"documents", "published research, not checked against a die"},
    [EVIDENCE_DISPUTED] = {"disputed", "good sources conflict"},
};

const char *evidence_name(evidence_t evidence)
{
    return evidence_table[evidence].name;
}

const char *evidence_meaning(evidence_t evidence)
{
    return evidence_table[evidence].meaning;
}

quirk_t quirk_find(const char *name, size_t length)
{
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++) {
        const char *known = quirk_table[quirk].name;
        if (strlen(known) == length && strncasecmp(known, name, length) == 0)
            return quirk;
    }
    return QUIRK_COUNT;
}

quirk_set_t quirks_of_timing(void)
{
    quirk_set_t set = 0;
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (quirk_table[quirk].timing)
            set |= QUIRK_BIT(quirk);
    return set;
}
