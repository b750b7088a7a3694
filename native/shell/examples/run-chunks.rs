//! The shell with another bundle: it runs the chunks in the folder that `CHUNKS` names. The contract suite uses it.

#[path = "../src/compile.rs"]
mod compile;

use std::path::Path;
use std::{env, fs};

fn main() {
    axe_shell::run(|name| {
        let source = fs::read_to_string(Path::new(&env::var_os("CHUNKS")?).join(name)).ok()?;
        Some(compile::to_bytecode(name, &source).expect("the chunk compiles").leak())
    })
}
