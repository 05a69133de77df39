; Counts about 290 lines after a frame flag, and stops for good if another has come.
	include "common.inc"
start:	SETUP
	in a,(VDP_CONTROL)
sync:	in a,(VDP_CONTROL)
	rlca
	jr nc,sync
	ld bc,2543		; at 26 cycles a turn
count:	dec bc
	ld a,b
	or c
	jr nz,count
	in a,(VDP_CONTROL)
	rlca
	IF !FIXED
stuck:	jr c,stuck
	ENDIF
	jp show_and_play
	HEADER CHECKSUM
