// Lets programs with no fuzzing engine link the instrumented LLVM. An engine's own definitions win over these.

__attribute__((weak)) void __sanitizer_cov_8bit_counters_init(char *begin, char *end) {
  (void)begin;
  (void)end;
}

__attribute__((weak)) void __sanitizer_cov_pcs_init(const void *begin, const void *end) {
  (void)begin;
  (void)end;
}
