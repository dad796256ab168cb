//! What a plan took for granted, and what its user should know.

use super::{
    Origin, Plan, Scope, Signal, Verdict,
    limits::{acts_above, target_within},
    plan::{Lack, lack},
};
use crate::{
    api::{Level, Notice},
    assumption::{Assumption, Setting},
    catalog::Metric,
    units::{count, duration, number},
};

impl Plan {
    pub fn assumptions(&self) -> Vec<Assumption> {
        let hardware = self.hardware.device();
        let target = &self.default_target;
        let preset_max = self.engine.preset(self.preset).max;
        let mut all = Vec::new();
        let mut assume = |applies: bool, setting: Setting, text: String| {
            all.extend(applies.then(|| Assumption::new(setting, text)));
        };
        assume(
            self.origins.engine == Origin::Default,
            Setting::Engine,
            format!("The engine is {}; nothing given says which it is.", self.engine.title),
        );
        assume(
            self.origins.hardware == Origin::Default,
            Setting::Hardware,
            format!("The hardware is {}, because it could not be detected.", hardware.title),
        );
        assume(
            self.choices.target.is_none(),
            Setting::Target,
            format!("The target is {} per replica. {}", self.amount(self.target), target.provenance(self.hardware)),
        );
        assume(
            self.choices.max.is_none() && self.max > preset_max.max(self.min),
            Setting::Max,
            format!(
                "The maximum is {}: twice the {} known to run, not the preset's {preset_max}.",
                self.max,
                count(self.pods_seen, "pod")
            ),
        );
        assume(
            self.choices.startup_seconds.is_none(),
            Setting::Startup,
            format!("A new pod is ready after {}. That is an estimate; time one of yours.", duration(self.startup)),
        );
        all.extend(self.name_assumptions());
        all.extend(self.signal.iter().flat_map(|signal| self.signal_assumptions(signal)));
        all
    }

    fn name_assumptions(&self) -> Vec<Assumption> {
        let stand_ins = self.placeholders();
        let stored = self.workload.as_ref().filter(|workload| workload.has_target_labels);
        let other = stored.and_then(|workload| workload.name.as_ref()).filter(|name| **name != self.name);
        let is_numbered =
            |pod: &String| pod.rsplit('-').next().is_some_and(|last| last.len() < 5 && last.parse::<u16>().is_ok());
        let looks_stateful = stored.is_some_and(|it| !it.pods.is_empty() && it.pods.iter().all(is_numbered));
        let name = &self.name;
        let texts = [
            stand_ins
                .contains(&Setting::Name)
                .then(|| (Setting::Name, format!("The workload is called {name}; put in your own name."))),
            stand_ins
                .contains(&Setting::Namespace)
                .then(|| (Setting::Namespace, format!("The namespace is {}.", self.namespace))),
            (self.origins.service == Origin::Default && self.scope() == Some(Scope::Service))
                .then(|| (Setting::Service, format!("The Service is called {}, like the workload.", self.service))),
            other.map(|other| (Setting::Name, format!("The series of {other} stand in for those of {name}."))),
            (looks_stateful && other.is_none() && self.choices.kind.is_none() && self.replicas.is_none()).then(|| {
                let text = format!(
                    "{name} is a {}. Its pods are numbered like a StatefulSet's; if it is one, say so.",
                    self.kind
                );
                (Setting::Kind, text)
            }),
        ];
        texts.into_iter().flatten().map(|(setting, text)| Assumption::new(setting, text)).collect()
    }

    fn signal_assumptions(&self, signal: &Signal) -> Vec<Assumption> {
        let mut all = Vec::new();
        let (namespace, object) = (&signal.namespace_label, &signal.object_label);
        if !self.has_seen_labels(signal) {
            let text = format!(
                "Prometheus stores the series with the labels `{namespace}` and `{object}`. This is unverified."
            );
            let query = format!("count by (__name__, {namespace}, {object}) ({})", signal.first_series(""));
            all.push(Assumption::new(Setting::Labels, text).verified_by(query));
        }
        let interval = self.workload.as_ref().and_then(|workload| workload.scrape_interval);
        if let (Some(window), None, None) = (signal.window, interval, self.choices.window_seconds) {
            let text = format!(
                "The scrape interval is unknown, so the rule's window is {}: enough for scrapes up to {} apart.",
                duration(window),
                duration(window / 4)
            );
            all.push(Assumption::new(Setting::Window, text));
        }
        let former = self.metric.series.iter().find_map(|stem| self.metric.naming.formerly.get_key_value(stem));
        let is_guess =
            self.workload.as_ref().is_none_or(|workload| workload.engine.is_none()) && self.choices.series.is_empty();
        if let Some((present, former)) = former.filter(|_| is_guess && !self.metric.query.overlap) {
            all.push(Assumption::new(
                Setting::Series,
                format!("{} is recent enough to report `{present}` rather than `{former}`.", self.engine.title),
            ));
        }
        all
    }

    fn has_seen_labels(&self, signal: &Signal) -> bool {
        let Some(workload) = &self.workload else { return false };
        let (namespace, object) = (&signal.namespace_label, &signal.object_label);
        if !self.metric.is_from(&self.engine.exporter) {
            return workload
                .device_labels
                .is_some_and(|labels| labels.namespace == *namespace && labels.pod == *object);
        }
        let labels = &workload.labels;
        labels.namespace.as_ref() == Some(namespace)
            && [&labels.service, &labels.pod].iter().any(|it| it.as_ref() == Some(object))
    }

    pub fn notices(&self) -> Vec<Notice> {
        let notices = [
            self.data_notice(),
            self.fallback_notice(),
            self.verdict_notice(),
            self.target_notice(),
            self.max_notice(),
            self.copies_notice(),
        ];
        notices.into_iter().flatten().collect()
    }

    fn data_notice(&self) -> Option<Notice> {
        let title = &self.metric.title;
        Some(match lack(self.metric, self.workload.as_ref())? {
            Lack::Series(missing) => {
                let text = format!(
                    "{title} needs {}, which the data lacks; add it or choose another metric.",
                    missing.join(" and ")
                );
                notice(Level::Warning, Setting::Metric, text)
            }
            Lack::SecondMoment => notice(Level::Question, Setting::Scrapes, second_scrape(self.metric)),
        })
    }

    /// The default is not the preset's first choice, because the data cannot show that.
    fn fallback_notice(&self) -> Option<Notice> {
        let first = self.engine.metric(self.engine.preset(self.preset).metrics.first()?, self.hardware).ok()?;
        if self.choices.metric.is_some() || first.id == self.metric.id {
            return None;
        }
        let instead = &self.metric.noun;
        Some(match lack(first, self.workload.as_ref())? {
            Lack::Series(missing) => {
                let text = format!(
                    "{} would be the better metric, but the data lacks {}; this uses {instead}.",
                    first.title,
                    missing.join(" and ")
                );
                notice(Level::Warning, Setting::Metric, text)
            }
            Lack::SecondMoment => notice(
                Level::Question,
                Setting::Scrapes,
                format!("{} Meanwhile this uses {instead}.", second_scrape(first)),
            ),
        })
    }

    fn verdict_notice(&self) -> Option<Notice> {
        let guide = self.metric.guide;
        let reason = guide.cons.first().filter(|_| guide.verdict == Verdict::Unsuitable)?;
        Some(notice(
            Level::Warning,
            Setting::Metric,
            format!("{} is a poor guide to load. {reason}", self.metric.title),
        ))
    }

    fn target_notice(&self) -> Option<Notice> {
        let (limit, cause) = match (&self.metric.cap, self.metric.ceiling) {
            (Some(cap), _) => {
                (self.given_limit.unwrap_or(cap.value), format!("unless {} is raised, a pod stops", cap.flag))
            }
            (None, ceiling) => (ceiling?, "the value stops".to_owned()),
        };
        let needed = acts_above(self.target);
        let text = format!(
            "This target cannot add a replica: the HPA acts above {}, and {cause} at {}.",
            number(needed),
            number(limit)
        );
        let usual = self.metric.target(super::Preset::Recommended, self.hardware).value;
        let suggestion = Some(target_within(limit, usual).unwrap_or(usual));
        (needed >= limit).then(|| Notice { suggestion, ..notice(Level::Warning, Setting::Target, text) })
    }

    fn max_notice(&self) -> Option<Notice> {
        let (seen, max) = (self.pods_seen, self.max);
        let text =
            format!("A maximum of {max} is below the {seen} pods seen; the HPA would remove {} at once.", seen - max);
        (max < seen)
            .then(|| Notice { suggestion: Some(2.0 * f64::from(seen)), ..notice(Level::Warning, Setting::Max, text) })
    }

    fn copies_notice(&self) -> Option<Notice> {
        let only = &self.signal.as_ref().filter(|_| self.choices.only.is_empty())?.only;
        let matchers: Vec<_> = only.iter().map(|(label, value)| super::signal::equals(label, value)).collect();
        let text =
            format!("Prometheus scrapes these pods more than once, so the rule reads only {}.", matchers.join(", "));
        (!only.is_empty()).then(|| notice(Level::Info, Setting::Only, text))
    }

    /// "120 requests", "80% of the request".
    pub fn amount(&self, value: f64) -> String {
        let unit = &self.metric.unit;
        format!("{}{}{unit}", number(value), if unit.starts_with('%') { "" } else { " " })
    }
}

fn second_scrape(metric: &Metric) -> String {
    format!(
        "{} is measured between two moments, and the data has one; add a second scrape, taken a little later.",
        metric.title
    )
}

fn notice(level: Level, setting: impl Into<Option<Setting>>, text: String) -> Notice {
    Notice { level, text, setting: setting.into(), suggestion: None }
}
