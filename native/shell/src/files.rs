//! The file system, one blocking call at a time.

use crate::convert::{Bytes, Data, Text};
use crate::engine::{Exports, Object};
use crate::failure::{During, Outcome};
use crate::os;
use rquickjs::Result;
use rquickjs::convert::List;
use std::fs::{self, File, FileType, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

pub fn export(shell: &Exports) -> Result<()> {
    shell.function("stat", |path: Text, follows: bool| {
        at("stat", &path, |path| describe(if follows { path.metadata() } else { path.symlink_metadata() }))
    })?;
    shell.function("realPath", |path: Text| at("realpath", &path, |path| os::real_path(path).map(to_text)))?;
    shell.function("readLink", |path: Text| at("readlink", &path, |path| path.read_link().map(to_text)))?;
    shell.function("readFile", |path: Text, offset: Option<u64>, length: Option<f64>| {
        at("read", &path, |path| read(path, offset, length.map_or(u64::MAX, |length| length as u64)))
    })?;
    shell.function("writeFile", write)?;
    shell.function("truncate", |path: Text, size: u64| {
        at("truncate", &path, |path| OpenOptions::new().write(true).open(path)?.set_len(size))
    })?;
    shell.function("chmod", |path: Text, mode: u32| at("chmod", &path, |path| os::set_mode(path, mode)))?;
    shell.function("rename", |from: Text, to: Text| at("rename", &from, |from| fs::rename(from, &*to)))?;
    shell.function("remove", |path: Text| at("rm", &path, remove))?;
    shell.function("removeEmptyFolder", |path: Text| at("rmdir", &path, |path| fs::remove_dir(path)))?;
    shell.function("makeFolder", |path: Text, mode: u32| at("mkdir", &path, |path| os::make_folders(path, mode)))?;
    shell.function("list", |path: Text| at("scandir", &path, list))
}

fn at<T>(call: &str, path: &str, work: impl FnOnce(&Path) -> io::Result<T>) -> Outcome<T> {
    work(Path::new(path)).during(format_args!("{call} '{path}'"))
}

pub fn to_text(path: PathBuf) -> String {
    path.to_string_lossy().into_owned()
}

fn kind_of(kind: FileType) -> &'static str {
    match kind {
        _ if kind.is_file() => "file",
        _ if kind.is_dir() => "folder",
        _ if kind.is_symlink() => "link",
        _ => "other",
    }
}

/// Kind, size, mode and time of the last change.
type Description = List<(&'static str, f64, u32, f64)>;

fn describe(metadata: io::Result<Metadata>) -> io::Result<Option<Description>> {
    let metadata = match metadata {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        other => other?,
    };
    let ms = |span: std::time::Duration| span.as_secs() as f64 * 1e3 + f64::from(span.subsec_nanos()) / 1e6;
    let modified = metadata.modified()?.duration_since(UNIX_EPOCH).map_or_else(|before| -ms(before.duration()), ms);
    Ok(Some(List((kind_of(metadata.file_type()), metadata.len() as f64, os::mode_of(&metadata), modified))))
}

fn read(path: &Path, offset: Option<u64>, length: u64) -> io::Result<Bytes> {
    let mut file = File::open(path)?;
    let start = offset.map_or(Ok(0), |offset| file.seek(SeekFrom::Start(offset)))?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(file.metadata()?.len().saturating_sub(start).min(length) as usize)?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(Bytes(bytes))
}

fn write(path: Text, data: Data, appends: bool, options: Object) -> Result<()> {
    let flag = |name| options.get::<_, Option<bool>>(name).map(Option::unwrap_or_default);
    let (is_exclusive, is_durable) = (flag("exclusive")?, flag("durable")?);
    let mut open = os::creating_with_mode(options.get::<_, Option<u32>>("mode")?.unwrap_or(0o666));
    open.write(true).create(true).create_new(is_exclusive).append(appends).truncate(!appends);
    let mut file = at("open", &path, |path| open.open(path))?;
    file.write_all(&data.bytes()).and_then(|()| if is_durable { file.sync_all() } else { Ok(()) }).during("write")?;
    Ok(())
}

fn remove(path: &Path) -> io::Result<()> {
    let removed = path.symlink_metadata().and_then(|metadata| match metadata.is_dir() {
        true => fs::remove_dir_all(path),
        // On Windows a link to a folder is removed as a folder.
        false if cfg!(windows) && path.is_dir() => fs::remove_dir(path),
        false => fs::remove_file(path),
    });
    removed.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn list(path: &Path) -> io::Result<Vec<List<(String, &'static str)>>> {
    let describe = |entry: fs::DirEntry| Ok(List((to_text(entry.file_name().into()), kind_of(entry.file_type()?))));
    path.read_dir()?.map(|entry| describe(entry?)).collect()
}
