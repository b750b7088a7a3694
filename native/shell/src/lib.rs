//! Runs a bundle on QuickJS, and gives it the primitives that src/host/native/shell.ts describes.

mod children;
mod chunks;
mod codec;
mod convert;
mod engine;
mod event_loop;
mod failure;
mod files;
mod json;
mod net;
#[cfg_attr(unix, path = "os/unix/mod.rs")]
#[cfg_attr(windows, path = "os/windows/mod.rs")]
mod os;
mod reader;
mod system;
mod terminal;
mod text;
mod timers;
mod urls;
mod walk;

use engine::Exports;

/// Runs `globals.cjs`, then `main.cjs`. `find` gives a chunk's bytecode, which must come from this build's QuickJS.
pub fn run(find: chunks::Finder) -> ! {
    os::prepare_process();
    event_loop::run(move || {
        let shell = Exports::new()?;
        children::export(&shell)?;
        codec::export(&shell)?;
        files::export(&shell)?;
        json::export(&shell)?;
        net::export(&shell)?;
        system::export(&shell)?;
        terminal::export(&shell)?;
        text::export(&shell)?;
        timers::export(&shell)?;
        urls::export(&shell)?;
        walk::export(&shell)?;
        engine::context().globals().set("axeShell", shell)?;

        let require = chunks::create_require(find)?;
        ["globals.cjs", "main.cjs"].into_iter().try_for_each(|entry| require.call((entry,)))
    })
}
