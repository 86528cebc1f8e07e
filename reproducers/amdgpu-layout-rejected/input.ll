; The list of non-integral address spaces comes last, and there is no G1 yet.
; LLVM 19 makes the same mistake, "G1:8:9", and accepts the result.
target datalayout = "e-ni:7"
target triple = "amdgcn-amd-amdhsa"
