// The addresses of labels, in a static table and in code, with debug info.
// flags: -g
// exit: 23
int run(const unsigned char *code, int value);

static int choose(int which) {
  void *volatile next = which ? &&odd : &&even;
  goto *next;
odd:
  return 1;
even:
  return 2;
}

int main(int count, char **arguments) {
  static const unsigned char code[] = {1, 9, 2, 1, 2, 0};
  return run(code, count) + choose(arguments != 0);
}
