; The standard picture of consoles/, with the fault or the sound look-alike whose symbol is defined.
        include "consoles/common.inc"
state   equ $DFE8               ; above what SETUP clears, and under the stack's reach
code    equ $C100

start:  SETUP
        ld sp,$DFE0
        call display_on
        ld b,20
logo:   call wait_frame
        djnz logo

; Faults.
        IF DEFINED PAST_THE_TABLE
        ld hl,text
dispatch:
        jp (hl)
        nop
text:   db "HELLO DOLLIES",$C7
        ENDIF
        IF DEFINED UNBALANCED
        call leaky
leaky:  ld hl,$5000
        push hl
leak:   ret
        ENDIF
        IF DEFINED NEVER_COPIED
caller: call code
        ENDIF
        IF DEFINED ENDLESS
deeper: call deeper
        ENDIF
        IF DEFINED FORGOTTEN_EI
        di
        ENDIF
        IF DEFINED GIVES_UP     ; the picture stands still once the player has gone left
        ld hl,player_x
moving: call wait_frame
        call move_player
        ld a,(player_x)
        cp 122
        jr nc,moving
given_up:
        halt
        jr given_up
        ENDIF
        IF DEFINED LATE_AT_50_HZ || DEFINED NAMES_THE_RATE
        di
        in a,(VDP_CONTROL)
sync:   in a,(VDP_CONTROL)
        rlca
        jr nc,sync
        ld bc,2543              ; about 290 lines
count:  dec bc
        ld a,b
        or c
        jr nz,count
        in a,(VDP_CONTROL)
        rlca
        jr c,sixty
        COMMAND VRAM+NAMES+12*64
        ld e,RED
        IF DEFINED LATE_AT_50_HZ
        ld bc,32*8
        ELSE
        ld bc,4
        ENDIF
        call fill_names
sixty:  ei
        ENDIF
        IF DEFINED POLLS_THRICE ; a 6-button pad sends no directions on the fourth round
thrice: call wait_frame
        ld b,3
again:  ld a,$DD
        out ($3F),a
        ld a,$FD
        out ($3F),a
        djnz again
        call move_player
        jr thrice
        ENDIF
        IF DEFINED UNSET_COUNT || DEFINED RANDOM_SEED
stir:   call wait_frame
        ld hl,state
        ld a,(hl)
        IF DEFINED RANDOM_SEED
        add a,a
        add a,a
        add a,(hl)
        ENDIF
        inc a
        ld (hl),a
        and $7F
        ld (player_y),a
        call draw_player
        jr stir
        ENDIF

        IF DEFINED COUNTS_THE_WAIT ; and takes the count for a random number
waiting:
        call wait_frame
        ld hl,(state)
        inc hl
        ld (state),hl
        in a,(PAD)
        inc a
        jr z,waiting
        ld a,h
        add a,l
        rrca
        and $7F
        ld (player_y),a
        ENDIF

; A count of frames that was never set. It is sound if it only says on which frames to blink.
        IF DEFINED UNSET_PHASE || DEFINED UNSET_CLOCK || DEFINED UNSET_PHASE_AND_PLACE
        ld hl,-16
        add hl,sp
        ld sp,hl
        ld ix,0
        add ix,sp
tick:   call wait_frame
        inc (ix+0)
        ld a,(ix+0)
        IF DEFINED UNSET_CLOCK
        and $7F
        ELSE
        inc (ix+2)
        and (ix+2)
        and 2
        ENDIF
        IF DEFINED UNSET_PHASE_AND_PLACE
        xor (ix+1)
        and $3F
        ENDIF
        ld (player_y),a
        ld hl,player_x
        inc (hl)
        call draw_player
        jr tick
        ENDIF

; These are sound.
        IF DEFINED COPIES_CODE
        ld hl,routine
        ld de,code
        ld bc,3
        ldir
        call code
        jr copied
routine:
        nop
        nop
        ret
copied:
        ENDIF
        IF DEFINED BLANKS_OVER_A_SPRITE ; that reaches below the picture
        ld a,188
        ld (player_y),a
        call draw_player
        ld b,200
shown:  call wait_frame
        djnz shown
        SETREG 1,$A0
blank:  in a,(V_COUNTER)
        cp 100
        jr nz,blank
        call display_on
        ENDIF
        IF DEFINED WAITS_FOR_PAUSE
        di
        halt
        ei
        ENDIF
        IF DEFINED KNOWS_THE_PAD ; and says so with a red panel
knowing:
        call wait_frame
        call move_player
        ld a,$DD
        out ($3F),a
        in a,(PAD)
        ld b,a
        ld a,$FD
        out ($3F),a
        ld a,b
        and %1100
        jr nz,knowing
        ld e,RED
        call draw_panel
        jr knowing
        ENDIF
        jp play
        HEADER CHECKSUM
