; Visibility, DLL storage, dso_local and unnamed_addr, on variables and functions.
@hidden = hidden global i8 0
@protected = protected unnamed_addr constant i8 1
@imported = external dllimport global i8
@exported = dso_local dllexport local_unnamed_addr global i8 2
declare dllimport void @import()
declare hidden void @inside() local_unnamed_addr
define dso_local dllexport void @export() unnamed_addr {
  ret void
}
