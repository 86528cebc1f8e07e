; Blocks out of dominance order, so operators name values before their definition and carry a type.
define i32 @backwards(i32 %x) {
entry:
  br label %define
use:
  %sum = add nsw i32 %int, %int
  %neg = fneg float %real
  %wide = sext i32 %int to i64
  %less = icmp slt i32 %int, %x
  %pick = select i1 %bit, i32 %int, i32 %x
  %lane = extractelement <2 x i32> %vector, i32 %int
  %put = insertelement <2 x i32> %vector, i32 %int, i32 %int
  %mix = shufflevector <2 x i32> %vector, <2 x i32> %vector, <2 x i32> zeroinitializer
  %field = extractvalue { i32 } %struct, 0
  %filled = insertvalue { i32 } %struct, i32 %int, 0
  br i1 %bit, label %switch, label %exit
switch:
  switch i32 %int, label %exit []
exit:
  ret i32 %int
define:
  %int = mul i32 %x, 3
  %real = sitofp i32 %x to float
  %bit = trunc i32 %x to i1
  %vector = insertelement <2 x i32> undef, i32 %x, i32 0
  %struct = insertvalue { i32 } undef, i32 %x, 0
  br label %use
}
