; extractvalue and insertvalue, with paths of one to three indices.
%outer = type { i8, [2 x { i16, double }] }
define %outer @fields(%outer %a) {
  %tag = extractvalue %outer %a, 0
  %row = extractvalue %outer %a, 1, 0
  %deep = extractvalue %outer %a, 1, 1, 1
  %first = insertvalue %outer undef, i8 %tag, 0
  %second = insertvalue %outer %first, { i16, double } %row, 1, 1
  %third = insertvalue %outer %second, double %deep, 1, 0, 1
  ret %outer %third
}
