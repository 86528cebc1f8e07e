// Initializers in a cycle, a thread-local, a section and atomics, with the library's hash map.
// exit: 29
const std = @import("std");

const Link = extern struct { next: *const Link, name: [*:0]const u8 };

export var ring: Link = .{ .next = &other, .name = "ring" };
var other: Link = .{ .next = &ring, .name = "other" };
threadlocal var calls: u32 = 0;
export var shared: u64 linksection(".data.shared") = 7;

fn step() u64 {
    calls += 1;
    _ = @cmpxchgStrong(u64, &shared, 7, calls, .acq_rel, .acquire);
    return @atomicRmw(u64, &shared, .Max, calls, .seq_cst);
}

export fn main() c_int {
    var memory: [1 << 16]u8 = undefined;
    var arena = std.heap.FixedBufferAllocator.init(&memory);
    var visits = std.StringHashMap(u32).init(arena.allocator());
    var link: *const Link = &ring;
    while (step() < 20) : (link = link.next) {
        const entry = visits.getOrPutValue(std.mem.span(link.name), 0) catch return 1;
        entry.value_ptr.* += 1;
    }
    return @intCast((visits.get("other") orelse return 2) + calls - visits.count());
}
