//! What the server charges for a call that it has made.

use super::{allocating, matching, scaled, traversal};
use crate::cel::functions::Function as F;
use crate::cel::library;
use crate::cel::runtime::{Fault, Meter, Val};
use crate::cel::syntax::Call;

/// An operand or a result that is an error counts as `null`.
pub(in crate::cel) fn of_call(
    call: &Call,
    operands: &[Val],
    result: &Val,
    meter: &mut Meter,
) -> Result<u64, Fault> {
    let operand = |index: usize| operands.get(index).unwrap_or(&Val::Null);
    let size = |index: usize| operand(index).size();
    let is_text = |value: &Val| matches!(value, Val::String(_) | Val::Bytes(_));
    let sorting = |index: usize| {
        let Val::List(list) = operand(index) else {
            let fault = "interface conversion: *types.Err is not traits.Lister: missing method Add";
            return Err(Fault::Panic(fault.into()));
        };
        let has_texts = list.get(0).is_ok_and(|first| is_text(&first));
        let pairs = size(index).saturating_mul(size(index)) as f64;
        Ok(allocating(
            (pairs * if has_texts { 2.1 } else { 2.0 }) as u64,
        ))
    };
    let is_newest = meter.release.since(37);
    Ok(match call.function {
        // Kubernetes' libraries go by the function's name.
        F::IsSorted | F::Sum | F::Max | F::Min | F::IndexOf | F::LastIndexOf | F::Includes => {
            walk(operand(0), meter)?
        }
        F::Ip if call.is_member => 1,
        F::Url | F::LowerAscii | F::UpperAscii | F::Substring | F::Trim => traversal(size(0)),
        F::Ip | F::IsIp | F::Cidr | F::IsCidr => traversal(size(0)),
        F::Quantity | F::IsQuantity | F::Semver | F::IsSemver => traversal(size(0)),
        F::Replace | F::Split | F::IsCanonical => traversal(2 * size(0)),
        F::Join => traversal(2 * result.size()),
        F::Find | F::FindAll => matching(size(0), size(1)),
        F::ContainsIp | F::ContainsCidr => {
            let is_range = call.function == F::ContainsCidr;
            let masking = if is_range { traversal(size(0)) + 1 } else { 0 };
            let is_parsed = call.is_resolved && is_text(operand(1));
            traversal(2 * size(0)) + masking + if is_parsed { traversal(size(1)) } else { 0 }
        }
        F::Validate => match operand(0) {
            Val::Format(format) => matching(size(1), library::pattern_size(format)),
            _ => 1,
        },
        F::Equal if matches!(operand(0), Val::Ip(_) | Val::Cidr(_)) => 1,

        // CEL's own go by the overload.
        _ if !call.is_resolved => 1,
        F::Equal | F::NotEqual => traversal(size(0).min(size(1))),
        F::Less | F::LessOrEqual | F::Greater | F::GreaterOrEqual if is_text(operand(0)) => {
            traversal(size(0).min(size(1)))
        }
        F::Add if is_text(operand(0)) => traversal(size(0) + size(1)),
        F::In if matches!(operand(1), Val::List(_)) => size(1),
        F::StartsWith | F::EndsWith => traversal(size(is_newest.into())),
        F::Bytes if matches!(operand(0), Val::String(_)) => traversal(size(0)),
        F::String if matches!(operand(0), Val::Bytes(_)) => traversal(size(0)),
        F::Quote | F::Format => traversal(size(0)),
        F::Matches if call.is_member || is_newest => matching(size(0), size(1)),
        F::Contains => traversal(size(0)) * traversal(size(1)),
        F::SetsContain | F::SetsIntersect => 1 + size(0) * size(1),
        F::SetsEquivalent => 1 + 2 * size(0) * size(1),
        F::Slice | F::Range | F::Reverse => allocating(result.size()),
        F::Flatten => match operand(1) {
            Val::Int(depth @ 0..) => allocating(scaled(size(0), *depth as f64)),
            Val::Null if operands.len() == 2 => {
                let fault = "interface conversion: ref.Val is *types.Err, not types.Int";
                return Err(Fault::Panic(fault.into()));
            }
            _ => allocating(size(0)),
        },
        F::Distinct | F::Sort => sorting(0)?,
        F::SortByKeys => sorting(1)?,
        _ => 1,
    })
}

/// One pass over a value and all that is in it.
fn walk(value: &Val, meter: &mut Meter) -> Result<u64, Fault> {
    meter.work(1)?;
    let mut cost = 0;
    match value {
        Val::String(text) => cost = (text.len() as f64 * 0.1) as u64,
        Val::Bytes(bytes) => cost = (bytes.len() as f64 * 0.1) as u64,
        Val::List(list) => {
            for item in list.items() {
                cost += walk(&item.unwrap_or(Val::Null), meter)?;
            }
        }
        Val::Map(map) => {
            for (key, member) in (0..map.len()).filter_map(|index| map.entry(index)) {
                cost += walk(&key, meter)? + walk(&member.unwrap_or(Val::Null), meter)?;
            }
        }
        _ => cost = 1,
    }
    Ok(cost)
}
