//! A stream of bytes that the script pulls from.

use crate::convert::Bytes;
use crate::engine::Exports;
use crate::event_loop::promise;
use crate::failure::{Failure, Outcome};
use rquickjs::Result;
use std::cell::Cell;
use std::rc::Rc;
use tokio_util::sync::CancellationToken;

/// What a pipe holds on Linux.
pub const CHUNK_BYTES: usize = 64 * 1024;

pub trait Source: 'static {
    /// `None` at the end.
    async fn next(&mut self) -> Outcome<Option<Vec<u8>>>;
}

/// `close` drops the source, also in the middle of a `read`.
pub fn reader(source: impl Source) -> Result<Exports> {
    let idle = Rc::new(Cell::new(Some(source)));
    let closed = CancellationToken::new();
    let reader = Exports::new()?;

    let (slot, token) = (idle.clone(), closed.clone());
    reader.function("read", move || {
        let (slot, token) = (slot.clone(), token.clone());
        promise(async move {
            let Some(mut source) = slot.take() else { return Ok(None) };
            let chunk = token.run_until_cancelled(source.next()).await.transpose()?.flatten();
            slot.set(chunk.is_some().then_some(source));
            Ok::<_, Failure>(chunk.map(Bytes))
        })
    })?;
    reader.function("close", move || {
        closed.cancel();
        idle.set(None);
    })?;
    Ok(reader)
}
