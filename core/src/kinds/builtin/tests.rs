//! A path that names no field would do nothing, in silence. So each is looked up in the types of
//! every release.

use super::rule::{Rule, alternatives};
use super::{GROUPS, Rules, autoscaling, pod};
use crate::release::Release;
use crate::schema::{GoType, TypeRef};

/// A place in an object, with its type in each version of the kind and through each of a path's
/// alternatives.
#[derive(Clone)]
struct Place {
    release: Release,
    path: String,
    types: Vec<TypeRef<'static>>,
}

impl Place {
    fn root(release: Release, group: &str, kind: &str) -> Place {
        let catalog = release.built_in();
        let versions = &catalog
            .resource(group, kind)
            .unwrap_or_else(|| panic!("{release} has no {kind}"))
            .versions;
        Place {
            release,
            path: format!("{release} {kind}"),
            types: versions
                .iter()
                .map(|one| catalog.types.get(one.root))
                .collect(),
        }
    }

    /// A rule may be shared by places that have only some of its fields, but one of them must have
    /// each.
    fn at(&self, path: &str) -> Place {
        let into_items = |ty: TypeRef<'static>| {
            if ty.definition().list.is_some() {
                ty.item()
            } else {
                ty
            }
        };
        path.split('.')
            .filter(|step| !step.is_empty())
            .fold(self.clone(), |place, step| {
                let path = format!("{}.{step}", place.path);
                let mut types = Vec::new();
                for name in alternatives(step) {
                    let parents = place.types.iter().filter(|ty| ty.field(name).is_some());
                    let found: Vec<_> = parents.map(|ty| into_items(ty.member(name))).collect();
                    assert!(!found.is_empty(), "{path}: there is no field {name}");
                    types.extend(found);
                }
                Place {
                    path,
                    types,
                    ..place
                }
            })
    }

    fn rules(&self, rules: &[Rule]) {
        for rule in rules {
            match *rule {
                Rule::In(path, rules) => self.at(path).rules(rules),
                Rule::If(key, _, rules) => {
                    self.at(key);
                    self.rules(rules);
                }
                // Any key will do in a map such as the annotations.
                Rule::Remove(_) if self.types.iter().all(|ty| ty.go != GoType::Struct) => {}
                Rule::Text(path, _) | Rule::Int(path, _) | Rule::Bool(path, _) => {
                    drop(self.at(path))
                }
                Rule::Empty(path) | Rule::Remove(path) | Rule::Round(path) => drop(self.at(path)),
                // A gated field may be missing from the releases in which its gate is off.
                Rule::Gated(gate, rules) if self.release.is_on(gate) => self.rules(rules),
                Rule::Gated(..) | Rule::Run(_) | Rule::RunAs(_) => {}
            }
        }
    }

    fn kind(&self, rules: &Rules, has_status: bool) {
        [rules.defaults, rules.on_read, rules.hides]
            .into_iter()
            .for_each(|rules| self.rules(rules));
        let on_status = rules
            .status_unowned
            .iter()
            .chain(rules.status_resets.unwrap_or_default());
        let paths = on_status
            .filter(|_| has_status)
            .chain(rules.generation.unwrap_or_default());
        paths.for_each(|path| drop(self.at(path)));
    }
}

#[test]
fn every_path_of_every_kind_names_a_field_in_every_release() {
    for release in Release::ALL {
        for (group, kinds) in GROUPS {
            for rules in kinds {
                // Some kinds are newer than some releases.
                let Some(resource) = release.built_in().resource(group, rules.kind) else {
                    continue;
                };
                let (root, versions) =
                    (Place::root(release, group, rules.kind), &resource.versions);
                root.kind(
                    rules,
                    versions.iter().any(|version| version.status == Some(true)),
                );
            }
        }
    }
}

#[test]
fn so_does_every_path_of_the_tables_that_code_applies() {
    for release in Release::ALL {
        Place::root(release, "autoscaling", "HorizontalPodAutoscaler")
            .rules(autoscaling::V2_DEFAULTS);
    }
}

#[test]
fn every_gated_path_names_a_field_in_some_release() {
    for (group, kinds) in GROUPS {
        for rules in kinds {
            let releases = Release::ALL
                .into_iter()
                .filter(|release| release.built_in().resource(group, rules.kind).is_some());
            let roots: Vec<Place> = releases
                .map(|release| Place::root(release, group, rules.kind))
                .collect();
            let types = roots.iter().flat_map(|root| root.types.clone()).collect();
            let root = Place {
                types,
                ..roots[0].clone()
            };
            let spec = rules.pod_spec.map(|path| (root.at(path), pod::GATED));
            for (place, gated) in spec.into_iter().chain([(root, rules.gated)]) {
                gated
                    .iter()
                    .flat_map(|(_, paths)| *paths)
                    .for_each(|path| drop(place.at(path)));
            }
        }
    }
}

#[test]
#[should_panic(expected = "there is no field imagePullPolicies")]
fn a_misspelt_path_is_caught() {
    let rule = Rule::In(
        "spec.containers|initContainers",
        &[Rule::Text("imagePullPolicies", "Always")],
    );
    Place::root(Release::V1_34, "", "Pod").rules(&[rule]);
}
