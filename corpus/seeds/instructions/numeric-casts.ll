; Every cast between numbers.
define <2 x i16> @chain(i32 %a) {
  %narrow = trunc i32 %a to i8
  %zero = zext i8 %narrow to i16
  %sign = sext i16 %zero to i64
  %unsigned = uitofp i64 %sign to double
  %single = fptrunc double %unsigned to float
  %quad = fpext float %single to fp128
  %whole = fptoui fp128 %quad to i32
  %signed = sitofp i32 %whole to half
  %back = fptosi half %signed to i32
  %lanes = bitcast i32 %back to <2 x i16>
  ret <2 x i16> %lanes
}
