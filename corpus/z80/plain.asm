; For small programs that show their result as the colour of an empty screen.

; Sets every video register and clears VRAM, with the display off.
plain_video:
        xor a                   ; black at once, before the first line is shown
        call show_colour
        ld hl,plain_registers
        ld b,11
        ld c,$80
plain_register:
        ld a,(hl)
        out (PORT_CONTROL),a
        ld a,c
        out (PORT_CONTROL),a
        inc hl
        inc c
        djnz plain_register
        xor a
        out (PORT_CONTROL),a
        ld a,$40
        out (PORT_CONTROL),a
        ld c,a
        xor a
plain_clear:
        out (PORT_DATA),a
        djnz plain_clear
        dec c
        jr nz,plain_clear
        ret

; Makes the backdrop colour A.
show_colour:
        push af
        ld a,16
        out (PORT_CONTROL),a
        ld a,$C0
        out (PORT_CONTROL),a
        pop af
        out (PORT_DATA),a
        ret

; Waits for the line after the picture. It reads no status, so no flag can differ.
next_frame:
        in a,($7E)
        cp $C0
        jr nz,next_frame
next_frame_line:
        in a,($7E)
        cp $C0
        jr z,next_frame_line
        ret

plain_registers:
        db $04,$80,$FF,$FF,$FF,$FF,$FB,0,0,0,$FF
