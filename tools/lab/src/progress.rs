use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_secs(15);

/// Prints a line of progress now and then.
pub struct Ticker {
    started: Instant,
    last: Instant,
}

impl Ticker {
    pub fn start() -> Self {
        Self { started: Instant::now(), last: Instant::now() }
    }

    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    pub fn tick(&mut self, line: impl FnOnce(f64) -> String) {
        if self.last.elapsed() >= INTERVAL {
            self.last = Instant::now();
            eprintln!("  [{:4.0} s] {}", self.seconds(), line(self.seconds()));
        }
    }
}
