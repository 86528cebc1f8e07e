// Statics that point at each other, and atomics, with the library's locks and sorting.
// exit: 37
use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::Mutex;

struct Link(&'static Link, &'static str);
static PING: Link = Link(&PONG, "ping");
static PONG: Link = Link(&PING, "pong!");
static COUNT: AtomicU32 = AtomicU32::new(0);
static SEEN: Mutex<Vec<String>> = Mutex::new(Vec::new());

#[no_mangle]
pub extern "C" fn main() -> i32 {
    let mut link = black_box(&PING);
    while COUNT.fetch_update(Ordering::AcqRel, Ordering::Relaxed, |seen| (seen < 7).then_some(seen + 1)).is_ok() {
        SEEN.lock().unwrap().push(link.1.to_uppercase());
        link = link.0;
    }
    let mut seen = SEEN.lock().unwrap();
    seen.sort();
    seen.join(" ").len() as i32 + i32::from(seen[3] != "PING")
}
