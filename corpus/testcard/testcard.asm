; Test card: each button tries one thing in which the consoles differ outside the video chip, and
; shows the answer as a colour for good. Without a button it stays black everywhere.

        include "sms.asm"

first_sp        equ $C000
never_written   equ $C100

        org 0
reset:
        di
        ld (first_sp),sp
        ld sp,$DF00
        jp start

        ds $66 - $,$FF
pause_button:
        retn

start:
        call plain_video
wait:
        call next_frame
        in a,($DC)
        ld hl,first_pad
        call try_buttons
        in a,($DD)
        or %11110100            ; only its left, right and button 2
        ld hl,second_pad
        call try_buttons
        jr wait

; Goes to the routine, in the table at HL, of the first bit that is clear in A.
try_buttons:
        ld b,8
try_button:
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        rrca
        jr nc,try_routine
        djnz try_button
        ret
try_routine:
        ld hl,show
        push hl
        push de
        ret

show:
        call show_colour
stay:
        in a,($DC)
        jr stay

first_pad:
        dw second_port, pad_mirror, pads_off, empty_port, pin_mirror, bus_byte, ram_byte, vram_byte
second_pad:
        dw stack_pointer, refresh, 0, th_pin

second_port:
        in a,($DD)
        ret

pad_mirror:
        in a,($FC)
        ret

pads_off:
        ld a,$AF
        out ($3E),a
        in a,($DC)
        ld b,a
        ld a,$AB
        out ($3E),a
        ld a,b
        ret

empty_port:
        in a,($00)
        ret

; Drives the first pad's button 2 low, through a mirror of port $3F.
pin_mirror:
        ld a,%11101110
        out ($01),a
        in a,($DC)
        ret

; Takes a frame interrupt in mode 2. Only the byte $FF leads to the second handler.
bus_byte:
        ld a,vectors / 256
        ld i,a
        im 2
        ld a,$A0
        out (PORT_CONTROL),a
        ld a,$81
        out (PORT_CONTROL),a
        ei
        halt
        ret

ram_byte:
        ld a,(never_written)
        ret

; Takes the backdrop from a palette entry that was never written.
vram_byte:
        ld a,1
        out (PORT_CONTROL),a
        ld a,$87
        out (PORT_CONTROL),a
        ret

stack_pointer:
        ld a,(first_sp)
        ret

refresh:
        ld a,r
        ret

; Raises the first pad's TH pin twice, which latches the H counter, and reads the pad with it low.
th_pin:
        call pulse_th
        call pulse_th
        ld a,%11011101
        out ($3F),a
        in a,($7F)
        ld b,a
        in a,($DC)
        add a,b
        ret

pulse_th:
        ld a,%11011101
        out ($3F),a
        ld a,$FF
        out ($3F),a
        ret

        include "plain.asm"

sdsc_author:    db "twinbeam",0
sdsc_name:      db "Test card",0
sdsc_notes:     db "One button for each difference between the consoles",0

        ds $0303 - $,$FF
other_byte:
        ld a,%000011
        ret
        ds $0403 - $,$FF
byte_ff:
        ld a,%001100
        ret
        ds $0500 - $,$FF
vectors:
        ds 256,3
        db 4

        CARTRIDGE_HEADER sdsc_author, sdsc_name, sdsc_notes
