; Small games with one fault each, chosen by defining its name.

        include "sms.asm"

signature       equ $C100
table           equ $C200
records         equ $C300
handler         equ $C400
pool            equ $C500
delay           equ $C600
lives           equ $C601
board           equ $C700

        org 0
reset:
        di
        ld sp,$DF00
        jp start

        ds $66 - $,$FF
pause_button:
        retn

start:
        call plain_video

; A warm start, taken only if four bytes spell a word.
        IF DEFINED SIGNATURE
        ld hl,signature
        ld de,word
        ld b,4
check_letter:
        ld a,(de)
        cp (hl)
        jr nz,cold_start
        inc hl
        inc de
        djnz check_letter
        ld a,%000011
        call show_colour
cold_start:
        ENDIF

; Sixteen bytes are read by an unrolled loop, and the middle eight are shown.
        IF DEFINED JUNK_ROW
        ld hl,table
        ld de,table + 32
        rept 16
        ldi
        endm
        ld hl,table + 36
        ld b,8
        xor a
junk_byte:
        or (hl)
        inc hl
        djnz junk_byte
        call show_colour
        ENDIF

; Two fields of five records.
        IF DEFINED RECORDS_ARRAY
        ld ix,records
        ld de,16
        ld b,5
        xor a
each_record:
        or (ix+0)
        or (ix+3)
        add ix,de
        djnz each_record
        call show_colour
        ENDIF

; A flag says to call a routine that nobody has put there.
        IF DEFINED WILD_CALL
        ld a,(handler)
        or a
        call nz,$D000
        ld a,%001100
        call show_colour
        ENDIF

        IF DEFINED SAVED_GAME
        ld a,8
        ld ($FFFC),a
        ld a,($8010)
        call show_colour
        ENDIF

; R is stirred into a byte that nothing initialises, and the result is meant to be random.
        IF DEFINED ENTROPY || DEFINED RANDOM_SQUARE
        ld b,40
stir:
        ld a,r
        ld hl,pool
        rlc (hl)
        xor (hl)
        ld (hl),a
        call next_frame
        djnz stir
        ld a,(pool)
        ENDIF
        IF DEFINED ENTROPY
        call show_colour
        ENDIF

; That number marks one square of an empty board, which is shown only much later.
        IF DEFINED RANDOM_SQUARE
        ld hl,board
        ld de,board + 1
        ld bc,63
        ld (hl),0
        ldir
        and 63
        ld l,a
        inc (hl)
        ld b,70
think:
        call next_frame
        djnz think
        ld hl,board
        ld bc,64
        ld a,1
        cpir
        ld a,c
        call show_colour
        ENDIF

; Starts up to seven frames late, then shows how long it waited for button 1.
        IF DEFINED LATE_START
        ld a,(delay)
        and 7
        inc a
        ld b,a
dawdle:
        call next_frame
        djnz dawdle
        ld a,%111111
        call show_colour
count_frames:
        inc b
        call next_frame
        in a,($DC)
        and %10000
        jr nz,count_frames
        ld a,b
        and %011111
        call show_colour
        ENDIF

; A fault behind the title screen and three menus.
        IF DEFINED DEEP_MENU
        rept 3
        ld c,%000010
        call await_tap
        ld c,%100000
        call await_tap
        endm
        ld a,(lives)
        call show_colour
        ENDIF

idle:
        in a,($DC)
        jr idle

; Waits for the buttons in C to go down and up again.
await_tap:
        call next_frame
        in a,($DC)
        and c
        jr nz,await_tap
await_release:
        call next_frame
        in a,($DC)
        and c
        jr z,await_release
        ret

        include "plain.asm"

word:           db "WARM"
sdsc_name:      db "Fault",0

        CARTRIDGE_HEADER sdsc_name, sdsc_name, sdsc_name
