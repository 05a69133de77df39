; A game that asks a library routine for Mode 5, which the routine makes on one of its branches.
;   CALLS  0: the call is deleted, and the routine stays in the ROM. 1: it is made.
;          2: it is made only while button 2 is held.
        include "head.inc"
        ld b,30
        call wait
        IF CALLS = 2
        in a,($DC)
        and 32
        jr nz,level
        ENDIF
        IF CALLS
        ld l,2
        call set_mode
        ENDIF
level:  call other
        ld a,$0C
        call colour
        jp idle

set_mode:
        bit 0,l
        jr z,plain
        ld a,$E2
        jr write
plain:  bit 1,l
        jp nz,wide
        ld a,$E0
        jr write
wide:   ld a,$E4
write:  di
        out ($BF),a
        ld a,$81
        out ($BF),a
        ei
        ret
; It is called, and its operand reads as a `djnz` into the routine above.
other:  db $21,$10,wide-other-3 ; ld hl,nn
        ret
        include "tail.inc"
