//! The messages between a page and the worker, which answers one at a time and in order.
//!
//! | Direction | Message | Meaning |
//! |---|---|---|
//! | out | `null` | The worker has started. Earlier messages are lost. |
//! | in | a string | A `Request` as JSON. |
//! | in | `{blob, name, mode}` | Data or YAML to load. `mode` is a `LoadMode`. |
//! | in | `{heads, numbers}` | A panel's data: the arguments of `Session::load_frames`. |
//! | out | a number | The share of the blob that has been read. |
//! | out | a string | The answer as JSON: `{"ok": Response}` or `{"error": Error}`. |

use js_sys::{JSON, Object, Reflect};
use replicast_core::{
    Error, Result,
    api::{LoadMode, Response},
};
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

#[derive(Clone)]
pub enum ToWorker {
    Request(String),
    Load(Load),
    Frames(JsValue),
}

#[derive(Clone)]
pub struct Load {
    pub input: Input,
    pub mode: LoadMode,
}

/// A paste or a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub name: String,
    pub blob: Blob,
}

pub enum FromWorker {
    Ready,
    Progress(f64),
    Reply(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reply {
    Ok(Response),
    Error(Error),
}

impl Input {
    pub fn text(name: &str, text: &str) -> Self {
        Self { name: name.into(), blob: gloo::file::Blob::new(text).into() }
    }
}

impl ToWorker {
    pub fn encode(&self) -> JsValue {
        match self {
            Self::Request(json) => json.into(),
            Self::Frames(frames) => frames.clone(),
            Self::Load(Load { input, mode }) => {
                let mode = JSON::parse(&serde_json::to_string(mode).unwrap_or_default()).unwrap_or_default();
                let message = Object::new();
                for (key, value) in
                    [("blob", input.blob.clone().into()), ("name", (&input.name).into()), ("mode", mode)]
                {
                    Reflect::set(&message, &key.into(), &value).ok();
                }
                message.into()
            }
        }
    }

    pub fn decode(message: &JsValue) -> Option<Self> {
        if let Some(json) = message.as_string() {
            return Some(Self::Request(json));
        }
        let field = |key: &str| Reflect::get(message, &key.into()).ok();
        if field("heads")?.is_string() {
            return Some(Self::Frames(message.clone()));
        }
        let input = Input { name: field("name")?.as_string()?, blob: field("blob")?.dyn_into().ok()? };
        let mode = serde_json::from_value(field("mode")?.as_string()?.into()).ok()?;
        Some(Self::Load(Load { input, mode }))
    }
}

impl FromWorker {
    pub fn encode(&self) -> JsValue {
        match self {
            Self::Ready => JsValue::NULL,
            Self::Progress(share) => (*share).into(),
            Self::Reply(json) => json.into(),
        }
    }

    pub fn decode(message: &JsValue) -> Self {
        message.as_string().map(Self::Reply).or_else(|| message.as_f64().map(Self::Progress)).unwrap_or(Self::Ready)
    }
}

impl Reply {
    pub fn json(result: Result<Response>) -> String {
        serde_json::to_string(&result.map_or_else(Self::Error, Self::Ok)).unwrap_or_default()
    }

    pub fn parse(json: &str) -> Result<Response> {
        match replicast_core::json::read(json) {
            Ok(Self::Ok(response)) => Ok(response),
            Ok(Self::Error(error)) => Err(error),
            Err(cause) => Err(Error::new(format!("The worker's answer is unreadable ({cause}); reload the page."))),
        }
    }
}
