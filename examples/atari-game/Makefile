# Builds fixed.prg and faulty.prg with Debian's gcc-m68k-linux-gnu, in the current folder.
# From elsewhere: make -f path/to/this/Makefile
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
VPATH = $(HERE):$(HERE)../scroller

CC = m68k-linux-gnu-gcc
# Without the two optimisations that are turned off, GCC 12 makes word accesses at odd addresses.
CFLAGS = -m68000 -g -O2 -Wall -Wextra -ffreestanding -fno-pic -fno-delete-null-pointer-checks \
         -fno-store-merging -fno-expensive-optimizations -I$(HERE)../../include
LDFLAGS = -nostdlib -static -Wl,--emit-relocs,--build-id=none,-z,noexecstack,--no-warn-rwx-segments

all: fixed.prg faulty.prg

fixed.c: engine.c
	cp $< $@

faulty.c: engine.c
	sed '/THE CLIP/d' $< >$@

%.elf: prg.ld start.s game.c %.c
	$(CC) $(CFLAGS) $(LDFLAGS) -T $^ -o $@

%.prg: %.elf
	$(HERE)elf-to-prg.sh $< $@

.PHONY: all
# twinbeam finds source lines in these.
.SECONDARY: fixed.c faulty.c fixed.elf faulty.elf
