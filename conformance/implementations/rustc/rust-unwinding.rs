// A trait object, and a destructor that runs while a panic unwinds.
// exit: 23
use std::hint::black_box;
use std::panic;
use std::sync::atomic::{AtomicI32, Ordering};

static DROPPED: AtomicI32 = AtomicI32::new(0);

trait Task {
    fn run(&mut self, input: &[u8]) -> u8;
}

struct Picker(usize);

impl Task for Picker {
    fn run(&mut self, input: &[u8]) -> u8 {
        input[self.0]
    }
}

impl Drop for Picker {
    fn drop(&mut self) {
        DROPPED.fetch_add(self.0 as i32, Ordering::SeqCst);
    }
}

fn pick(place: usize) -> u8 {
    let mut task: Box<dyn Task> = black_box(Box::new(Picker(place)));
    task.run(&[3, 13, 5])
}

#[no_mangle]
pub extern "C" fn main() -> i32 {
    panic::set_hook(Box::new(|_| {}));
    match (panic::catch_unwind(|| pick(1)), panic::catch_unwind(|| pick(9))) {
        (Ok(picked), Err(_)) => i32::from(picked) + DROPPED.load(Ordering::SeqCst),
        _ => 1,
    }
}
