; Redraws a block cell by cell with interrupts on. When one comes between the two address
; bytes, its status read drops the first, and the cell is written somewhere else.
	include "common.inc"
start:	SETUP
	call display_on
	ld l,0
cell:
	IF FIXED
	di
	ENDIF
	ld a,l
	out (VDP_CONTROL),a
	ld a,high (VRAM+NAMES+8*64)
	out (VDP_CONTROL),a
	IF FIXED
	ei
	ENDIF
	ld a,GREEN
	nop
	nop
	nop
	out (VDP_DATA),a
	inc l
	inc l
	bit 5,l			; left half only
	jr z,cell
	ld a,l
	add a,32
	ld l,a
	jr cell
	HEADER CHECKSUM
