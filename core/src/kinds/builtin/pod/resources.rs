//! The requests and limits that a Pod derives from its others, and its quality of service.

use crate::kinds::Quantity;
use crate::kinds::builtin::rule::{edit, inherit};
use crate::value::{Map, Value};

pub(super) fn default_requests(spec: &mut Value) {
    edit(spec, "containers|initContainers.resources", &|resources| {
        let limits = resources["limits"].clone();
        inherit(resources, "requests", &limits);
    });
    let mut resources = spec["resources"].clone();
    if resources["limits"].is_null() && resources["requests"].is_null() {
        return;
    }
    let is_huge = |name: &str| name.starts_with("hugepages-");
    let mut huge = total(spec, "limits", &is_huge);
    huge = pick(&huge, &|name| resources["requests"][name].is_null());
    inherit(&mut resources, "limits", &huge);
    if !resources["limits"].is_null() {
        let is_shared = |name: &str| matches!(name, "cpu" | "memory");
        inherit(
            &mut resources,
            "requests",
            &total(spec, "requests", &is_shared),
        );
        let limits = pick(&resources["limits"], &|name| {
            is_shared(name) || is_huge(name)
        });
        inherit(&mut resources, "requests", &limits);
    }
    if !resources.is_same(&spec["resources"]) {
        spec.set("resources", resources);
    }
}

fn pick(list: &Value, wanted: &dyn Fn(&str) -> bool) -> Value {
    list.entries()
        .iter()
        .filter(|(name, _)| wanted(name))
        .cloned()
        .collect::<Map>()
        .into()
}

/// The most that the containers need at one time: all that keep running, or one init container and
/// the sidecars so far.
fn total(spec: &Value, side: &str, wanted: &dyn Fn(&str) -> bool) -> Value {
    let (regular, init) = (spec["containers"].items(), spec["initContainers"].items());
    let mut uses: Vec<_> = (regular.iter().chain(init).enumerate())
        .flat_map(|(index, container)| {
            container["resources"][side]
                .entries()
                .iter()
                .map(move |entry| (index, entry))
        })
        .filter(|(_, (name, _))| wanted(name))
        .collect();
    uses.sort_by(|a, b| a.1.0.cmp(&b.1.0));
    let totals = uses.chunk_by(|a, b| a.1.0 == b.1.0).filter_map(|uses| {
        let zero = Quantity::parse("0").ok()?;
        let (mut running, mut sidecars, mut peak) = (zero.clone(), zero.clone(), zero);
        for (index, (_, amount)) in uses {
            let amount = Quantity::of(amount).ok()?;
            match index
                .checked_sub(regular.len())
                .map(|index| init[index]["restartPolicy"].text())
            {
                None => running = running.plus(&amount)?,
                Some("Always") => {
                    (running, sidecars) = (running.plus(&amount)?, sidecars.plus(&amount)?)
                }
                Some(_) => {
                    peak = Some(amount.plus(&sidecars)?)
                        .filter(|need| need.compare(&peak).is_gt())
                        .unwrap_or(peak)
                }
            }
        }
        let most = if peak.compare(&running).is_gt() {
            peak
        } else {
            running
        };
        Some((uses.first()?.1.0.clone(), most.to_string().into()))
    });
    totals.collect::<Map>().into()
}

pub(super) fn quality_of_service(spec: &Value) -> &'static str {
    let whole = std::slice::from_ref(spec);
    let parts = if spec["resources"].is_null() {
        [spec["containers"].items(), spec["initContainers"].items()]
    } else {
        [whole, &[]]
    };
    let is_positive =
        |amount| Quantity::compare_values(amount, &"0".into()).is_some_and(|order| order.is_gt());
    let (mut asks, mut is_guaranteed) = (false, true);
    for resources in parts.into_iter().flatten().map(|part| &part["resources"]) {
        for name in ["cpu", "memory"] {
            let (request, limit) = (&resources["requests"][name], &resources["limits"][name]);
            asks |= is_positive(request) || is_positive(limit);
            is_guaranteed &= is_positive(limit)
                && Quantity::compare_values(request, limit).is_some_and(|order| order.is_eq());
        }
    }
    match (asks, is_guaranteed) {
        (false, _) => "BestEffort",
        (true, false) => "Burstable",
        (true, true) => "Guaranteed",
    }
}
