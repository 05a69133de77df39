.memorymap
defaultslot 0
slot 0 $0000 $4000
slot 1 $4000 $4000
slot 2 $8000 $4000
slot 3 $c000 $2000
.endme
.rombankmap
bankstotal 4
banksize $4000
banks 4
.endro
.ramsection "v" slot 3
count db
table dsb 10
.ends
.macro two
 nop
 nop
.endm
.bank 0 slot 0
.org 0
start: di
 ld a,1
 two
.section "s" free
near: ld a,(count)
@child: call far
_done: ret
.ends
.bank 2 slot 2
.section "t" free
far: nop
 ret
.db 1,2,3
.ends
