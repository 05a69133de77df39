; The game's variables.

NEXT_VARIABLE defl RAM_START
VARIABLE macro name, size
name    equ NEXT_VARIABLE
NEXT_VARIABLE defl NEXT_VARIABLE + size
        endm

BAT_COUNT       equ 4
BAT_SIZE        equ 4
MAX_SPRITES     equ 6 + 2 * BAT_COUNT
LEVEL_BLOCKS    equ 120

; Cleared for each level.
        VARIABLE clock, 1
        VARIABLE camera, 2
        VARIABLE columns_drawn, 1
        VARIABLE lamp_to_redraw, 1      ; a block column, or 0
        VARIABLE lamps_lit, 1           ; BCD
        VARIABLE buttons, 1             ; from the joypad or the demo
        VARIABLE buttons_before, 1
        VARIABLE hero_x, 1              ; his middle, on the screen
        VARIABLE hero_y_fraction, 1
        VARIABLE hero_y, 1              ; the top of his hat, standing
        VARIABLE hero_fall_speed, 2
        VARIABLE hero_pose, 1
        VARIABLE hero_facing, 1         ; 0, or MIRRORED
        VARIABLE hero_dead, 1
        VARIABLE bats, BAT_COUNT * BAT_SIZE
        VARIABLE bats_spawned, 1
        VARIABLE bat_countdown, 1
        VARIABLE demo_step, 2
        VARIABLE demo_step_frames, 1
        VARIABLE level, LEVEL_BLOCKS
LEVEL_END       equ NEXT_VARIABLE

; Cleared at power-on.
        VARIABLE vdp_status, 1
        VARIABLE pad, 1
        VARIABLE pad_before, 1
        VARIABLE note_volume, 1
        VARIABLE sprite_count, 1
        VARIABLE sprite_ys, MAX_SPRITES
        VARIABLE sprite_xs_and_tiles, 2 * MAX_SPRITES
SESSION_END     equ NEXT_VARIABLE

; Never cleared: a Master System's BIOS leaves zero here, and a Power Base Converter anything.
        VARIABLE demo_wait, 1
