//! Secrets and values inside gzip.

use super::{config_map, leaks, object, redacted, secret};
use crate::clients::helm::record::{DecodeError, decode, encode_payload};
use crate::kinds::{decode_base64, encode_base64};
use crate::redact::base64;
use crate::text::gzip::{self, GzipError};
use crate::value::Value;

fn packed(text: &str) -> String {
    encode_base64(&gzip::deflate(text.as_bytes()))
        .trim_end_matches('=')
        .into()
}

fn release_secret(payload: &str) -> String {
    let release = encode_base64(payload.as_bytes());
    secret(&format!(
        "type: helm.sh/release.v1\ndata:\n  release: {release}"
    ))
}

#[test]
fn gzip_agrees_with_the_gzip_command() {
    let named = decode_base64("H4sICNdnL2sAA3JlZGFjdC1hAMsozStJLTICAFb8RycHAAAA").unwrap();
    assert_eq!(gzip::inflate(&named).unwrap(), b"hunter2");
    assert!(gzip::deflate(b"hunter2").ends_with(&named[named.len() - 8..]));
}

#[test]
fn ranchers_copy_of_an_object_gives_nothing_away() {
    let annotated = |kind: &str, copy: &str| {
        let annotations = format!("{{objectset.rio.cattle.io/applied: {}}}", packed(copy));
        format!("kind: {kind}\nmetadata: {{name: a, annotations: {annotations}}}\n")
    };
    let old = r#"{"data":{"a":"aHVudGVyMg=="},"kind":"Secret"}"#;
    let texts = [
        &annotated("Secret", old),
        &annotated("Bundle", &format!(r#"{{"resources":[{old}]}}"#)),
        &annotated("ConfigMap", r#"{"data":{"a":"hunter2"}}"#),
    ];
    for shared in redacted(texts.map(String::as_str)) {
        let object = object(&shared);
        let copy = object["metadata"]["annotations"]["objectset.rio.cattle.io/applied"].text();
        assert!(
            !leaks(&base64::unpack(copy).unwrap().unwrap_or(copy.into())),
            "{shared}"
        );
    }
}

#[test]
fn a_helm_release_stays_readable() {
    let manifest = |value: &str| {
        let secret = secret(&format!("stringData:\n  a: {value}"));
        format!(
            "---\n# Source: app/templates/a.yaml\n{secret}---\n{}",
            config_map("a", value)
        )
    };
    let mut release = object(
        "{name: app, version: 2, apply_method: ssa, info: {status: deployed, notes: swordfish},
          config: {a: swordfish}, chart: {values: {a: swordfish}}}",
    );
    release.set("manifest", manifest("hunter2"));
    release.set(
        "hooks",
        vec![Value::map([("manifest", manifest("hunter2").into())])],
    );

    let [shared, note] = redacted([&release_secret(&encode_payload(&release)), "It is hunter2."]);
    let shared = decode(&object(&shared)).unwrap();
    assert_eq!(note, "It is redacted-1.");
    assert_eq!(shared["manifest"].text(), manifest("redacted-1"));
    assert_eq!(shared["hooks"].items()[0]["manifest"], shared["manifest"]);
    assert!(
        ["name", "version", "apply_method"]
            .iter()
            .all(|key| shared[key] == release[key])
    );
    assert_eq!(shared["info"], object("status: deployed"));
    assert!(!shared.to_string().contains("swordfish"));
}

#[test]
fn a_release_that_cannot_be_read_is_replaced_whole() {
    let cases = [
        ("hunter2!".into(), DecodeError::Base64),
        (encode_base64(&gzip::deflate(b"hunter2")), DecodeError::Json),
        (
            encode_base64(&gzip::deflate(b"hunter2")[..12]),
            DecodeError::Gzip(GzipError::Damaged),
        ),
        (
            encode_base64(&gzip::deflate(&[b' '; 1 << 18])),
            DecodeError::Gzip(GzipError::TooLarge),
        ),
    ];
    for (payload, expected) in cases {
        let text = release_secret(&payload);
        assert_eq!(decode(&object(&text)), Err(expected));
        assert_eq!(redacted([&text]), [release_secret("redacted-1")]);
    }
    assert_eq!(decode(&object(&secret(""))), Err(DecodeError::NoRelease));
}
