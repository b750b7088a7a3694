//! The standard streams. Other processes share their flags, so they stay blocking and are used only when ready.

use crate::reader::CHUNK_BYTES;
use nix::errno::Errno;
use nix::libc::{self, PIPE_BUF};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::unistd::{read, write};
use std::io;
use std::os::fd::BorrowedFd;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

pub async fn read_input() -> io::Result<Vec<u8>> {
    let mut chunk = vec![0; CHUNK_BYTES];
    let count = when_ready(0, Interest::READABLE, |stream| read(stream, &mut chunk)).await?;
    chunk.truncate(count);
    Ok(chunk)
}

pub async fn write_output(descriptor: i32, bytes: Vec<u8>) -> io::Result<()> {
    let mut rest = bytes.as_slice();
    while !rest.is_empty() {
        // A pipe that is ready takes this much without blocking.
        let piece = &rest[..rest.len().min(PIPE_BUF)];
        rest = &rest[when_ready(descriptor, Interest::WRITABLE, |stream| write(stream, piece)).await?..];
    }
    Ok(())
}

async fn when_ready(
    descriptor: i32,
    interest: Interest,
    mut transfer: impl FnMut(BorrowedFd) -> nix::Result<usize>,
) -> io::Result<usize> {
    // SAFETY: Rust opens the three standard descriptors before `main`, and nothing closes them.
    let stream = unsafe { BorrowedFd::borrow_raw(descriptor) };
    let events = if interest.is_readable() { PollFlags::POLLIN } else { PollFlags::POLLOUT };
    loop {
        // What the event loop cannot watch, such as /dev/tty on macOS, is used at once.
        if poll(&mut [PollFd::new(stream, events)], PollTimeout::ZERO) != Ok(1)
            // SAFETY: as above.
            && let Ok(watched) = unsafe { AsyncFd::register_with_interest(stream, interest) }
        {
            watched.ready(interest | Interest::ERROR).await?.retain_ready();
            continue;
        }
        match transfer(stream) {
            Err(Errno::EAGAIN | Errno::EINTR) => tokio::task::yield_now().await,
            result => return Ok(result?),
        }
    }
}

pub fn columns(descriptor: i32) -> Option<u16> {
    let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: this request writes one `winsize`, or fails.
    unsafe { libc::ioctl(descriptor, libc::TIOCGWINSZ, &mut size) };
    (size.ws_col > 0).then_some(size.ws_col)
}
