; Every comdat selection kind, shared and named after its global.
$any = comdat any
$exact = comdat exactmatch
$largest = comdat largest
$unique = comdat nodeduplicate
$size = comdat samesize
@any = global i8 0, comdat
@exact = global i8 1, comdat
@largest = global i8 2, comdat
@unique = global i8 3, comdat
@size = global i8 4, comdat
define void @member() comdat($any) {
  ret void
}
