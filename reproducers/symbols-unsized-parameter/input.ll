target datalayout = "e-m:x-p:32:32"
declare x86_stdcallcc void @f(<vscale x 1 x i8>)
