; The rampart: its map, its lamps, and drawing it a column at a time as it scrolls.

FIRST_ROW       equ 2                   ; the two rows above do not scroll
LAST_ROW        equ 23
LAMP_ROW        equ 14
LAMP_REACH_Y    equ 116
BELL_BLOCK      equ 110

; One letter for each 16 pixels, which picks a line of the table below.
level_map:
        db "ABCABDBAECFABCAEBDABCAFBAEBCADBABCAEHHAB"
        db "CAFBDABHHACEBFABCHHBADBFCAHHBEAHHCABFADB"
        db "AHHCEFBAHHABDCFAHHBEAHHCBFABCAIABDABCAEB"

LAMP            equ 'F'
LIT_LAMP        equ 'G'
GAP             equ 'H'

; Each picture becomes four tiles, in the order of the art.
BLOCK macro name, art
name    equ (art - scenery_art) / ART_BYTES_PER_TILE
        endm
        BLOCK SKY, art_sky
        BLOCK STARS, art_stars
        BLOCK MOON, art_moon
        BLOCK DUSK, art_dusk
        BLOCK GLOW, art_glow
        BLOCK SPIRE, art_spire
        BLOCK TOWER, art_tower
        BLOCK ROOF, art_roof
        BLOCK DARK, art_dark
        BLOCK PANES, art_windows
        BLOCK UNLIT, art_lamp
        BLOCK LIT, art_lit_lamp
        BLOCK POST, art_post
        BLOCK EDGE, art_parapet
        BLOCK FOOT, art_post_foot
        BLOCK FLOOR, art_floor
        BLOCK WALL, art_wall
        BLOCK BELL, art_bell
        BLOCK GOLD, art_gold

; From the sky down, padded to 16 bytes.
COLUMN macro r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10
        db r0,r1,r2,r3,r4,r5,r6,r7,r8,r9,r10,0,0,0,0,0
        endm
columns:
        COLUMN SKY,   SKY,   STARS, DUSK, GLOW,  ROOF,  PANES, DARK,  EDGE, FLOOR, WALL ; A
        COLUMN SKY,   SKY,   SKY,   DUSK, GLOW,  ROOF,  DARK,  DARK,  EDGE, FLOOR, WALL ; B
        COLUMN STARS, SKY,   SKY,   DUSK, SPIRE, TOWER, DARK,  PANES, EDGE, FLOOR, WALL ; C
        COLUMN SKY,   STARS, SKY,   DUSK, GLOW,  ROOF,  DARK,  PANES, EDGE, FLOOR, WALL ; D
        COLUMN SKY,   SKY,   SKY,   DUSK, SPIRE, TOWER, PANES, DARK,  EDGE, FLOOR, WALL ; E
        COLUMN SKY,   STARS, SKY,   DUSK, GLOW,  ROOF,  UNLIT, POST,  FOOT, FLOOR, WALL ; F
        COLUMN SKY,   STARS, SKY,   DUSK, GLOW,  ROOF,  LIT,   POST,  FOOT, FLOOR, WALL ; G
        COLUMN SKY,   SKY,   SKY,   DUSK, GLOW,  ROOF,  DARK,  DARK,  DARK, DARK,  DARK ; H
        COLUMN SKY,   MOON,  SKY,   DUSK, SPIRE, TOWER, BELL,  DARK,  EDGE, FLOOR, WALL ; I

logo:
        db "###  ### #   ### ###  # #",0
        db "#  # #   #   #   #  # # #",0
        db "###  ##  #   ##  ###  ###",0
        db "#  # #   #   #   # #   # ",0
        db "###  ### ### #   #  #  # ",0,0

; Starts the level afresh, with the display off until the next frame.
load_level:
        call wait_for_blank
        SET_REGISTER 1, DISPLAY_OFF
        ld hl,RAM_START
        ld bc,LEVEL_END - RAM_START
        call clear_ram
        ld hl,level_map
        ld de,level
        ld bc,LEVEL_BLOCKS
        ldir
        ld a,START_X
        ld (hero_x),a
        ld a,GROUND_Y
        ld (hero_y),a
        ld a,FIRST_BAT_FRAME
        ld (bat_countdown),a
        ld hl,night_palette
        call set_scenery_palette
        call draw_status_rows
load_column:
        call draw_new_column
        jr c,load_column
        ret

; Brings the screen up to date. Runs in the vertical blank.
show_level:
        ld a,(camera)
        neg
        ld b,a
        SET_REGISTER 8, b
        SET_REGISTER 1, DISPLAY_ON
        call draw_new_column
        ld a,(lamp_to_redraw)
        or a
        ret z
        add a,a
        ld c,a
        call draw_half_lamp
        inc c
        call draw_half_lamp
        xor a
        ld (lamp_to_redraw),a
        jp show_lamps_lit

draw_half_lamp:
        ld b,LAMP_ROW
        call draw_cell
        inc b
        jr draw_cell

; Draws the next column of tiles, and sets carry, if it has come into view.
draw_new_column:
        ld hl,(camera)
        ld de,255 + 8
        add hl,de
        add hl,hl
        call block_of
        ld hl,columns_drawn
        ld c,(hl)
        cp c
        ret z
        inc (hl)
        ld b,FIRST_ROW
draw_next_cell:
        call draw_cell
        inc b
        ld a,b
        cp LAST_ROW + 1
        jr nz,draw_next_cell
        scf
        ret

; Draws the level's tile at row B, column C. Keeps BC.
draw_cell:
        call seek_cell
        ld a,c
        srl a
        call level_entry
        ld a,(hl)
        sub 'A'
        rept 5
        add a,a
        endm
        rl d                            ; level_entry left D at 0
        add a,b
        sub FIRST_ROW
        rr d
        rra
        ld e,a
        ld hl,columns
        add hl,de
        ld a,b
        rrc c
        rla                             ; the row's and the column's low bits pick the quarter
        rlc c
        and 3
        add a,(hl)
        jp put_tile

; A = HL / 16.
block_of:
        rept 4
        add hl,hl
        endm
        ld a,h
        ret

; A = the block column in which the hero stands.
hero_block:
        ld hl,(camera)
        ld a,(hero_x)
        ld e,a
        ld d,0
        add hl,de
        jr block_of

; HL = the address of block column A's letter.
level_entry:
        ld e,a
        ld d,0
        ld hl,level
        add hl,de
        ret

; Z, and no carry, if there is no floor under him.
over_a_gap:
        call hero_block
        call level_entry
        ld a,(hl)
        cp GAP
        ret

; Carry when he has come that far.
at_the_bell:
        call hero_block
        cp BELL_BLOCK
        ccf
        ret

light_lamp:
        ld a,(hero_y)
        cp LAMP_REACH_Y
        ret nc
        call hero_block
        call level_entry
        ld a,(hl)
        cp LAMP
        ret nz
        ld (hl),LIT_LAMP
        ld a,e
        ld (lamp_to_redraw),a
        ld a,(lamps_lit)
        add a,1
        daa
        ld (lamps_lit),a
        ld a,NOTE_LAMP
        jp play_note

draw_logo:
        ld hl,logo
        ld b,3
logo_row:
        ld c,4
logo_cell:
        ld a,(hl)
        cp '#'
        jr nz,logo_next
        call seek_cell
        ld a,GOLD
        call put_tile
logo_next:
        inc c
        ld a,(hl)
        inc hl
        or a
        jr nz,logo_cell
        inc b
        or (hl)
        jr nz,logo_row
        ret
