; The printer leaves the word out too, but the address-significance table shows the loss.
target triple = "x86_64-unknown-linux-gnu"

@pick = unnamed_addr ifunc void (), void ()* ()* @chooser

define void @user() {
  call void @pick()
  ret void
}

define void ()* @chooser() {
  ret void ()* null
}
