//! Child processes, each the leader of a group that ends with axe.

use crate::convert::{Data, Text};
use crate::engine::{Exports, Function, Object, Promise, context};
use crate::event_loop::promise;
use crate::failure::{During, Failure, Outcome, code_of};
use crate::os;
use crate::reader::{CHUNK_BYTES, Source, reader};
use rquickjs::Result;
use rquickjs::convert::List;
use std::collections::BTreeSet;
use std::process::Stdio;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdin, Command};

/// The groups that may still have a member.
static GROUPS: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

fn groups() -> MutexGuard<'static, BTreeSet<u32>> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn export(shell: &Exports) -> Result<()> {
    shell.function("spawn", spawn)?;
    shell.function("runInteractive", |command: Object| wait(start(&mut prepare(&command)?)?))?;
    shell.function("killGroup", kill_group)?;
    shell.function("isAlive", os::is_alive)
}

fn prepare(description: &Object) -> Result<Command> {
    let mut command = Command::new(description.get::<_, Text>("program")?.0);
    let args: Vec<Text> = description.get("args")?;
    let env: Vec<List<(Text, Text)>> = description.get("env")?;
    command.args(args.into_iter().map(|argument| argument.0)).current_dir(description.get::<_, Text>("cwd")?.0);
    command.env_clear().envs(env.into_iter().map(|List((name, value))| (name.0, value.0)));
    Ok(command)
}

fn start(command: &mut Command) -> Outcome<Child> {
    command.spawn().map_err(|error| {
        let code = code_of(&error);
        Failure::new(&code, format!("spawn {} {code}", command.as_std().get_program().display()))
    })
}

fn spawn(description: Object, has_input: bool) -> Result<Exports> {
    let mut command = prepare(&description)?;
    let stdin = if has_input { Stdio::piped() } else { Stdio::null() };
    os::detach(command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()));
    let mut child = start(&mut command)?;
    let pid = child.id().unwrap_or_default();
    os::start_group(&child).during("spawn")?;
    groups().insert(pid);

    let handle = Exports::new()?;
    handle.value("pid", pid)?;
    handle.value("stdin", child.stdin.take().map(writer))?;
    handle.value("stdout", child.stdout.take().map(|pipe| reader(Pipe(pipe))))?;
    handle.value("stderr", child.stderr.take().map(|pipe| reader(Pipe(pipe))))?;
    handle.value("exited", wait(child))?;
    Ok(handle)
}

fn wait(mut child: Child) -> Result<Promise> {
    let pid = child.id().unwrap_or_default();
    promise(async move {
        let status = child.wait().await;
        if !os::group_exists(pid) {
            groups().remove(&pid);
        }
        status.map(os::exit_code).during("wait")
    })
}

/// Its function writes the data, or with none closes the pipe. The script keeps the calls in order.
fn writer(stdin: ChildStdin) -> Result<Function> {
    let pipe = Rc::new(tokio::sync::Mutex::new(Some(stdin)));
    Function::new(context(), move |data: Option<Data>| {
        let (pipe, bytes) = (pipe.clone(), data.map(|data| data.bytes().into_owned()));
        promise(async move {
            let mut pipe = pipe.lock().await;
            match (pipe.as_mut(), bytes) {
                (Some(open), Some(bytes)) => open.write_all(&bytes).await.and(open.flush().await).during("write")?,
                (None, Some(_)) => return Err(Failure::new("EPIPE", "write after end")),
                (_, None) => *pipe = None,
            }
            Ok(())
        })
    })
}

struct Pipe<R>(R);

impl<R: AsyncRead + Unpin + 'static> Source for Pipe<R> {
    async fn next(&mut self) -> Outcome<Option<Vec<u8>>> {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        let count = self.0.read_buf(&mut chunk).await.during("read")?;
        Ok((count > 0).then_some(chunk))
    }
}

/// A group that is known to be gone is left alone, since its number may be another's by now.
fn kill_group(pid: u32, is_forced: bool) {
    let mut groups = groups();
    if groups.contains(&pid) && (!os::kill_group(pid, is_forced) || is_forced) {
        groups.remove(&pid);
    }
}

/// Fit for a signal handler: it never waits or allocates.
pub fn kill_all_groups() {
    for &pid in GROUPS.try_lock().iter().flat_map(|groups| groups.iter()) {
        os::kill_group(pid, true);
    }
}
