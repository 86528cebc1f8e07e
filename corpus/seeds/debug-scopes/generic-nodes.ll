; GenericDINode, uniqued and distinct.
!nodes = !{!0, !1}
!0 = !GenericDINode(tag: DW_TAG_entry_point, header: "head\00er", operands: {null, !"text", !1})
!1 = distinct !GenericDINode(tag: 65535)
