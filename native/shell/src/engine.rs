//! The one QuickJS context. It lives as long as the process, so its values need no lifetime of their own.

use crate::{event_loop, os};
use rquickjs::function::IntoJsFunc;
use rquickjs::{Context, IntoJs, Result, Runtime};

pub type Ctx = rquickjs::Ctx<'static>;
pub type Function = rquickjs::Function<'static>;
pub type Object = rquickjs::Object<'static>;
pub type Promise = rquickjs::Promise<'static>;
pub type Value = rquickjs::Value<'static>;

/// Reference counts free nearly everything, so a short run need never look for cycles.
const FIRST_COLLECTION_BYTES: usize = 4 << 20;

thread_local! {
    static CONTEXT: &'static Ctx = Box::leak(Box::new(start().expect("there is memory for QuickJS")));
}

pub fn context() -> Ctx {
    CONTEXT.with(|&ctx| ctx.clone())
}

fn start() -> Result<Ctx> {
    let runtime = Runtime::new()?;
    runtime.set_gc_threshold(FIRST_COLLECTION_BYTES);
    // The other half is for the native code that the deepest script may call.
    runtime.set_max_stack_size(os::stack_bytes() / 2);
    runtime.set_host_promise_rejection_tracker(Some(Box::new(event_loop::track_rejection)));
    let context = Box::leak(Box::new(Context::full(&runtime)?));
    // SAFETY: the context is never freed, and only this thread can reach it.
    Ok(unsafe { Ctx::from_raw(context.as_raw()) })
}

/// An object for the script, built one member at a time.
pub struct Exports(Object);

impl Exports {
    pub fn new() -> Result<Self> {
        Object::new(context()).map(Self)
    }

    pub fn value(&self, name: &str, value: impl IntoJs<'static>) -> Result<()> {
        self.0.set(name, value)
    }

    pub fn function<P>(&self, name: &str, function: impl IntoJsFunc<'static, P> + 'static) -> Result<()> {
        self.value(name, Function::new(context(), function)?)
    }
}

impl IntoJs<'static> for Exports {
    fn into_js(self, _: &Ctx) -> Result<Value> {
        Ok(self.0.into_value())
    }
}
