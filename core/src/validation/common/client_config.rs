//! Where the server reaches a webhook, for admission or for conversion.

use crate::kinds::{Url, names};
use crate::validation::{Field, Report};

pub(in crate::validation) fn client_config(report: &mut Report, client: &Field) {
    match (client.get("url"), client.get("service")) {
        (Some(url), None) => validate_url(report, &url),
        (None, Some(service)) => validate_service(report, &service),
        (url, _) => {
            report.required(client, "exactly one of url or service is required");
            if url.is_some() {
                report.clash_among(client, &["service", "url"]);
            }
        }
    }
}

fn validate_url(report: &mut Report, field: &Field) {
    let with_form = |detail: &str| format!("{detail}; desired format: https://host[/path]");
    let url = match Url::parse(field.text(), report.release()) {
        Ok(url) => url,
        Err(fault) => {
            let detail = with_form(&format!("url must be a valid URL: {fault}"));
            return report.required(field, &detail);
        }
    };
    let mut refuse = |part: &str, detail: &str| report.invalid_as(field, part.into(), detail);
    if url.scheme != "https" {
        refuse(
            &url.scheme,
            &with_form("'https' is the only allowed URL scheme"),
        );
    }
    if url.host.is_empty() {
        refuse("", &with_form("host must be specified"));
    }
    if let Some(user) = &url.user {
        refuse(user, "user information is not permitted in the URL");
    }
    if !url.fragment.is_empty() {
        refuse(&url.fragment, "fragments are not permitted in the URL");
    }
    if let Some(query) = url.query.filter(|query| !query.is_empty()) {
        refuse(&query, "query parameters are not permitted in the URL");
    }
}

fn validate_service(report: &mut Report, service: &Field) {
    // The server has these two the wrong way round.
    report.require(&service.at("namespace").named("name"));
    report.require(&service.at("name").named("namespace"));
    let port = service.at("port");
    if !(1..=65535).contains(&port.int()) {
        let detail = "port is not valid: must be between 1 and 65535, inclusive";
        report.invalid_int(&port, detail);
    }
    let path = service.at("path");
    let mut rest = path.text().chars();
    match rest.next() {
        None => return,
        Some('/') if rest.as_str().is_empty() => return,
        Some('/') => {}
        Some(_) => report.invalid(&path, "must start with a '/'"),
    }
    let rest = rest.as_str();
    // Each error quotes the whole path, so their number is bounded.
    let segments = rest.strip_suffix('/').unwrap_or(rest).split('/');
    let complaints = segments
        .enumerate()
        .flat_map(|(index, segment)| match segment {
            "" => vec![format!("segment[{index}] may not be empty")],
            _ => (names::dns_subdomain(segment).iter())
                .map(|complaint| format!("segment[{index}]: {complaint}"))
                .collect(),
        });
    report.complain(&path, complaints.take(100).collect());
}
