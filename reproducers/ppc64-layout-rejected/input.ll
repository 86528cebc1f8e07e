; The same layout with i64:64 is read.
target datalayout = "E-i64:64:64"
target triple = "powerpc64-unknown-linux-gnu"
