//! The files and links under a folder.

use crate::convert::Text;
use crate::engine::Exports;
use rquickjs::Result;
use std::path::PathBuf;

pub fn export(shell: &Exports) -> Result<()> {
    shell.function("walk", walk)
}

fn walk(root: Text, max_depth: f64, skip: Vec<Text>) -> Result<Exports> {
    let (mut files, mut links) = (Vec::new(), Vec::new());
    let mut folders = vec![(PathBuf::from(root.0), String::new(), 1.0)];
    while let Some((folder, prefix, depth)) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let Ok(kind) = entry.file_type() else { continue };
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if kind.is_file() {
                files.push(format!("{prefix}{name}"));
            } else if kind.is_symlink() {
                links.push(format!("{prefix}{name}"));
            } else if kind.is_dir() && depth < max_depth && !skip.iter().any(|skipped| skipped.0 == name) {
                folders.push((entry.path(), format!("{prefix}{name}/"), depth + 1.0));
            }
        }
    }
    let found = Exports::new()?;
    found.value("files", files)?;
    found.value("links", links)?;
    Ok(found)
}
