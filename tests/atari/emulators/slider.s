| A triple-buffered bar that the joystick slides, quick to emulate, with faults to order.
| Build it with the symbols below defined or not. It tells the machines apart by the cookie jar.
|   SLOW      the STf takes three frames a tick, and the STe latches its base a frame late
|   TITLE     waits for fire before the first tick
|   PROBE     looks for a blitter, with a bus error handler in place
|   FINE      uses a colour that only the STe has in full
|   HIDES     the STe hides a block at the left edge unless `guard` is set
|   STILL     never gets to its loop
|   DEMO      ignores the joystick, until Space with SPACE_STARTS; SPACE_QUITS ends it instead
|   SWEEPS    changes a band of the screen on every tick
|   MENDED    never reaches its fault, and keeps its addresses
| and faults of the STf, most of them once the bar has moved four places to the right:
|   SPOT  CRASH  HANG  SLEEP  QUIT  UNCLEARED, and XBIOS, which calls TOS on both machines

| Passes time in few instructions. Hatari 2.5 is many times slower in a STOP.
	.macro	idle
	moveq	#1,%d0
	divs	#1,%d0
	.endm

	.section .text.start
	clr.l	-(%sp)
	move.w	#0x20,-(%sp)		| Super(0)
	trap	#1
.ifdef XBIOS
	move.w	#2,-(%sp)		| Physbase()
	trap	#14
.endif
	move.w	#0x2700,%sr
	move.l	0x5a0.w,%a0
1:	addq.l	#8,%a0
	cmp.l	#0x5f4d4348,-8(%a0)
	bne.s	1b
	move.w	-4(%a0),%d7		| 0 on the STf
.ifdef PROBE
	move.l	8.w,%d0
	move.l	%sp,%a1
	move.l	#1f,8.w
	tst.b	0xffff8a3c.w
1:	move.l	%a1,%sp
	move.l	%d0,8.w
.endif
	move.l	#on_vbl,0x70.w
	move.l	#on_keyboard,0x118.w
	move.b	#0x40,0xfffffa17.w
	clr.b	0xfffffa07.w
	move.b	#0x40,0xfffffa09.w
	move.b	#0x40,0xfffffa15.w
	move.b	#0x96,0xfffffc00.w
	move.b	#2,0xffff820a.w
	clr.b	0xffff8260.w
	move.l	#0x00000700,0xffff8240.w
.ifdef FINE
	move.w	#0x0f88,0xffff8242.w
.endif
	move.l	#0x70000,%d6		| the screen to draw on, of three that are $8000 apart
	move.l	%d6,%a0
	move.w	#0x5fff,%d0
.ifdef UNCLEARED
	tst.w	%d7
	bne.s	1f
	move.w	#0x0fff,%d0
.endif
1:	clr.l	(%a0)+
	dbra	%d0,1b
	move.w	#0x2300,%sr
.ifdef STILL
	move.l	%d6,shown
	bsr	set_base
1:	idle
	bra.s	1b
.endif
.ifdef TITLE
1:	stop	#0x2300
	tst.b	stick
	bpl.s	1b
.endif
	moveq	#8,%d5			| the bar's place, in groups
	moveq	#0,%d4			| ticks, which are shown too

loop:
.ifdef DEMO
	tst.b	space
	beq.s	steered
.ifdef SPACE_QUITS
	clr.w	-(%sp)
	trap	#1
.endif
.ifndef SPACE_STARTS
	bra.s	steered
.endif
	st	0x70000+20*160
.endif
	btst	#3,stick
	beq.s	1f
	addq.w	#1,%d5
1:	btst	#2,stick
	beq.s	1f
	subq.w	#1,%d5
1:	and.w	#15,%d5
steered:
	addq.w	#1,%d4
	move.l	%d6,%a0
	move.w	%d4,50*160+80(%a0)
.ifdef SWEEPS
	lea	130*160(%a0),%a1
	move.w	%d4,%d1
	mulu	#0x9e37,%d1
	move.w	#60*20-1,%d0
1:	move.w	%d1,(%a1)
	addq.l	#8,%a1
	dbra	%d0,1b
.endif
	lea	100*160+16(%a0),%a1
	moveq	#0,%d0
1:	cmp.w	%d0,%d5
	seq	(%a1)
	addq.l	#8,%a1
	addq.w	#1,%d0
	cmp.w	#16,%d0
	bne.s	1b
.ifdef HIDES
	move.w	%d7,%d0
	or.w	guard,%d0
	seq	120*160(%a0)
.endif
	tst.w	%d7
	bne	flip
.ifdef SLOW
	stop	#0x2300
	stop	#0x2300
.endif
.ifdef MENDED
	cmp.w	#16,%d5
.else
	cmp.w	#12,%d5
.endif
	bne	flip
fault:
.ifdef SPOT
	st	0x70000+150*160+80
	st	0x78000+150*160+80
	st	0x80000+150*160+80
.endif
.ifdef CRASH
	tst.b	0xffff8a3c.w
.endif
.ifdef HANG
1:	idle
	bra.s	1b
.endif
.ifdef SLEEP
	stop	#0x2700
.endif
.ifdef QUIT
	clr.w	-(%sp)
	trap	#1
.endif

flip:	move.l	%d6,shown
	add.l	#0x8000,%d6
	cmp.l	#0x88000,%d6
	bne.s	1f
	move.l	#0x70000,%d6
1:
.ifdef SLOW
	tst.w	%d7
	bne.s	wait
.endif
	bsr.s	set_base
wait:	st	waiting
spin:	idle
	tst.b	waiting
	bne.s	spin
flipped:
	bra	loop

set_base:
	move.b	shown+1,0xffff8201.w
	move.b	shown+2,0xffff8203.w
	rts

on_vbl:	clr.b	waiting
.ifdef SLOW
	tst.w	%d7
	beq.s	1f
	bsr.s	set_base
.endif
1:	rte

on_keyboard:
	move.l	%d0,-(%sp)
	move.b	0xfffffc02.w,%d0
.ifdef DEMO
	cmp.b	#0x39,%d0
	bne.s	1f
	st	space
1:
.endif
	tst.b	state_follows
	beq.s	1f
	move.b	%d0,stick
1:	addq.b	#1,%d0
	seq	state_follows
	move.l	(%sp)+,%d0
	rte

	.bss
shown:		.space 4
guard:		.space 2
stick:		.space 1
state_follows:	.space 1
waiting:	.space 1
space:		.space 1
