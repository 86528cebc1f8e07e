; With all three operands, the function needs no null, and the module no constants.
define void @f() prefix void ()* @f prologue void ()* @f personality void ()* @f {
  unreachable
}
