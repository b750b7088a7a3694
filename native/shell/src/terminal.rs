//! The process's own streams, signals and exit.

use crate::children;
use crate::convert::Data;
use crate::engine::{Exports, Function};
use crate::event_loop::{promise, turn};
use crate::failure::{During, Outcome};
use crate::os;
use crate::reader::{Source, reader};
use rquickjs::Result;
use std::io::{self, IsTerminal};
use std::process;

pub fn export(shell: &Exports) -> Result<()> {
    shell.function("isTerminal", |descriptor: i32| match descriptor {
        0 => io::stdin().is_terminal(),
        1 => io::stdout().is_terminal(),
        _ => io::stderr().is_terminal(),
    })?;
    shell.function("columns", os::columns)?;
    shell.function("openStdin", || reader(Stdin))?;
    shell.function("writeOutput", |descriptor: i32, text: Data| {
        let bytes = text.bytes().into_owned();
        promise(async move { os::write_output(descriptor, bytes).await.during("write") })
    })?;
    shell.function("onSignal", |handler: Function| {
        os::on_signal(move |name| turn(|| handler.call((name,)))).during("sigaction")
    })?;
    shell.function("exit", |code: i32| -> () { exit(code) })
}

pub fn exit(code: i32) -> ! {
    children::kill_all_groups();
    process::exit(code)
}

struct Stdin;

impl Source for Stdin {
    async fn next(&mut self) -> Outcome<Option<Vec<u8>>> {
        let chunk = os::read_input().await.during("read")?;
        Ok((!chunk.is_empty()).then_some(chunk))
    }
}
