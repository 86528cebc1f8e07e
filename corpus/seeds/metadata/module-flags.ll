; Module flags with each behaviour that needs no other module.
!llvm.module.flags = !{!0, !1, !2, !3, !4, !5, !6}
!llvm.ident = !{!7}
!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 2, !"warned", !"text"}
!2 = !{i32 3, !"needed", !{!"wchar_size", i32 4}}
!3 = !{i32 4, !"forced", i64 1}
!4 = !{i32 5, !"appended", !{!"a"}}
!5 = !{i32 6, !"merged", !{!"b"}}
!6 = !{i32 7, !"greatest", i32 2}
!7 = !{!"seed"}
