; Gives register 2 only the bits that choose the address. An SMS1 then repeats the top rows below.
	include "common.inc"
start:	SETUP
	IF FIXED
	SETREG 2,$0F
	ELSE
	SETREG 2,$0E
	ENDIF
	jp show_and_play
	HEADER CHECKSUM
