/* The stand-in's __launch_bounds__ makes g++ list each kernel in this section. Nothing reads the
   list, and g++ 12's does not link when two files instantiate the same kernel. */
SECTIONS { /DISCARD/ : { *(__patchable_function_entries) } } INSERT AFTER .text;
