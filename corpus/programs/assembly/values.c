// Symbols that only the module's assembly defines, and ones that the other file overrides or renames.
__asm__(".pushsection .data\n.balign 4\n.globl from_assembly\nfrom_assembly: .long 30\n.popsection");

__attribute__((weak)) int bonus(void) { return 100; }

int opaque(int value) {
  __asm__ volatile("" : "+r"(value) : : "memory");
  return value + bonus();
}

int other_name(int value) __attribute__((alias("opaque")));
