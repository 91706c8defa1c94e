//! A mutator for inputs that are JSON. Changed bytes seldom leave a text that parses, so it changes the tree instead.

use serde_json::{Value, json};

/// Values on the edge of some rule.
const VALUES: &str = r##"[
    null, true, false, 0, 1, -1, 80, 1.0, 0.5, 1e6, 1e308, 2147483647, 2147483648, -2147483648, 9223372036854775807,
    -9223372036854775808, 18446744073709551615, "", " ", "a", "é😀\u2028", "a\nb\n", "no", "0644", "-", "/", "~", "<&>",
    "1000m", "1.5Gi", "1e2147483647", "50%", "1h", "Cg==", "9999-12-31T23:59:59Z", "0000-01-01T00:00:00+23:59",
    {}, [], [{}], [null], [[]], {"": {}}, {"name": "a"}, [{"name": "a"}, {"name": "a"}], ["name"], ["a", "a"],
    "v1", "example.com/v0", "Apply", "Update", "status", "scale", "before-first-apply", "ancient-changes", "kubectl",
    "kubectl-client-side-apply", "object", "array", "string", "integer", "number", "atomic", "granular", "set", "map",
    "associative", "separable", "delete", "replace", "merge", "add", "remove", "move", "copy", "test", "/spec",
    "/metadata/managedFields/0", "#/definitions/a", "#/components/schemas/a", {"$ref": "#/definitions/a"},
    {"type": "object"}, {"type": "array", "items": {}}, "^(a+)+$", "apply", "create", "update", "mergePatch",
    "jsonPatch", "strategicPatch", "kubectlApply", "kubectlServerSideApply", "kubectlReplace", "Strict", "Ignore"
]"##;

/// Keys that mean something to a schema, a patch, FieldsV1 or a request.
const KEYS: &str = r#"
    name spec status metadata managedFields resourceVersion uid generateName deletionTimestamp apiVersion kind manager
    operation time subresource force fieldValidation live schema $patch $retainKeys $setElementOrder/containers
    $deleteFromPrimitiveList/finalizers op path from value . f: f:spec k:{} k:{"name":"a"} k:{"a":1e6,"b":[]} k:null v:1
    v:"a" v:{} i:0 i:-1 x:y type default items properties additionalProperties required nullable enum format pattern
    minimum multipleOf maxItems allOf anyOf oneOf not $ref namedType elementType elementRelationship keys
    x-kubernetes-list-type x-kubernetes-list-map-keys x-kubernetes-map-type x-kubernetes-preserve-unknown-fields
    x-kubernetes-embedded-resource x-kubernetes-int-or-string x-kubernetes-patch-strategy x-kubernetes-patch-merge-key
"#;

/// Xorshift, seeded by libFuzzer so that a run can be repeated.
pub struct Random(u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % bound.max(1)
    }

    /// Walks down from the root and stops early now and then, so that a large subtree does not take every turn.
    fn node<'a>(&mut self, value: &'a mut Value) -> &'a mut Value {
        let children = value
            .as_array()
            .map(Vec::len)
            .or(value.as_object().map(|map| map.len()))
            .unwrap_or(0);
        if children == 0 || self.below(8) == 0 {
            return value;
        }
        let index = self.below(children);
        let child = match value {
            Value::Array(items) => &mut items[index],
            Value::Object(map) => map.values_mut().nth(index).unwrap(),
            _ => unreachable!(),
        };
        self.node(child)
    }

    fn text(&mut self, text: &str) -> String {
        let mut bytes = text.as_bytes().to_vec();
        let room = text.len() + 16;
        bytes.resize(room, 0);
        let size = libfuzzer_sys::fuzzer_mutate(&mut bytes, text.len(), room);
        String::from_utf8_lossy(&bytes[..size]).into_owned()
    }

    fn change(&mut self, root: &mut Value) {
        thread_local!(static POOL: Vec<Value> = serde_json::from_str(VALUES).unwrap());
        let other = match self.below(2) {
            0 => self.node(root).clone(),
            _ => POOL.with(|pool| pool[self.below(pool.len())].clone()),
        };
        let keys: Vec<&str> = KEYS.split_whitespace().collect();
        match (self.node(root), self.below(8)) {
            (Value::Array(items), choice @ 0..6) if !items.is_empty() => {
                let (from, to) = (self.below(items.len()), self.below(items.len()));
                match choice {
                    0 | 1 => drop(items.remove(from)),
                    2 | 3 => items.insert(to, items[from].clone()),
                    4 => items.swap(from, to),
                    _ => items.insert(to, other),
                }
            }
            (Value::Object(map), 0..3) if !map.is_empty() => {
                let key = map.keys().nth(self.below(map.len())).unwrap().clone();
                let value = map.remove(&key).unwrap();
                if self.below(3) == 0 {
                    map.insert(self.text(&key), value);
                }
            }
            (Value::Object(map), 3..6) => {
                drop(map.insert(keys[self.below(keys.len())].into(), other))
            }
            (Value::Object(map), 6) => map.extend(other.as_object().cloned().unwrap_or_default()),
            (Value::String(text), 0..4) => *text = self.text(text),
            (Value::Bool(flag), 0..6) => *flag = !*flag,
            (node @ Value::Number(_), 0..4) => *node = json!(self.below(100)),
            (node, _) => *node = other,
        }
    }
}

/// Changes the JSON in `data[..size]` a few times, after `prepare` has had its turn, and returns the new size.
pub fn mutate(
    data: &mut [u8],
    size: usize,
    max_size: usize,
    seed: u32,
    prepare: fn(&mut Value, &mut Random),
) -> usize {
    let mut random = Random(u64::from(seed).wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1);
    let mut root = serde_json::from_slice(&data[..size]).unwrap_or(json!({}));
    prepare(&mut root, &mut random);
    for _ in 0..=random.below(2) {
        random.change(&mut root);
    }
    let text = serde_json::to_vec(&root).unwrap();
    if text.len() > max_size {
        return size.min(max_size);
    }
    data[..text.len()].copy_from_slice(&text);
    text.len()
}

/// The input as the engine's value, if it is JSON.
pub fn parse(data: &[u8]) -> Option<fieldlens::Value> {
    serde_json::from_slice(data).ok()
}
