//! A job on a Prometheus server, advanced by one request at a time.

use std::{
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use serde::{Deserialize, Serialize};

use super::{FoundWorkload, ReplaySettings, Replicas, Session, Settings, preview, study::Bench};
use crate::{
    Error, Result,
    detect::Workload,
    generate::{Choices, Cluster},
    live::{self, Ask, Cache, Client, Method, TimeRange},
    recording::Recording,
    time,
};

/// What to fetch: the series that these settings read, over this time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FetchRequest {
    pub range: TimeRange,
    #[serde(default)]
    pub settings: Settings,
    /// By default the rules are pushed down only where the raw samples would be too many.
    pub method: Option<Method>,
    /// The server is that of the last fetch, so what it said then need not be asked again.
    #[serde(default)]
    pub is_same_server: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Turn {
    /// Send this, and hand the answer over. To cancel, do not.
    Ask(Ask),
    Listed {
        workloads: Vec<ListedWorkload>,
        warnings: Vec<String>,
    },
    /// The data has been replaced.
    Fetched {
        method: Method,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ListedWorkload {
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub workload: FoundWorkload,
    /// How many came and went, as far as the server's index tells.
    pub pods: usize,
}

#[derive(Default)]
pub(super) struct Conversation {
    client: Rc<Client>,
    job: Option<Pin<Box<dyn Future<Output = Result<Outcome>>>>>,
    cache: Cache,
}

enum Outcome {
    Workloads(Vec<Workload>),
    Data(Recording),
}

impl Settings {
    /// Only what decides which series and queries are fetched. While this stays the same, so does the data.
    pub fn for_fetch(&self) -> Self {
        let service = |choices: &Choices| Choices {
            target: None,
            min: None,
            max: None,
            behavior: None,
            startup_seconds: None,
            container: None,
            port: None,
            ..choices.clone()
        };
        let replicas = self.replay.replicas.filter(|replicas| *replicas == Replicas::Observed);
        Self {
            services: self.services.iter().map(service).collect(),
            replay: ReplaySettings { replicas, ..ReplaySettings::default() },
            cluster: Cluster::default(),
            ..self.clone()
        }
    }
}

impl Session {
    /// Starts listing a server's inference workloads, in place of any job under way.
    pub fn list_workloads(&mut self, range: TimeRange) -> Result<Turn> {
        let client = Rc::new(Client::default());
        self.conversation.client = client.clone();
        self.conversation.job = Some(Box::pin(async move { live::list(&client, range).await.map(Outcome::Workloads) }));
        self.advance()
    }

    /// Starts fetching, in place of any job under way. The data already loaded stays until it is done.
    pub fn fetch(&mut self, FetchRequest { range, settings, method, is_same_server }: FetchRequest) -> Result<Turn> {
        let earlier = if is_same_server { self.conversation.cache.clone() } else { Cache::new() };
        let client = Rc::new(Client::new(time::from_seconds(range.now)?, earlier));
        self.conversation.client = client.clone();
        self.conversation.job = Some(Box::pin(async move {
            let settings = settings.for_fetch();
            let queries_on = |recording| Bench::new(recording, false).queries(&settings);
            live::fetch(&client, range, &settings, method, queries_on).await.map(Outcome::Data)
        }));
        self.advance()
    }

    /// Takes the server's answer to the last [`Turn::Ask`], whatever its status.
    pub fn answer(&mut self, status: u16, body: String) -> Result<Turn> {
        if body.len() > live::ANSWER_BYTES {
            self.conversation.job = None;
            let limit = live::ANSWER_BYTES >> 20;
            return Err(Error::new(format!("The server's answer is longer than {limit} MB; choose a shorter time.")));
        }
        self.conversation.client.answer.set(Some((status, body)));
        self.advance()
    }

    fn advance(&mut self) -> Result<Turn> {
        let no_job = || Error::new("No request is waiting for an answer; start a fetch first.");
        let mut job = self.conversation.job.take().ok_or_else(no_job)?;
        let Poll::Ready(outcome) = job.as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
            self.conversation.job = Some(job);
            return self.conversation.client.ask.take().map(Turn::Ask).ok_or_else(no_job);
        };
        let client = std::mem::take(&mut self.conversation.client);
        match outcome? {
            Outcome::Workloads(found) => {
                let listed = |it: &Workload| ListedWorkload { workload: preview::found(it), pods: it.most_pods };
                Ok(Turn::Listed { workloads: found.iter().map(listed).collect(), warnings: client.warnings() })
            }
            Outcome::Data(recording) => {
                let method = recording.fetched().map_or(Method::Raw, |fetched| fetched.method);
                self.replace_data(recording, false);
                self.conversation.cache = client.pieces.take();
                Ok(Turn::Fetched { method })
            }
        }
    }
}
