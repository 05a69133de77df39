; The bats: each peeks in at the left edge, and then crosses the screen.

BAT_X           equ 0                   ; a word: its middle, on the screen; 0 if there is no bat
BAT_Y           equ 2
BAT_PEEK        equ 3                   ; frames until it sets off

PEEK_X          equ 1                   ; all but the tip of one wing is under the mask
PEEK_FRAMES     equ 12
FIRST_BAT_FRAME equ 30
REACH_X         equ 24                  ; between middles; the pictures touch at under 16
REACH_Y         equ 32                  ; likewise

FLY_HIGH        equ 84
FLY_OVERHEAD    equ 118
FLY_LOW         equ 132                 ; he must duck

; The height of each bat, and the frames until the next.
FLIGHT_COUNT    equ 8
flights:
        db FLY_OVERHEAD,130, FLY_HIGH,100, FLY_OVERHEAD,170, FLY_LOW,190
        db FLY_OVERHEAD,110, FLY_LOW,80, FLY_HIGH,90, FLY_LOW,140

; Carry if a bat has caught the hero. The flag says only that some two sprite pixels met, so the
; rectangle decides whether it was he and a bat.
check_bats:
        ld a,(vdp_status)
        and STATUS_COLLISION
        ret z
        ld ix,bats
        ld b,BAT_COUNT
check_next_bat:
        call bat_within_reach
        ret c
        ld de,BAT_SIZE
        add ix,de
        djnz check_next_bat
        ret

; Carry if the bat at IX is near the hero.
bat_within_reach:
        ld a,(ix + BAT_X + 1)
        or a
        ret nz
        ld a,(hero_x)
        sub (ix + BAT_X)
        add a,REACH_X - 1
        cp 2 * REACH_X - 1
        ret nc
        ld a,(hero_y)
        add a,12 - 4                    ; from the tops to the middles
        sub (ix + BAT_Y)
        add a,REACH_Y - 1
        cp 2 * REACH_Y - 1
        ret

move_bats:
        ld ix,bats
        ld b,BAT_COUNT
move_next_bat:
        call move_bat
        ld de,BAT_SIZE
        add ix,de
        djnz move_next_bat
        ld hl,bat_countdown
        dec (hl)
        ret nz

spawn_bat:
        ld a,(bats_spawned)
        ld c,a
        inc a
        ld (bats_spawned),a
        ld a,c
        and BAT_COUNT - 1
        add a,a
        add a,a
        ld e,a
        ld d,0
        ld ix,bats
        add ix,de
        ld a,c
        and FLIGHT_COUNT - 1
        add a,a
        ld e,a
        ld hl,flights
        add hl,de
        ld a,(hl)
        ld (ix + BAT_Y),a
        inc hl
        ld a,(hl)
        ld (bat_countdown),a
        ld (ix + BAT_X),PEEK_X
        ld (ix + BAT_X + 1),0
        ld (ix + BAT_PEEK),PEEK_FRAMES
        ret

; HL = the x of the bat at IX; Z if there is none.
bat_position:
        ld l,(ix + BAT_X)
        ld h,(ix + BAT_X + 1)
        ld a,h
        or l
        ret

move_bat:
        call bat_position
        ret z
        ld a,(ix + BAT_PEEK)
        or a
        jr z,bat_flies
        dec (ix + BAT_PEEK)
        ret
bat_flies:
        inc hl
        ld a,h
        or a
        jr z,place_bat
        ld a,l
        cp 8
        jr c,place_bat
        ld hl,0                         ; it has left by the right edge
place_bat:
        ld (ix + BAT_X),l
        ld (ix + BAT_X + 1),h
        ret

draw_bats:
        ld ix,bats
        ld b,BAT_COUNT
draw_next_bat:
        call bat_position
        call nz,draw_bat
        ld de,BAT_SIZE
        add ix,de
        djnz draw_next_bat
        ret

; It bobs and beats its wings as it goes.
draw_bat:
        ld a,l
        rrca
        rrca
        and 7
        cp 4
        ld e,TILE_BAT_UP
        jr c,bob
        ld e,TILE_BAT_DOWN
        xor 7
bob:
        add a,(ix + BAT_Y)
        ld d,a
        jp draw_strip
