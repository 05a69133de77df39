/* What each cause is called, what it means and what to do about it. */
#include "harness/atari/scroller/causes.h"

const cause_text_t scroll_causes[SCROLL_CAUSE_COUNT] = {
    [SCROLL_FOLD] = {"buffer-fold",
                     "Two places in the world share an address, and a write for one shows at the "
                     "other.",
                     "Keep every write inside the window as it is now: clip the erasing of "
                     "sprites and the redrawing of tiles to it, and clip sprites too or hide those "
                     "that overhang by more than a margin holds. `twinbeam margins` finds what a "
                     "geometry allows."},
    [SCROLL_MISSED_EDIT] = {"missed-tile-edit",
                            "A tile that was edited still shows its old picture.",
                            "Redraw an edited tile in every buffer, and after erasing sprites: a "
                            "saved background holds the old tile."},
    [SCROLL_LOST_EDIT] = {"lost-tile-edit",
                          "An edited tile has its old picture when the camera comes to it from "
                          "more than a screen away.",
                          "Apply each edit to the map that new scenery is filled from, and to "
                          "every copy of it."},
    [SCROLL_GUARD_IGNORED] = {"guard-ignored", "A sprite shows that the declared guard hides.",
                              "Hide a sprite that overhangs any of the four edges by more than "
                              "the guard, or declare the guard that the engine has."},
    [SCROLL_TRAIL] = {"sprite-trail", "Pixels of a sprite stay where it no longer is.",
                      "Erase all that was drawn, in the buffer that it was drawn in. A shifted "
                      "sprite covers one more group."},
    [SCROLL_RESTORE_ORDER] = {"restore-order",
                              "Where two sprites met, the background saved for one holds the "
                              "other, and restoring it brings that one back.",
                              "Restore backgrounds in the reverse of the drawing order, or "
                              "redraw from the level."},
    [SCROLL_SPRITE_ORDER] = {"sprite-order", "A sprite shows in front of one that should cover it.",
                             "Draw sprites in the order given, back to front."},
    [SCROLL_MISSING_SPRITE] =
        {"missing-sprite", "All or part of a sprite is missing.",
         "Draw every sprite that the declared guard allows, and only after "
         "the scenery and all erasing. A shifted sprite covers one more group."},
    [SCROLL_STALE_SCENERY] = {"stale-scenery",
                              "Even with no sprites, a cell shows scenery from another place that "
                              "shares its address.",
                              "Fill all that enters the window before it is shown, at top speed "
                              "and in every buffer, and fill nothing outside the window."},
    [SCROLL_UNINITIALISED] = {"uninitialised-ram",
                              "The screen shows memory that the engine never wrote: with other "
                              "contents at power-on, it shows something else.",
                              "Paint all that the shifter fetches before showing it, in every "
                              "buffer, and write the base before the VBL, not in it."},
    [SCROLL_WRONG_SCROLL] =
        {"wrong-scroll",
         "The scenery is drawn rightly, and a line shows the wrong part of it or of RAM.",
         "Check the registers: write the base's low byte last and before the "
         "VBL, make LINEWIDTH 4 less unless HSCROLL is 0, reload the counter on the very line "
         "where a ring wraps, and keep an STf's "
         "screen at a multiple of 256."},
    [SCROLL_WRONG_PALETTE] = {"wrong-palette", "Pixels have the right index and the wrong colour.",
                              "Leave the level's palette in place, or put it back before line 0."},
    [SCROLL_CHANGED] = {"changed-picture", "The picture is not what the base version shows.",
                        "Undo the change or, if the new picture is the one that you mean, make "
                        "this version the base."},
    [SCROLL_CRASH] =
        {"crash", "The engine crashes.",
         "The place named is where it stopped. Look also for an array that overflowed before that, "
         "such as one with less room than TWINBEAM_MAX_SPRITES or TWINBEAM_MAX_EDITS asks."},
    [SCROLL_HANG] = {"hang", "The engine does not finish a frame.",
                     "Look for a loop whose end this frame steps over. Do not wait for the beam: "
                     "it moves only after the frame function returns."},
    [SCROLL_STRAY_WRITE] = {"write-outside-ram",
                            "The engine, or its blitter, writes outside ST RAM.",
                            "Leave room for margins and sprites where the camera is at the level's "
                            "edge, and reach the video registers only through write()."},
    [SCROLL_BAD_REGISTER] =
        {"bad-register-write", "The engine makes a register write that cannot be honoured.",
         "Write only $FF8200 to $FF827F, for TWINBEAM_NOW, TWINBEAM_VBL or "
         "lines 0 to 199, at most 8192 times a frame, and stay in low "
         "resolution. Use the blitter only on a machine that is declared to have one."},
    [SCROLL_UNEXPLAINED] = {CAUSE_UNEXPLAINED, NULL, NULL},
};
