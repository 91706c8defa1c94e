//! The native contender of `make bench`: JSON text in and JSON text out, with the schema loaded.
//!
//! Usage: `bench FOLDER [REPEATS]`, where the folder has live.json, config.json and perhaps
//! schema.json. A fixed number of repeats suits a profiler; without one, it runs for a quarter of a
//! second.

use std::{error::Error, fs, path::PathBuf, time::Instant};

use fieldlens::{Method, Request, Schema};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let folder = PathBuf::from(arguments.next().ok_or("usage: bench FOLDER [REPEATS]")?);
    let repeats: Option<usize> = arguments.next().map(|count| count.parse()).transpose()?;
    let read = |name| fs::read_to_string(folder.join(name));

    let mut request = Request::new(Method::Apply, read("config.json")?);
    request.live = Some(read("live.json")?.into());
    request.schema = read("schema.json")
        .ok()
        .map(|text| Schema::load([text.into()]))
        .transpose()?;
    request.options.manager = Some("owner".into());

    let (mut times, mut text, start) = (Vec::new(), String::new(), Instant::now());
    while repeats.map_or(
        times.len() < 5 || start.elapsed().as_millis() < 250,
        |repeats| times.len() < repeats.max(1),
    ) {
        let before = Instant::now();
        text = request.run()?.result?.to_string();
        times.push(before.elapsed().as_nanos());
    }
    times.sort_unstable();
    println!(
        r#"{{"nanoseconds":{},"result":{text}}}"#,
        times[times.len() / 2]
    );
    Ok(())
}
