// Statics that point at each other, and atomics.
use std::sync::atomic::{AtomicU32, Ordering};

pub struct Link(pub &'static Link, pub &'static str);
pub static PING: Link = Link(&PONG, "ping");
pub static PONG: Link = Link(&PING, "pong");
static COUNT: AtomicU32 = AtomicU32::new(0);

pub fn claim(seen: u32) -> bool {
    COUNT.compare_exchange_weak(seen, seen + 1, Ordering::AcqRel, Ordering::Relaxed).is_ok()
}
