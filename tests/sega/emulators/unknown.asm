; Shows two things that nobody has measured on a Master System 2: the gap that fine scroll leaves,
; and the low status bits, as the colour of the screen.
        org 0
        di
        ld sp, $DFF0
        ld hl, $8006            ; Mode 4
        call command
        ld hl, $85FF            ; the sprite table at $3F00
        call command
        ld hl, $8804            ; a gap of four pixels
        call command
        ld hl, $7F0C            ; the byte that some chips show in it
        call command
        ld a, $AA
        out ($BE), a
        ld hl, $C000
        call command
        in a, ($BF)
        and $12
        out ($BE), a
        ld a, $3F
        out ($BE), a
        ld hl, $8140            ; the display on
        call command
stay:   in a, ($DC)
        jr stay

command:
        ld c, $BF
        out (c), l
        out (c), h
        ret

        ds $8000 - $
