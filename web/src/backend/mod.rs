//! The page's side of the worker: a queue of jobs that outlives crashes.

mod connection;
mod hooks;
pub mod protocol;

use std::{
    cell::RefCell,
    collections::VecDeque,
    rc::{Rc, Weak},
};

use connection::Connection;
pub use hooks::{SETTLING, use_answer, use_settled};
use protocol::{FromWorker, Load, Reply, ToWorker};
use replicast_core::{
    Error, Result,
    api::{LoadMode, Loaded, Request, Response, Turn},
};
use yew::{Callback, platform::pinned::oneshot};

/// The worker stops when the last clone is dropped.
#[derive(Clone)]
pub struct Backend(Rc<RefCell<Queue>>);

struct Queue {
    worker_url: String,
    on_crash: Callback<String>,
    jobs: VecDeque<Job>,
    /// The messages that built the worker's data, to be sent again to its successor.
    history: Vec<ToWorker>,
    running: Option<Running>,
}

struct Job {
    message: ToWorker,
    on_progress: Callback<f64>,
    answer: oneshot::Sender<Result<Response>>,
    has_crashed: bool,
}

struct Running {
    connection: Connection,
    has_started: bool,
    is_idle: bool,
    /// How much of the history this worker has answered.
    restored: usize,
}

impl Backend {
    /// After `on_crash`, a new worker gets the same data and tries the interrupted job once more.
    pub fn new(worker_url: String, on_crash: Callback<String>) -> Self {
        let queue = Queue { worker_url, on_crash, jobs: VecDeque::new(), history: Vec::new(), running: None };
        Self(Rc::new(RefCell::new(queue)))
    }

    pub async fn ask(&self, request: &Request) -> Result<Response> {
        let json = serde_json::to_string(request).map_err(|cause| Error::new(cause.to_string()))?;
        self.run(ToWorker::Request(json), Callback::noop()).await
    }

    pub async fn load(&self, load: Load, on_progress: Callback<f64>) -> Result<Response> {
        self.run(ToWorker::Load(load), on_progress).await
    }

    pub async fn load_frames(&self, frames: wasm_bindgen::JsValue) -> Result<Response> {
        self.run(ToWorker::Frames(frames), Callback::noop()).await
    }

    /// Starts the worker ahead of the first job.
    pub fn warm_up(&self) {
        if self.0.borrow().running.is_none() {
            self.spawn();
        }
    }

    pub fn is_loading(&self) -> bool {
        self.0.borrow().next_load().is_some()
    }

    /// Stops the load that is under way. The earlier data stays.
    pub fn cancel_load(&self) {
        let mut queue = self.0.borrow_mut();
        if let Some(job) = queue.next_load().and_then(|position| queue.jobs.remove(position)) {
            queue.running = None;
            job.answer.send(Err(Error::new("Loading was cancelled."))).ok();
        }
        drop(queue);
        self.advance();
    }

    async fn run(&self, message: ToWorker, on_progress: Callback<f64>) -> Result<Response> {
        let (answer, answered) = oneshot::channel();
        self.0.borrow_mut().jobs.push_back(Job { message, on_progress, answer, has_crashed: false });
        self.advance();
        answered.await.unwrap_or_else(|_| Err(Error::new("The worker has stopped; reload the page.")))
    }

    fn advance(&self) {
        let mut borrowed = self.0.borrow_mut();
        let Queue { jobs, history, running, .. } = &mut *borrowed;
        match (jobs.front(), running) {
            (Some(job), Some(running)) if running.is_idle => {
                running.is_idle = false;
                running.connection.send(history.get(running.restored).unwrap_or(&job.message));
            }
            (Some(_), None) => {
                drop(borrowed);
                self.spawn();
            }
            _ => {}
        }
    }

    fn spawn(&self) {
        let opened =
            Connection::open(&self.0.borrow().worker_url, self.weakly(Self::receive), self.weakly(Self::crash));
        match opened {
            Ok(connection) => {
                self.0.borrow_mut().running =
                    Some(Running { connection, has_started: false, is_idle: false, restored: 0 });
            }
            Err(_) => self.crash("this browser does not allow it to start".into()),
        }
    }

    fn weakly<T>(&self, method: fn(&Self, T)) -> impl Fn(T) + use<T> {
        let queue = Rc::downgrade(&self.0);
        move |argument| {
            if let Some(queue) = Weak::upgrade(&queue) {
                method(&Self(queue), argument);
            }
        }
    }

    fn receive(&self, message: FromWorker) {
        match message {
            FromWorker::Progress(share) => {
                let on_progress = self.0.borrow().jobs.front().map(|job| job.on_progress.clone());
                on_progress.unwrap_or_default().emit(share);
                return;
            }
            FromWorker::Reply(json) => self.0.borrow_mut().settle(&json),
            FromWorker::Ready => {}
        }
        if let Some(running) = &mut self.0.borrow_mut().running {
            (running.has_started, running.is_idle) = (true, true);
        }
        self.advance();
    }

    fn crash(&self, cause: String) {
        let on_crash = self.0.borrow_mut().abandon_worker(&cause);
        on_crash.emit(cause);
        self.advance();
    }
}

impl Queue {
    fn next_load(&self) -> Option<usize> {
        self.jobs.iter().position(|job| matches!(job.message, ToWorker::Load(_)))
    }

    fn settle(&mut self, json: &str) {
        let Some(running) = &mut self.running else { return };
        if running.restored < self.history.len() {
            running.restored += 1;
            return;
        }
        let Some(job) = self.jobs.pop_front() else { return };
        let result = Reply::parse(json);
        if let Ok(Response::Loaded(loaded @ (Loaded::Data { .. } | Loaded::Results { .. }))) = &result {
            if *loaded == (Loaded::Data { added: false }) {
                self.history.retain(|earlier| matches!(earlier, ToWorker::Load(Load { mode: LoadMode::Results, .. })));
            }
            self.history.push(job.message);
            running.restored = self.history.len();
        }
        if let Ok(Response::Live(Turn::Fetched { .. })) = result {
            self.history.clear();
            running.restored = 0;
        }
        job.answer.send(result).ok();
    }

    fn abandon_worker(&mut self, cause: &str) -> Callback<String> {
        let had_started = self.running.take().is_some_and(|running| running.has_started);
        if self.jobs.front_mut().is_some_and(|job| std::mem::replace(&mut job.has_crashed, true)) {
            let (lost, message) = if had_started {
                (1, format!("The worker failed twice on this ({cause}); try less data or other settings."))
            } else {
                // No job is to blame, and each of those that wait would download the same files again.
                let advice = "check the connection, and try again";
                (self.jobs.len(), format!("The worker that does the calculations did not load ({cause}); {advice}."))
            };
            for job in self.jobs.drain(..lost) {
                job.answer.send(Err(Error::new(&message))).ok();
            }
        }
        if had_started { self.on_crash.clone() } else { Callback::noop() }
    }
}

impl PartialEq for Backend {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
