//! An OpenAPI v2 document in protobuf, which is the only form in which client-go takes it. The
//! numbers are those of gnostic's `OpenAPIv2.proto`, for the parts that `openapi` writes.

use crate::value::Value;

#[derive(Default)]
struct Message(Vec<u8>);

impl Message {
    fn varint(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn with(mut self, number: usize, bytes: impl AsRef<[u8]>) -> Message {
        self.varint(number << 3 | 2);
        self.varint(bytes.as_ref().len());
        self.0.extend(bytes.as_ref());
        self
    }

    /// A field that is left out if its value is.
    fn given(self, number: usize, value: &Value, encode: impl Fn(&Value) -> Message) -> Message {
        if value.is_null() {
            self
        } else {
            self.with(number, encode(value))
        }
    }

    fn text(self, number: usize, value: &Value) -> Message {
        self.given(number, value, text)
    }

    fn each(self, number: usize, list: &Value, encode: impl Fn(&Value) -> Message) -> Message {
        list.items()
            .iter()
            .fold(self, |message, item| message.with(number, encode(item)))
    }

    /// Those members of a map whose names start so, each as its name and its value.
    fn named(
        self,
        number: usize,
        map: &Value,
        start: &str,
        encode: fn(&Value) -> Message,
    ) -> Message {
        let members = map
            .entries()
            .iter()
            .filter(|(name, _)| name.starts_with(start));
        members.fold(self, |message, (name, value)| {
            message.with(number, only(1, name.as_str()).with(2, encode(value)))
        })
    }

    /// Their values are YAML, which JSON is.
    fn extensions(self, number: usize, map: &Value) -> Message {
        self.named(number, map, "x-", |value| only(2, value.to_string()))
    }
}

impl AsRef<[u8]> for Message {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

fn only(number: usize, bytes: impl AsRef<[u8]>) -> Message {
    Message::default().with(number, bytes)
}

fn text(value: &Value) -> Message {
    Message(value.text().into())
}

pub(super) fn document(document: &Value) -> Vec<u8> {
    let info = &document["info"];
    let message = only(1, "2.0")
        .with(2, only(1, info["title"].text()).text(2, &info["version"]))
        .with(8, Message::default().named(2, &document["paths"], "", path))
        .with(9, schemas(&document["definitions"]));
    message.0
}

fn path(item: &Value) -> Message {
    Message::default()
        .given(2, &item["get"], operation)
        .given(8, &item["patch"], operation)
}

fn operation(operation: &Value) -> Message {
    let parameter = |parameter: &Value| {
        let query = only(2, "query")
            .text(4, &parameter["name"])
            .text(6, &parameter["type"]);
        only(1, only(2, only(3, query)))
    };
    Message::default()
        .each(7, &operation["consumes"], text)
        .each(8, &operation["parameters"], parameter)
        .extensions(13, operation)
}

fn schemas(by_name: &Value) -> Message {
    Message::default().named(1, by_name, "", schema)
}

fn schema(own: &Value) -> Message {
    let wrapped = |inner: &Value| only(1, schema(inner));
    Message::default()
        .text(1, &own["$ref"])
        .text(2, &own["format"])
        .given(21, &own["additionalProperties"], wrapped)
        .given(22, &own["type"], |name| only(1, name.text()))
        .given(23, &own["items"], wrapped)
        .given(25, &own["properties"], schemas)
        .extensions(31, own)
}
