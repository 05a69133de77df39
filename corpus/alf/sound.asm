; One fading note at a time, on the first tone channel.

NOTE_LAMP       equ 5                   ; the tone's period, in sixteens
NOTE_BELL       equ 16
NOTE_DEATH      equ 50
PSG_TONE        equ $80
PSG_VOLUME      equ $90
LOUDEST         equ 15 * 4

play_note:
        ld b,a
        ld a,PSG_TONE
        out (PORT_PSG),a
        ld a,b
        out (PORT_PSG),a
        ld a,LOUDEST
        ld (note_volume),a
        ret

fade_note:
        ld a,(note_volume)
        sub 1
        adc a,0
        ld (note_volume),a
        rrca
        rrca
        cpl
        and 15
        or PSG_VOLUME
        out (PORT_PSG),a
        ret

silence:
        ld a,PSG_VOLUME | 15
silence_channel:
        out (PORT_PSG),a
        add a,$20
        jr nc,silence_channel
        ret
