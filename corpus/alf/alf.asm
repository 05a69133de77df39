; Belfry: light the lamps along the rampart and ring the bell. Button 1 or 2 starts and jumps,
; and down ducks.
;
; The game re-creates the fault that Nicole Express found in ALF (1989), and shares nothing with
; it but the mechanism. It never asks which console it runs on. Two things are wrong on purpose:
;   - check_bats trusts the VDP's collision flag, and follows it with a generous rectangle;
;   - nothing initialises demo_wait.
; Assembled with NO_MASK defined, it leaves the left column unmasked.

        include "sms.asm"
        include "ram.asm"

PAD_DOWN        equ %000010
PAD_LEFT        equ %000100
PAD_RIGHT       equ %001000
PAD_JUMP        equ %110000

TITLE_FRAMES    equ 120
ENDING_FRAMES   equ 240

        org 0
reset:
        di
        im 1
        ld sp,STACK_TOP
        jp start

        ds $38 - $,$FF
frame_interrupt:
        push af
        in a,(PORT_CONTROL)
        and STATUS_FRAME | STATUS_COLLISION
        ld (vdp_status),a
        pop af
        ei
        reti

        ds $66 - $,$FF
pause_button:
        retn

start:
        call set_up_video
        call silence
        ld hl,RAM_START
        ld bc,SESSION_END - RAM_START
        call clear_ram

title:
        call load_level
        call draw_logo
        ld hl,text_start
        call show_message
        call draw_sprites
        ld b,TITLE_FRAMES
title_frame:
        push bc
        call next_frame
        pop bc
        call start_pressed
        jr nz,play
        djnz title_frame

demo:
        call load_level
        ld hl,text_demo
        call show_message
        call begin_demo
        call draw_sprites
demo_frame:
        call next_frame
        call start_pressed
        jr nz,play
        call demo_buttons
        jr c,title
        call step_game
        jr demo_frame

play:
        call load_level
        call draw_sprites
play_frame:
        call next_frame
        ld a,(pad)
        call step_game
        jr play_frame

; NZ if a jump button has just gone down.
start_pressed:
        ld a,(pad_before)
        cpl
        ld hl,pad
        and (hl)
        and PAD_JUMP
        ret

; Plays one frame with the buttons in A. Does not return if the game ends.
step_game:
        ld hl,buttons
        ld b,(hl)
        ld (hl),a
        ld a,b
        ld (buttons_before),a
        call check_bats
        jr c,hero_dies
        call move_hero
        jr c,game_over
        call at_the_bell
        jr c,victory
        call light_lamp
        call move_bats
        ld hl,clock
        inc (hl)
        jp draw_sprites

; Everything freezes for a moment, and then he tumbles off the rampart.
hero_dies:
        ld a,1
        ld (hero_dead),a
        ld a,NOTE_DEATH
        call play_note
        ld b,30
        call wait_frames
        call leap
tumble:
        call apply_gravity
        call draw_sprites
        call next_frame
        ld a,(hero_y)
        cp FALLEN_Y
        jr c,tumble

game_over:
        ld a,1
        ld (hero_dead),a
        ld hl,game_over_palette
        ld de,text_game_over
        jr ending

victory:
        ld a,NOTE_BELL
        call play_note
        ld hl,dawn_palette
        ld de,text_victory

; Shows the palette at HL and the message at DE, and then starts again.
ending:
        push de
        push hl
        call next_frame
        pop hl
        call set_scenery_palette
        pop hl
        call show_message
        ld b,ENDING_FRAMES
        call wait_frames
        ld sp,STACK_TOP
        jp title

wait_frames:
        push bc
        call next_frame
        pop bc
        djnz wait_frames
        ret

; Waits for the vertical blank, shows what the last step changed, and reads the joypad.
next_frame:
        call wait_for_blank
        call upload_sprites
        call show_level
        call fade_note
        ld a,(pad)
        ld (pad_before),a
        in a,(PORT_PAD)
        cpl
        and %111111
        ld (pad),a
        ret

; Clears BC bytes at HL.
clear_ram:
        ld (hl),0
        ld d,h
        ld e,l
        inc de
        dec bc
        ldir
        ret

; The art comes first: pasmo cannot work out a constant from a later label.
        include "font.asm"
        include "sprites.asm"
        include "scenery.asm"
        include "hero.asm"
        include "bats.asm"
        include "demo.asm"
        include "level.asm"
        include "video.asm"
        include "sound.asm"

text_start:     db "PRESS BUTTON 1",0
text_demo:      db "DEMO",0
text_game_over: db "GAME OVER",0
text_victory:   db "DAWN AT LAST!",0

sdsc_author:    db "twinbeam",0
sdsc_name:      db "Belfry",0
sdsc_notes:     db "A re-creation of the bat death in ALF",0

        CARTRIDGE_HEADER sdsc_author, sdsc_name, sdsc_notes
