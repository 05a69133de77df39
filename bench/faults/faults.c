/* Each fault is described where it is planted: in vdp.c, game.asm or engine.c. */
#include "bench/faults/faults.h"

#include <strings.h>

const char *const family_names[FAMILY_COUNT] = {"vdp", "game", "scroller"};

const planted_fault_t faults[FAULT_COUNT] = {
    [FAULT_LIVE_SCROLL_Y] = {"LIVE_SCROLL_Y", FAMILY_VDP, DEPTH_PLAIN, 0},
    [FAULT_EAGER_LINE_COUNTER] = {"EAGER_LINE_COUNTER", FAMILY_VDP, DEPTH_PLAIN, 0},
    [FAULT_STICKY_LATCH] = {"STICKY_LATCH", FAMILY_VDP, DEPTH_PLAIN, 0},
    [FAULT_ADDRESS_CARRY] = {"ADDRESS_CARRY", FAMILY_VDP, DEPTH_PLAIN, 0},
    [FAULT_SPRITE_TOP_EDGE] = {"SPRITE_TOP_EDGE", FAMILY_VDP, DEPTH_PLAIN, 0},
    [FAULT_MASK_EMPTIED] = {"MASK_EMPTIED", FAMILY_VDP, DEPTH_IN_QUIRK, 0},
    [FAULT_CODE2_BOTH] = {"CODE2_BOTH", FAMILY_VDP, DEPTH_IN_QUIRK, 0},
    [FAULT_ZOOMED_OVERFLOW] = {"ZOOMED_OVERFLOW", FAMILY_VDP, DEPTH_IN_QUIRK, 0},
    [FAULT_HIDDEN_SPRITE_FREE] = {"HIDDEN_SPRITE_FREE", FAMILY_VDP, DEPTH_PLAIN, 0},
    [FAULT_STALE_FLIPPED_TILE] = {"STALE_FLIPPED_TILE", FAMILY_VDP, DEPTH_PLAIN, 0},
    [FAULT_MOVED_SPRITE_TABLE] = {"MOVED_SPRITE_TABLE", FAMILY_VDP, DEPTH_DEEP, 0},

    {"DIRTY_BEST_SCORE", FAMILY_GAME, DEPTH_PLAIN, "ram:C100"},
    {"DIRTY_CONTINUES", FAMILY_GAME, DEPTH_PLAIN, "ram:C110"},
    {"WHOLE_PAD_BYTE", FAMILY_GAME, DEPTH_PLAIN, "pad-port-bit5"},
    {"MASKED_SPAWN", FAMILY_GAME, DEPTH_IN_QUIRK, "mask-collision"},
    {"QUAKE_BITS", FAMILY_GAME, DEPTH_DEEP, "mode5"},
    {"DIRTY_SHOP", FAMILY_GAME, DEPTH_DEEP, "ram:C120"},
    {"ZOOMED_BOSS", FAMILY_GAME, DEPTH_DEEP, "sprite-zoom"},
    {"DIRTY_SOUND_TEST", FAMILY_GAME, DEPTH_DEEP, "ram:C130"},

    {"UNCLIPPED_ERASE", FAMILY_SCROLLER, DEPTH_PLAIN, 0},
    {"EDIT_ONE_BUFFER", FAMILY_SCROLLER, DEPTH_PLAIN, 0},
    {"LINEWIDTH_LEFTWARDS", FAMILY_SCROLLER, DEPTH_PLAIN, 0},
    {"UNFILLED_CORNER", FAMILY_SCROLLER, DEPTH_PLAIN, 0},
    {"SHORT_SPRITE_LIST", FAMILY_SCROLLER, DEPTH_PLAIN, 0},
    {"GUARD_BY_WIDTH", FAMILY_SCROLLER, DEPTH_PLAIN, 0},
    {"IDLE_MISSES_DEATH", FAMILY_SCROLLER, DEPTH_PLAIN, 0},
    {"PAGE_FORGETS_EDITS", FAMILY_SCROLLER, DEPTH_DEEP, 0},
};

fault_set_t faults_named(const char *name)
{
    static const char *const depth_names[] = {"plain", "in-quirk", "deep"};
    fault_set_t set = 0;
    for (int row = 0; row < FAULT_COUNT; row++)
        if (!strcasecmp(name, faults[row].name) ||
            !strcasecmp(name, family_names[faults[row].family]) ||
            !strcasecmp(name, depth_names[faults[row].depth]))
            set |= fault_bit(row);
    return set;
}
