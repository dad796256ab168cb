//! One file per lint. `gaps`, `spread` and `bounds` hold what several of them need.

mod adapter_not_restarted;
mod address_invalid;
mod api_unavailable;
mod api_version_removed;
mod average_of_ratios;
mod biased_denominator;
mod bounds;
mod cannot_wake_from_zero;
mod config_invalid;
mod cooldown_has_no_effect;
mod double_division;
mod duplicate_scrape;
mod gaps;
mod held_at_maximum;
mod histogram_missing_le;
mod kserve_clash;
mod metric_not_served;
mod missing_data_reads_zero;
mod monitor_port_missing;
mod multiple_series;
mod name_served_twice;
mod namespace_mismatch;
mod nan_when_idle;
mod no_value;
mod object_label_dropped;
mod pinned_to_one_pod;
mod prometheus_unreachable;
mod query_not_scoped;
mod queue_below_target;
mod queue_only_signal;
mod rate_window_too_short;
mod raw_counter;
mod replicas_committed;
mod resource_label_mismatch;
mod resource_request_missing;
mod scale_target_not_found;
mod scale_up_outruns_startup;
mod scaling_held;
mod series_not_found;
mod series_renamed;
mod several_autoscalers;
mod signal_ignores_load;
mod spread;
mod target_near_cap;
mod target_out_of_range;
mod total_with_value_target;
mod wrong_function_for_type;

pub use scale_up_outruns_startup::replica_counts;

use super::{
    lint::{Draft, Lint},
    probe::Probe,
};

const OF_INSTALLATION: &[Lint] = &[
    api_unavailable::LINT,
    prometheus_unreachable::LINT,
    adapter_not_restarted::LINT,
    config_invalid::LINT,
    address_invalid::LINT,
    monitor_port_missing::LINT,
    api_version_removed::LINT,
    scale_target_not_found::LINT,
    scaling_held::LINT,
    held_at_maximum::LINT,
    several_autoscalers::LINT,
    kserve_clash::LINT,
    replicas_committed::LINT,
];

/// In the order of the chain.
pub const OF_AUTOSCALERS: &[Lint] = &[
    metric_not_served::LINT,
    series_not_found::LINT,
    series_renamed::LINT,
    resource_label_mismatch::LINT,
    namespace_mismatch::LINT,
    object_label_dropped::LINT,
    multiple_series::LINT,
    query_not_scoped::LINT,
    pinned_to_one_pod::LINT,
    duplicate_scrape::LINT,
    rate_window_too_short::LINT,
    raw_counter::LINT,
    wrong_function_for_type::LINT,
    average_of_ratios::LINT,
    biased_denominator::LINT,
    nan_when_idle::LINT,
    histogram_missing_le::LINT,
    double_division::LINT,
    total_with_value_target::LINT,
    target_out_of_range::LINT,
    target_near_cap::LINT,
    signal_ignores_load::LINT,
    queue_only_signal::LINT,
    scale_up_outruns_startup::LINT,
    cannot_wake_from_zero::LINT,
    missing_data_reads_zero::LINT,
    cooldown_has_no_effect::LINT,
    name_served_twice::LINT,
    resource_request_missing::LINT,
    no_value::LINT,
    queue_below_target::LINT,
];

pub fn all() -> impl Iterator<Item = &'static Lint> {
    OF_INSTALLATION.iter().chain(OF_AUTOSCALERS)
}
