//! `matches`, `find` and `findAll`.

use super::{Answer, Call, F, Fault, Meter, Val, texts};
use crate::schema::{Pattern, pattern_fault};

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], meter: &mut Meter) -> Answer<'a> {
    let (F::Matches | F::Find | F::FindAll, [Val::String(text), Val::String(source), rest @ ..]) =
        (call.function, operands)
    else {
        return Ok(None);
    };
    let (states, fresh) = (states(source), Pattern::new(source.clone()));
    if call.pattern.is_none() {
        meter.work(states.saturating_mul(16))?;
        if let Some(fault) = pattern_fault(source) {
            let is_cels_own = call.function == F::Matches;
            return Err(if is_cels_own {
                fault
            } else {
                format!("Illegal regex: {fault}")
            }
            .into());
        }
    }
    // Few of a pattern's states are alive at once, as a rule.
    let pass = text.len().saturating_mul(states) / 8;
    meter.work(pass)?;
    let pattern = call.pattern.as_ref().unwrap_or(&fresh);
    let regex = pattern.regex_for(text).ok_or(Fault::Unknown)?;
    let limit = match (call.function, rest) {
        (F::Matches, _) => return Ok(Some(Val::Bool(regex.is_match(text)))),
        (F::Find, _) => {
            return Ok(Some(Val::text(
                regex.find(text).map_or("", |one| one.as_str()),
            )));
        }
        (_, [Val::Int(limit @ 0..)]) => usize::try_from(*limit).unwrap_or(usize::MAX),
        (_, [] | [Val::Int(_)]) => usize::MAX,
        _ => return Ok(None),
    };
    let mut found = Vec::new();
    for one in regex.find_iter(text).take(limit) {
        // Each search may read to the end of the text.
        meter.work(pass / 16)?;
        found.push(one.as_str());
    }
    texts(&mut found.into_iter(), meter).map(Some)
}

/// About how large the compiled pattern is. A count repeats what stands before it, and Go refuses
/// more than a thousand copies.
fn states(source: &str) -> usize {
    let counts = source.split('{').skip(1).filter_map(|after| {
        let count = after
            .split('}')
            .next()?
            .rsplit(',')
            .find(|one| !one.is_empty())?;
        count.parse::<usize>().ok()
    });
    let copies = counts.fold(1, |product: usize, count| {
        (product * count.clamp(1, 1000)).min(1000)
    });
    source.len().saturating_mul(copies.div_ceil(16))
}
