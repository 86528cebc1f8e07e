; Signed zero, infinities, denormals and NaNs with payloads.
@doubles = global { double, double, double, double, double } { double -0.0, double 0x7FF0000000000000,
  double 0x0000000000000001, double 0x7FF8000000000123, double 0xFFF4000000000000 }
@others = global { float, half, x86_fp80 } { float 0x7FF8002000000000, half 0xHFC00, x86_fp80 0xK7FFFC000000000000001 }
