//! A scenario file, step by step, as the command line shows it.

use serde::Serialize;

use super::round::of_one_among_many;
use super::{Played, Round, Scenario, Step};
use crate::batch::{Presentation, Presenter, Sources, Written};
use crate::manifests::{File, Input, InputError, InputName, Manifest, Schema};
use crate::redact::{is_hidden, may_hold_secret};
use crate::release::Release;
use crate::request::Kubernetes;
use crate::server::WriteEffect;
use crate::value::Value;

/// The answer for one file.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Replayed {
    title: String,
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    kubernetes: Release,
    steps: Vec<ReplayedStep>,
}

/// The answer for one step. What its file leaves out is empty.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct ReplayedStep {
    op: String,
    manager: String,
    note: String,
    result: Written,
}

/// Findings have no places, since a step's inputs are texts within the file. What `kubernetes`
/// says outranks the file.
pub fn replay_file(
    file: &File,
    kubernetes: Kubernetes,
    presentation: Presentation,
) -> Result<Replayed, InputError> {
    let in_file = |error| InputError {
        file: Some(file.name.clone()),
        ..error
    };
    let scenario = Scenario::parse(&file.input);
    let files: Vec<File> = scenario.iter().flat_map(inputs).collect();
    let presenter = Presenter::new(Some(presentation), &files);
    let fail = |error| presenter.failure(in_file(error), [file]);
    let mut scenario = scenario.map_err(fail)?;
    scenario.kubernetes = scenario.kubernetes.overridden(kubernetes);
    let release = scenario.kubernetes.release().map_err(fail)?;

    let load = &mut |inputs: &[Input]| Schema::load(inputs.to_vec());
    let as_written = first_object(&file.input)
        .map(|file| file.value["steps"].clone())
        .unwrap_or_default();
    let mut steps = Vec::new();
    let results: Vec<_> = if scenario.is_on_cluster() {
        let rounds = scenario.steps.iter().zip(scenario.rounds(load, &|_| true));
        rounds
            .map(|(step, round)| present_round(&presenter, step, round))
            .collect()
    } else {
        let played = scenario.steps.iter().zip(scenario.walk(load, &|_| true));
        played
            .map(|(step, played)| present(&presenter, step, played))
            .collect()
    };
    for (index, (step, result)) in scenario.steps.iter().zip(results).enumerate() {
        let result = result.map_err(|error| {
            let place = error
                .line
                .map(|line| format!(" (line {line} of that {})", error.input.as_str()));
            let message = format!(
                "In step {}: {}{}",
                index + 1,
                error.message,
                place.unwrap_or_default()
            );
            fail(InputError {
                message,
                ..error.at(None)
            })
        })?;
        let op = as_written.items().get(index).unwrap_or(&Value::Null)["op"]
            .text()
            .into();
        let tool = step.deploy.as_ref().map(|deploy| deploy.tool.word().into());
        let manager = tool
            .or_else(|| step.options.manager.clone())
            .unwrap_or_default();
        steps.push(ReplayedStep {
            op,
            manager,
            note: presenter.prose(&step.note),
            result,
        });
    }
    Ok(Replayed {
        title: presenter.prose(&scenario.title),
        kubernetes: release,
        steps,
    })
}

/// A patch names no kind, and would pass for a Secret's. It is one only if another input has a
/// Secret.
fn inputs(scenario: &Scenario) -> Vec<File> {
    let (patches, whole): (Vec<&Step>, Vec<&Step>) =
        scenario.steps.iter().partition(|step| is_partial(step));
    let mut inputs: Vec<&Input> = whole
        .iter()
        .map(|step| &step.body)
        .chain(&scenario.live)
        .collect();
    inputs.extend(
        whole
            .iter()
            .filter_map(|step| step.deploy.as_ref()?.previous.as_ref()),
    );
    let has_secret = |input: &&Input| match input {
        Input::Text(text) => may_hold_secret(text),
        Input::Value(value) => is_hidden(value, &[], value),
    };
    if inputs.iter().any(has_secret) {
        inputs.extend(patches.iter().map(|step| &step.body));
    }
    inputs
        .into_iter()
        .map(|input| File::new("", input.clone()))
        .collect()
}

fn is_partial(step: &Step) -> bool {
    step.edits
        || step
            .method
            .is_some_and(|method| method.body_name() == InputName::Patch)
}

fn first_object(input: &Input) -> Option<Manifest> {
    Manifest::objects(input, InputName::Live)
        .ok()?
        .into_iter()
        .next()
}

fn present(presenter: &Presenter, step: &Step, played: Played) -> Result<Written, InputError> {
    let explained = played
        .result
        .map_err(|error| presenter.in_text(error, &step.body))?;
    // A step that only changes the schema reads the object, and is not refused if there is none
    // yet.
    if step.method.is_none() && explained.result.is_err() {
        return Ok(Written {
            effect: Some(WriteEffect::Unchanged),
            ..Written::default()
        });
    }
    let (live, body) = (
        played.live.as_ref().and_then(first_object),
        first_object(&step.body).filter(|_| !is_partial(step)),
    );
    let sources = Sources {
        body: body.as_ref(),
        live: live.as_ref(),
        schema: None,
    };
    Ok(presenter.written(explained, live.as_ref().map(|live| &live.value), sources))
}

/// Each object is masked on its own, since what is secret in an answer depends on its object.
fn present_round(presenter: &Presenter, step: &Step, round: Round) -> Result<Written, InputError> {
    let in_body = |error| presenter.in_text(error, &step.body);
    let run = round.result.clone().map_err(in_body)?;
    if let Some(only) = run.only_write() {
        return present(presenter, step, only.played.clone());
    }
    let sum = round.summed_up().map_err(in_body)?;
    let mut all = Written {
        effect: Some(sum.effect),
        text: sum
            .result
            .as_ref()
            .ok()
            .and_then(|objects| presenter.text(objects)),
        findings: presenter.findings(run.findings, Sources::default()),
        ..Written::default()
    };
    for turn in run.turns {
        let mut explained = turn.played.result?;
        let findings = explained.findings.into_iter();
        explained.findings = findings
            .map(|finding| of_one_among_many(&turn.key, finding))
            .collect();
        let bare = |object: Manifest| Manifest::of_value(object.value, object.name);
        let body = turn.body.map(bare);
        let live = turn.played.live.as_ref().and_then(first_object).map(bare);
        let sources = Sources {
            body: body.as_ref(),
            live: live.as_ref(),
            schema: None,
        };
        let written = presenter.written(explained, live.as_ref().map(|live| &live.value), sources);
        all.status = all.status.or(written.status);
        all.findings.extend(written.findings);
    }
    all.status = all.status.or(sum.result.err());
    Ok(all)
}
