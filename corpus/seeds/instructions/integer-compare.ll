; Every icmp predicate.
define <2 x i1> @order(i64 %a, i64 %b, <2 x i32> %v) {
  %eq = icmp eq i64 %a, %b
  %ne = icmp ne i64 %a, 0
  %ugt = icmp ugt i64 %a, %b
  %uge = icmp uge i64 %b, %a
  %ult = icmp ult i64 %a, 9
  %ule = icmp ule i64 %a, %b
  %sgt = icmp sgt i64 %a, -1
  %sge = icmp sge i1 %eq, %ne
  %slt = icmp slt i1 %ugt, %uge
  %sle = icmp sle <2 x i32> %v, zeroinitializer
  ret <2 x i1> %sle
}
