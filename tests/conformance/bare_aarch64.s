// All the system that host.c needs on AArch64 Linux, in place of a C library.
        .text
        .globl _start, read, write
_start: bl main
        mov x8, #93
        svc #0
read:   mov x8, #63
        svc #0
        ret
write:  mov x8, #64
        svc #0
        ret
