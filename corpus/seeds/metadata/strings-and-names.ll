; Metadata strings and names that are empty, long or not text.
!odd\20name\FF = !{!0}
!0 = !{!"", !"\00", !"a\00b", !"\FF\FE", !"more than thirty-two bytes, so that its length takes two chunks"}
