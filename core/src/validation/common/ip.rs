//! IP addresses and CIDRs.
//!
//! Older fields, which the server calls legacy, read leading zeros as decimal and take an IPv4
//! address inside an IPv6 one, unless `StrictIPCIDRValidation` is on. Newer fields take only the
//! canonical spelling.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::release::Gate;
use crate::validation::{Field, Report};
use crate::value::Quoted;

/// The address as written, so an IPv4 address inside an IPv6 one is still IPv6.
fn parse_as_written(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| {
        let mut plain = String::new();
        for part in text.split_inclusive(['.', ':']) {
            let digits = part.trim_end_matches(['.', ':']).len();
            let zeros = part.len() - part.trim_start_matches('0').len();
            plain.push_str(&part[zeros.min(digits.saturating_sub(1))..]);
        }
        plain.parse().ok()
    })
}

/// An address as a legacy field has it.
pub(in crate::validation) fn parse(text: &str) -> Option<IpAddr> {
    parse_as_written(text).map(|address| address.to_canonical())
}

fn is_mapped(address: IpAddr) -> bool {
    address.to_canonical() != address
}

/// An address with a prefix length, as written. It prints as its network.
#[derive(Clone, Copy)]
pub(in crate::validation) struct Cidr {
    pub address: IpAddr,
    pub length: u32,
}

impl Cidr {
    pub fn parse(text: &str) -> Option<Cidr> {
        let (address, length) = text.split_once('/')?;
        let cidr = Cidr {
            address: parse_as_written(address)?,
            length: length.parse().ok().filter(|_| !length.starts_with('+'))?,
        };
        (cidr.length <= cidr.width()).then_some(cidr)
    }

    fn width(self) -> u32 {
        if self.address.is_ipv4() { 32 } else { 128 }
    }

    fn masked(self) -> IpAddr {
        let mask = u128::MAX.checked_shl(self.width() - self.length);
        let mask = mask.unwrap_or(0);
        match self.address {
            IpAddr::V4(address) => Ipv4Addr::from(address.to_bits() & mask as u32).into(),
            IpAddr::V6(address) => Ipv6Addr::from(address.to_bits() & mask).into(),
        }
    }

    /// With no bits beyond the prefix, and as IPv4 if it is that inside IPv6.
    pub fn network(self) -> Cidr {
        let masked = self.masked();
        Cidr {
            address: masked.to_canonical(),
            length: self.length - if is_mapped(masked) { 96 } else { 0 },
        }
    }

    pub fn contains(self, address: IpAddr) -> bool {
        let network = self.network();
        network.address.is_ipv4() == address.is_ipv4()
            && Cidr { address, ..network }.masked() == network.address
    }
}

impl fmt::Display for Cidr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Cidr { address, length } = self.network();
        write!(f, "{address}/{length}")
    }
}

fn cidr_has_leading_zeros(text: &str) -> bool {
    let (address, length) = text.split_once('/').unwrap_or_default();
    address.parse::<IpAddr>().is_err() || length.len() > 1 && length.starts_with('0')
}

fn check_address(report: &mut Report, field: &Field, is_strict: bool) -> bool {
    let detail = match parse_as_written(field.text()) {
        None => "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)",
        _ if !is_strict => return true,
        _ if field.text().parse::<IpAddr>().is_err() => "must not have leading 0s",
        Some(address) if is_mapped(address) => "must not be an IPv4-mapped IPv6 address",
        _ => return true,
    };
    report.invalid(field, detail);
    false
}

fn check_cidr(report: &mut Report, field: &Field, is_strict: bool) -> bool {
    let detail = match Cidr::parse(field.text()) {
        None => "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)",
        _ if !is_strict => return true,
        _ if cidr_has_leading_zeros(field.text()) => {
            "must not have leading 0s in IP or prefix length"
        }
        Some(cidr) if is_mapped(cidr.address) => "must not have an IPv4-mapped IPv6 address",
        Some(cidr) if cidr.masked() != cidr.address => {
            "must not have bits set beyond the prefix length"
        }
        _ => return true,
    };
    report.invalid(field, detail);
    false
}

/// Says whether it passed. A caller skips this for a value that the old object has too.
pub(in crate::validation) fn legacy_address(report: &mut Report, field: &Field) -> bool {
    check_address(report, field, report.is_on(Gate::StrictIPCIDRValidation))
}

/// The same for a CIDR.
pub(in crate::validation) fn legacy_cidr(report: &mut Report, field: &Field) -> bool {
    check_cidr(report, field, report.is_on(Gate::StrictIPCIDRValidation))
}

fn canonical(report: &mut Report, field: &Field, spelling: &dyn fmt::Display) {
    let spelling = spelling.to_string();
    if spelling != field.text() {
        let detail = format!("must be in canonical form (\"{spelling}\")");
        report.invalid(field, &detail);
    }
}

pub(in crate::validation) fn canonical_address(report: &mut Report, field: &Field) {
    if let (true, Some(address)) = (check_address(report, field, true), parse(field.text())) {
        canonical(report, field, &address);
    }
}

fn warn_of_spelling(
    report: &mut Report,
    field: &Field,
    noun: &str,
    is_standard: bool,
    spelling: &dyn fmt::Display,
) {
    let written = Quoted(field.text());
    if !is_standard {
        let verdict = if report.release().since(36) {
            "is invalid"
        } else {
            "will be considered invalid in a future Kubernetes release"
        };
        let text = format!("non-standard {noun} {written} {verdict}: use \"{spelling}\"");
        report.warn(field, &text);
    } else if spelling.to_string() != field.text() {
        let noun = noun.trim_start_matches("IP ");
        let text = format!(
            "IPv6 {noun} {written} should be in RFC 5952 canonical format (\"{spelling}\")"
        );
        report.warn(field, &text);
    }
}

pub(in crate::validation) fn warn_of_address(report: &mut Report, field: &Field) {
    // Rust reads IPv4 only in its one standard spelling.
    if field.text().parse::<Ipv4Addr>().is_err()
        && let Some(address) = parse(field.text())
    {
        let is_standard = field.text().parse().is_ok_and(|strict| !is_mapped(strict));
        warn_of_spelling(report, field, "IP address", is_standard, &address);
    }
}

pub(in crate::validation) fn warn_of_cidr(report: &mut Report, field: &Field) {
    let Some(cidr) = Cidr::parse(field.text()) else {
        return;
    };
    let is_ambiguous = cidr.masked() != cidr.address;
    if is_ambiguous {
        let text = format!(
            "CIDR value {} is ambiguous in this context (should be \"{cidr}\" or \"{}/{}\"?)",
            Quoted(field.text()),
            cidr.address.to_canonical(),
            cidr.width()
        );
        report.warn(field, &text);
    }
    let is_standard = !cidr_has_leading_zeros(field.text()) && !is_mapped(cidr.address);
    if !is_standard || !is_ambiguous {
        warn_of_spelling(report, field, "CIDR value", is_standard, &cidr);
    }
}
