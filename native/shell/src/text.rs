//! The work behind `TextEncoder` and `TextDecoder`.

use crate::convert::{Bytes, Data, Text};
use crate::engine::{Exports, Function, context};
use encoding_rs::{Decoder, DecoderResult, Encoding};
use rquickjs::Result;
use std::cell::RefCell;

type JsString = rquickjs::String<'static>;

pub fn export(shell: &Exports) -> Result<()> {
    shell.function("encodeUtf8", |text: Data| Bytes(text.bytes().into_owned()))?;
    shell.function("decodeUtf8", decode_utf8)?;
    shell.function("encodingOf", |label: Text| find(&label).map(|encoding| encoding.name().to_lowercase()))?;
    shell.function("createDecoder", create_decoder)
}

fn find(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// The common case, with no copy on the way. `None` if the bytes are invalid.
fn decode_utf8(data: Data, keeps_bom: bool) -> Result<Option<JsString>> {
    let bytes = data.bytes();
    let Ok(text) = str::from_utf8(&bytes) else { return Ok(None) };
    JsString::from_str(context(), text.strip_prefix('\u{FEFF}').filter(|_| !keeps_bom).unwrap_or(text)).map(Some)
}

/// The function that it gives decodes one stream after another.
fn create_decoder(label: Text, is_fatal: bool, keeps_bom: bool) -> Result<Option<Function>> {
    let Some(encoding) = find(&label) else { return Ok(None) };
    let start = move || match keeps_bom {
        true => encoding.new_decoder_without_bom_handling(),
        false => encoding.new_decoder_with_bom_removal(),
    };
    let decoder = RefCell::new(start());
    let next = move |data: Data, is_last: bool| {
        let text = decode(&mut decoder.borrow_mut(), &data.bytes(), is_fatal, is_last);
        if is_last {
            decoder.replace(start());
        }
        text
    };
    Function::new(context(), next).map(Some)
}

fn decode(decoder: &mut Decoder, bytes: &[u8], is_fatal: bool, is_last: bool) -> Option<String> {
    // Zeroed pages cost nothing until they are written, and the worst case is three times the usual one.
    let mut text = vec![0; decoder.max_utf8_buffer_length(bytes.len())?];
    let length = if is_fatal {
        let (result, _, length) = decoder.decode_to_utf8_without_replacement(bytes, &mut text, is_last);
        (result == DecoderResult::InputEmpty).then_some(length)?
    } else {
        decoder.decode_to_utf8(bytes, &mut text, is_last).2
    };
    text.truncate(length);
    String::from_utf8(text).ok()
}
