//! Errors as the script sees them: worded like Node's, and with its `code`.

use crate::engine::context;
use crate::os;
use rquickjs::Exception;
use std::{fmt, io};

pub type Outcome<T> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub struct Failure {
    pub code: Option<String>,
    pub message: String,
}

impl Failure {
    pub fn new(code: &str, message: impl fmt::Display) -> Self {
        Self { code: Some(code.into()), message: message.to_string() }
    }

    pub fn plain(message: impl fmt::Display) -> Self {
        Self { code: None, message: message.to_string() }
    }

    /// Such as `ENOENT: no such file or directory, open 'a.txt'`.
    pub fn system(error: &io::Error, call: impl fmt::Display) -> Self {
        let code = code_of(error);
        let description = error.to_string().to_lowercase();
        let reason = description.split(" (os error").next().unwrap_or_default().trim_end_matches('.');
        Self::new(&code, format!("{code}: {reason}, {call}"))
    }
}

pub fn code_of(error: &io::Error) -> String {
    use io::ErrorKind::*;
    error.raw_os_error().and_then(os::error_name).unwrap_or_else(|| {
        String::from(match error.kind() {
            AddrNotAvailable => "EADDRNOTAVAIL",
            AlreadyExists => "EEXIST",
            BrokenPipe => "EPIPE",
            ConnectionAborted => "ECONNABORTED",
            ConnectionRefused => "ECONNREFUSED",
            ConnectionReset | UnexpectedEof => "ECONNRESET",
            CrossesDevices => "EXDEV",
            DirectoryNotEmpty => "ENOTEMPTY",
            HostUnreachable => "EHOSTUNREACH",
            InvalidInput => "EINVAL",
            IsADirectory => "EISDIR",
            NetworkUnreachable => "ENETUNREACH",
            NotADirectory => "ENOTDIR",
            NotFound => "ENOENT",
            OutOfMemory => "ENOMEM",
            PermissionDenied => "EPERM",
            ReadOnlyFilesystem => "EROFS",
            ResourceBusy => "EBUSY",
            StorageFull => "ENOSPC",
            TimedOut => "ETIMEDOUT",
            _ => "EIO",
        })
    })
}

pub trait During<T> {
    /// Names the call that failed.
    fn during(self, call: impl fmt::Display) -> Outcome<T>;
}

impl<T> During<T> for io::Result<T> {
    fn during(self, call: impl fmt::Display) -> Outcome<T> {
        self.map_err(|error| Failure::system(&error, call))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

/// Throws the failure in the script.
impl From<Failure> for rquickjs::Error {
    fn from(Failure { code, message }: Failure) -> Self {
        let build = || {
            let exception = Exception::from_message(context(), &message)?;
            code.map_or(Ok(()), |code| exception.set("code", code)).map(|()| exception)
        };
        build().map_or_else(|error| error, Exception::throw)
    }
}
