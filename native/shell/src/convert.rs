//! Text and bytes on their way between the script and Rust.

use crate::engine::{Ctx, Value};
use rquickjs::{CString, FromJs, IntoJs, Result, TypedArray};
use std::borrow::Cow;
use std::ops::Deref;

/// A string as well-formed UTF-8.
pub struct Text(pub String);

impl FromJs<'static> for Text {
    fn from_js(ctx: &Ctx, value: Value) -> Result<Self> {
        let text = rquickjs::String::from_js(ctx, value)?.to_cstring()?;
        Ok(Self(String::from_utf8_lossy(&well_formed(text.as_bytes())).into_owned()))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// A string or a `Uint8Array`, borrowed from the script.
pub enum Data {
    Text(CString<'static>),
    Bytes(TypedArray<'static, u8>),
}

impl Data {
    /// No script may run while the result is in use, since it could detach the array.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Text(text) => well_formed(text.as_bytes()),
            // SAFETY: see above.
            Self::Bytes(array) => Cow::Borrowed(unsafe { array.as_bytes() }.unwrap_or_default()),
        }
    }
}

impl FromJs<'static> for Data {
    fn from_js(ctx: &Ctx, value: Value) -> Result<Self> {
        match value.try_into_string() {
            Ok(text) => text.to_cstring().map(Self::Text),
            Err(other) => TypedArray::from_js(ctx, other).map(Self::Bytes),
        }
    }
}

/// Becomes a `Uint8Array` without a copy.
pub struct Bytes(pub Vec<u8>);

impl IntoJs<'static> for Bytes {
    fn into_js(mut self, ctx: &Ctx) -> Result<Value> {
        self.0.shrink_to_fit();
        TypedArray::<u8>::new(ctx.clone(), self.0).map(TypedArray::into_value)
    }
}

/// QuickJS writes a lone surrogate as three bytes that UTF-8 forbids. U+FFFD has the same length.
fn well_formed(text: &[u8]) -> Cow<'_, [u8]> {
    let mut result = Cow::Borrowed(text);
    for at in memchr::memchr_iter(0xED, text).filter(|at| text[at + 1] >= 0xA0) {
        result.to_mut()[at..at + 3].copy_from_slice("\u{FFFD}".as_bytes());
    }
    result
}
