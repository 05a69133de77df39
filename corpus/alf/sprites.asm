; The lamplighter and the bat. A digit is an entry of sprite_palette, and a dot is transparent.

sprite_palette:
        db $00,$00,$1B,$03,$02,$28,$14,$0F,$3F,$06,$32,$37,$00,$00,$00,$00

art_body:
        db ".....333........"
        db "....33333......."
        db "...3333333....77"
        db "...44444444...87"
        db "....922222....9."
        db "....922212....9."
        db "....9222222...9."
        db ".....22222....9."
        db "..77777777....9."
        db ".77.555555....9."
        db ".7.55565555...9."
        db "...555665555522."
        db "...555566555522."
        db "...55555555...9."
        db "...66676666...9."
        db "..5555555555...."

art_legs_together:
        db "..5555555555...."
        db "..6555555556...."
        db "....99..99......"
        db "....99..99......"
        db "....99..99......"
        db "....99..99......"
        db "....444.444....."
        db "....444.4444...."

art_legs_apart:
        db "..5555555555...."
        db ".65555555556...."
        db "....99..999....."
        db "...99....99....."
        db "..999.....99...."
        db ".449......99.4.."
        db ".44.......4444.."
        db "..44......444..."

art_legs_tucked:
        db "...55555555....."
        db "..5555555555...."
        db ".655555555556..."
        db "....999.9999...."
        db "..4499....99...."
        db "..444....444...."
        db "..4......4444..."
        db "................"

; The wings-up picture has one pixel in its last column: all that shows of a bat at the edge.
art_bat_up:
        db "bb....a..a....bb"
        db ".bbb..aaaa..bbb."
        db ".abbba7aa7abbba."
        db "..aabaaaaaabaa.."
        db "..a.aaa88aaa.a.."
        db "......aaaa......"
        db ".......aa......."
        db "................"

art_bat_down:
        db "......a..a......"
        db "......aaaa......"
        db "...bba7aa7abb..."
        db "..bbaaaaaaaabb.."
        db ".bbaaaa88aaaabb."
        db ".baa..aaaa..aab."
        db ".ba....aa....ab."
        db ".b............b."

sprite_art_end:
