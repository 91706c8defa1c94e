//! URLs as Go's `net/url` reads them, with its words for what it refuses.

use super::parse_address;
use crate::release::Release;
use crate::value::Quoted;

/// What a path may hold besides letters and digits, without an escape.
const IN_PATH: &[u8] = b"-_.~$&+,/:;=@";
/// What else it may keep as it was written.
const KEPT_IN_PATH: &[u8] = b"!'()*[]%";
const IN_HOST: &[u8] = b"-_.~!$&'()*+,;=:[]<>\"";
const IN_USER: &[u8] = b"-._:~!$&'()*+,;=%@";

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Url {
    /// In lower case.
    pub scheme: String,
    /// What follows a scheme that no slash follows.
    opaque: String,
    pub user: Option<String>,
    /// With its port.
    pub host: String,
    pub escaped_path: String,
    pub query: Option<String>,
    pub fragment: String,
}

fn is_among(byte: u8, others: &[u8]) -> bool {
    byte.is_ascii_alphanumeric() || others.contains(&byte)
}

fn is_port(text: &str) -> bool {
    let digits = text.strip_prefix(':');
    text.is_empty() || digits.is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_digit()))
}

/// The bytes that a text stands for. In a host, only `%` and what is not ASCII may be escaped.
fn unescape(text: &str, is_host: bool) -> Result<Vec<u8>, String> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    let quoted = |part: &[u8]| Quoted(&String::from_utf8_lossy(part)).to_string();
    while let [first, tail @ ..] = rest {
        if *first != b'%' {
            if is_host && first.is_ascii() && !is_among(*first, IN_HOST) {
                return Err(format!(
                    "invalid character {} in host name",
                    quoted(&[*first])
                ));
            }
            bytes.push(*first);
            rest = tail;
            continue;
        }
        let digit = |at: usize| char::from(*tail.get(at)?).to_digit(16);
        let byte = digit(0)
            .zip(digit(1))
            .map(|(high, low)| (high * 16 + low) as u8);
        match byte.filter(|byte| !is_host || !byte.is_ascii() || *byte == b'%') {
            Some(byte) => bytes.push(byte),
            None => {
                return Err(format!(
                    "invalid URL escape {}",
                    quoted(&rest[..rest.len().min(3)])
                ));
            }
        }
        rest = &tail[2..];
    }
    Ok(bytes)
}

fn unescape_text(text: &str, is_host: bool) -> Result<String, String> {
    Ok(String::from_utf8_lossy(&unescape(text, is_host)?).into_owned())
}

impl Url {
    /// Go's `url.Parse`, which takes a relative reference too.
    pub fn parse(text: &str, release: Release) -> Result<Url, String> {
        let (main, fragment) = text.split_once('#').unwrap_or((text, ""));
        let url = Url::read(main, false, release).map_err(|fault| failure(main, &fault))?;
        let fragment = unescape_text(fragment, false).map_err(|fault| failure(text, &fault))?;
        Ok(Url { fragment, ..url })
    }

    /// Go's `url.ParseRequestURI`, which takes an absolute URL or path, and knows no fragment.
    pub fn of_request(text: &str, release: Release) -> Result<Url, String> {
        Url::read(text, true, release).map_err(|fault| failure(text, &fault))
    }

    fn read(text: &str, is_request: bool, release: Release) -> Result<Url, String> {
        let mut url = Url::default();
        match text {
            _ if text.bytes().any(|byte| byte.is_ascii_control()) => {
                return Err("net/url: invalid control character in URL".into());
            }
            "" if is_request => return Err("empty url".into()),
            "*" => {
                url.escaped_path = text.into();
                return Ok(url);
            }
            _ if text.starts_with(':') => return Err("missing protocol scheme".into()),
            _ => {}
        }
        let is_scheme = |scheme: &str| {
            scheme.starts_with(|first: char| first.is_ascii_alphabetic())
                && scheme.bytes().all(|byte| is_among(byte, b"+-."))
        };
        let split = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme));
        let (scheme, mut rest) = split.unwrap_or(("", text));
        url.scheme = scheme.to_ascii_lowercase();
        if let Some((before, query)) = rest.split_once('?') {
            (rest, url.query) = (before, Some(query.into()));
        }
        if !rest.starts_with('/') {
            if !scheme.is_empty() {
                url.opaque = rest.into();
                return Ok(url);
            } else if is_request {
                return Err("invalid URI for request".into());
            } else if rest
                .split('/')
                .next()
                .is_some_and(|first| first.contains(':'))
            {
                return Err("first path segment in URL cannot contain colon".into());
            }
        }
        if let Some(after) = rest.strip_prefix("//")
            && (!scheme.is_empty() || !is_request && !after.starts_with('/'))
        {
            let (authority, path) = after.split_at(after.find('/').unwrap_or(after.len()));
            url.read_authority(authority, release)?;
            rest = path;
        }
        let path = unescape(rest, false)?;
        if rest
            .bytes()
            .all(|byte| is_among(byte, IN_PATH) || KEPT_IN_PATH.contains(&byte))
        {
            url.escaped_path = rest.into();
            return Ok(url);
        }
        for byte in path {
            match is_among(byte, IN_PATH) {
                true => url.escaped_path.push(byte.into()),
                false => url.escaped_path += &format!("%{byte:02X}"),
            }
        }
        Ok(url)
    }

    fn read_authority(&mut self, authority: &str, release: Release) -> Result<(), String> {
        let split = authority.rsplit_once('@');
        let host = split.map_or(authority, |(_, host)| host);
        let port = match host.rfind('[') {
            Some(0) => &host[host.rfind(']').ok_or("missing ']' in host")? + 1..],
            Some(_) => return Err("invalid IP-literal".into()),
            // From Go 1.26, a host on the web has one colon at most.
            None if release.since(36) && matches!(&*self.scheme, "http" | "https") => {
                &host[host.find(':').unwrap_or(host.len())..]
            }
            None => &host[host.rfind(':').unwrap_or(host.len())..],
        };
        if !is_port(port) {
            return Err(format!("invalid port {} after host", Quoted(port)));
        }
        self.host = unescape_text(host, true)?;
        if host.starts_with('[') {
            let address = parse_address(self.host_and_port().0);
            if address
                .map_err(|fault| format!("invalid host: {fault}"))?
                .is_ipv4()
            {
                return Err("invalid IP-literal".into());
            }
        }
        if let Some((user, _)) = split {
            if !user.bytes().all(|byte| is_among(byte, IN_USER)) {
                return Err("net/url: invalid userinfo".into());
            }
            self.user = Some(unescape_text(user, false)?);
        }
        Ok(())
    }

    /// The host's name without brackets, and its port or nothing.
    pub fn host_and_port(&self) -> (&str, &str) {
        let colon = self.host.rfind(':').filter(|&at| is_port(&self.host[at..]));
        let (name, port) = self.host.split_at(colon.unwrap_or(self.host.len()));
        let bare = name
            .strip_prefix('[')
            .and_then(|name| name.strip_suffix(']'));
        (bare.unwrap_or(name), port.trim_start_matches(':'))
    }

    /// The keys and values of the query. A pair that cannot be read is left out.
    pub fn query_pairs(&self) -> Vec<(String, String)> {
        let decode = |text: &str| unescape_text(&text.replace('+', " "), false).ok();
        let pairs = self.query.as_deref().unwrap_or_default().split('&');
        let pairs = pairs.filter(|pair| !pair.is_empty() && !pair.contains(';'));
        let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        pairs
            .filter_map(|(key, value)| decode(key).zip(decode(value)))
            .collect()
    }

    /// About how long it is as text.
    pub fn size(&self) -> usize {
        let parts = [
            &self.scheme,
            &self.opaque,
            &self.host,
            &self.escaped_path,
            &self.fragment,
        ];
        let parts = parts.into_iter().chain(&self.user).chain(&self.query);
        parts.map(String::len).sum()
    }
}

fn failure(text: &str, fault: &str) -> String {
    format!("parse {}: {fault}", Quoted(text))
}
