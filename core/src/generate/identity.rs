//! Which workload a plan is for: by the user's word, a pasted manifest, or the data.

use super::{
    Choices, Hardware, Origin, given,
    names::{NameRule, shown},
    plan::first_of,
};
use crate::{
    Error, Result,
    catalog::Engine,
    config::{self, Setup},
    detect::Workload,
};

pub(super) struct Identity {
    pub kind: String,
    pub name: (String, Origin),
    pub namespace: (String, Origin),
    pub service: (String, Origin),
    pub may_have_service: bool,
    pub replicas: Option<i32>,
    pub hardware: Option<Hardware>,
    pub container: Option<String>,
    pub port: Option<u16>,
}

impl Identity {
    pub const KINDS: [&str; 2] = ["Deployment", "StatefulSet"];

    pub fn resolve(choices: &Choices, found: Option<&Workload>, setup: &Setup, engine: &Engine) -> Result<Self> {
        let pasted = manifest(choices, found, setup);
        let stand_in = format!("my-{}", engine.id);
        let name = settle(
            NameRule::Subdomain,
            "workload's name",
            choices.name.as_ref(),
            [pasted.map(|pasted| &pasted.name), found.and_then(|found| found.name.as_ref())],
            &stand_in,
        )?;
        let namespace = settle(
            NameRule::Label,
            "namespace",
            choices.namespace.as_ref(),
            [pasted.and_then(|pasted| pasted.namespace.as_ref()), found.and_then(|found| found.namespace.as_ref())],
            "default",
        )?;
        let own_data = found.filter(|found| is_called(found, &name.0));
        let service = settle(
            NameRule::Service,
            "Service's name",
            choices.service.as_ref(),
            [own_data.and_then(|found| found.service.as_ref()), pasted.and_then(|pasted| pasted.service.as_ref())],
            &name.0,
        )?;
        let container = pasted.and_then(|pasted| {
            pasted.containers.iter().find(|container| runs(container, engine)).or(pasted.containers.first())
        });
        let chosen_container = given(choices.container.as_ref());
        if choices.port == Some(0) {
            return Err(Error::new("The port must be from 1 to 65535; give the one that the engine listens on."));
        }
        Ok(Self {
            container: match chosen_container {
                Some(name) => Some(NameRule::Label.check("container's name", name)?),
                None => container.map(|container| container.name.clone()).filter(|name| NameRule::Label.allows(name)),
            },
            port: choices.port.or(container.and_then(|container| port(container, engine))),
            kind: kind(given(choices.kind.as_ref()).or(pasted.map(|pasted| pasted.kind.as_str())))?,
            may_have_service: NameRule::Service.allows(&service.0),
            name,
            namespace,
            service,
            replicas: pasted.map(|pasted| pasted.replicas.unwrap_or(1)),
            hardware: pasted
                .map(|pasted| accelerator(pasted).or(found.and_then(|it| it.hardware)).unwrap_or(Hardware::Cpu)),
        })
    }

    pub fn check_service(&self) -> Result<()> {
        NameRule::Service.check("Service's name", &self.service.0).map(drop)
    }

    /// That another workload is scraped twice says nothing about this one.
    pub fn adopt(&self, found: &Workload) -> Workload {
        let only = if is_called(found, &self.name.0) { found.only.clone() } else { Vec::new() };
        Workload { only, ..found.clone() }
    }
}

fn is_called(found: &Workload, name: &str) -> bool {
    found.name.as_deref() == Some(name)
}

/// A chosen name must be valid. A detected one that is not, such as a job's, is passed over.
fn settle(
    rule: NameRule,
    what: &str,
    chosen: Option<&String>,
    detected: [Option<&String>; 2],
    default: &str,
) -> Result<(String, Origin)> {
    let chosen = given(chosen).map(|name| rule.check(what, name)).transpose()?;
    let detected = detected.into_iter().flatten().find(|name| rule.allows(name));
    Ok(first_of(chosen, detected.cloned(), default.to_owned()))
}

/// The pasted workload that these choices are about: the one named, or the one in the data, or the likeliest.
pub(super) fn manifest<'a>(
    choices: &Choices,
    found: Option<&Workload>,
    setup: &'a Setup,
) -> Option<&'a config::Workload> {
    let (name, namespace) = (given(choices.name.as_ref()), given(choices.namespace.as_ref()));
    let candidates = setup.workloads.iter().filter(|pasted| name.is_none_or(|name| name == pasted.name));
    let engine = given(choices.engine.as_ref()).or(found.and_then(|found| found.engine.as_deref()));
    candidates.min_by_key(|pasted| {
        let runs = engine_of(pasted);
        (
            namespace.is_some() && namespace != pasted.namespace.as_deref(),
            !found.is_some_and(|found| is_called(found, &pasted.name)),
            runs.is_none() || engine.is_some_and(|engine| runs != Some(engine)),
            runs.is_none(),
        )
    })
}

/// The id of the engine whose image a workload runs.
pub(super) fn engine_of(pasted: &config::Workload) -> Option<&'static str> {
    let is_run = |engine: &&Engine| pasted.containers.iter().any(|container| runs(container, engine));
    let is_named_so = |engine: &&Engine| match &engine.telltales {
        Some(telltales) => telltales.name_parts.iter().any(|part| pasted.name.contains(part)),
        None => false,
    };
    let candidates = || crate::catalog::engines().iter().filter(is_run);
    candidates().find(is_named_so).or_else(|| candidates().next()).map(|engine| engine.id.as_str())
}

fn runs(container: &config::Container, engine: &Engine) -> bool {
    engine.images.iter().any(|part| container.image.contains(part))
}

/// The port that it is told to listen on, or else the engine's usual one if it declares that, or else its first.
fn port(container: &config::Container, engine: &Engine) -> Option<u16> {
    let flagged = container.flag("--port").or(container.flag("--http-port"));
    let declared = container.ports.iter().copied().min_by_key(|&port| port != engine.server.port);
    flagged.or(declared).filter(|&port| port != 0)
}

fn accelerator(pasted: &config::Workload) -> Option<Hardware> {
    let requests = pasted.containers.iter().flat_map(|container| &container.requests);
    requests.filter(|(_, amount)| amount.milli() > 0).find_map(|(resource, _)| Hardware::of_resource(resource))
}

fn kind(wanted: Option<&str>) -> Result<String> {
    let wanted = wanted.unwrap_or(Identity::KINDS[0]);
    Identity::KINDS.iter().find(|kind| kind.eq_ignore_ascii_case(wanted)).map(|&kind| kind.to_owned()).ok_or_else(
        || {
            Error::new(format!(
                "`{}` is not a kind of workload to scale; choose Deployment or StatefulSet.",
                shown(wanted)
            ))
        },
    )
}
