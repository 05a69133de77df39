| Start-up, the VBL handler, and the two routines that the compiler calls. Needs no TOS.
	.section .text.start
	clr.l	-(%sp)
	move.w	#0x20,-(%sp)		| Super(0)
	trap	#1
	move.w	#0x2700,%sr
	lea	stack_top,%sp
	move.l	#on_vbl,0x70.w
	move.l	#on_keyboard,0x118.w
	move.b	#0x40,0xfffffa17.w	| MFP vectors at $100, automatic end of interrupt
	clr.b	0xfffffa07.w
	move.b	#0x40,0xfffffa09.w	| the keyboard is its only source
	move.b	#0x40,0xfffffa15.w
	move.b	#0x96,0xfffffc00.w	| interrupt when a byte arrives
	move.b	#2,0xffff820a.w		| 50 Hz
	clr.b	0xffff8260.w		| low resolution
	move.w	#0x2300,%sr
	jmp	main

	.text
| A flip takes two VBLs. The base is written at the first, far from the moment at which the shifter
| latches it: a write just after that moment would show the old screen for one more frame. At the
| second it has been latched, so the fine scroll that goes with it is due.
on_vbl:	tst.b	flip_pending
	beq.s	2f
	subq.b	#1,flip_pending
	beq.s	1f
	move.b	next_base+0,0xffff8201.w
	move.b	next_base+1,0xffff8203.w
	move.b	next_base+2,0xffff820d.w
	rte
1:	move.b	next_hscroll,0xffff8265.w
	move.b	next_linewidth,0xffff820f.w
2:	rte

| A change of the joystick comes as $FF and then its state.
on_keyboard:
	move.l	%d0,-(%sp)
1:	move.b	0xfffffc02.w,%d0
	tst.b	state_follows
	beq.s	2f
	move.b	%d0,twinbeam_joystick
	moveq	#0,%d0
2:	addq.b	#1,%d0
	seq	state_follows
	btst	#0,0xfffffc00.w
	bne.s	1b
	move.l	(%sp)+,%d0
	rte

| twinbeam compares the pictures, and feeds the joystick, each time that the label is reached.
	.globl	flip
flip:	move.b	#2,flip_pending
1:	stop	#0x2300
	tst.b	flip_pending
	bne.s	1b
twinbeam_tick:
	rts

| Debian's libgcc is built for the 68020.
	.globl	__mulsi3, memset
__mulsi3:
	move.w	4(%sp),%d0
	mulu.w	10(%sp),%d0
	move.w	6(%sp),%d1
	mulu.w	8(%sp),%d1
	add.w	%d1,%d0
	swap	%d0
	clr.w	%d0
	move.w	6(%sp),%d1
	mulu.w	10(%sp),%d1
	add.l	%d1,%d0
	rts

memset:	move.l	4(%sp),%a0
	move.l	12(%sp),%d1
	bra.s	2f
1:	move.b	11(%sp),(%a0)+
2:	subq.l	#1,%d1
	bcc.s	1b
	move.l	4(%sp),%d0
	rts

	.bss
	.globl	twinbeam_joystick, next_base, next_hscroll, next_linewidth
twinbeam_joystick:	.space 1
state_follows:		.space 1
flip_pending:		.space 1
next_base:		.space 3
next_hscroll:		.space 1
next_linewidth:		.space 1
	.space	4096
stack_top:
