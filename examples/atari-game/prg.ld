/* Code and data form one block at address 0, which TOS relocates. */
SECTIONS {
    .text 0 : { *(.text.start) *(.text*) *(.rodata*) *(.data*) . = ALIGN(4); }
    .bss : { *(.bss*) *(COMMON) . = ALIGN(4); program_end = .; }
    /DISCARD/ : { *(.comment) *(.note*) *(.eh_frame) }
}
