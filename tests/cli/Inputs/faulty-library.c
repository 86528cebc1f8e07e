// Stands in front of a stock libLLVM, with the fault that FAULT names. A module that has the word "marked" sets off
// those that kill it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

void *LLVMGetFirstGlobal(void *module);
void *LLVMGetNamedGlobal(void *module, const char *name);
void LLVMSetAlignment(void *global, unsigned bytes);
void LLVMSetSection(void *global, const char *section);
void *LLVMCreateMemoryBufferWithMemoryRangeCopy(const char *bytes, size_t size, const char *name);
const char *LLVMGetBufferStart(void *buffer);
size_t LLVMGetBufferSize(void *buffer);
int LLVMCreateMemoryBufferWithContentsOfFile(const char *path, void **buffer, char **message);

static int is(const char *fault) { return getenv("FAULT") && strcmp(getenv("FAULT"), fault) == 0; }

int LLVMParseBitcodeInContext2(void *context, void *buffer, void **module) {
  const int failed = REAL(LLVMParseBitcodeInContext2)(context, buffer, module);
  void *marked = failed ? NULL : LLVMGetNamedGlobal(*module, "marked");
  if (marked && is("crashes"))
    raise(SIGSEGV);
  if (marked && is("is-killed"))
    raise(SIGKILL);
  for (volatile int hangs = marked && is("hangs"); hangs;) {
  }
  if (!failed && is("realigns") && LLVMGetFirstGlobal(*module))
    LLVMSetAlignment(LLVMGetFirstGlobal(*module), 1024);
  return failed;
}

int LLVMGetBitcodeModuleInContext2(void *context, void *buffer, void **module) {
  const int failed = REAL(LLVMGetBitcodeModuleInContext2)(context, buffer, module);
  if (!failed && is("lazy-section") && LLVMGetFirstGlobal(*module))
    LLVMSetSection(LLVMGetFirstGlobal(*module), "lazy");
  return failed;
}

void *LLVMWriteBitcodeToMemoryBuffer(void *module) {
  static unsigned writings = 0;
  void *marked = LLVMGetNamedGlobal(module, "marked");
  if (marked && is("varies"))
    LLVMSetAlignment(marked, 1U << ++writings % 8);
  void *written = NULL;
  char *message = NULL;
  if (marked && is("substitutes") && !LLVMCreateMemoryBufferWithContentsOfFile("substitute.bc", &written, &message))
    return written;
  written = REAL(LLVMWriteBitcodeToMemoryBuffer)(module);
  if (!marked || !is("truncates"))
    return written;
  return LLVMCreateMemoryBufferWithMemoryRangeCopy(LLVMGetBufferStart(written), LLVMGetBufferSize(written) / 8 * 4, "");
}
