; Sets the Game Gear's stereo port. On a Master System port $06 is memory control,
; and $FF switches off the cartridge and RAM.
	include "common.inc"
start:	SETUP
	IF !FIXED
	ld a,$FF
	out ($06),a
	ENDIF
	jp show_and_play
	HEADER CHECKSUM
