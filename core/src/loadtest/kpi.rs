//! What a number means, whichever tool gave it and whatever that tool calls it.

use std::{fmt, rc::Rc};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kpi {
    pub measure: Measure,
    pub statistic: Option<Statistic>,
}

/// Latencies are in milliseconds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    /// Output tokens per second.
    Throughput,
    RequestThroughput,
    Ttft,
    /// A request's decoding time over its tokens after the first: vLLM's TPOT, and the other tools' ITL.
    Tpot,
    /// A request's whole time over its tokens: the TPOT of llm-load-test and GuideLLM.
    TpotWithFirstToken,
    /// The gaps between tokens, pooled over all requests: vLLM's ITL.
    Itl,
    /// A request's whole time.
    Latency,
    Failures,
    FailureRate,
    /// Seconds from the container's start until it is ready.
    ModelLoad,
    /// CPU, memory or GPU memory, by its name.
    Resource(String),
    Other {
        name: String,
        higher_is_better: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Statistic {
    Min,
    Mean,
    Median,
    /// In tenths of a percent.
    Percentile(u16),
    Max,
}

impl Measure {
    pub fn higher_is_better(&self) -> bool {
        matches!(self, Self::Throughput | Self::RequestThroughput | Self::Other { higher_is_better: true, .. })
    }

    pub fn is_latency(&self) -> bool {
        matches!(self, Self::Ttft | Self::Tpot | Self::TpotWithFirstToken | Self::Itl | Self::Latency)
    }

    pub fn unit(&self) -> &'static str {
        match self {
            Self::Throughput => "tokens/s",
            Self::RequestThroughput => "req/s",
            Self::FailureRate => "%",
            Self::ModelLoad => "s",
            _ if self.is_latency() => "ms",
            _ => "",
        }
    }

    /// Tools write 0 for a latency that they could not measure, and topsail writes -1 for a missing GPU.
    pub(super) fn admits(&self, value: f64) -> bool {
        (0.0..1e30).contains(&value) && (value > 0.0 || !self.is_latency())
    }
}

impl Statistic {
    /// Reads `mean`, `p99`, `p99.9`, `p999` and the like.
    pub(super) fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "min" => Self::Min,
            "mean" | "avg" | "average" => Self::Mean,
            "median" | "p50" => Self::Median,
            "max" => Self::Max,
            "p999" => Self::Percentile(999),
            _ => {
                let percent: f64 = word.strip_prefix('p')?.parse().ok()?;
                (percent > 0.0 && percent < 100.0).then(|| Self::Percentile((percent * 10.0).round() as u16))?
            }
        })
    }
}

impl fmt::Display for Statistic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Min => f.write_str("min"),
            Self::Mean => f.write_str("mean"),
            Self::Median => f.write_str("median"),
            Self::Percentile(tenths) => write!(f, "p{}", f64::from(*tenths) / 10.0),
            Self::Max => f.write_str("max"),
        }
    }
}

/// A KPI as a table names it.
#[derive(Clone, Debug)]
pub(super) struct Named {
    pub kpi: Kpi,
    /// The name without topsail's prefix.
    pub name: Rc<str>,
    /// What turns a value into the measure's unit, if a unit is given.
    pub factor: Option<f64>,
    /// The name shows which way is better.
    pub is_known: bool,
}

const TOPSAIL: &str = "kserve_llm_load_test_";
const TIMES: [(&[&str], f64); 3] = [
    (&["ms", "msec", "millis", "milliseconds"], 1.0),
    (&["s", "sec", "secs", "seconds"], 1000.0),
    (&["us", "µs", "microseconds"], 0.001),
];

impl Named {
    pub fn parse(written: &str, unit: &str) -> Self {
        let name = written.strip_prefix(TOPSAIL).unwrap_or(written);
        // topsail passes on llm-load-test's numbers, and so its meanings.
        let is_topsail = name != written;
        let mut words = words(&name.replace("percentile_", "p"));
        let statistic = words.iter().position(|word| Statistic::parse(word).is_some());
        let statistic = statistic.and_then(|at| Statistic::parse(&words.remove(at)));
        let milliseconds = |word: &String| TIMES.iter().find(|(names, _)| names.contains(&&**word)).map(|time| time.1);
        let stated = words.iter().chain(&self::words(unit)).find_map(milliseconds);
        let whole = words.join("_");
        words.retain(|word| milliseconds(word).is_none());
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));

        let measure = match words.join("_").as_str() {
            "ttft" | "time_to_first_token" | "first_token_latency" => Measure::Ttft,
            "tpot" | "time_per_output_token" if is_topsail => Measure::TpotWithFirstToken,
            "itl" if is_topsail => Measure::Tpot,
            "tpot" | "time_per_output_token" => Measure::Tpot,
            "itl" | "inter_token_latency" => Measure::Itl,
            "e2e" | "e2el" | "e2e_latency" | "latency" | "request_latency" | "response_time" => Measure::Latency,
            "throughput"
            | "output_throughput"
            | "throughput_tok"
            | "throughput_tokens"
            | "throughput_tps"
            | "tps"
            | "throughput_tokens_per"
            | "tokens_per_second"
            | "output_tokens_per_second"
            | "tokens"
            | "tok"
                if !matches!(whole.as_str(), "tokens" | "tok") =>
            {
                Measure::Throughput
            }
            "request_throughput" | "requests_per_second" | "goodput_req" | "rps" => Measure::RequestThroughput,
            "fail" | "failed" | "failures" | "total_failures" | "errors" | "failed_requests" => Measure::Failures,
            "failure_rate" | "error_rate" => Measure::FailureRate,
            "model_load_duration" | "model_load_time" | "model_load" | "load_time" => Measure::ModelLoad,
            _ if has(&["cpu", "memory", "mem", "vram", "rss"]) && !has(&["free", "available"]) => {
                Measure::Resource(whole)
            }
            _ => Measure::Other { name: whole, higher_is_better: has(&MORE_IS_BETTER) || name.ends_with("/s") },
        };
        let is_known = !matches!(measure, Measure::Other { higher_is_better: false, .. })
            || has(&LESS_IS_BETTER)
            || stated.is_some();
        let factor = match measure {
            Measure::ModelLoad => stated.map(|millis| millis / 1000.0).or(is_topsail.then_some(1.0)),
            Measure::FailureRate => (unit == "%" || name.contains('%')).then_some(1.0),
            _ if measure.is_latency() => stated.or(is_topsail.then_some(1.0)),
            _ => Some(1.0),
        };
        Self { kpi: Kpi { measure, statistic }, name: name.into(), factor, is_known }
    }
}

const MORE_IS_BETTER: [&str; 12] =
    ["throughput", "goodput", "tput", "tps", "qps", "rps", "second", "success", "accuracy", "hit", "free", "available"];
const LESS_IS_BETTER: [&str; 8] = ["latency", "time", "duration", "ttft", "tpot", "itl", "errors", "failures"];

/// Lower-case words, split at anything but letters, digits and points.
pub(super) fn words(text: &str) -> Vec<String> {
    let split = text.split(|c: char| !c.is_alphanumeric() && c != '.');
    let by_points = split.flat_map(|word| word.splitn(if Statistic::parse(word).is_some() { 1 } else { 9 }, '.'));
    by_points.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
