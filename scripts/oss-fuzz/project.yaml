# Whoever submits this adds `primary_contact`, the address that receives the reports.
homepage: https://llvm.org/docs/BitCodeFormat.html
main_repo: https://github.com/llvm/llvm-project.git
language: c++
base_os_version: ubuntu-24-04
sanitizers:
  - address
fuzzing_engines:
  - libfuzzer
  - afl
