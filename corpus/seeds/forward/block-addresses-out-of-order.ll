; Several blocks of a function that is still to be read have their address taken, in no particular order.
define void @take(ptr %slot) {
  store volatile ptr blockaddress(@later, %second), ptr %slot
  store volatile ptr blockaddress(@later, %third), ptr %slot
  store volatile ptr blockaddress(@later, %first), ptr %slot
  ret void
}

define void @later() {
  ret void
first:
  ret void
second:
  ret void
third:
  ret void
}
