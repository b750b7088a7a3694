//! The standard streams, which Windows cannot poll, and the console's events.

use crate::reader::CHUNK_BYTES;
use crate::terminal::exit;
use std::io::{self, Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::Duration;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::{spawn_blocking, spawn_local};
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Console::*;

const GRACE: Duration = Duration::from_secs(2);

static EVENTS: OnceLock<UnboundedSender<&'static str>> = OnceLock::new();
static IS_UNHEARD: AtomicBool = AtomicBool::new(false);

fn output_handle(descriptor: i32) -> HANDLE {
    // SAFETY: the call has no precondition.
    unsafe { GetStdHandle(if descriptor == 1 { STD_OUTPUT_HANDLE } else { STD_ERROR_HANDLE }) }
}

/// Has the console obey escape sequences instead of showing them.
pub fn prepare_process() {
    for handle in [1, 2].map(output_handle) {
        let mut mode = 0;
        // SAFETY: both calls fail on a handle that is no console.
        unsafe {
            if GetConsoleMode(handle, &mut mode) != 0 {
                SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
            }
        }
    }
}

pub async fn read_input() -> io::Result<Vec<u8>> {
    let read = || {
        let mut chunk = vec![0; CHUNK_BYTES];
        let count = io::stdin().read(&mut chunk)?;
        chunk.truncate(count);
        Ok(chunk)
    };
    spawn_blocking(read).await?
}

pub async fn write_output(descriptor: i32, bytes: Vec<u8>) -> io::Result<()> {
    let write = move || match descriptor {
        1 => io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush()),
        _ => io::stderr().write_all(&bytes),
    };
    spawn_blocking(write).await?
}

pub fn columns(descriptor: i32) -> Option<u16> {
    let mut info = CONSOLE_SCREEN_BUFFER_INFO::default();
    // SAFETY: the call fills `info`, or fails.
    let is_console = unsafe { GetConsoleScreenBufferInfo(output_handle(descriptor), &mut info) } != 0;
    is_console.then(|| (info.srWindow.Right - info.srWindow.Left + 1) as u16)
}

pub fn on_signal(handler: impl Fn(&'static str) + 'static) -> io::Result<()> {
    let (sender, mut events) = unbounded_channel();
    EVENTS.get_or_init(|| sender);
    spawn_local(async move {
        while let Some(name) = events.recv().await {
            IS_UNHEARD.store(false, SeqCst);
            handler(name);
        }
    });
    // SAFETY: `on_event` has the signature that Windows calls.
    if unsafe { SetConsoleCtrlHandler(Some(on_event), 1) } == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Runs on a thread of its own, and ends the process if the script never gets back to the event loop.
extern "system" fn on_event(event: u32) -> i32 {
    let (name, code) = if event <= CTRL_BREAK_EVENT { ("SIGINT", 130) } else { ("SIGHUP", 129) };
    IS_UNHEARD.store(true, SeqCst);
    let _ = EVENTS.get().map(|events| events.send(name));
    thread::sleep(GRACE);
    if IS_UNHEARD.load(SeqCst) {
        exit(code);
    }
    1
}
