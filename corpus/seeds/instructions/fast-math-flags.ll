; Each fast-math flag alone, and flags on each kind of instruction that takes them.
declare float @root(float)
define float @flags(float %a, float %b) {
entry:
  %nnan = fadd nnan float %a, %b
  %ninf = fsub ninf float %nnan, %b
  %nsz = fmul nsz float %ninf, %a
  %arcp = fdiv arcp float %nsz, %b
  %contract = frem contract float %arcp, %a
  %afn = call afn float @root(float %contract)
  %reassoc = fneg reassoc float %afn
  %less = fcmp fast olt float %reassoc, %a
  %pick = select nnan nsz i1 %less, float %reassoc, float %b
  br label %exit
exit:
  %phi = phi ninf arcp float [ %pick, %entry ]
  ret float %phi
}
