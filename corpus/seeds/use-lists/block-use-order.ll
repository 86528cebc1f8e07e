; The use-list order of a block, which decides the order of its predecessors.
define void @shuffled(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br i1 %c, label %right, label %join
right:
  br label %join
join:
  ret void
  uselistorder label %join, { 2, 0, 1 }
}
