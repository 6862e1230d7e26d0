//! A progress bar on standard error.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(100);
const CELLS: u64 = 30;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Draw the progress bar even when standard error is not a terminal
    #[arg(long)]
    progress: bool,
}

pub struct Bar {
    is_wanted: bool,
    /// Zero if it is not known.
    total: u64,
    last_drawn: Option<Instant>,
    /// The width of what stands on the screen.
    width: usize,
}

impl Bar {
    pub fn new(args: &Args, total: u64) -> Self {
        Self {
            is_wanted: args.progress || std::io::stderr().is_terminal(),
            total,
            last_drawn: None,
            width: 0,
        }
    }

    pub fn update(&mut self, done: u64, label: impl FnOnce() -> String) {
        if !self.is_wanted || self.last_drawn.is_some_and(|time| time.elapsed() < INTERVAL) {
            return;
        }
        let line = match done.saturating_mul(100).checked_div(self.total).map(|percent| percent.min(100)) {
            Some(percent) => {
                let cells: String =
                    (0..CELLS).map(|cell| if cell < percent * CELLS / 100 { '#' } else { '.' }).collect();
                format!("[{cells}] {percent:3}% {}", label())
            }
            None => label(),
        };
        let _ = write!(std::io::stderr(), "\r{line:0$}", self.width);
        (self.last_drawn, self.width) = (Some(Instant::now()), self.width.max(line.len()));
    }

    /// Makes way for a line of text.
    pub fn clear(&mut self) {
        if self.width > 0 {
            let _ = write!(std::io::stderr(), "\r{:1$}\r", "", std::mem::take(&mut self.width));
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.clear();
    }
}
