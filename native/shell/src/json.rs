//! `JSON.stringify` straight to UTF-8. QuickJS's own is several times slower, and holds two more copies of each string.

use crate::convert::{Bytes, Data};
use crate::engine::{Exports, Object, Value, context};
use rquickjs::atom::PredefinedAtom;
use rquickjs::{Exception, Result, Type};

/// About where Node runs out of stack.
const MAX_DEPTH: u32 = 2000;

pub fn export(shell: &Exports) -> Result<()> {
    shell.function("encodeJson", |value: Value| -> Result<Bytes> {
        let mut json = Vec::with_capacity(4096);
        write_value(&mut json, value, 0)?;
        Ok(Bytes(json))
    })
}

/// False if JSON leaves such a value out.
fn write_value(json: &mut Vec<u8>, value: Value, depth: u32) -> Result<bool> {
    match value.type_of() {
        _ if depth > MAX_DEPTH => return Err(Exception::throw_range(&context(), "the data is nested too deeply")),
        Type::Undefined => return Ok(false),
        Type::Null => json.extend(b"null"),
        Type::String => write_string(json, value.get()?)?,
        Type::Array => write_array(json, value.get()?, depth)?,
        Type::Object if !value.get::<Object>()?.contains_key(PredefinedAtom::ToJSON)? => {
            write_object(json, value.get()?, depth)?
        }
        _ => match context().json_stringify(value)? {
            Some(text) => json.extend(text.to_cstring()?.as_bytes()),
            None => return Ok(false),
        },
    }
    Ok(true)
}

fn write_array(json: &mut Vec<u8>, array: rquickjs::Array<'static>, depth: u32) -> Result<()> {
    json.push(b'[');
    for (index, item) in array.iter().enumerate() {
        if index > 0 {
            json.push(b',');
        }
        if !write_value(json, item?, depth + 1)? {
            json.extend(b"null");
        }
    }
    json.push(b']');
    Ok(())
}

fn write_object(json: &mut Vec<u8>, object: Object, depth: u32) -> Result<()> {
    json.push(b'{');
    let start = json.len();
    for member in object.props::<rquickjs::String, Value>() {
        let (name, value) = member?;
        let before = json.len();
        if before > start {
            json.push(b',');
        }
        write_string(json, name)?;
        json.push(b':');
        if !write_value(json, value, depth + 1)? {
            json.truncate(before);
        }
    }
    json.push(b'}');
    Ok(())
}

fn write_string(json: &mut Vec<u8>, text: rquickjs::String<'static>) -> Result<()> {
    let text = Data::Text(text.to_cstring()?);
    let bytes = text.bytes();
    json.reserve(bytes.len() + 2);
    json.push(b'"');
    let mut rest = &*bytes;
    while let Some(at) = rest.iter().position(|&byte| ESCAPES[usize::from(byte)] != 0) {
        json.extend_from_slice(&rest[..at]);
        json.push(b'\\');
        match ESCAPES[usize::from(rest[at])] {
            b'u' => json.extend(format!("u{:04x}", rest[at]).bytes()),
            letter => json.push(letter),
        }
        rest = &rest[at + 1..];
    }
    json.extend_from_slice(rest);
    json.push(b'"');
    Ok(())
}

/// For each byte, the letter that follows its backslash, or 0 if it needs none.
static ESCAPES: [u8; 256] = {
    let mut table = [0; 256];
    table.split_at_mut(32).0.copy_from_slice(b"uuuuuuuubtnufruuuuuuuuuuuuuuuuuu");
    table[b'"' as usize] = b'"';
    table[b'\\' as usize] = b'\\';
    table
};
