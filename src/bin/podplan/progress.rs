//! A bar for a long read. It is drawn on standard error if that is a terminal, and leaves nothing behind.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// A read that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    bar: ProgressBar,
    start: Instant,
}

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("Reading [{bar:30}] {percent:>3}% {wide_msg}");
        let style = style.unwrap_or(ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::hidden().with_style(style).with_finish(ProgressFinish::AndClear);
        bar.set_length(0);
        Self { bar, start: Instant::now() }
    }

    /// There is so much more to read.
    pub fn expect(&self, amount: usize) {
        self.bar.inc_length(amount as u64);
    }

    /// So much more has been read, of this file or kind.
    pub fn advance(&self, amount: usize, of: &str) {
        self.reach(self.bar.position() as usize + amount, of);
    }

    /// So much has been read in all.
    pub fn reach(&self, position: usize, of: &str) {
        self.bar.set_position(position as u64);
        if self.start.elapsed() < PATIENCE {
            return;
        }
        if self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_message(podplan::render::printable(of));
    }
}
