; A logo, a title, a menu and then a level with a fault, in as many builds as a test wants.
;   LOGO, FADE, DELAY  frames of the logo, of each fade, and from the level's start to the fault
;   PACE               frames between looks at the pad
;   PAD_A, PAD_B       bytes put before the menu's routines, and before the level's
;   SHIFT, SWAP        where the variables lie, and in which order
;   FAULT              1: a variable is never set. 2: Mode 5. 3: both bytes of a table, by pointer
;   FIX                1: the right value. 2: the faulty instructions are deleted
;   SECOND             another routine, or another variable, has the same fault
;   EARLY              if defined, the logo shows a variable that is not set yet
;   START              the button that leaves the title
;   NO_LEVEL           the level has been cut out
        IF NOT DEFINED SECOND
SECOND  equ 0
        ENDIF
        IF NOT DEFINED START
START   equ 16
        ENDIF
        IF NOT DEFINED NO_LEVEL
NO_LEVEL equ 0
        ENDIF
lives   equ $C100+SHIFT+2*SWAP
score   equ $C102+SHIFT-2*SWAP
bonus   equ $C104+SHIFT
        include "head.inc"
        IF FAULT = 2 OR FIX = 1
        ld hl,0
        ld (lives),hl
        ENDIF
        IF DEFINED EARLY
        ld a,(bonus)
        call colour
        ENDIF
        xor a
        ld (score),a
        IF SECOND = 0 OR FAULT = 2
        ld (bonus),a
        ENDIF
        ld b,LOGO
        call wait
        jp title

        ds PAD_A
poll:   ld b,PACE
        call wait
        in a,($DC)
        cpl
        and $3F
        ret
; Waits for the buttons in E to be let go, and then pressed.
await:  call poll
        and e
        jr nz,await
press:  call poll
        cp e
        jr nz,press
        ret
fade:   call colour
        ld b,FADE
        jp wait
title:  ld e,START
        call await
        ld a,$04
        call fade
menu:   ld e,2
        call await
        ld e,32
        call await
        ld a,$10
        call fade
        IF NO_LEVEL
        jp idle
        ELSE
        jp level

        ds PAD_B
mode:   di
        out ($BF),a
        ld a,$81
        out ($BF),a
        ei
        ret
level:  ld a,(score)
        call colour
        ld b,DELAY
        call wait
        IF FIX != 2
        IF FAULT = 1
        ld a,(lives)
        call colour
        ENDIF
        IF FAULT = 2
        ld a,$E4-4*FIX
        call mode
        ENDIF
        IF FAULT = 3
        ld hl,lives
        ld a,(hl)
        inc hl
        or (hl)
        call colour
        ENDIF
        ENDIF
        ld b,100
        call wait
        ld a,$E0
        call mode
        ld b,20
        call wait
boss:   ld a,(bonus)
        call colour
        IF SECOND AND FAULT = 2
        ld hl,score
        inc (hl)
        ld a,$E4
        call mode
        ENDIF
        ENDIF
        include "tail.inc"
