//! The requests to stop that each system sends. A listener hears them from the moment that it is made.

#[cfg(windows)]
pub use tokio::signal::windows::{CtrlC, ctrl_c, ctrl_shutdown as terminate};
#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod unix {
    pub use tokio::signal::unix::Signal as CtrlC;
    use tokio::signal::unix::{Signal, SignalKind, signal};

    pub fn ctrl_c() -> std::io::Result<CtrlC> {
        signal(SignalKind::interrupt())
    }

    pub fn terminate() -> std::io::Result<Signal> {
        signal(SignalKind::terminate())
    }
}
