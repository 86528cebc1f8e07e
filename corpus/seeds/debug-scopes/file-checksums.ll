; DIFile with each kind of checksum, and with its source.
!files = !{!0, !1, !2}
!0 = !DIFile(filename: "a.c", directory: "/src", checksumkind: CSK_MD5, checksum: "00112233445566778899aabbccddeeff")
!1 = distinct !DIFile(filename: "b.c", directory: "", checksumkind: CSK_SHA1, checksum: "00112233445566778899aabbccddeeff00112233")
!2 = !DIFile(filename: "c.c", directory: "/src", checksumkind: CSK_SHA256, checksum: "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff", source: "int x;\0A")
