//! One running Web Worker. It is ours rather than gloo's, which can neither report a crash nor be stopped.

use gloo::{
    events::EventListener,
    file::{Blob, ObjectUrl},
};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ErrorEvent, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::protocol::{FromWorker, ToWorker};

pub struct Connection {
    worker: Worker,
    _listeners: [EventListener; 2],
    _script: ObjectUrl,
}

impl Connection {
    /// `url` is absolute. A worker cannot be started from another origin, but a blob module can import from one.
    pub fn open(
        url: &str,
        on_message: impl Fn(FromWorker) + 'static,
        on_crash: impl Fn(String) + 'static,
    ) -> Result<Self, JsValue> {
        let source = format!("import init from {}; init().catch(reportError);", serde_json::Value::from(url));
        let script = ObjectUrl::from(Blob::new_with_options(source.as_str(), Some("text/javascript")));
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(&script, &options)?;
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                on_message(FromWorker::decode(&event.unchecked_ref::<MessageEvent>().data()));
            }),
            EventListener::new(&worker, "error", move |event| {
                on_crash(event.dyn_ref().map_or_else(
                    || "start-worker.js, or a script that it imports, did not arrive".into(),
                    ErrorEvent::message,
                ));
            }),
        ];
        Ok(Self { worker, _listeners: listeners, _script: script })
    }

    pub fn send(&self, message: &ToWorker) {
        // Strings and blobs can always be cloned.
        self.worker.post_message(&message.encode()).ok();
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
