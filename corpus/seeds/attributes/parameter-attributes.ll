; Attributes without a value, on parameters, results and call sites.
declare zeroext i8 @narrow(i8 signext returned, i16 zeroext, i32 inreg)
declare noalias nonnull i8* @pointers(i8* nocapture readonly, i8* nest, i8* readnone, i8* noalias)
define i8 @caller(i8 %x) {
  %r = call zeroext i8 @narrow(i8 signext %x, i16 zeroext 1, i32 inreg 2)
  ret i8 %r
}
