; Seeds a shift register from power-on RAM, and draws until it gets a usable number.
; A seed of zero stays zero, so with cleared RAM the game never starts.
	include "common.inc"
seed	equ $DC00
start:	ld sp,$DFF0
	ld bc,$FF
	call clear_some_ram
	call set_registers
	call clear_vram
	call draw_picture
	IF FIXED
	ld a,1
	ld (seed),a
	ENDIF
	ld a,(seed)
draw:	add a,a
	jr nc,no_tap
	xor $1D
no_tap:	or a
	jr z,draw
	jp show_and_play
	HEADER CHECKSUM
