; Named and numbered calling conventions, up to the highest number.
declare fastcc void @fast()
declare coldcc void @cold()
declare x86_stdcallcc void @standard()
declare arm_aapcs_vfpcc void @arm()
declare preserve_mostcc void @most()
declare spir_func void @spir()
declare cc 1023 void @last()
define swiftcc void @caller() {
  call fastcc void @fast()
  call coldcc void @cold()
  call x86_stdcallcc void @standard()
  call cc 1023 void @last()
  ret void
}
