//! Warnings of two ports, or two files of a volume, that get in each other's way.

use super::CONTAINER_LISTS;
use crate::validation::{Field, Report};
use crate::value::{Quoted, Value};

/// How many earlier items each is compared with, so that no list takes quadratic time.
const MAX_COMPARED: usize = 256;

pub(super) fn of_ports(report: &mut Report, spec: &Field) {
    let lists = CONTAINER_LISTS.map(|list| spec.at(list));
    let containers: Vec<Field> = lists.iter().flat_map(Field::items).collect();
    let lists: Vec<Field> = containers.iter().map(|one| one.at("ports")).collect();
    let ports: Vec<Field> = lists.iter().flat_map(Field::items).collect();
    let earlier = |position: usize| ports[..position].iter().take(MAX_COMPARED);
    for (position, port) in ports.iter().enumerate() {
        let (address, host) = (port.value["hostIP"].text(), port.at("hostPort").int());
        if !address.is_empty() && host == 0 {
            let text = format!(
                "hostIP set without hostPort: {{Name:{} HostPort:0 ContainerPort:{} Protocol:{} \
                 HostIP:{address}}}",
                port.at("name").text(),
                port.at("containerPort").int(),
                port.at("protocol").text()
            );
            report.warn(port, &text);
        }
        for other in earlier(position) {
            if report.has_enough_warnings() {
                return;
            }
            if let Some(relation) = relation(port.value, other.value) {
                report.warn(
                    port,
                    &format!("{relation} port definition with {}", other.name()),
                );
            }
        }
    }
    for (position, port) in ports.iter().enumerate() {
        let name = &port.value["name"];
        let first = earlier(position).find(|other| !name.is_null() && other.value["name"] == *name);
        if let Some(first) = first.map(Field::name) {
            let text = format!(
                "duplicate port name {} with {first}, services and probes that select ports by \
                 name will use {first}",
                Quoted(name.text())
            );
            report.warn(port, &text);
        }
    }
}

fn relation(a: &Value, b: &Value) -> Option<&'static str> {
    let is_same = |name: &str| a[name] == b[name];
    let either_lacks = |name: &str| a[name].is_null() || b[name].is_null();
    if !is_same("containerPort") || !is_same("protocol") {
        None
    } else if is_same("hostIP") && is_same("hostPort") {
        Some("duplicate")
    } else if either_lacks("hostPort") {
        Some("overlapping")
    } else {
        (is_same("hostPort") && either_lacks("hostIP")).then_some("dangerously ambiguous")
    }
}

/// What the server calls the source of a file: a kind, and perhaps a name.
#[derive(Clone, Copy, Default)]
struct Origin<'a>(&'a str, Option<&'a Value>);

impl Origin<'_> {
    fn in_brackets(self) -> String {
        match self {
            Origin("", _) => String::new(),
            Origin(kind, None) => format!(" ({kind})"),
            Origin(kind, Some(name)) => format!(" ({kind} {})", Quoted(name.text())),
        }
    }
}

type File<'a> = (&'a str, Origin<'a>);

pub(super) fn of_files(report: &mut Report, volume: &Field) {
    let mut files = Vec::new();
    let mut whole = Origin::default();
    for (name, source) in volume.value.entries() {
        whole = match name.as_str() {
            "configMap" => Origin("ConfigMap", Some(&source["name"])),
            "secret" => Origin("Secret", Some(&source["secretName"])),
            "downwardAPI" => Origin("DownwardAPI", None),
            "projected" => Origin("Projected", None),
            _ => continue,
        };
        add_items(&mut files, source, Origin::default());
    }
    let name = Quoted(volume.value["name"].text());
    for source in volume.at("projected.sources").items() {
        if source.is_blank() {
            let text = format!("volume {name} (Projected) has no sources provided");
            report.advise(&source, text);
        }
    }
    for source in volume.value["projected"]["sources"].items() {
        add_projection(&mut files, source);
    }
    for (position, (path, origin)) in files.iter().enumerate() {
        let earlier = files[..position].iter().take(MAX_COMPARED);
        for (other, other_origin) in earlier {
            if report.has_enough_warnings() {
                return;
            } else if is_within(path, other) || is_within(other, path) {
                let text = format!(
                    "volume {name}{}: overlapping paths: {}{} with {}{}",
                    whole.in_brackets(),
                    Quoted(path),
                    origin.in_brackets(),
                    Quoted(other),
                    other_origin.in_brackets()
                );
                report.advise(volume, text);
            }
        }
    }
}

fn is_within(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn add<'a>(files: &mut Vec<File<'a>>, path: &'a Value, origin: Origin<'a>) {
    let path = path.text().trim_end_matches('/');
    if !path.is_empty() {
        files.push((path, origin));
    }
}

fn add_items<'a>(files: &mut Vec<File<'a>>, source: &'a Value, origin: Origin<'a>) {
    for item in source["items"].items() {
        add(files, &item["path"], origin);
    }
}

fn add_projection<'a>(files: &mut Vec<File<'a>>, projection: &'a Value) {
    let Some((name, source)) = projection.entries().first() else {
        return;
    };
    match name.as_str() {
        "configMap" => add_items(files, source, Origin("ConfigMap", Some(&source["name"]))),
        "secret" => add_items(files, source, Origin("Secret", Some(&source["name"]))),
        "downwardAPI" => add_items(files, source, Origin("DownwardAPI", None)),
        "serviceAccountToken" => add(files, &source["path"], Origin("ServiceAccountToken", None)),
        "clusterTrustBundle" => {
            let name = source.get("name").or(source.get("signerName"));
            add(files, &source["path"], Origin("ClusterTrustBundle", name));
        }
        _ => {
            for (name, kind) in [
                ("certificateChainPath", "PodCertificate chain"),
                ("keyPath", "PodCertificate key"),
                ("credentialBundlePath", "PodCertificate credential bundle"),
            ] {
                add(files, &source[name], Origin(kind, None));
            }
        }
    }
}
