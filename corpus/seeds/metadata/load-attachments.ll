; The attachments that state facts about loaded values.
define float @facts(i8* %p, i8** %q, float %x) {
  %a = load i8, i8* %p, align 1, !range !0, !invariant.load !1, !nontemporal !2
  %b = load i8*, i8** %q, align 8, !nonnull !1, !dereferenceable !3, !align !3
  %c = fdiv float %x, 3.0, !fpmath !4
  ret float %c
}
!0 = !{i8 0, i8 2, i8 5, i8 9}
!1 = !{}
!2 = !{i32 1}
!3 = !{i64 8}
!4 = !{float 2.5}
