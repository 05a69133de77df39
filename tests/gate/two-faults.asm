; Two faults with one cause. FIRST and SECOND switch each on, and PADDING moves the code.
; With RACES, two routines draw through the same helpers while the handler may come. Without, two
; routines push over a variable each.
        IF RACES
HAS_ON_FRAME equ 1
        ENDIF
        include "../sega/rom/consoles/common.inc"
shade   equ $DFC8
tint    equ $DFB4

start:  SETUP
        ld sp,$DFE0
        ld a,GREEN
        ld (shade),a
        ld (tint),a
        call display_on
        ld b,200
logo:   call wait_frame
        djnz logo
        call first
        ld b,70
pause:  call wait_frame
        djnz pause
        call second
        jp play
        ds PADDING

        IF RACES
first:
        IF !FIRST
        di
        ENDIF
        ld hl,VRAM+NAMES+8*64
        call set_address
        ld e,RED
        call slow_row
        ei
        ret

second:
        IF !SECOND
        di
        ENDIF
        ld hl,VRAM+NAMES+20*64
        call set_address
        ld e,WHITE
        call slow_row
        ei
        ret

set_address:
        ld a,l
        out (VDP_CONTROL),a
        ld a,h
        out (VDP_CONTROL),a
        ret

slow_row:                       ; takes more than a frame
        ld c,32
cell:   ld a,e
        out (VDP_DATA),a
        ld b,100
delay:  djnz delay
        xor a
        out (VDP_DATA),a
        ld b,100
rest:   djnz rest
        dec c
        jr nz,cell
        ret

on_frame:
        COMMAND CRAM+31
        xor a
        out (VDP_DATA),a
        ret
        ELSE
first:  ld hl,RED*256+RED
        REPT 4+10*FIRST
        push hl
        ENDM
        REPT 4+10*FIRST
        pop hl
        ENDM
        ld a,(shade)
        ld e,a
        jp draw_panel

second: ld hl,WHITE*256+WHITE
        ld b,3+22*SECOND
        call descend
        ld a,(tint)
        ld e,a
        jp draw_panel

descend:
        push hl
        dec b
        jr z,bottom
        dec b
        call nz,descend
bottom: pop hl
        ret
        ENDIF
        HEADER CHECKSUM
