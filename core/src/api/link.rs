//! Settings as the fragment of an address, which browsers send to no server. The page stores the same text.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ReplaySettings, Replicas, Settings, tuning::Experiment};
use crate::{Error, Result, generate::Hardware};

const PAGE: &str = "#preview";
const VERSION: &str = "1";
const MOST_BYTES: usize = 256 << 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Link {
    pub settings: Settings,
    /// Shown in place of the example recording.
    pub example: Option<SyntheticExample>,
    /// The goal and the demand of the Tune page, without its files.
    pub experiment: Option<Experiment>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SyntheticExample {
    pub engine: String,
    pub hardware: Hardware,
}

impl Link {
    /// Leaves out pasted YAML and a URL with credentials, which may hold secrets, and what only fits the loaded data.
    pub fn to(mut settings: Settings) -> Self {
        let ReplaySettings { replicas, startup_seconds, keep_stale, request, devices, .. } = settings.replay;
        let replicas = replicas.filter(|replicas| *replicas != Replicas::Observed);
        settings.replay =
            ReplaySettings { replicas, startup_seconds, keep_stale, request, devices, ..ReplaySettings::default() };
        settings.configs.clear();
        settings.cluster.prometheus_url.take_if(|url| url.contains(['@', '?']));
        Self { settings, ..Self::default() }
    }

    pub fn with_experiment(self, experiment: &Experiment) -> Self {
        let (model, sweep, arrivals) = (None, Vec::new(), None);
        let kept = Experiment { model, sweep, arrivals, ..*experiment };
        Self { experiment: Some(kept).filter(|kept| *kept != Experiment::default()), ..self }
    }

    /// `#preview?v=1&s=…`, for an `href`.
    pub fn fragment(&self) -> String {
        let mut json = serde_json::to_value(self).unwrap_or_default();
        prune(&mut json);
        format!("{PAGE}?v={VERSION}&s={}", URL_SAFE_NO_PAD.encode(json.to_string()))
    }

    /// `None` for a fragment that holds no settings.
    pub fn parse(fragment: &str) -> Result<Option<Self>> {
        let Some(query) = fragment.strip_prefix(PAGE).and_then(|rest| rest.strip_prefix('?')) else { return Ok(None) };
        let field = |name| query.split('&').find_map(|pair| pair.strip_prefix(name));
        if field("v=").is_some_and(|version| version != VERSION) {
            return Err(Error::new(
                "This link is from another version of Replicast; open it there, or ask for a new one.",
            ));
        }
        // Mail and chat programs take the punctuation after a link for a part of it.
        let encoded = field("v=").and(field("s=")).map(|text| text.trim_end_matches(['.', ',', ')', '>', '=']));
        let json = encoded.filter(|text| text.len() <= MOST_BYTES).and_then(|text| URL_SAFE_NO_PAD.decode(text).ok());
        let link = json.and_then(|json| crate::json::read::<Self>(str::from_utf8(&json).ok()?).ok());
        let Self { settings, example, experiment } =
            link.ok_or_else(|| Error::new("This link is cut off or damaged; ask for it again."))?;
        Ok(Some(Self { example, ..Self::to(settings) }.with_experiment(&experiment.unwrap_or_default())))
    }
}

/// Removes the members that are left open. An empty list of policies is not the same as none.
fn prune(json: &mut Value) {
    match json {
        Value::Object(members) => members.retain(|key, member| {
            prune(member);
            !member.is_null() && (key == "policies" || member.as_array().is_none_or(|items| !items.is_empty()))
        }),
        Value::Array(items) => items.iter_mut().for_each(prune),
        _ => {}
    }
}
