; Fences in each ordering, and synchronisation scopes of the module's own.
define void @barriers() {
  fence acquire
  fence syncscope("workgroup") release
  fence syncscope("singlethread") acq_rel
  fence syncscope("wavefront one-as") seq_cst
  fence syncscope("workgroup") seq_cst
  ret void
}
