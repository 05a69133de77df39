| Shows two still pictures on an STe. Space swaps them, and Esc quits.
|
| It is position independent. `data` follows it: a long that says where the second picture is, and
| then the first. A picture is its palette, its bands, a zero long and the bands' memory.
|
| So that building twinbeam needs no 68000 assembler, still_viewer.bin is kept beside this, and a
| test holds the two together. After a change:
|
|     m68k-linux-gnu-as -m68000 --register-prefix-optional still_viewer.s -o viewer.o
|     m68k-linux-gnu-objcopy -O binary viewer.o still_viewer.bin

        clr.l   -(sp)
        move.w  #0x20,-(sp)
        trap    #1                      | Super(0)
        lea     0xFFFF8200.w,a2         | the video registers
        btst    #1,0x60(a2)             | not on a monochrome monitor
        bne.w   leave
        move.w  sr,-(sp)
        move.w  #0x2700,sr              | no interrupts: all is polled
        movem.l 0x40(a2),d0-d7          | save the palette,
        movem.l d0-d7,-(sp)
        movep.w 1(a2),d0                | the base,
        move.w  d0,-(sp)
        move.b  0x60(a2),-(sp)          | the resolution and the sync
        move.b  0x0A(a2),-(sp)
        lea     data(pc),a5             | a5 is the picture on show,
        move.l  a5,a6
        add.l   (a5)+,a6                | a6 the other
        lea     0xFFFFFA21.w,a1         | Timer B counts displayed lines
        clr.b   -6(a1)
        clr.b   (a1)
        move.b  #8,-6(a1)
frame:  move.b  (a1),d0                 | wait for a line,
1:      cmp.b   (a1),d0
        beq.s   1b
busy:   move.b  (a1),d0                 | then for a pause: the lower border
        moveq   #127,d1
1:      cmp.b   (a1),d0
        dbne    d1,1b
        bne.s   busy
        btst    #0,0xFFFFFC00.w         | a key?
        beq.s   show
        move.b  0xFFFFFC02.w,d0
        cmp.b   #0x81,d0                | Esc, released
        beq.s   quit
        cmp.b   #0xB9,d0                | space, released
        bne.s   show
        exg     a5,a6
show:   move.b  #2,0x0A(a2)             | 50 Hz
        clr.b   0x60(a2)                | low resolution
        move.l  a5,a0
        movem.l (a0)+,d0-d7             | the palette
        movem.l d0-d7,0x40(a2)
        move.l  (a0),d1                 | the first band is also the base
        add.l   a5,d1
        ror.l   #8,d1
        movep.w d1,1(a2)
        rol.l   #8,d1
        move.b  d1,0x0D(a2)
band:   move.l  (a0)+,d1                | its memory; 0 ends the picture
        beq.s   frame
        add.l   a5,d1
        lsl.l   #8,d1
        move.w  (a0)+,a3                | which HSCROLL register
        move.b  (a0)+,d2                | HSCROLL
        move.b  (a0)+,d3                | LINEWIDTH
        move.w  (a0)+,d4                | lines to wait
        bra.s   count
line:   move.b  (a1),d0
1:      cmp.b   (a1),d0
        beq.s   1b
count:  dbra    d4,line
        movep.l d1,5(a2)                | the counter
        move.b  d2,(a3)
        move.b  d3,0x0F(a2)
        bra.s   band
quit:   clr.b   -6(a1)                  | put everything back
        clr.b   0x65(a2)
        clr.b   0x0F(a2)
        move.b  (sp)+,0x0A(a2)
        move.b  (sp)+,0x60(a2)
        move.w  (sp)+,d0
        movep.w d0,1(a2)
        movem.l (sp)+,d0-d7
        movem.l d0-d7,0x40(a2)
        move.w  (sp)+,sr
leave:  clr.w   -(sp)                   | Pterm0()
        trap    #1
data:
