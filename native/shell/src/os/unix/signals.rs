//! Signals reach the script through the event loop. If the script never gets back to it, an alarm ends the process.

use crate::children::kill_all_groups;
use nix::libc::{_exit, SIG_IGN, SIGALRM, SIGHUP, SIGINT, SIGTERM, SIGXFSZ, sigaction};
use nix::unistd::alarm;
use signal_hook_registry::register;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::{io, mem, ptr};
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::spawn_local;

const GRACE_SECONDS: u32 = 2;

/// The signal that the script has not heard of yet, or 0.
static UNHEARD: AtomicI32 = AtomicI32::new(0);

pub fn on_signal(handler: impl Fn(&'static str) + Clone + 'static) -> io::Result<()> {
    // SAFETY: `give_up` and `start_alarm` make only calls that a signal handler may make.
    unsafe { register(SIGALRM, give_up) }?;
    for (number, name) in [(SIGINT, "SIGINT"), (SIGTERM, "SIGTERM"), (SIGHUP, "SIGHUP")] {
        // That is how `nohup` asks a program to outlive its terminal.
        if number == SIGHUP && is_ignored(number) {
            continue;
        }
        // SAFETY: as above.
        unsafe { register(number, move || start_alarm(number)) }?;
        let (mut arrivals, handler) = (signal(SignalKind::from_raw(number))?, handler.clone());
        spawn_local(async move {
            while arrivals.recv().await.is_some() {
                alarm::cancel();
                UNHEARD.store(0, SeqCst);
                handler(name);
            }
        });
    }
    Ok(())
}

fn is_ignored(number: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads the present one.
    unsafe {
        let mut action: sigaction = mem::zeroed();
        sigaction(number, ptr::null(), &mut action) == 0 && action.sa_sigaction == SIG_IGN
    }
}

fn start_alarm(number: i32) {
    if UNHEARD.swap(number, SeqCst) == 0 {
        alarm::set(GRACE_SECONDS);
    }
}

fn give_up() {
    let number = UNHEARD.load(SeqCst);
    kill_all_groups();
    // SAFETY: `_exit` has no precondition.
    unsafe { _exit(128 + if number == 0 { SIGALRM } else { number }) }
}

/// A write past `ulimit -f` then fails with `EFBIG`. Unlike ignoring the signal, children do not inherit this.
pub fn survive_file_size_limit() {
    // SAFETY: the handler does nothing.
    let _ = unsafe { register(SIGXFSZ, || {}) };
}
