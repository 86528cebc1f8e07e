// Error unions, a tagged union, a switch and loops, with the library's JSON scanner and sorting.
// exit: 47
const std = @import("std");

const Shape = union(enum) { dot, line: u16, box: [2]u16 };

fn area(shape: Shape) error{Flat}!u32 {
    return switch (shape) {
        .dot => 0,
        .line => error.Flat,
        .box => |sides| @as(u32, sides[0]) * sides[1],
    };
}

fn shapeOf(token: std.json.Token) Shape {
    return switch (token) {
        .number => |digits| .{ .line = std.fmt.parseInt(u16, digits, 10) catch 0 },
        .string => |text| .{ .box = .{ text[0] - '0', text[2] - '0' } },
        else => .dot,
    };
}

// Exported, so that the compiler cannot work the answer out.
export var shapes: [*:0]const u8 = "[\"1x5\", 9, null, \"6x7\"]";

export fn main() c_int {
    var memory: [1 << 16]u8 = undefined;
    var arena = std.heap.FixedBufferAllocator.init(&memory);
    const allocator = arena.allocator();
    var scanner = std.json.Scanner.initCompleteInput(allocator, std.mem.span(shapes));
    var areas: std.ArrayList(u32) = .empty;
    while (true) {
        const token = scanner.next() catch return 1;
        if (token == .end_of_document) break;
        areas.append(allocator, area(shapeOf(token)) catch continue) catch return 2;
    }
    std.mem.sort(u32, areas.items, {}, std.sort.desc(u32));
    return if (areas.items.len == 5) @intCast(areas.items[0] + areas.items[1]) else 3;
}
