; Waits for a press without waiting for the VBL, and shows the line that it came on as a colour.
        org 0
        di
        ld sp, $DFF0
        ld hl, $8006            ; Mode 4
        call command
        ld hl, $8140            ; the display on
        call command
wait:   in a, ($DC)
        inc a
        jr z, wait
        in a, ($7E)
        rrca
        rrca
        ld b, a
        ld hl, $C000            ; the colour of the empty tiles
        call command
        ld a, b
        out ($BE), a
stay:   in a, ($DC)
        jr stay

command:
        ld c, $BF
        out (c), l
        out (c), h
        ret

        ds $8000 - $
