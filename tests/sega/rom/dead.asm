; Shows a picture for half a second, and then ends as the symbol that is defined says.
        include "sms.asm"

        org 0
        di
        im 1
        ld sp,$DFF0
        jp start

        ds $38-$,$FF
        push af
        IF ! DEFINED STORM
        in a,(PORT_CONTROL)
        ENDIF
        IF DEFINED RESTART_READING
        in a,(PORT_PAD)
        ENDIF
        pop af
        ei
        reti
        ds $66-$,$FF
        retn

start:  call plain_video
        ld a,%000011
        call show_colour
        xor a                   ; and the colour of the empty tiles
        out (PORT_CONTROL),a
        ld a,CRAM_WRITE / 256
        out (PORT_CONTROL),a
        out (PORT_DATA),a
        SET_REGISTER 1,$E0      ; the display, and its interrupt
        ld b,30
        IF DEFINED RESTART_READING
        ei
logo:   halt
        ELSE
logo:   call next_frame
        ENDIF
        djnz logo

        IF DEFINED HALTS
        halt
        ENDIF
        IF DEFINED SPINS
        jr $
        ENDIF
        IF DEFINED COUNTS       ; a busy loop that touches nothing but RAM
count:  ld hl,$C000
        ld (hl),b
        djnz count
        jr count
        ENDIF
        IF DEFINED NO_SUCH_LINE
never:  in a,(PORT_V_COUNTER)
        or 1
        jr nz,never
        ENDIF
        IF DEFINED UNWOKEN      ; the processor would take an interrupt, but none is asked for
        SET_REGISTER 1,$C0
        ENDIF
        IF DEFINED RESTARTS || DEFINED RESTART_READING
        jp 0
        ENDIF
        IF DEFINED INTO_PADDING
        jp $4000
        ENDIF
        IF DEFINED PAST_THE_ROM
        jp $A000
        ENDIF

; These are sound.
        IF DEFINED POLLS
poll:   call next_frame
        jr poll
        ENDIF
        IF DEFINED THINKS       ; for about seven seconds, with interrupts off
        ld c,28
think:  ld de,$8000
ponder: dec de
        ld a,d
        or e
        jr nz,ponder
        dec c
        jr nz,think
        ENDIF
        IF DEFINED RESETS_ON_BUTTON
        ei
button: halt
        in a,(PORT_PAD)
        and %10000
        jr nz,button
        jp 0
        ENDIF
        ei
        IF DEFINED IDLES_IN_A_LOOP
        jr $
        ENDIF
idle:   halt
        jr idle

        include "plain.asm"

title:          db "Dead",0

        CARTRIDGE_HEADER title, title, title
