// Initializers in a cycle, a thread-local, a section and atomics.
const Link = extern struct { next: *const Link, name: [*:0]const u8 };

export var ring: Link = .{ .next = &other, .name = "ring" };
var other: Link = .{ .next = &ring, .name = "other" };
threadlocal var calls: u32 = 0;
export var shared: u64 linksection(".data.shared") = 7;

export fn step() u64 {
    calls += 1;
    _ = @cmpxchgWeak(u64, &shared, 7, calls, .acq_rel, .acquire);
    return @atomicRmw(u64, &shared, .Max, calls, .seq_cst);
}
