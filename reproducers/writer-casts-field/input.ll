; The verifier lets any node stand here, but the writer casts it to a tuple, and asserts.
!keep = !{!0}
!0 = !DICompositeType(tag: DW_TAG_structure_type, annotations: !1)
!1 = !DIBasicType()
