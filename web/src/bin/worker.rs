//! Runs the core in a Web Worker. `replicast_web::backend::protocol` describes the messages.

use std::panic;

use gloo::events::EventListener;
use js_sys::Uint8Array;
use replicast_core::{
    Error, Result,
    api::{Loaded, Response, Session},
};
use replicast_web::backend::protocol::{FromWorker, Load, Reply, ToWorker};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent};

const CHUNK_BYTES: u32 = 4 << 20;

fn main() {
    // The page's `error` event then carries the cause, not just "unreachable". The smallest build has no messages.
    panic::set_hook(Box::new(|cause| wasm_bindgen::throw_str(&cause.to_string())));

    let mut session = Session::default();
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    EventListener::new(&scope, "message", move |event| {
        let reply = match ToWorker::decode(&event.unchecked_ref::<MessageEvent>().data()) {
            Some(ToWorker::Request(json)) => session.handle_json(&json),
            Some(ToWorker::Load(load)) => Reply::json(read(&mut session, &load).map(Response::Loaded)),
            Some(ToWorker::Frames(frames)) => Reply::json(read_frames(&mut session, &frames).map(Response::Loaded)),
            None => Reply::json(Err(Error::new("The worker takes a request as a JSON string, or {blob, name, mode}."))),
        };
        post(&FromWorker::Reply(reply));
    })
    .forget();
    post(&FromWorker::Ready);
}

/// Reads in chunks, because an export can be longer than a JavaScript string.
fn read(session: &mut Session, Load { input, mode }: &Load) -> Result<Loaded> {
    let unreadable = |_| Error::new("This cannot be read, or has changed; choose the file again.").in_file(&input.name);
    let reader = FileReaderSync::new().map_err(unreadable)?;
    let (mut done, size) = (0.0, input.blob.size());
    session.begin_load(&input.name, *mode);
    while done < size {
        post(&FromWorker::Progress(done / size));
        let end = size.min(done + f64::from(CHUNK_BYTES));
        let chunk = input.blob.slice_with_f64_and_f64(done, end).and_then(|slice| reader.read_as_array_buffer(&slice));
        session.push(&Uint8Array::new(&chunk.map_err(unreadable)?.into()).to_vec())?;
        done = end;
    }
    session.finish_load()
}

fn read_frames(session: &mut Session, frames: &JsValue) -> Result<Loaded> {
    let field = |key: &str| js_sys::Reflect::get(frames, &key.into()).unwrap_or_default();
    let numbers = field("numbers").dyn_ref().map(js_sys::Float64Array::to_vec);
    session.load_frames(&field("heads").as_string().unwrap_or_default(), &numbers.unwrap_or_default())
}

fn post(message: &FromWorker) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    scope.post_message(&message.encode()).ok();
}
