//! Facts about this process and its machine.

use crate::engine::Exports;
use crate::failure::During;
use crate::files::to_text;
use crate::os;
use rquickjs::Result;
use std::{env, process};

pub fn export(shell: &Exports) -> Result<()> {
    let platform = match env::consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    shell.value("platform", platform)?;
    shell.value("pid", process::id())?;
    shell.value("args", env::args_os().skip(1).map(|argument| to_text(argument.into())).collect::<Vec<_>>())?;
    shell.value("env", take_environment()?)?;
    shell.function("cwd", || env::current_dir().map(to_text).during("getcwd"))?;
    shell.function("homeDir", || env::home_dir().map(to_text).unwrap_or_default())?;
    shell.function("hostname", os::hostname)
}

fn take_environment() -> Result<Exports> {
    let variables = Exports::new()?;
    for (name, value) in env::vars_os() {
        variables.value(&name.to_string_lossy(), &*value.to_string_lossy())?;
    }
    // With these set, the crates that find the system's roots would look nowhere else. The script's copy keeps them.
    for name in ["SSL_CERT_FILE", "SSL_CERT_DIR"] {
        // SAFETY: no other thread has started yet.
        unsafe { env::remove_var(name) };
    }
    Ok(variables)
}
