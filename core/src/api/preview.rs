//! A study as the Preview page.

use std::rc::Rc;

use super::{
    AutoscalerSummary, DataSummary, FoundWorkload, Outcome, Preview, Viewport,
    chart::chart,
    explanation::explain,
    headline,
    study::{Dataset, Replayed, Study, Subject, engine_title, workload_label},
};
use crate::{
    detect::Workload,
    generate::Choices,
    recording::Period,
    replay::{self, Pods},
    time,
    units::{count, rough_duration},
};

pub(super) fn preview(study: &Study, viewport: &Viewport) -> Preview {
    let subject = study.subjects.get(viewport.autoscaler).or(study.subjects.first());
    let is_scraped = study.dataset.as_ref().is_some_and(|dataset| dataset.is_scraped());
    let replayed = subject.and_then(|subject| subject.replayed.as_ref().ok());
    let mut notices: Vec<_> =
        subject.iter().flat_map(|subject| &subject.notices).chain(&study.notices).cloned().collect();
    notices.sort_by_key(|notice| notice.level);
    let workload = subject.and_then(|subject| subject.workload.as_ref());
    let datasets = subject.and_then(|subject| subject.dataset.as_ref()).zip(study.dataset.as_ref());
    let data = datasets
        .map(|(own, loaded)| DataSummary { is_stand_in: !Rc::ptr_eq(own, loaded), ..data_summary(own, workload) });
    Preview {
        data: data.unwrap_or_default(),
        autoscalers: study.subjects.iter().map(|subject| autoscaler_summary(subject, study)).collect(),
        form: subject.and_then(|subject| subject.plan.as_ref()).map(crate::generate::Plan::form),
        output: study.output.clone(),
        outcome: replayed.map(|replayed| outcome(replayed, viewport, is_scraped || replayed.is_moment)),
        notices,
        assumptions: subject.map(|subject| subject.assumptions.clone()).unwrap_or_default(),
    }
}

fn outcome(replayed: &Replayed, viewport: &Viewport, relative_time: bool) -> Outcome {
    let startup = if let Pods::Following { startup, .. } = replayed.job.pods { startup } else { 0 };
    Outcome {
        headline: headline::headline(replayed),
        caption: headline::caption(replayed).to_owned(),
        stats: headline::stats(replayed),
        initial_replicas: replayed.summary.initial_replicas,
        startup_seconds: time::to_seconds(startup),
        chart: chart(replayed, viewport, relative_time),
        explanation: explain(replayed, viewport.sync.unwrap_or_else(|| headline::most_telling_sync(replayed))),
    }
}

fn autoscaler_summary(subject: &Subject, study: &Study) -> AutoscalerSummary {
    let is_alike = |other: &&Subject| {
        (&other.target.namespace, &other.autoscaler.name) == (&subject.target.namespace, &subject.autoscaler.name)
    };
    let kind = match (study.subjects.iter().filter(is_alike).count(), &subject.autoscaler.keda) {
        (1, _) => "",
        (_, Some(_)) => " (ScaledObject)",
        (_, None) => " (HPA)",
    };
    AutoscalerSummary {
        label: format!("{}/{}{kind}", subject.target.namespace, subject.autoscaler.name),
        is_scaled_object: subject.autoscaler.keda.is_some(),
        setup: headline::setup(subject),
        headline: subject.replayed.as_ref().map_or_else(|error| error.message.clone(), headline::headline),
        choices: subject.plan.as_ref().map(crate::generate::Plan::shared_choices),
    }
}

pub(super) fn data_summary(dataset: &Dataset, chosen: Option<&Workload>) -> DataSummary {
    let arranged = &dataset.arranged;
    let workload = chosen.filter(|_| !dataset.is_example).or(dataset.workloads.first());
    let path: Vec<_> = workload.iter().flat_map(|it| it.namespace.iter().chain(&it.name)).map(String::as_str).collect();
    let pods = workload.map_or(0, |workload| workload.most_pods);
    let period = match arranged.period {
        Period::Moment(_) if dataset.is_scraped() => count(arranged.scrape_count, "bare scrape"),
        Period::Moment(_) => "one moment".to_owned(),
        Period::Span { start, end } => {
            let interval =
                workload.and_then(|workload| workload.scrape_interval).map(|it| format!(" at {}", rough_duration(it)));
            rough_duration(end - start)
                + &interval.unwrap_or(if arranged.resampled { ", resampled" } else { "" }.to_owned())
        }
    };
    let facts = [
        (!path.is_empty()).then(|| path.join("/")),
        (pods > 0 && !dataset.is_scraped()).then(|| count(pods, "pod")),
        Some(period),
        arranged.fetched.as_ref().map(|fetched| fetched.method.label().to_owned()),
    ];
    let untitled = if workload.is_some() { "A query's result" } else { "Unknown engine" };
    DataSummary {
        title: workload.and_then(engine_title).unwrap_or(untitled).to_owned(),
        facts: facts.into_iter().flatten().collect(),
        scrapes: arranged.scrape_count,
        is_moment: dataset.is_moment(),
        is_stand_in: false,
        fetched: arranged.fetched.as_ref().map(|fetched| fetched.method),
        can_observe: replay::has_scale_series(&arranged.series) && !dataset.is_example,
        workloads: dataset.workloads.iter().map(found).collect(),
    }
}

pub(super) fn found(workload: &Workload) -> FoundWorkload {
    let Workload { engine, namespace, name, .. } = workload.clone();
    FoundWorkload {
        label: workload_label(workload),
        choices: Choices { engine, name, namespace, ..Choices::default() },
    }
}
