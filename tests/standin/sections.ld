/* The stand-in's __launch_bounds__ makes g++ list each kernel in this section. Nothing reads the
   list, and g++ 12's does not link when two files instantiate the same kernel. */
SECTIONS { /DISCARD/ : { *(__patchable_function_entries) } } INSERT AFTER .text;

/* Gathers the variables that the stand-in's __shared__ has tagged, on pages of their own. */
SECTIONS {
  .standin_shared (NOLOAD) : ALIGN(CONSTANT(MAXPAGESIZE)) {
    HIDDEN(standin_shared_begin = .);
    *(.bss._ZZ*B14standin_shared*)
    . = ALIGN(CONSTANT(MAXPAGESIZE));
    HIDDEN(standin_shared_end = .);
  }
} INSERT AFTER .bss;
