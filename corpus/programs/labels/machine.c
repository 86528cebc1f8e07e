// An interpreter that goes from one operation to the next by the addresses of labels.
int run(const unsigned char *code, int value) {
  static void *const operations[] = {&&stop, &&add, &&twice};
  goto *operations[*code++];
add:
  value += *code++;
  goto *operations[*code++];
twice:
  value *= 2;
  goto *operations[*code++];
stop:
  return value;
}
