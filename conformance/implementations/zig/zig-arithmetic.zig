// Odd and wide integers, overflow, floats and vectors, with the library's big integers and formatting.
// exit: 61
const std = @import("std");

fn mix(a: u64, b: u64) u64 {
    const wide = @as(u128, a) * b + (1 << 100);
    const sum = @addWithOverflow(@as(u37, @truncate(wide >> 40)), @as(u37, @truncate(b)));
    return @as(u64, sum[0]) +| sum[1];
}

fn factorialDigits(allocator: std.mem.Allocator, last: u32) !usize {
    var product = try std.math.big.int.Managed.initSet(allocator, 1);
    var factor = try std.math.big.int.Managed.init(allocator);
    for (2..last + 1) |each| {
        try factor.set(each);
        try product.mul(&product, &factor);
    }
    return (try product.toString(allocator, 10, .lower)).len;
}

// Exported, so that the compiler cannot work the answer out.
export var count: u32 = 40;
export var lanes: @Vector(4, f32) = .{ 1, 2, 0.5, 1.5 };

export fn main() c_int {
    var memory: [1 << 16]u8 = undefined;
    var arena = std.heap.FixedBufferAllocator.init(&memory);
    const digits = factorialDigits(arena.allocator(), count) catch return 1;
    const length: f64 = @floatCast(@as(f80, @reduce(.Add, lanes * lanes)) + 0.25);
    var buffer: [32]u8 = undefined;
    const text = std.fmt.bufPrint(&buffer, "{d:.2} {d}", .{ length, mix(@as(u64, count) << 40, 3) }) catch return 2;
    if (!std.mem.eql(u8, text, "7.75 123")) return 3;
    return @intCast(digits + 13);
}
