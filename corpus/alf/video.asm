; The VDP: setting it up, turning the art into tiles, text, and the sprite list.

STATUS_FRAME     equ $80
STATUS_COLLISION equ $20
DISPLAY_OFF      equ $A0
DISPLAY_ON       equ $E0

        if defined NO_MASK
MODE_CONTROL    equ $46
        else
MODE_CONTROL    equ $66                 ; Mode 4, top rows fixed, left column masked
        endif

NAME_TABLE      equ $3800
SPRITE_TABLE    equ $3F00
SPRITE_TILES    equ $2000
FONT_TILE       equ 128
TEXT_COLOUR     equ 6
MESSAGE_END     equ 31                  ; messages end before this column
LOWEST_SPRITE_Y equ 184

ART_BYTES_PER_TILE equ 64
ART_STRIP_BYTES    equ 2 * ART_BYTES_PER_TILE
SPRITE_STRIPS      equ (sprite_art_end - art_body) / ART_STRIP_BYTES
SCENERY_STRIPS     equ (scenery_art_end - scenery_art) / ART_STRIP_BYTES

TILE_BODY          equ 0
TILE_LEGS_TOGETHER equ (art_legs_together - art_body) / ART_BYTES_PER_TILE
TILE_LEGS_APART    equ (art_legs_apart - art_body) / ART_BYTES_PER_TILE
TILE_LEGS_TUCKED   equ (art_legs_tucked - art_body) / ART_BYTES_PER_TILE
TILE_BAT_UP        equ (art_bat_up - art_body) / ART_BYTES_PER_TILE
TILE_BAT_DOWN      equ (art_bat_down - art_body) / ART_BYTES_PER_TILE
MIRRORED           equ 2 * SPRITE_STRIPS

registers:
        db DISPLAY_OFF,$81, $FF,$82, $FF,$83, $FF,$84, $FF,$85, $FF,$86, MODE_CONTROL,$80
        db 0,$87, 0,$88, 0,$89, $FF,$8A
registers_end:

; The backdrop and the end of the sprite list come first, before the picture begins.
set_up_video:
        ld de,CRAM_WRITE + 16
        call set_address
        xor a
        out (PORT_DATA),a
        call hide_sprites
        ld hl,registers
        ld bc,256 * (registers_end - registers) + PORT_CONTROL
        otir
        ld de,CRAM_WRITE + 16
        ld hl,sprite_palette
        call set_palette
        call hide_sprites               ; clearing starts just after that byte, and ends on it
        xor a
        ld bc,$4000 / 256 / 4
clear_vram:
        rept 4
        out (PORT_DATA),a
        endm
        djnz clear_vram
        dec c
        jr nz,clear_vram
        call hide_sprites

        ld de,VRAM_WRITE
        call set_address
        ld hl,scenery_art
        ld b,SCENERY_STRIPS
        ld de,1
        call load_strips
        ld de,VRAM_WRITE + FONT_TILE * 32
        call set_address
        ld c,TEXT_COLOUR
        call load_font
        ld de,VRAM_WRITE + SPRITE_TILES
        call set_address
        ld hl,art_body
        ld b,SPRITE_STRIPS
        ld de,1
        call load_strips
        ld hl,art_body + 15
        ld b,SPRITE_STRIPS
        ld de,-1

; Turns B strips of art, 16 by 8 pixels each, into two tiles each. HL is the first pixel and DE
; the step to the next: 1, or -1 to mirror them.
load_strips:
        push bc
        push hl
        call load_tile
        pop hl
        push hl
        rept 8
        add hl,de
        endm
        call load_tile
        pop hl
        ld bc,ART_STRIP_BYTES
        add hl,bc
        pop bc
        djnz load_strips
        ret

load_tile:
        ld c,8
load_tile_row:
        push hl
        ld b,8
load_pixel:
        ld a,(hl)
        add hl,de
        cp '0'
        jr nc,load_digit
        xor a
load_digit:
        cp 'a'
        jr c,shift_planes
        sub 'a' - 10
shift_planes:
        exx
        irp plane, b, c, d, e
        rra
        rl plane
        endm
        exx
        djnz load_pixel
        exx
        irp plane, b, c, d, e
        ld a,plane
        out (PORT_DATA),a
        endm
        exx
        pop hl
        ld a,c
        ld c,16
        add hl,bc
        ld c,a
        dec c
        jr nz,load_tile_row
        ret

hide_sprites:
        ld de,VRAM_WRITE + SPRITE_TABLE
        call set_address
        ld a,END_OF_SPRITES
        out (PORT_DATA),a
        ret

set_address:
        ld a,e
        out (PORT_CONTROL),a
        ld a,d
        out (PORT_CONTROL),a
        ret

set_scenery_palette:
        ld de,CRAM_WRITE
set_palette:
        call set_address
        ld bc,16 * 256 + PORT_DATA
        otir
        ret

; Interrupts are enabled only here, so that none can split a pair of control bytes. A request
; left over from drawing a whole screen comes at any line, and does not count.
wait_for_blank:
        ei
        halt
        di
        in a,(PORT_V_COUNTER)
        cp $C1
        jr c,wait_for_blank
        cp $C3
        jr nc,wait_for_blank
        ret

; Points the VDP at row B, column C of the name table. Keeps BC and HL.
seek_cell:
        ld a,c
        add a,a
        add a,a
        add a,a
        ld d,b
        rept 2
        srl d
        rra
        endm
        out (PORT_CONTROL),a
        ld a,d
        or high (VRAM_WRITE + NAME_TABLE)
        out (PORT_CONTROL),a
        ret

put_digit:
        and 15
        add a,'0'
put_character:
        add a,FONT_TILE - FONT_FIRST
; The calls space the writes widely enough for the active display.
put_tile:
        call put_byte
        xor a
put_byte:
        nop
        out (PORT_DATA),a
        ret

put_text:
        ld a,(hl)
        or a
        ret z
        call put_character
        inc hl
        jr put_text

text_lamps:
        db "LAMPS",0

draw_status_rows:
        ld bc,0
        call seek_cell
        ld b,FIRST_ROW * 32
clear_status_cell:
        ld a,SKY
        call put_tile
        djnz clear_status_cell
        ld bc,1 * 256 + 2
        call seek_cell
        ld hl,text_lamps
        call put_text
show_lamps_lit:
        ld bc,1 * 256 + 8
        call seek_cell
        ld a,(lamps_lit)
        rept 4
        rrca
        endm
        call put_digit
        ld a,(lamps_lit)
        jr put_digit

; Shows the text at HL at the top right.
show_message:
        push hl
        ld bc,1 * 256 + MESSAGE_END + 1
measure_message:
        dec c
        ld a,(hl)
        inc hl
        or a
        jr nz,measure_message
        pop hl
        call seek_cell
        jr put_text

draw_sprites:
        xor a
        ld (sprite_count),a
        call draw_hero
        jp draw_bats

; Adds tiles E and E + 1 side by side, with their middle at x = HL and their top at y = D.
; Keeps B, D and HL.
draw_strip:
        push hl
        push bc
        ld bc,-8
        add hl,bc
        call add_sprite
        pop bc
        pop hl
        inc e
add_sprite:
        ld a,h
        or a
        ret nz
        ld a,d
        cp LOWEST_SPRITE_Y
        ret nc
        push hl
        push bc
        ld a,l
        ld hl,sprite_count
        ld c,(hl)
        inc (hl)
        ld b,0
        ld hl,sprite_ys
        add hl,bc
        ld (hl),d
        dec (hl)                        ; the VDP draws a sprite one line below its Y
        ld hl,sprite_xs_and_tiles
        add hl,bc
        add hl,bc
        ld (hl),a
        inc hl
        ld (hl),e
        pop bc
        pop hl
        ret

upload_sprites:
        ld de,VRAM_WRITE + SPRITE_TABLE
        call set_address
        ld hl,sprite_ys
        ld bc,MAX_SPRITES * 256 + PORT_DATA
        otir
        ld a,(sprite_count)
        ld e,a
        call set_address
        ld a,END_OF_SPRITES
        out (PORT_DATA),a
        ld e,128
        call set_address
        ld b,2 * MAX_SPRITES
        otir
        ret
