use super::bounds;
use super::{Draft, Lint, Probe};
use crate::{hpa::Tolerance, units::number};

pub const LINT: Lint = Lint {
    id: "target-near-cap",
    summary: "The target is so near the most that a pod can show that the HPA never acts on it.",
    explanation: "\
The HPA ignores a value within 10% of its target. TGI refuses requests beyond `--max-concurrent-requests`, 128 by \
default, so with a target of 120 a full pod is still within the tolerance. The same holds for a cache target above \
0.9.

The flag is read from the workload's arguments, if its manifest is given.",
    each,
    ..Lint::OF_QUERY
};

fn each(probe: &Probe) -> Option<Draft> {
    let tolerance = Tolerance::of(probe.scaler.autoscaler.spec.behavior.as_ref()).up;
    let of_engine = bounds::engine_cap(probe)
        .map(|(cap, flag, is_given)| (cap, format!(" ({}`{flag}`)", if is_given { "" } else { "the default of " })));
    let (cap, origin) = of_engine.or(bounds::ceiling(probe).map(|ceiling| (ceiling, String::new())))?;
    let target = probe.metric.target.amount();
    let needed = target * (1.0 + tolerance);
    (target < cap && needed >= cap).then(|| {
        let message = format!("The HPA scales up only above {}, and a pod never shows more than {}{origin}. It never scales up on this metric.", number(needed), number(cap));
        Draft::warning(probe.amount_spot().span(), message).help(format!("Set the target well below {}.", number(cap / (1.0 + tolerance))))
    })
}
