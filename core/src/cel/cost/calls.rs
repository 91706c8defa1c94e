//! The estimate for one overload of a call.

use super::estimate::{Estimator, Size};
use super::{allocating, matching, scaled, traversal};
use crate::cel::functions::Function as F;
use crate::cel::runtime::Val;
use crate::cel::syntax::{Call, Id};
use crate::cel::typing::{Tag, Type};

/// The longest address, in bytes.
const ADDRESS: u64 = 16;

fn is_text(of: &Type) -> bool {
    matches!(of.tag, Tag::String | Tag::Bytes)
}

impl Estimator<'_> {
    /// The most that the call itself costs, and the size of its result if the function tells.
    pub fn overload(&mut self, call: &Call, wanted: &[Type], ids: &[Id]) -> (u64, Option<Size>) {
        let mut size = |index: usize| ids.get(index).map_or(Size::exactly(0), |&id| self.size(id));
        let (first, second, third) = (size(0), size(1), size(2));
        let tag = |index: usize| wanted.get(index).map_or(Tag::Null, |one| one.tag);
        let literal = |index: usize| match self.tree.constant(*ids.get(index)?) {
            Some(Val::Int(number)) => Some(*number),
            _ => None,
        };
        let count = |index: usize, otherwise| literal(index).map_or(otherwise, |n| n.max(0) as u64);
        let list = |size: Size, factor| (allocating(scaled(size.max, factor)), Some(size));
        let sorting = |size: Size, keys: &Type| {
            let factor = if is_text(&keys.parameters[0]) {
                2.1
            } else {
                2.0
            };
            list(size.times(size), factor)
        };
        let passed = |min, max| (traversal(first.max), Some(Size { min, max }));
        let cost = match call.function {
            F::Add | F::Append if tag(0) == Tag::List => return (1, Some(first.plus(second))),
            F::Add if is_text(&wanted[0]) => {
                return (traversal(first.plus(second).max), Some(first.plus(second)));
            }
            F::Bytes if tag(0) == Tag::String => {
                return passed(first.min, first.max.wrapping_mul(4));
            }
            F::String if tag(0) == Tag::Bytes => return passed(first.min / 4, first.max),
            F::Quote => {
                let longest = first.max.wrapping_mul(2).wrapping_add(2);
                return passed(first.min.wrapping_add(2), longest);
            }
            F::Url | F::LowerAscii | F::UpperAscii | F::Substring | F::Trim => {
                return passed(first.min, first.max);
            }
            F::Replace => return (scaled(first.max, 0.2), Some(replaced(first, second, third))),
            F::Split => {
                let most = literal(2).map_or(first.max, |limit| limit as u64);
                return (scaled(first.max, 0.2), Some(Size::up_to(most)));
            }
            F::Join => {
                let gaps = Size {
                    min: first.min.saturating_sub(1),
                    max: first.max.saturating_sub(1),
                };
                let mut joined = second.times(gaps);
                if !self.checked.types[ids[0]].parameters.is_empty() {
                    joined = joined.plus(first.times(self.element_size(ids[0])));
                }
                return (traversal(joined.max), Some(joined));
            }
            F::Find | F::FindAll => {
                return (
                    matching(first.max, second.max),
                    Some(Size::up_to(first.max)),
                );
            }
            F::Slice => {
                let length = count(2, first.max).wrapping_sub(count(1, 0));
                return list(Size::exactly(length), 1.0);
            }
            F::Range => return list(Size::exactly(count(0, u64::MAX)), 1.0),
            F::Reverse => return list(first, 1.0),
            F::Flatten if ids.len() == 1 => return list(first, 1.0),
            F::Flatten => return list(first, count(1, u64::MAX) as f64),
            F::Distinct => return list(first.times(first), 2.0),
            F::Sort => return sorting(first, &wanted[0]),
            F::SortByKeys => return sorting(second, &wanted[1]),

            F::Equal => self.equality(ids, first.max.min(second.max)),
            F::NotEqual => traversal(first.max.min(second.max)),
            F::Less | F::LessOrEqual | F::Greater | F::GreaterOrEqual if is_text(&wanted[0]) => {
                traversal(first.max.min(second.max))
            }
            F::In if tag(1) == Tag::List => scaled(second.max, 1.0),
            F::StartsWith | F::EndsWith => traversal(second.max),
            F::Contains => traversal(first.max).saturating_mul(traversal(second.max)),
            F::Matches if call.is_member || self.release.since(37) => {
                matching(first.max, second.max)
            }
            F::SetsContain | F::SetsIntersect => {
                scaled(first.times(second).max, 1.0).saturating_add(1)
            }
            F::SetsEquivalent => scaled(first.times(second).max, 2.0).saturating_add(1),
            F::IsSorted | F::Sum | F::Max | F::Min | F::IndexOf | F::LastIndexOf | F::Includes => {
                match self.checked.types[ids[0]].parameters.first() {
                    Some(item) if is_text(item) => {
                        let each = traversal(self.element_size(ids[0]).max).saturating_add(1);
                        first.max.saturating_mul(each)
                    }
                    None if call.function != F::Includes => traversal(first.max),
                    _ => first.max,
                }
            }
            F::Ip if call.is_member => 1,
            F::Format | F::Ip | F::IsIp | F::Cidr | F::IsCidr => traversal(first.max),
            F::Quantity | F::IsQuantity | F::Semver | F::IsSemver => traversal(first.max),
            F::IsCanonical => scaled(first.max, 0.2),
            F::ContainsIp | F::ContainsCidr => {
                let is_range = call.function == F::ContainsCidr;
                let masking = if is_range { traversal(ADDRESS) + 1 } else { 0 };
                let parsing = if tag(1) == Tag::String { second.max } else { 0 };
                traversal(2 * ADDRESS) + masking + traversal(parsing)
            }
            F::Validate => scaled(traversal(second.max), 32.0),
            _ => 1,
        };
        (cost, None)
    }

    /// Kubernetes' own types have costs of their own, for `==` alone.
    fn equality(&mut self, ids: &[Id], shorter: u64) -> u64 {
        let (left, right) = (&self.checked.types[ids[0]], &self.checked.types[ids[1]]);
        match left.tag {
            _ if left.tag != right.tag => traversal(shorter),
            Tag::Ip | Tag::Cidr | Tag::Quantity | Tag::Semver => 1,
            Tag::Format => traversal(64),
            Tag::Url => traversal(self.known_size(ids[1]).map_or(1, |size| size.max)),
            _ => traversal(shorter),
        }
    }
}

/// The size of a text after `old` has given way to `new` in it.
fn replaced(text: Size, old: Size, new: Size) -> Size {
    let bound = |text: u64, old: u64, new: u64, is_kept: bool| match old {
        0 => text
            .saturating_add(1)
            .saturating_mul(new)
            .saturating_add(text),
        _ if is_kept => text,
        _ => ((text as f64 / old as f64).ceil() as u64).saturating_mul(new),
    };
    Size {
        min: bound(text.min, old.max, new.min, old.max <= new.min),
        max: bound(text.max, old.min, new.max, new.max <= old.min),
    }
}
