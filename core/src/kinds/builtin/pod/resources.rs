//! The requests and limits that a Pod derives from its others, and its quality of service.

use std::cmp::Ordering;

use crate::kinds::Quantity;
use crate::kinds::builtin::rule::{edit, has, inherit};
use crate::release::{Gate, Release};
use crate::value::{Map, Value};

fn is_huge(name: &str) -> bool {
    name.starts_with("hugepages-")
}

fn is_shared(name: &str) -> bool {
    matches!(name, "cpu" | "memory")
}

/// Whether a pod as a whole may ask for it.
fn is_pod_level(name: &str) -> bool {
    is_shared(name) || is_huge(name)
}

pub(super) fn default_requests(spec: &mut Value, release: Release) {
    edit(spec, "containers|initContainers.resources", &|resources| {
        let limits = resources["limits"].clone();
        inherit(resources, "requests", &limits);
    });
    if release.is_on(Gate::PodLevelResources)
        && !release.is_on(Gate::PodLevelResourcesFixDefaulting)
    {
        derive(spec, &|spec, resources| {
            if has(resources, "limits") {
                derive_requests(spec, resources);
            }
        });
    }
}

/// With `PodLevelResourcesFixDefaulting`, the pod's own amounts are derived once, by the strategy,
/// and so nobody owns them.
pub(super) fn default_for_new_pod(spec: &mut Value) {
    derive(spec, &|spec, resources| {
        derive_requests(spec, resources);
        derive_limits(spec, resources);
    });
}

/// If the pod has amounts of its own, adds its containers' huge pages, and then whatever `more` does.
fn derive(spec: &mut Value, more: &dyn Fn(&Value, &mut Value)) {
    let mut resources = spec["resources"].clone();
    if !has(&resources, "limits|requests") {
        return;
    }
    let huge = container_total(spec, "limits", &|name| {
        is_huge(name) && resources["requests"][name].is_null()
    });
    inherit(&mut resources, "limits", &huge);
    more(spec, &mut resources);
    if !resources.is_same(&spec["resources"]) {
        spec.set("resources", resources);
    }
}

fn derive_requests(spec: &Value, resources: &mut Value) {
    inherit(
        resources,
        "requests",
        &container_total(spec, "requests", &is_shared),
    );
    let limits = pick(&resources["limits"], &is_pod_level);
    inherit(resources, "requests", &limits);
}

/// What every container limits and the pod requests gets their total as its limit, or the request
/// if that is more.
fn derive_limits(spec: &Value, resources: &mut Value) {
    let requests = resources["requests"].clone();
    let is_limited = |name: &str| {
        let lists = ["containers", "initContainers", "ephemeralContainers"];
        let mut containers = lists.iter().flat_map(|list| spec[*list].items());
        containers.all(|container| !container["resources"]["limits"][name].is_null())
    };
    let mut limits = container_total(spec, "limits", &|name| {
        is_pod_level(name) && !requests[name].is_null()
    });
    limits = pick(&limits, &is_limited);
    let larger = pick(&requests, &|name| {
        !limits[name].is_null()
            && Quantity::compare_values(&requests[name], &limits[name]).is_some_and(Ordering::is_gt)
    });
    inherit(resources, "limits", &larger);
    inherit(resources, "limits", &limits);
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
pub(crate) fn container_total(spec: &Value, side: &str, wanted: &dyn Fn(&str) -> bool) -> Value {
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

pub(super) fn quality_of_service(spec: &Value, release: Release) -> &'static str {
    let whole = std::slice::from_ref(spec);
    let names = |side: &str| {
        spec["resources"][side]
            .entries()
            .iter()
            .any(|(name, _)| is_pod_level(name))
    };
    let is_own = match release.is_on(Gate::PodLevelResourcesFixKubeletQOSClass) {
        true => names("requests") || names("limits"),
        false => has(spec, "resources"),
    };
    let parts = if is_own {
        [whole, &[]]
    } else {
        [spec["containers"].items(), spec["initContainers"].items()]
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
