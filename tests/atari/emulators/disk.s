| A 720 KiB floppy that holds game.prg, of at most 4 KiB: in the AUTO folder if AUTO is defined.
| With BOOT it holds instead a boot sector that crashes an STf, and SUM makes that executable.
| With RETURNS and SUM it holds both the program and a boot sector that does nothing.
	.macro	entry name, attributes, cluster, size
	.ascii	"\name"
	.byte	\attributes
	.space	14
	.byte	\cluster, 0, (\size) & 255, (\size) >> 8, 0, 0
	.endm

	bra.s	boot
	.org	11
	.byte	0,2, 2, 1,0, 2, 112,0, 0xa0,5, 0xf9, 3,0, 9,0, 2,0, 0,0
boot:
.ifdef RETURNS
	rts
.endif
	tst.b	0xffff8a3c.w
1:	bra.s	1b
.ifdef SUM
	.org	510
	.word	SUM
.endif
.ifndef BOOT
	.irp	table, 1, 4
	.org	\table * 512
	.byte	0xf9,0xff,0xff, 0xff,0x4f,0x00, 0x05,0x60,0x00, 0xff,0x0f
	.endr
	.org	7 * 512
.ifdef AUTO
	entry	"AUTO       ", 0x10, 2, 0
	.org	14 * 512
.endif
	entry	"GAME    PRG", 0, 3, end-game
	.org	16 * 512
game:	.incbin	"game.prg"
end:
.endif
	.org	1440 * 512
