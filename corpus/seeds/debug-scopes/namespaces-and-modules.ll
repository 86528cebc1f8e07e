; Namespaces, modules and what is imported from them.
!scopes = !{!4, !5}
!0 = !DIFile(filename: "seed.cpp", directory: "/src")
!1 = !DINamespace(name: "outer", scope: null)
!2 = distinct !DINamespace(scope: !1, exportSymbols: true)
!3 = !DIModule(scope: !0, name: "Kit", configMacros: "-DKIT", includePath: "/kit", apinotes: "Kit.apinotes", file: !0, line: 5, isDecl: true)
!4 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "short", scope: !1, entity: !2, file: !0, line: 6)
!5 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !3, line: 7, elements: !{!4})
