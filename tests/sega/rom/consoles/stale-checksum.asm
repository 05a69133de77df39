; A correct program whose header has an out-of-date checksum. An export BIOS will not start it.
	include "common.inc"
start:	SETUP
	jp show_and_play
	IF FIXED
	HEADER CHECKSUM
	ELSE
	HEADER $1234
	ENDIF
