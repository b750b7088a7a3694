//! What differs on Windows, which has no file modes and no signals.

mod console;
mod jobs;

pub use console::{columns, on_signal, prepare_process, read_input, write_output};
pub use jobs::{group_exists, kill_group, start_group};

use std::fs::{self, Metadata, OpenOptions};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::{env, io};
use tokio::process::Command;
use windows_sys::Win32::Foundation::{CloseHandle, ERROR_ACCESS_DENIED, ERROR_INVALID_NAME, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Foundation::{ERROR_DELETE_PENDING, ERROR_PIPE_NOT_CONNECTED, GetLastError, STILL_ACTIVE};
use windows_sys::Win32::System::Threading::PROCESS_QUERY_LIMITED_INFORMATION;
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, GetExitCodeProcess, OpenProcess};

/// What build.rs asks the linker for.
pub fn stack_bytes() -> usize {
    8 << 20
}

/// Only the errors that have no `ErrorKind` to tell their name.
pub fn error_name(number: i32) -> Option<String> {
    match number as u32 {
        ERROR_INVALID_NAME => Some("ENOENT".into()),
        ERROR_SHARING_VIOLATION | ERROR_DELETE_PENDING => Some("EBUSY".into()),
        ERROR_PIPE_NOT_CONNECTED => Some("EPIPE".into()),
        _ => None,
    }
}

pub fn hostname() -> String {
    env::var("COMPUTERNAME").unwrap_or_default()
}

pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

pub fn mode_of(metadata: &Metadata) -> u32 {
    if metadata.permissions().readonly() { 0o444 } else { 0o666 }
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

pub fn creating_with_mode(_: u32) -> OpenOptions {
    OpenOptions::new()
}

pub fn make_folders(path: &Path, _: u32) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

pub fn is_alive(pid: f64) -> bool {
    // SAFETY: the handle is checked before its use, and closed once.
    unsafe {
        let process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid as u32);
        if process.is_null() {
            return GetLastError() == ERROR_ACCESS_DENIED;
        }
        let mut code = 0;
        GetExitCodeProcess(process, &mut code);
        CloseHandle(process);
        code == STILL_ACTIVE as u32
    }
}
