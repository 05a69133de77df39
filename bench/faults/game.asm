; A cave of eight rooms. Each upper-case name under IF DEFINED plants one fault; with none the game
; is sound. Button 1 starts. Left and right walk, 2 jumps, down crawls, up takes the key or opens
; the shop. A death restarts the room, and the third ends the game.

        include "sms.asm"

best_score      equ $C100
continues       equ $C110
gold            equ $C120
tune            equ $C130

pad             equ $C200
pressed         equ $C201
code_place      equ $C202
room            equ $C203
hero_x          equ $C204
air_time        equ $C205
lives           equ $C206
clock           equ $C207
has_key         equ $C208
flags           equ $C209
VARIABLES       equ 10

UP              equ 0
DOWN            equ 1
        IF DEFINED SWAPPED              ; a search must not count on games running to the right
LEFT            equ 3
RIGHT           equ 2
        ELSE
LEFT            equ 2
RIGHT           equ 3
        ENDIF
ONE             equ 4
TWO             equ 5

SPRITE_TABLE    equ $3F00
FLOOR_Y         equ 140
ENTRANCE_X      equ 16
EXIT_X          equ 240
JUMP_FRAMES     equ 24
BAT_ROOM        equ 1
KEY_ROOM        equ 2
QUAKE_ROOM      equ 4
SHOP_ROOM       equ 5
BOSS_ROOM       equ 7

SET_ADDRESS macro address
        ld a,low (address)
        out (PORT_CONTROL),a
        ld a,high (address)
        out (PORT_CONTROL),a
        endm

        org 0
reset:
        di
        ld sp,STACK_TOP
        jp start

        ds $38 - $,$FF
frame_interrupt:
        push af
        in a,(PORT_CONTROL)
        ld (flags),a
        pop af
        ei
        ret

        ds $66 - $,$FF
pause_button:
        retn

; The four DIRTY faults each leave out one variable. Either way the code takes the same time.
INITIALISE macro variable, forgotten
        IF forgotten
        ld (pad),a
        ELSE
        ld (variable),a
        ENDIF
        endm

start:
        call plain_video
        call load_art
        xor a
        INITIALISE best_score, DEFINED DIRTY_BEST_SCORE
        INITIALISE continues, DEFINED DIRTY_CONTINUES
        INITIALISE gold, DEFINED DIRTY_SHOP
        INITIALISE tune, DEFINED DIRTY_SOUND_TEST
        in a,(PORT_CONTROL)
        im 1
        ei

title:
        ld hl,pad
        ld b,VARIABLES
clear_variable:
        ld (hl),0
        inc hl
        djnz clear_variable
        SET_REGISTER 1, $A0
        ld a,%110000
        call show_colour
title_frame:
        call read_pad
        bit ONE,a
        jr nz,new_game
        bit TWO,a
        ld hl,best_score
        call nz,show_number
        call follow_code
        ld hl,tune
        call z,show_number
        jr title_frame

; Sets Z when the last press completes the code that opens the sound test.
follow_code:
        ld a,(pressed)
        or a
        jr z,code_result
        ld hl,code_place
        ld e,(hl)
        ld d,0
        inc (hl)
        ld ix,code
        add ix,de
        cp (ix+0)
        jr z,code_result
        ld (hl),d
code_result:
        ld a,(code_place)
        cp CODE_LENGTH
        ret

; A screen that shows the byte at HL until a button is pressed.
show_number:
        ld a,(hl)
        call show_colour
        SET_REGISTER 1, $A0
        xor a
        ld (code_place),a
number_frame:
        call read_pad
        jr z,number_frame
        ld a,%110000
        jp show_colour

new_game:
        ld a,3
        ld (lives),a
enter_room:
        ld a,ENTRANCE_X
        ld (hero_x),a
        xor a
        ld (air_time),a
        ld (clock),a
        ld a,(room)
        inc a
        call show_colour
        SET_REGISTER 0, $24
        call draw

play_frame:
        call read_pad
        ld hl,clock
        inc (hl)
        call move_hero
        call use_things
        call meet_hazards
        jr c,die
        call draw
        ld a,(hero_x)
        cp EXIT_X
        jr c,play_frame
        ld hl,room
        inc (hl)
        ld a,(hl)
        cp BOSS_ROOM + 1
        jr c,enter_room
        jp title

die:
        ld a,%000011
        call show_colour
        ld b,30
dying:
        halt
        djnz dying
        ld hl,lives
        dec (hl)
        jr nz,enter_room

; Any button of the second pad continues.
game_over:
        SET_REGISTER 1, $A0
        ld a,(continues)
        call show_colour
        ld b,120
game_over_frame:
        call read_pad
        in a,($DD)
        IF DEFINED WHOLE_PAD_BYTE       ; the bits that are no buttons are tested too
        or $00
        ELSE
        or $F0
        ENDIF
        inc a
        jr nz,new_game
        djnz game_over_frame
        jp title

; Waits for a frame. Gives the new presses in A, with Z set if there is none.
read_pad:
        halt
        ld hl,pad
        in a,(PORT_PAD)
        cpl
        and %111111
        ld c,(hl)
        ld (hl),a
        xor c
        and (hl)
        ld (pressed),a
        ret

move_hero:
        ld hl,air_time
        ld a,(hl)
        or a
        jr z,on_ground
        dec (hl)
        jr walk
on_ground:
        ld a,(pressed)
        bit TWO,a
        jr z,walk
        ld (hl),JUMP_FRAMES
walk:
        ld hl,hero_x
        ld a,(pad)
        bit RIGHT,a
        jr z,walk_left
        inc (hl)
        inc (hl)
walk_left:
        bit LEFT,a
        ret z
        ld a,(hl)
        cp ENTRANCE_X + 1
        ret c
        dec (hl)
        dec (hl)
        ret

; The key and the shop's door are both in the middle of their rooms.
use_things:
        ld a,(pressed)
        bit UP,a
        ret z
        ld a,(hero_x)
        sub 104
        cp 48
        ret nc
        ld hl,has_key
        ld a,(room)
        cp KEY_ROOM
        jr nz,try_door
        ld (hl),1
try_door:
        cp SHOP_ROOM
        ret nz
        bit 0,(hl)
        ret z
        ld hl,gold
        jp show_number

; Sets carry if the hero dies. The rooms are data: where the hazard starts, its width and its kind.
meet_hazards:
        ld a,(flags)
        and %100000
        add a,$FF
        ret c
        ld a,(room)
        ld e,a
        add a,a
        add a,e
        ld e,a
        ld d,0
        ld ix,rooms
        add ix,de
        ld a,(hero_x)
        sub (ix+0)
        cp (ix+1)
        ret nc
        ld a,(ix+2)
        cp CRUSHER
        jr z,crusher
        cp SPIKES
        jr z,spikes
pit:
        ld a,(air_time)
        cp 1
        ret
spikes:
        ld a,(pad)
        and 1 << DOWN
        cp 1
        ret
crusher:
        ld a,(clock)
        and 63
        cp 24
        ret

; The hero, and in one room a bat that comes in from the left after two seconds.
draw:
        SET_ADDRESS VRAM_WRITE + SPRITE_TABLE
        ld a,(air_time)
        or a
        ld a,FLOOR_Y
        jr z,draw_hero
        sub 16
draw_hero:
        out (PORT_DATA),a
        ld b,END_OF_SPRITES
        ld a,(room)
        cp BAT_ROOM
        jr nz,draw_bat
        ld a,(clock)
        cp 120
        jr c,draw_bat
        ld b,40
draw_bat:
        ld a,b
        out (PORT_DATA),a
        SET_ADDRESS VRAM_WRITE + SPRITE_TABLE + 128
        ld a,(hero_x)
        out (PORT_DATA),a
        ld a,1
        out (PORT_DATA),a
        ld a,(clock)
        IF DEFINED MASKED_SPAWN         ; it starts under the masked column
        sub 120
        ELSE
        sub 112
        ENDIF
        out (PORT_DATA),a
        ld a,1
        out (PORT_DATA),a

        ld b,$E0
        ld a,(room)
        cp BOSS_ROOM
        jr nz,draw_quake
        IF DEFINED ZOOMED_BOSS          ; the last room is shown close up, with zoomed sprites
        ld b,$E1
        ELSE
        ld b,$E0
        ENDIF
draw_quake:
        cp QUAKE_ROOM
        jr nz,set_mode
        ld a,(clock)
        IF DEFINED QUAKE_BITS           ; the screen flickers by a mask with one bit too many
        and $44
        ELSE
        and $40
        ENDIF
        xor b
        ld b,a
set_mode:
        ld a,b
        out (PORT_CONTROL),a
        ld a,$81
        out (PORT_CONTROL),a
        ret

; One solid tile, a black screen, white sprites, and the end of the sprite table.
load_art:
        SET_ADDRESS VRAM_WRITE + 32
        ld b,32
        ld a,$FF
art_byte:
        out (PORT_DATA),a
        djnz art_byte
        SET_ADDRESS CRAM_WRITE
        ld b,31
        xor a
art_colour:
        out (PORT_DATA),a
        djnz art_colour
        ld a,%111111
        out (PORT_DATA),a
        SET_ADDRESS VRAM_WRITE + SPRITE_TABLE + 2
        ld a,END_OF_SPRITES
        out (PORT_DATA),a
        ret

        include "plain.asm"

PIT             equ 0
SPIKES          equ 1
CRUSHER         equ 2
rooms:          db 120,16,PIT, 96,32,CRUSHER, 176,24,PIT, 80,40,SPIKES
                db 144,24,PIT, 176,32,CRUSHER, 112,48,SPIKES, 128,32,PIT

CODE_LENGTH     equ 8
code:           db 1 << UP, 1 << UP, 1 << DOWN, 1 << DOWN
                db 1 << LEFT, 1 << RIGHT, 1 << LEFT, 1 << RIGHT
sdsc_name:      db "Cave",0

        CARTRIDGE_HEADER sdsc_name, sdsc_name, sdsc_name
