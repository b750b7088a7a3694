//! Compiles each chunk in dist/native to bytecode, and writes the table that embeds them.

#[path = "shell/src/compile.rs"]
mod compile;

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

const CHUNKS: &str = "../dist/native";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={CHUNKS}");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut table = String::from("&[");
    for name in chunk_names()? {
        let source = fs::read_to_string(format!("{CHUNKS}/{name}"))?;
        fs::write(out.join(&name), compile::to_bytecode(&name, &source)?)?;
        writeln!(table, r#"("{name}", include_bytes!(concat!(env!("OUT_DIR"), "/{name}"))),"#)?;
    }
    fs::write(out.join("chunks.rs"), table + "]")?;

    // Windows gives the main thread 1 MiB, where the others give 8.
    match (env::var("CARGO_CFG_TARGET_OS")?.as_str(), env::var("CARGO_CFG_TARGET_ENV")?.as_str()) {
        ("windows", "msvc") => println!("cargo::rustc-link-arg-bins=/STACK:8388608"),
        ("windows", _) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,8388608"),
        _ => {}
    }
    Ok(())
}

/// Only a release needs the bundle, so that `cargo clippy` works on a fresh clone.
fn chunk_names() -> Result<Vec<String>, Box<dyn Error>> {
    let entries = match fs::read_dir(CHUNKS) {
        Ok(entries) => entries,
        Err(_) if env::var("PROFILE")? == "debug" => return Ok(Vec::new()),
        Err(error) => return Err(format!("{CHUNKS}: {error}; run `npm run build:binary`").into()),
    };
    let mut names: Vec<_> = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| name.ends_with(".cjs"));
    names.sort();
    Ok(names)
}
