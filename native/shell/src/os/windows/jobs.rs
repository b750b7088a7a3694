//! A job object stands in for a process group. Windows ends its members when its handle closes, as it does at any exit.

use std::collections::BTreeMap;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, ptr};
use tokio::process::Child;
use windows_sys::Win32::System::JobObjects::*;

static BY_LEADER: Mutex<BTreeMap<u32, OwnedHandle>> = Mutex::new(BTreeMap::new());

fn jobs() -> MutexGuard<'static, BTreeMap<u32, OwnedHandle>> {
    BY_LEADER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn start_group(leader: &Child) -> io::Result<()> {
    let (Some(pid), Some(process)) = (leader.id(), leader.raw_handle()) else { return Ok(()) };
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: the new handle has no other owner, and `limits` is what its class of information expects.
    unsafe {
        let job = HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null()));
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size);
        // This fails if the process has already ended, and then there is nothing to hold.
        AssignProcessToJobObject(job.as_raw_handle(), process);
        jobs().insert(pid, job);
    }
    Ok(())
}

/// Unlike a group's number, a handle cannot come to mean another's, so a job is kept until it is killed.
pub fn group_exists(leader: u32) -> bool {
    jobs().contains_key(&leader)
}

/// Windows has no gentle way to stop a console program from outside.
pub fn kill_group(leader: u32, _: bool) -> bool {
    // SAFETY: the handle is open.
    jobs().remove(&leader).is_some_and(|job| unsafe { TerminateJobObject(job.as_raw_handle(), 1) } != 0)
}
