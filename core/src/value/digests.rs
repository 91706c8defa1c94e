//! Quick comparison of a long list's keys.

use std::cmp::Ordering;

use super::Value;

/// A number for each of a list's keys that settles most comparisons. The keys lie all over memory,
/// and following them at each comparison would make a long list slower for each item than a short
/// one.
pub(crate) struct Digests {
    /// How many bytes all the strings among the keys start with alike.
    shared: usize,
    numbers: Vec<u64>,
}

impl Digests {
    pub fn new(keys: &[&Value]) -> Digests {
        let mut texts = keys
            .iter()
            .filter_map(|key| key.as_str())
            .map(str::as_bytes);
        let first = texts.next().unwrap_or_default();
        let alike = |shared, text: &[u8]| {
            first[..shared]
                .iter()
                .zip(text)
                .take_while(|(a, b)| a == b)
                .count()
        };
        let mut digests = Digests {
            shared: texts.fold(first.len(), alike),
            numbers: Vec::new(),
        };
        digests.numbers = keys.iter().map(|key| digests.of(key)).collect();
        digests
    }

    /// Of two of the list's keys, the lesser never has the greater number.
    pub fn of(&self, key: &Value) -> u64 {
        match key {
            Value::Int(_) | Value::Float(_) => 0,
            Value::String(text) => {
                let bytes = text.as_bytes();
                let mut number = 0;
                for at in self.shared..self.shared + 8 {
                    number = number << 8
                        | if at < bytes.len() {
                            u64::from(bytes[at])
                        } else {
                            0
                        };
                }
                number
            }
            _ => u64::MAX,
        }
    }

    #[inline(always)]
    pub fn at(&self, index: usize) -> u64 {
        self.numbers.as_slice()[index]
    }

    /// Sorts positions stably. `compare` is asked only where two keys have one number.
    pub fn sort(&self, indices: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
        let numbers = self.numbers.as_slice();
        indices.sort_by(|&a, &b| {
            if numbers[a] == numbers[b] {
                compare(a, b)
            } else {
                numbers[a].cmp(&numbers[b])
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn digests_sort_keys_as_the_keys_sort(stem in "[aé]{0,3}", ends in vec("[\0aé]{0,2}(a{8}[ab])?", 0..12)) {
            let others = [Value::Null, true.into(), 2.into(), Value::Float(1.5), Value::empty_map()];
            let values: Vec<Value> = ends.iter().map(|end| format!("{stem}{end}").into()).chain(others).collect();
            let mut order: Vec<usize> = (0..values.len()).collect();
            Digests::new(&values.iter().collect::<Vec<_>>()).sort(&mut order, &|a, b| values[a].cmp(&values[b]));
            prop_assert!(order.iter().map(|&at| (&values[at], at)).is_sorted());
        }
    }
}
