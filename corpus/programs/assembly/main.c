// Inline and module-level assembly, weak symbols and an alias.
// flags: -fPIC
// exit: 36
extern int from_assembly;
int other_name(int value);
__attribute__((weak)) int missing(void);

int bonus(void) { return 5; }

int main(int count, char **arguments) {
  return from_assembly + other_name(count) + (missing && arguments ? missing() : 0);
}
