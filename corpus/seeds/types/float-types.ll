; Every floating-point type, with a constant of each.
@half = global half 0xH3E00
@bfloat = global bfloat 0xR3FC0
@float = global float 1.5
@double = global double -2.25
@extended = global x86_fp80 0xK4000C90FDAA22168C235
@quad = global fp128 0xL00000000000000014000921FB54442D1
@pair = global ppc_fp128 0xM3FF00000000000003C90000000000000
