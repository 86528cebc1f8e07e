; dso_local_equivalent and no_cfi.
@near = constant void ()* dso_local_equivalent @target
@raw = constant void ()* no_cfi @target
declare void @target()
define void @caller() {
  call void dso_local_equivalent @target()
  call void no_cfi @caller()
  ret void
}
