; The fixed part of a scene cartridge: it loads the scene, locks on to the raster, runs the code
; that compile.c wrote for the scene, and shows what was read. layout.h holds the same addresses
; and cycle counts for the C side, and says what they mean.

        include "sms.asm"

SCENE_CRAM      equ $0800
SCENE_IS_PAL    equ $0820
ROW_COUNT       equ $0821
SCENE_REGISTERS equ $0822
ROWS            equ $0840
VERDICT_TEXTS   equ $08C0
SCREEN_TEXT     equ $0A00
SCENE_CODE      equ $0D00
SCENE_VRAM      equ $3FE0

VERDICT         equ $C000
PROGRESS        equ $C001
ROW_VALUES      equ $C010
FINISHED        equ $C0FF

CODE_FIRST_LINE equ 96
PROGRESS_CUED   equ 1
PROGRESS_PLAYED equ 2
FINISHED_MARK   equ $A5
WRONG_STANDARD  equ 4
FIRST_PANEL_ROW equ 7
VALUE_COLUMN    equ 20
VERDICT_ROW     equ 19
VERDICT_LENGTH  equ 64

NAME_TABLE      equ $3800
SPRITE_TABLE    equ $3F00
DISPLAY_OFF     equ $80
DISPLAY_ON      equ $C0
PAD_BUTTON_1    equ $10

; Takes exactly that many cycles, which must be 28 or more. Changes A and the flags.
DELAY macro cycles
        local again, rest
        ld a,0 + (cycles - 12) / 16
again:  dec a
        jr nz,again
rest    defl cycles - 2 - 16 * ((cycles - 12) / 16)
        if rest mod 4 = 1
        ld a,i
rest    defl rest - 9
        endif
        if rest mod 4 = 2
        jp $ + 3
rest    defl rest - 10
        endif
        if rest mod 4 = 3
        ld a,0
rest    defl rest - 7
        endif
        ds rest / 4,0
        endm

        org 0
reset:
        di
        im 1
        jp start

        ds $08 - $,$FF
        jp watch_lines
        ds $10 - $,$FF
        jp finish

        ds $38 - $,$FF
interrupt:                              ; 35 cycles with its acknowledgement
        pop af
        ld c,e
        jp (ix)

        ds $66 - $,$FF
pause_button:
        retn

        ds $7E - $,$FF
idle:
        in a,(PORT_PAD)
        and PAD_BUTTON_1
        jr nz,idle

start:
        ld sp,STACK_TOP
        xor a
        ld (PROGRESS),a
        ld (FINISHED),a
        call reset_video
        call empty_line_buffer
        ld hl,SCENE_REGISTERS           ; early, as some emulators take a frame to settle
        ld bc,22 * 256 + PORT_CONTROL
        otir
        ld de,CRAM_WRITE
        ld hl,SCENE_CRAM
        call set_address
        ld bc,32 * 256 + PORT_DATA
        otir
        ld de,VRAM_WRITE
        ld hl,SCENE_VRAM
        call set_address
        ld a,$4000 / 256
load_vram:
        otir
        dec a
        jr nz,load_vram

; Polling finds the start of a line to within 25 cycles. A loop one cycle shorter than a line then
; creeps back until the counter fails to move, which is on the last cycle of a line.
        ld c,$0F
        call wait_for_line
        inc c
find_line:
        in a,(PORT_V_COUNTER)
        cp c
        jp nz,find_line
creep:
        ld c,a
        ld a,PROGRESS_CUED
        ld (PROGRESS),a
        DELAY 178
        in a,(PORT_V_COUNTER)
        cp c
        jp nz,creep
        DELAY 103                       ; to the middle of a line, where the counter is steady
keep_step:
        DELAY 200
        in a,(PORT_V_COUNTER)
        cp CODE_FIRST_LINE
        jp nz,keep_step
        jp SCENE_CODE

; For B lines, stores at HL the status bits in D, and E too if an interrupt is waiting.
watch_lines:
        ld ix,interrupt_sampled
watch_line:
        ld c,0
        ei
        nop
        di
        DELAY 31
interrupt_sampled:
        in a,(PORT_CONTROL)
        and d
        or c
        ld (hl),a
        inc hl
        dec b
        ret z
        DELAY 127
        jp watch_line

finish:
        ld a,PROGRESS_PLAYED
        ld (PROGRESS),a
hold_picture:
        in a,(PORT_PAD)
        and PAD_BUTTON_1
        jr z,hold_picture
        call reset_video
        call draw_panel
        call judge_rows
        call check_standard
        call show_verdict
        SET_REGISTER 1, DISPLAY_ON
        ld a,FINISHED_MARK
        ld (FINISHED),a
        jp idle

; Register 1 comes first, to leave Mode 5.
registers:
        db DISPLAY_OFF,$81, $06,$80, $FF,$82, $FF,$83, $FF,$84, $FF,$85, $FF,$86
        db 0,$87, 0,$88, 0,$89, $FF,$8A
registers_end:

; Mode 4, the display off, and no sprites.
reset_video:
        in a,(PORT_CONTROL)
        ld hl,registers
        ld bc,256 * (registers_end - registers) + PORT_CONTROL
        otir
        ld de,VRAM_WRITE + SPRITE_TABLE
        call set_address
        ld a,END_OF_SPRITES
        out (PORT_DATA),a
        ret

; A Genesis keeps old sprite pixels until it has shown an unmasked line.
empty_line_buffer:
        ld c,$FD
        call wait_for_line
        SET_REGISTER 1, DISPLAY_ON
        ld c,$02
        call wait_for_line
        SET_REGISTER 1, DISPLAY_OFF
        ret

wait_for_line:
        in a,(PORT_V_COUNTER)
        cp c
        jr nz,wait_for_line
        ret

set_address:
        ld a,e
        out (PORT_CONTROL),a
        ld a,d
        out (PORT_CONTROL),a
        ret

        include "panel.asm"
        include "font.asm"

sdsc_author:    db "twinbeam",0
sdsc_name:      db "twinbeam scene",0
sdsc_notes:     db "Plays one scene and says which console this one behaves like",0

        if $ > SCENE_CRAM
        .error The player has grown into the scene.
        endif
        CARTRIDGE_HEADER sdsc_author, sdsc_name, sdsc_notes
