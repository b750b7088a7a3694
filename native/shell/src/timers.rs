//! Timers that fire in the order of their deadlines, and those with one deadline in the order they were set.

use crate::engine::{Exports, Function};
use crate::event_loop::{Pending, turn};
use rquickjs::Result;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::time::Duration;
use tokio::sync::Notify;
use tokio::task::spawn_local;
use tokio::time::{Instant, timeout_at};

#[derive(Default)]
struct Queue {
    last_id: u64,
    order: BTreeSet<(Instant, u64)>,
    timers: HashMap<u64, (Instant, Function, Pending)>,
}

impl Queue {
    fn remove(&mut self, id: u64) -> Option<Function> {
        let (deadline, callback, _) = self.timers.remove(&id)?;
        self.order.remove(&(deadline, id));
        Some(callback)
    }
}

pub fn export(shell: &Exports) -> Result<()> {
    let queue = Rc::new(RefCell::new(Queue::default()));
    let first_changed = Rc::new(Notify::new());
    spawn_local(fire(queue.clone(), first_changed.clone()));

    let cancelled = queue.clone();
    shell.function("clearTimer", move |id: u64| drop(cancelled.borrow_mut().remove(id)))?;
    shell.function("setTimer", move |callback: Function, ms: u64| {
        let mut queue = queue.borrow_mut();
        queue.last_id += 1;
        let (deadline, id) = (Instant::now() + Duration::from_millis(ms), queue.last_id);
        queue.order.insert((deadline, id));
        queue.timers.insert(id, (deadline, callback, Pending::new()));
        if queue.order.first() == Some(&(deadline, id)) {
            first_changed.notify_one();
        }
        id
    })
}

async fn fire(queue: Rc<RefCell<Queue>>, first_changed: Rc<Notify>) {
    loop {
        let first = queue.borrow().order.first().copied();
        let Some((deadline, id)) = first else {
            first_changed.notified().await;
            continue;
        };
        if timeout_at(deadline, first_changed.notified()).await.is_err() {
            let due = queue.borrow_mut().remove(id);
            turn(|| due.map_or(Ok(()), |callback| callback.call(())));
        }
    }
}
