; Write with `opt -module-summary`, then read the summary, as llvm-dis does.
source_filename = ""
define void @f() {
  ret void
}
