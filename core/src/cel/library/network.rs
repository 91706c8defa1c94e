//! URLs, IP addresses and CIDR ranges.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use super::{Answer, Call, F, Fault, Meter, Val};
use crate::cel::runtime::Entries;
use crate::kinds::{Url, parse_address};
use crate::value::Quoted;

const NOT_A_RANGE: &str = "network address parse error during conversion from string: ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::cel) struct Cidr {
    pub address: IpAddr,
    pub bits: u8,
}

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], meter: &mut Meter) -> Answer<'a> {
    let (name, release) = (call.name.as_str(), meter.release);
    Ok(Some(match (call.function, operands) {
        (F::IsUrl, [Val::String(text)]) => Val::Bool(Url::of_request(text, release).is_ok()),
        (F::Url, [Val::String(text)]) => {
            let url = Url::of_request(text, release).and_then(|_| Url::parse(text, release));
            let fault = |fault| format!("URL parse error during conversion from string: {fault}");
            Val::Url(Arc::new(url.map_err(fault)?))
        }
        (F::UrlPart, [Val::Url(url)]) => Val::text(match name {
            "getScheme" => &url.scheme,
            "getHost" => &url.host,
            "getHostname" => url.host_and_port().0,
            "getPort" => url.host_and_port().1,
            _ => &url.escaped_path,
        }),
        (F::Query, [Val::Url(url)]) => query(url, meter)?,

        (F::Ip, [Val::String(text)]) if !call.is_member => Val::Ip(address(text)?),
        (F::IsIp, [Val::String(text)]) => Val::Bool(address(text).is_ok()),
        (F::IsCanonical, [Val::String(text)]) => Val::Bool(*text == *address(text)?.to_string()),
        (F::Family, [Val::Ip(address)]) => Val::Int(if address.is_ipv4() { 4 } else { 6 }),
        (F::IpClass, [Val::Ip(address)]) => Val::Bool(is_of_class(*address, name)),

        (F::Cidr, [Val::String(text)]) => Val::Cidr(Cidr::parse(text)?),
        (F::IsCidr, [Val::String(text)]) => Val::Bool(Cidr::parse(text).is_ok()),
        (F::Ip, [Val::Cidr(range)]) => Val::Ip(range.address),
        (F::PrefixLength, [Val::Cidr(range)]) => Val::Int(range.bits.into()),
        (F::Masked, [Val::Cidr(range)]) => Val::Cidr(Cidr {
            address: masked(range.address, range.bits),
            ..*range
        }),
        (F::ContainsIp, [Val::Cidr(range), Val::Ip(address)]) => Val::Bool(range.has(*address)),
        (F::ContainsIp, [Val::Cidr(range), Val::String(text)]) => {
            Val::Bool(range.has(address(text).or(Err(Fault::no_overload()))?))
        }
        (F::ContainsCidr, [Val::Cidr(range), Val::Cidr(other)]) => Val::Bool(range.covers(*other)),
        (F::ContainsCidr, [Val::Cidr(range), Val::String(text)]) => {
            Val::Bool(range.covers(Cidr::parse(text)?))
        }
        _ => return Ok(None),
    }))
}

fn query<'a>(url: &Url, meter: &mut Meter) -> Result<Val<'a>, Fault> {
    let (pairs, mut entries) = (url.query_pairs(), Entries::default());
    meter.items(pairs.len().saturating_mul(pairs.len()))?;
    for (key, _) in &pairs {
        let values = pairs.iter().filter(|(other, _)| other == key);
        let values = super::texts(&mut values.map(|(_, value)| value.as_str()), meter)?;
        entries.insert(Val::text(key), values)?;
    }
    Ok(entries.into_map())
}

fn refuse_mapped(address: IpAddr, text: &str) -> Result<IpAddr, String> {
    match address {
        IpAddr::V6(wide) if wide.to_ipv4_mapped().is_some() => Err(format!(
            "IPv4-mapped IPv6 address {} is not allowed",
            Quoted(text)
        )),
        _ => Ok(address),
    }
}

fn address(text: &str) -> Result<IpAddr, String> {
    let shown = Quoted(text);
    match parse_address(text) {
        Ok(_) if text.contains('%') => {
            Err(format!("IP address {shown} with zone value is not allowed"))
        }
        Ok(address) => refuse_mapped(address, text),
        Err(fault) => Err(format!(
            "IP Address {shown} parse error during conversion from string: {fault}"
        )),
    }
}

fn is_of_class(address: IpAddr, class: &str) -> bool {
    let (is_local_unicast, is_local_multicast) = match address {
        IpAddr::V4(short) => (short.is_link_local(), short.to_bits() >> 8 == 0xE0_0000),
        IpAddr::V6(wide) => (
            wide.is_unicast_link_local(),
            wide.segments()[0] & 0xFF0F == 0xFF02,
        ),
    };
    match class {
        "isUnspecified" => address.is_unspecified(),
        "isLoopback" => address.is_loopback(),
        "isLinkLocalUnicast" => is_local_unicast,
        "isLinkLocalMulticast" => is_local_multicast,
        _ => {
            let is_special = address.is_unspecified() || address.is_loopback() || is_local_unicast;
            !(is_special || address.is_multicast() || address == Ipv4Addr::BROADCAST)
        }
    }
}

fn masked(address: IpAddr, bits: u8) -> IpAddr {
    let mask = !u128::MAX.checked_shr(bits.into()).unwrap_or(0);
    match address {
        IpAddr::V4(short) => Ipv4Addr::from_bits(short.to_bits() & (mask >> 96) as u32).into(),
        IpAddr::V6(wide) => Ipv6Addr::from_bits(wide.to_bits() & mask).into(),
    }
}

impl Cidr {
    fn parse(text: &str) -> Result<Cidr, String> {
        let range = Cidr::split(text)
            .map_err(|fault| format!("{NOT_A_RANGE}netip.ParsePrefix({}): {fault}", Quoted(text)));
        let range = range.and_then(|range| refuse_mapped(range.address, text).map(|_| range));
        range.map_err(|fault| format!("{NOT_A_RANGE}{fault}"))
    }

    fn split(text: &str) -> Result<Cidr, String> {
        let (written, bits) = text.rsplit_once('/').ok_or("no '/'")?;
        let address = parse_address(written)?;
        let most = if address.is_ipv4() { 32 } else { 128 };
        match bits.parse::<i64>() {
            _ if written.contains('%') => Err("IPv6 zones cannot be present in a prefix".into()),
            Ok(number) if bits.len() == 1 || !bits.starts_with(['0', '+', '-']) => {
                let bits = u8::try_from(number).ok().filter(|bits| *bits <= most);
                let bits = bits.ok_or("prefix length out of range")?;
                Ok(Cidr { address, bits })
            }
            _ => Err(format!("bad bits after slash: {}", Quoted(bits))),
        }
    }

    fn has(self, address: IpAddr) -> bool {
        masked(address, self.bits) == masked(self.address, self.bits)
    }

    fn covers(self, other: Cidr) -> bool {
        self.bits <= other.bits && self.has(other.address)
    }
}
