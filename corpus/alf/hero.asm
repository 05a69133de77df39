; The lamplighter: walking, ducking, jumping, and his sprites.

START_X         equ 48
LEFTMOST_X      equ 40
SCROLL_X        equ 120
WALK_SPEED      equ 2
GROUND_Y        equ 136
LEDGE_Y         equ GROUND_Y + 6        ; any lower and he is inside a gap
FALLEN_Y        equ 184
JUMP_SPEED      equ $0400               ; pixels a frame, in 8.8 fixed point
GRAVITY         equ $0040

POSE_STANDING   equ 0
POSE_WALKING    equ 1
POSE_DUCKING    equ 2
POSE_JUMPING    equ 3

; Carry if he has fallen off the screen.
move_hero:
        ld a,(hero_pose)
        cp POSE_JUMPING
        jr z,fly
        ld a,(buttons_before)
        cpl
        ld hl,buttons
        and (hl)
        and PAD_JUMP
        jr nz,leap
        ld a,(hl)
        and PAD_DOWN
        ld a,POSE_DUCKING
        jr nz,set_pose
        call steer
        push af
        call over_a_gap
        pop bc
        ld a,b
        jr nz,set_pose
        ld hl,0
        jr take_off

leap:
        ld hl,-JUMP_SPEED
take_off:
        ld (hero_fall_speed),hl
        ld a,POSE_JUMPING
set_pose:
        ld (hero_pose),a
        or a
        ret

fly:
        ld a,(hero_y)
        cp LEDGE_Y
        call c,steer
        call apply_gravity
        ld a,(hero_y)
        cp GROUND_Y
        ccf
        ret nc
        cp LEDGE_Y
        jr nc,sink
        call over_a_gap
        ret z
        ld hl,GROUND_Y * 256
        ld (hero_y_fraction),hl
        ld a,POSE_STANDING
        jr set_pose
sink:
        cp FALLEN_Y
        ccf
        ret

apply_gravity:
        ld hl,(hero_fall_speed)
        ld de,GRAVITY
        add hl,de
        ld (hero_fall_speed),hl
        ld de,(hero_y_fraction)
        add hl,de
        ld (hero_y_fraction),hl
        ret

; Moves him or the camera sideways. Returns in A the pose that this gives on the ground.
steer:
        ld a,(buttons)
        and PAD_LEFT | PAD_RIGHT
        cp PAD_RIGHT
        jr z,steer_right
        cp PAD_LEFT
        ld a,POSE_STANDING
        ret nz
        ld a,MIRRORED
        ld (hero_facing),a
        ld a,(hero_x)
        cp LEFTMOST_X + WALK_SPEED
        jr c,steered
        sub WALK_SPEED
        jr set_hero_x
steer_right:
        xor a
        ld (hero_facing),a
        ld a,(hero_x)
        cp SCROLL_X
        jr nc,scroll_right
        add a,WALK_SPEED
set_hero_x:
        ld (hero_x),a
        jr steered
scroll_right:
        ld hl,(camera)
        ld de,WALK_SPEED
        add hl,de
        ld (camera),hl
steered:
        ld a,POSE_WALKING
        ret

; His jump draws his legs up over his coat, which raises the collision flag on any console.
draw_hero:
        ld a,(hero_x)
        ld l,a
        ld h,0
        ld a,(hero_y)
        ld d,a
        ld a,(hero_pose)
        cp POSE_DUCKING
        jr nz,draw_upright
        ld a,d
        add a,8
        ld d,a
        jr draw_body
draw_upright:
        push de
        ld bc,13 * 256 + TILE_LEGS_TUCKED
        cp POSE_JUMPING
        jr z,draw_legs
        ld bc,16 * 256 + TILE_LEGS_TOGETHER
        cp POSE_WALKING
        jr nz,draw_legs
        ld a,(clock)
        and 4
        jr z,draw_legs
        ld c,TILE_LEGS_APART
draw_legs:
        ld a,d
        add a,b
        ld d,a
        ld a,c
        call draw_hero_strip
        pop de
draw_body:
        ld a,TILE_BODY
        call draw_hero_strip
        ld a,d
        add a,8
        ld d,a
        ld a,TILE_BODY + 2
draw_hero_strip:
        ld e,a
        ld a,(hero_facing)
        add a,e
        ld e,a
        jp draw_strip
