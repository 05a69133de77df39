; A game that counts the ticks on which right is held, and shows the count as a colour.
; SLIP loses so many frames at tick 40. CHANGE counts double from tick 100. SEEDED takes the first
; count from the time that the game has to spare. PAD moves the variables and the code.
count   equ $C100+PAD
ticks   equ $C140+PAD
        include "head.inc"
        ds PAD
        xor a
        ld (ticks),a
        IF SEEDED
        halt
spare:  inc a
        ld b,a
        in a,($7E)
        cp 100
        ld a,b
        jr nz,spare
        ENDIF
        ld (count),a
tick:   halt
        ld hl,ticks
        inc (hl)
        jr nz,timed
        dec (hl)
timed:
        IF SLIP
        ld a,(hl)
        cp 40
        ld b,SLIP
        call z,wait
        ENDIF
        in a,($DC)
        and 8
        jr nz,show
        ld a,(count)
        inc a
        IF CHANGE
        ld b,a
        ld a,(hl)
        cp 100
        ld a,b
        sbc a,-1
        ENDIF
        ld (count),a
show:   ld a,(count)
        call colour
        jr tick
        include "tail.inc"
