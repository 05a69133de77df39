| Start-up and the interrupt handlers of canyon.c.
	.section .text.start
	clr.l	-(%sp)
	move.w	#0x20,-(%sp)		| Super(0)
	trap	#1
	lea	stack_top,%sp
	jmp	main

	.text
	.globl	get_key, take_interrupts
get_key:
	movem.l	%d2/%a2,-(%sp)
	move.w	#7,-(%sp)		| Crawcin
	trap	#1
	addq.l	#2,%sp
	movem.l	(%sp)+,%d2/%a2
	rts

take_interrupts:
	move.l	#on_vbl,0x70.w
	move.l	#on_keyboard,0x118.w
	move	#0x2300,%sr
	rts

on_vbl:	tst.b	is_due
	beq.s	1f
	move.l	shown,latched
	move.b	shown+4,latched+4
	clr.b	is_due
1:	tst.l	latched
	beq.s	2f
	move.b	latched,0xffff8205.w
	move.b	latched+1,0xffff8207.w
	move.b	latched+2,0xffff8209.w
	move.b	latched+3,0xffff8265.w
	move.b	latched+4,0xffff820f.w
2:	rte

on_keyboard:
	movem.l	%d0/%a0,-(%sp)
	moveq	#0,%d0
	move.b	0xfffffc02.w,%d0
	lea	keys,%a0
	bclr	#7,%d0
	seq	(%a0,%d0.w)
	bclr	#6,0xfffffa11.w
	movem.l	(%sp)+,%d0/%a0
	rte

	.bss
latched: .space	8
	.space	4096
stack_top:
