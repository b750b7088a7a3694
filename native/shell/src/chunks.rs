//! CommonJS's `require`, over bytecode. A chunk costs nothing until it is required.

use crate::engine::{Function, Object, Value, context};
use rquickjs::function::FuncArg;
use rquickjs::{Error, Exception, Result, qjs};

pub type Finder = fn(&str) -> Option<&'static [u8]>;

pub fn create_require(find: Finder) -> Result<Function> {
    let modules = Object::new(context())?;
    Function::new(context(), move |FuncArg(require): FuncArg<Function>, path: String| -> Result<Value> {
        let name = path.trim_start_matches("./");
        if let Some(module) = modules.get::<_, Option<Object>>(name)? {
            return module.get("exports");
        }
        let missing = || Exception::throw_message(&context(), &format!("cannot find module {path}"));
        let chunk = load(find(name).ok_or_else(missing)?)?;
        let (module, exports) = (Object::new(context())?, Object::new(context())?);
        module.set("exports", exports.clone())?;
        modules.set(name, module.clone())?;
        if let Err(error) = chunk.call::<_, ()>((exports, require, module.clone())) {
            modules.remove(name)?;
            return Err(error);
        }
        module.get("exports")
    })
}

fn load(bytecode: &[u8]) -> Result<Function> {
    let ctx = context();
    let raw = ctx.as_raw().as_ptr();
    // SAFETY: this build's QuickJS wrote the bytecode, and `JS_EvalFunction` takes over the value that it is given.
    unsafe {
        let script = qjs::JS_ReadObject(raw, bytecode.as_ptr(), bytecode.len() as _, qjs::JS_READ_OBJ_BYTECODE as i32);
        let chunk = if qjs::JS_IsException(script) { script } else { qjs::JS_EvalFunction(raw, script) };
        if qjs::JS_IsException(chunk) { Err(Error::Exception) } else { Value::from_raw(ctx, chunk).get() }
    }
}
