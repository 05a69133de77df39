; Stands in for Sega's BIOS in MAME. The OUT that swaps it for the cartridge runs from the last two
; bytes of memory, so the next instruction is the cartridge's first.
        org 0
        di
        im 1
        ld sp,$DFF0
        ld hl,$3ED3             ; the bytes of out ($3E),a
        ld ($DFFE),hl
        ld a,$AB                ; the cartridge on, and the BIOS off
        ld ($C000),a
        jp $FFFE
