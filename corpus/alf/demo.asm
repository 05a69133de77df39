; The attract demo: recorded buttons, played through the ordinary game.

DEMO_HEAD_START equ 144                 ; frames of bat flight before the curtain rises
LONGEST_WAIT    equ 31
BEAT            equ 64
UNTIL_THE_BEAT  equ 0
END_OF_DEMO     equ $FF

; Buttons, and for how many frames. He steps out from under the first bat just before the second
; one arrives. If he starts late he is still within its reach, which matters only on a console
; where the newcomer raises the collision flag. Waiting for the beat puts him back in step.
demo_script:
        db PAD_LEFT,16
        db 0,UNTIL_THE_BEAT
        db PAD_RIGHT,23
        db PAD_RIGHT | PAD_JUMP,96
        db PAD_RIGHT,1
        db PAD_RIGHT | PAD_JUMP,60
        db PAD_RIGHT,56
        db PAD_RIGHT | PAD_JUMP,80
        db PAD_DOWN,70
        db PAD_RIGHT,24
        db END_OF_DEMO

begin_demo:
        ld hl,demo_script
        ld (demo_step),hl
        ld a,SCROLL_X
        ld (hero_x),a
        ld b,DEMO_HEAD_START
hurry_bats:
        push bc
        call move_bats
        pop bc
        djnz hurry_bats
        ret

; Returns this frame's buttons in A, or carry when the demo is over.
demo_buttons:
        ld a,(demo_wait)
        and LONGEST_WAIT
        jr z,follow_script
        dec a
        ld (demo_wait),a
        xor a
        ret
follow_script:
        ld hl,(demo_step)
        ld a,(hl)
        cp END_OF_DEMO
        scf
        ret z
        ld c,a
        inc hl
        ld a,(hl)
        cp UNTIL_THE_BEAT
        jr nz,count_step
        ld a,(clock)
        inc a
        and BEAT - 1
        jr check_step
count_step:
        ld a,(demo_step_frames)
        inc a
        ld (demo_step_frames),a
        sub (hl)
check_step:
        jr nz,keep_step
        ld (demo_step_frames),a
        inc hl
        ld (demo_step),hl
keep_step:
        ld a,c
        or a
        ret
