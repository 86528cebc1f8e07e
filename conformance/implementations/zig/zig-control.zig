// Error unions, a tagged union, a switch and a loop.
const Shape = union(enum) { dot, line: u16, box: [2]u16 };

fn area(shape: Shape) error{Flat}!u32 {
    return switch (shape) {
        .dot => 0,
        .line => error.Flat,
        .box => |sides| @as(u32, sides[0]) * sides[1],
    };
}

export fn total(count: u16) u32 {
    var sum: u32 = 0;
    for (0..count) |i| {
        const side: u16 = @intCast(i);
        sum +%= area(if (i % 3 == 0) .{ .line = side } else .{ .box = .{ side, 2 } }) catch continue;
    }
    return sum;
}
