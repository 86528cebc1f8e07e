// Enums with data and niches, whose debug info has variant parts, with the library's ordered map and formatting.
// exit: 53
use std::collections::BTreeMap;
use std::hint::black_box;

#[derive(Debug)]
enum Shape {
    Dot,
    Line(u128),
    Group(Option<Box<Shape>>, char),
}

fn length(shape: &Shape) -> u128 {
    match shape {
        Shape::Dot | Shape::Group(None, _) => 0,
        Shape::Line(size) => *size,
        Shape::Group(Some(inner), mark) => length(inner) + *mark as u128,
    }
}

#[no_mangle]
pub extern "C" fn main() -> i32 {
    let group = Shape::Group(Some(Box::new(Shape::Line(1 << 100))), '\'');
    let shapes = black_box(vec![Shape::Dot, group, Shape::Line(7), Shape::Group(None, 'x')]);
    let lengths: BTreeMap<String, u128> = shapes.iter().map(|shape| (format!("{shape:?}"), length(shape))).collect();
    let names: Vec<&str> = lengths.keys().map(String::as_str).collect();
    (lengths.values().sum::<u128>() - (1 << 100)) as i32 + names[3].len() as i32
}
