| A game for the example's start.s. On the STf each tick takes a little longer than the last, so that
| flip() is called at every moment around the VBL. Its screen is spoilt until it calls flip().
	.text
	.globl	main
main:	move.l	0x5a0.w,%a0		| the cookie jar, whose first cookie is _MCH
	move.w	4(%a0),%d7		| 0 on the STf
	move.l	#0x00000777,0xffff8240.w
	move.l	#0x70000,%d6
	moveq	#0,%d4
1:	eor.w	#0x8000,%d6
	move.l	%d6,%a0
	st	100*160(%a0)
	addq.w	#1,%d4
	move.w	%d4,50*160(%a0)
	tst.w	%d7
	bne.s	3f
	move.w	#13280,%d0		| a turn takes 12 cycles, and a frame 160,256
	add.w	%d4,%d0
2:	dbra	%d0,2b
3:	sf	100*160(%a0)
	move.l	%d6,%d0
	lsr.l	#8,%d0
	move.b	%d0,next_base+1
	lsr.w	#8,%d0
	move.b	%d0,next_base
	jsr	flip
	bra.s	1b
