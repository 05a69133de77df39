; Calls its mapper set-up before it has a stack of its own. From SP = $DFFF the return
; address lies at $DFFD, which the writes to $FFFD and $FFFE overwrite.
	include "common.inc"
start:
	IF FIXED
	ld sp,$DFF0
	ENDIF
	call set_banks
	SETUP
	jp show_and_play
set_banks:
	ld hl,$FFFC
	ld (hl),0
	inc hl
	ld (hl),0
	inc hl
	ld (hl),1
	inc hl
	ld (hl),2
	ret
	HEADER CHECKSUM
