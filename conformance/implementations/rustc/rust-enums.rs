// Enums with data and niches, whose debug info has variant parts.
pub enum Shape {
    Dot,
    Line(u128),
    Group(Option<Box<Shape>>, char),
}

pub fn length(shape: &Shape) -> u128 {
    match shape {
        Shape::Dot | Shape::Group(None, _) => 0,
        Shape::Line(size) => *size,
        Shape::Group(Some(inner), mark) => length(inner) + *mark as u128,
    }
}
