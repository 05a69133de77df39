; The Master System's ports, and the cartridge header, for every Z80 program of the project.

PORT_V_COUNTER  equ $7E
PORT_PSG        equ $7F
PORT_DATA       equ $BE
PORT_CONTROL    equ $BF
PORT_PAD        equ $DC

VRAM_WRITE      equ $4000
REGISTER_WRITE  equ $8000
CRAM_WRITE      equ $C000
END_OF_SPRITES  equ $D0

RAM_START       equ $C000
STACK_TOP       equ $DFF0

SET_REGISTER macro number, value
        ld a,value
        out (PORT_CONTROL),a
        ld a,number + REGISTER_WRITE / 256
        out (PORT_CONTROL),a
        endm

; Pads to 32 KiB. The three arguments point to the zero-terminated strings of the SDSC header.
; scripts/assemble-cartridge supplies CHECKSUM.
CARTRIDGE_HEADER macro author, name, notes
        ds $7FE0 - $,$FF
        db "SDSC",$01,$00       ; version 1.00
        db 0,0,0,0              ; no date
        dw author,name,notes
        db "TMR SEGA",0,0
        dw CHECKSUM
        db 0,0,0,$4C            ; export region, 32 KiB
        endm
