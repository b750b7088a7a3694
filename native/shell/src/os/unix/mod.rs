//! What differs on Linux and macOS.

mod signals;
mod streams;

pub use signals::on_signal;
pub use streams::{columns, read_input, write_output};

use nix::errno::Errno;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::{Pid, gethostname, setsid};
use std::fs::{self, DirBuilder, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use tokio::process::{Child, Command};

const USUAL_STACK_BYTES: u64 = 8 << 20;
/// The most that macOS grants. It starts a process with 256, which many runs at once would use up.
const OPEN_FILES: u64 = 10240;

pub fn prepare_process() {
    if let Ok((soft @ ..OPEN_FILES, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        let _ = setrlimit(Resource::RLIMIT_NOFILE, OPEN_FILES.clamp(soft, hard), hard);
    }
    signals::survive_file_size_limit();
}

pub fn stack_bytes() -> usize {
    getrlimit(Resource::RLIMIT_STACK).map_or(USUAL_STACK_BYTES, |(soft, _)| soft.min(USUAL_STACK_BYTES)) as usize
}

pub fn error_name(number: i32) -> Option<String> {
    Some(format!("{:?}", Errno::from_raw(number)))
}

pub fn hostname() -> String {
    gethostname().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

pub fn mode_of(metadata: &Metadata) -> u32 {
    metadata.permissions().mode() & 0o7777
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub fn creating_with_mode(mode: u32) -> OpenOptions {
    OpenOptions::new().mode(mode).clone()
}

pub fn make_folders(path: &Path, mode: u32) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(mode).create(path)
}

/// In a session of its own, a child can neither read the terminal nor get its Ctrl-C.
pub fn detach(command: &mut Command) {
    // SAFETY: `setsid` may be called between fork and exec.
    unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
}

/// `detach` has done it.
pub fn start_group(_: &Child) -> io::Result<()> {
    Ok(())
}

pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default())
}

pub fn is_alive(pid: f64) -> bool {
    pid >= 1.0 && kill(Pid::from_raw(pid as i32), None) != Err(Errno::ESRCH)
}

pub fn group_exists(leader: u32) -> bool {
    killpg(Pid::from_raw(leader as i32), None) != Err(Errno::ESRCH)
}

pub fn kill_group(leader: u32, is_forced: bool) -> bool {
    killpg(Pid::from_raw(leader as i32), if is_forced { Signal::SIGKILL } else { Signal::SIGTERM }).is_ok()
}
