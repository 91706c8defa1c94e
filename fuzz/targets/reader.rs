//! Any bytes are read or refused, and what is read comes back the same from our YAML and our JSON.
#![no_main]

use fieldlens::{Input, InputName, Scenario, Value, read, to_yaml};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(input) = Input::from_bytes(data, InputName::Input) else {
        return;
    };
    let _ = Scenario::parse(&input);
    let Ok(reading) = read(&input) else { return };
    for object in reading.objects {
        // Under a key, any value is one object, and none is taken for a List.
        let wrapped = Value::Map([("value".into(), object)].into_iter().collect());
        for text in [to_yaml(&wrapped), wrapped.to_string()] {
            match read(&text.as_str().into()) {
                Ok(again) => assert_eq!(again.objects, std::slice::from_ref(&wrapped), "{text}"),
                Err(error) => assert_eq!(error.code, "too-deep", "{error}\n{text}"),
            }
        }
    }
});
