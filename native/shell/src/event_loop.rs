//! Joins Rust's futures to the script's promises, on one thread.

use crate::engine::{Promise, Value, context};
use crate::terminal;
use rquickjs::{Coerced, Error, Exception, IntoJs, Persistent, Result};
use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use tokio::runtime::Builder;
use tokio::sync::Mutex;
use tokio::task::{LocalSet, spawn_local, yield_now};

/// Node's status for a script that waits for something which can no longer happen.
const STALLED: i32 = 13;

/// Lets the I/O that one turn started set out before the next turn runs. Otherwise replies that arrive together
/// hold back each other's next requests, and stay together from then on.
static TURNSTILE: Mutex<()> = Mutex::const_new(());

thread_local! {
    static PENDING: Cell<usize> = const { Cell::new(0) };
    /// Each promise that was rejected in this turn and has no handler yet, with its reason.
    static UNHANDLED: RefCell<Vec<[Persistent<Value>; 2]>> = const { RefCell::new(Vec::new()) };
}

pub fn run(start: impl FnOnce() -> Result<()>) -> ! {
    match Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => LocalSet::new().block_on(&runtime, async {
            turn(start);
            std::future::pending().await
        }),
        Err(error) => fail(&format!("cannot start: {error}"), 1),
    }
}

/// Calls into the script, then runs its microtasks. As on Node, an error that nothing catches ends the process.
pub fn turn(call: impl FnOnce() -> Result<()>) {
    let ctx = context();
    if let Err(error) = call() {
        crash(thrown(error));
    }
    if let Err(error) = ctx.drain_jobs() {
        crash(error.into_value(&ctx).unwrap_or_else(thrown));
    }
    if let Some([_, reason]) = UNHANDLED.take().into_iter().next() {
        crash(reason.restore(&ctx).unwrap_or_else(thrown));
    }
    if PENDING.get() == 0 {
        fail("internal error: nothing is left to wait for", STALLED);
    }
}

/// Work that will call the script, and so keeps the process alive until it is dropped.
pub struct Pending(());

impl Pending {
    pub fn new() -> Self {
        PENDING.set(PENDING.get() + 1);
        Self(())
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        PENDING.set(PENDING.get() - 1);
    }
}

pub fn promise(work: impl Future<Output: IntoJs<'static>> + 'static) -> Result<Promise> {
    let (promise, resolve, reject) = context().promise()?;
    let pending = Pending::new();
    spawn_local(async move {
        let outcome = work.await;
        let _alone = TURNSTILE.lock().await;
        let outcome = outcome.into_js(&context());
        drop(pending);
        turn(move || match outcome {
            Ok(value) => resolve.call((value,)),
            Err(error) => reject.call((thrown(error),)),
        });
        yield_now().await;
    });
    Ok(promise)
}

pub fn track_rejection<'js>(
    ctx: rquickjs::Ctx<'js>,
    promise: rquickjs::Value<'js>,
    reason: rquickjs::Value<'js>,
    is_handled: bool,
) {
    let rejection = [promise, reason].map(|value| Persistent::save(&ctx, value));
    UNHANDLED.with_borrow_mut(|unhandled| match is_handled {
        true => unhandled.retain(|[promise, _]| *promise != rejection[0]),
        false => unhandled.push(rejection),
    });
}

fn thrown(error: Error) -> Value {
    let ctx = context();
    if !error.is_exception() {
        Exception::throw_message(&ctx, &error.to_string());
    }
    ctx.catch()
}

fn crash(reason: Value) -> ! {
    let text = reason.get::<Coerced<String>>().map(|text| text.0).unwrap_or_default();
    fail(&format!("internal error: {text}"), 1)
}

fn fail(message: &str, code: i32) -> ! {
    let _ = writeln!(io::stderr(), "axe: {message}");
    terminal::exit(code)
}
