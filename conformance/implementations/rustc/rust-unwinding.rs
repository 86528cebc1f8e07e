// A trait object, and a destructor that runs while unwinding.
pub trait Task {
    fn run(&mut self, input: &[u8]) -> usize;
}

pub fn run_once(mut task: Box<dyn Task>, input: &[u8]) -> usize {
    task.run(&input[1..])
}
