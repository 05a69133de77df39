| Macros for the tests' programs, which have no relocations and end at the label `end`.
	.macro	program
	.word	0x601a
	.long	end-start, 0, 0, 0, 0, 1	| the last flag leaves free RAM as it is
	.word	1
start:
	.endm

| Arguments are in the order of the stack: an operand for a long, or w and an operand for a word.
	.macro	push size, first, rest:vararg
	.ifc	\size, w
	.ifnb	\rest
	push	\rest
	.endif
	move.w	\first,-(sp)
	.else
	.ifnb	\first
	push	\first, \rest
	.endif
	move.l	\size,-(sp)
	.endif
	.endm

| Gives the result in d0, and uses a6.
	.macro	call trap, arguments:vararg
	move.l	sp,a6
	push	w, \arguments
	trap	#\trap
	move.l	a6,sp
	.endm
	.macro	gemdos arguments:vararg
	call	1, \arguments
	.endm
	.macro	bios arguments:vararg
	call	13, \arguments
	.endm
	.macro	xbios arguments:vararg
	call	14, \arguments
	.endm

	.macro	super
	gemdos	#32, #0
	.endm

| Points a register at a string.
	.macro	text register, string
	lea	.Ltext\@(pc),\register
	bra.w	.Lpast\@
.Ltext\@:
	.asciz	"\string"
	.even
.Lpast\@:
	.endm

	.macro	vector address, label
	lea	\label(pc),a0
	move.l	a0,\address
	.endm

| Gives up all but 64 KiB, with the stack at their end.
	.macro	shrink
	move.l	4(sp),a5
	move.l	a5,sp
	add.l	#0x10000,sp
	gemdos	#74, w, #0, a5, #0x10000
	.endm
