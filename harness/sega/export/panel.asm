; The screen that follows the scene. panel.c writes its text and its table of rows.

ROW_ADDRESS     equ 0
ROW_LENGTH      equ 2
ROW_MASK        equ 4
ROW_EXPECTED    equ 5                   ; of side A, then of side B
ROW_SIZE        equ 8

PAPER           equ $10
INK             equ $3F
HIGHLIGHT       equ $0F
SECOND_PALETTE  equ $08

draw_panel:
        ld de,CRAM_WRITE
        ld c,INK
        call set_colours
        ld de,CRAM_WRITE + 16
        ld c,HIGHLIGHT
        call set_colours
        ld de,VRAM_WRITE + FONT_FIRST * 32
        call set_address
        ld c,1
        call load_font
        ld de,VRAM_WRITE + NAME_TABLE
        call set_address
        ld hl,SCREEN_TEXT
        ld bc,0
        rept 3
        call put_text
        endm
        ret

set_colours:
        call set_address
        ld a,PAPER
        out (PORT_DATA),a
        ld a,c
        out (PORT_DATA),a
        ret

; Writes B characters from HL, with the attributes in C.
put_text:
        ld a,(hl)
        inc hl
        call put_character
        djnz put_text
        ret

put_digit:
        and 15
        cp 10
        sbc a,$69
        daa
put_character:
        out (PORT_DATA),a
        ld a,c
        out (PORT_DATA),a
        ret

; Shows each row's value, and leaves in VERDICT a bit for each side that all of them match.
judge_rows:
        ld a,%11
        ld (VERDICT),a
        ld ix,ROWS
        ld iy,ROW_VALUES
        ld de,VRAM_WRITE + NAME_TABLE + FIRST_PANEL_ROW * 64 + VALUE_COLUMN * 2
        ld a,(ROW_COUNT)
        ld b,a
judge_next_row:
        call set_address
        ld hl,64
        add hl,de
        push hl
        call judge_row
        ld de,ROW_SIZE
        add ix,de
        inc iy
        pop de
        djnz judge_next_row
        ret

; A row's value is the OR of a run of readings, masked.
judge_row:
        ld l,(ix + ROW_ADDRESS)
        ld h,(ix + ROW_ADDRESS + 1)
        ld e,(ix + ROW_LENGTH)
        ld d,(ix + ROW_LENGTH + 1)
        ld c,0
gather:
        ld a,(hl)
        and (ix + ROW_MASK)
        or c
        ld c,a
        inc hl
        dec de
        ld a,d
        or e
        jr nz,gather
        ld a,c
        ld (iy),a
        ld hl,VERDICT
        cp (ix + ROW_EXPECTED)
        jr z,judge_side_b
        res 0,(hl)
judge_side_b:
        cp (ix + ROW_EXPECTED + 1)
        jr z,show_value
        res 1,(hl)
show_value:
        ld c,SECOND_PALETTE
        rept 4
        rrca
        endm
        call put_digit
        ld a,(iy)
        jr put_digit

; The scene counted its lines by cycles, so at the other frame rate its readings mean nothing.
; After $DA the V counter jumps back at 60 Hz, and goes on at 50 Hz.
check_standard:
        ld c,$10
        call wait_for_line
        ld c,$DA
        call wait_for_line
leave_line:
        in a,(PORT_V_COUNTER)
        cp c
        jr z,leave_line
        sbc a,a
        inc a
        ld hl,SCENE_IS_PAL
        cp (hl)
        ret z
        ld a,WRONG_STANDARD
        ld (VERDICT),a
        ret

show_verdict:
        ld de,VRAM_WRITE + NAME_TABLE + VERDICT_ROW * 64
        call set_address
        ld hl,VERDICT_TEXTS - VERDICT_LENGTH
        ld de,VERDICT_LENGTH
        ld a,(VERDICT)
find_verdict:
        add hl,de
        sub 1
        jr nc,find_verdict
        ld bc,VERDICT_LENGTH * 256 + SECOND_PALETTE
        jp put_text
