//! Source to bytecode. The build script and the example include this file; the binary itself has no use for it.

use rquickjs::{CatchResultExt, Context, Runtime, qjs};
use std::error::Error;
use std::ffi::CString;
use std::slice;

/// The bytecode of a script whose value is the chunk, wrapped as CommonJS wraps it.
pub fn to_bytecode(name: &str, source: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let script = format!("(function(exports,require,module){{{source}\n}})\0");
    let file = CString::new(name)?;
    let compile = (qjs::JS_EVAL_TYPE_GLOBAL | qjs::JS_EVAL_FLAG_STRICT | qjs::JS_EVAL_FLAG_COMPILE_ONLY) as i32;
    let write = (qjs::JS_WRITE_OBJ_BYTECODE | qjs::JS_WRITE_OBJ_STRIP_SOURCE | qjs::JS_WRITE_OBJ_STRIP_DEBUG) as i32;

    // SAFETY: `script` ends in the NUL that QuickJS wants, and each value and buffer is freed once.
    Context::full(&Runtime::new()?)?.with(|ctx| unsafe {
        let raw = ctx.as_raw().as_ptr();
        let function = qjs::JS_Eval(raw, script.as_ptr().cast(), (script.len() - 1) as _, file.as_ptr(), compile);
        if qjs::JS_IsException(function) {
            return Err(rquickjs::Error::Exception).catch(&ctx).map_err(|error| format!("{name}: {error}").into());
        }
        let mut length = 0;
        let buffer = qjs::JS_WriteObject(raw, &mut length, function, write);
        qjs::JS_FreeValue(raw, function);
        if buffer.is_null() {
            return Err(format!("{name}: QuickJS could not write the bytecode").into());
        }
        let bytecode = slice::from_raw_parts(buffer, length as usize).to_vec();
        qjs::js_free(raw, buffer.cast());
        Ok(bytecode)
    })
}
