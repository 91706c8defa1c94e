//! What would happen, and what to do about it.

use std::rc::Rc;

use fieldlens_protocol::{Advice, Answer, Document, Problem, Query, Remedy, Spot, Tag, Tone};
use yew::prelude::*;

use crate::host;
use crate::overview::run_strip;
use crate::query::{ask, spawn};
use crate::state::{Reveal, Store};
use crate::widgets::{CopyButton, button, pane_name, prose, spot_button, tag, tone_class};

/// No message names more managers than this.
const MAX_NAMED: usize = 8;
const OVERTAKEN: &str =
    "The fix was not made, since the text or the step changed before it was ready.";

pub fn verdict(store: &Store) -> Html {
    let problem = store.view.problem.as_ref();
    html! {
        <>
            if let Some(problem) = problem { { unreadable(store, problem) } }
            if let Some((answer, _)) = &store.answer {
                if let Some(whole) = answer.overview.as_ref().filter(|whole| whole.rows.is_empty()) {
                    { run_strip(store, whole) }
                }
                { answered(store, answer, problem.is_some()) }
            } else if problem.is_none() && !store.is_behind() {
                { invitation() }
            }
        </>
    }
}

fn invitation() -> Html {
    html! {
        <section class="card verdict" aria-label="Verdict">
            <h2>{ "Paste something to begin" }</h2>
            <p><b>{ "A live object" }</b>{ " shows who owns each field, and a dump of many is audited." }</p>
            <p><b>{ "A config" }</b>{ " beside it shows what the API server would do with it, and why." }</p>
            <p><b>{ "A whole chart" }</b>{ " is rehearsed as Helm, Argo CD, Flux or kubectl deploys it." }</p>
            <p><b>{ "A CRD" }</b>{ " on its own is checked for lists that will not merge as meant." }</p>
        </section>
    }
}

fn unreadable(store: &Store, problem: &Problem) -> Html {
    let Problem {
        step, pane, span, ..
    } = *problem;
    let is_here = step == store.step;
    let op = store.document.steps.get(step).unwrap_or(store.write()).op;
    let name = if problem.is_in_options {
        "options"
    } else {
        pane_name(pane, op)
    };
    let title = format!(
        "Cannot use the {name}{}",
        if is_here {
            String::new()
        } else {
            format!(" of step {}", step + 1)
        }
    );
    let go = store.on(move |state| {
        state.go_to(step);
        let spots = span.map(|span| Spot { pane, span }).into_iter().collect();
        state.reveal = Rc::new(Reveal {
            spots,
            takes_focus: true.into(),
        });
    });
    html! {
        <section class="card problem warning" aria-label="Problem with the input">
            <div class="bar" role="status">
                <h2>{ title }</h2>
                if let Some(span) = span {
                    { button("quiet push", &format!("Go to line {}", span.line), go) }
                } else if !is_here {
                    { button("quiet push", &format!("Go to step {}", step + 1), go) }
                }
            </div>
            <p>{ prose(&problem.message) }</p>
        </section>
    }
}

fn answered(store: &Store, answer: &Answer, is_stale: bool) -> Html {
    let class = classes!(
        "card",
        "verdict",
        tone_class(answer.tone),
        is_stale.then_some("stale")
    );
    html! {
        <section {class} aria-label="Verdict" tabindex="0">
            <div role="status">
                if is_stale { <span class="pill">{ "Stale: the last answer" }</span>{ " " } }
                <h2>{ &answer.title }</h2>
                <span class="muted">{ &answer.detail }</span>
            </div>
            if !answer.findings.is_empty() {
                <ul>{ for answer.findings.iter().enumerate().map(|(index, advice)| finding(store, index, advice, is_stale)) }</ul>
            }
            if answer.more_findings > 0 {
                <p class="muted">{ format!("And {} more, which will show as these are mended.", answer.more_findings) }</p>
            }
            { for answer.caveats.iter().map(|caveat| html! { <p class="muted">{ prose(caveat) }</p> }) }
            if !answer.server_message.is_empty() {
                <details><summary>{ "The API server's message" }</summary><pre>{ &answer.server_message }</pre></details>
            }
        </section>
    }
}

fn finding(store: &Store, index: usize, advice: &Advice, is_stale: bool) -> Html {
    let severity = ["Error", "Warning", "Note", "Note"][advice.tone as usize];
    let fix = |(number, remedy): (usize, &Remedy)| {
        let class = (number == 0 && advice.tone == Tone::Error).then_some("primary");
        let onclick = apply_fix(store, Query::Fix(index, number), &remedy.title);
        html! { <button type="button" {class} disabled={is_stale || store.mode.is_read_only} {onclick}>{ prose(&remedy.title) }</button> }
    };
    let commands = advice
        .fixes
        .iter()
        .filter_map(|remedy| Some((&remedy.title, remedy.command.as_ref()?)));
    html! {
        <li class="finding" data-code={advice.code.clone()}>
            <div class="bar">
                <span class={classes!("pill", tone_class(advice.tone))} title={advice.code.clone()}>{ severity }</span>
                <code class="path">{ if advice.path.is_empty() { &advice.code } else { &advice.path } }</code>
                if !is_stale { <span class="push">{ for advice.spots.iter().map(|spot| spot_button(store, *spot)) }</span> }
            </div>
            <p>{ naming(&advice.message, &advice.managers[..advice.managers.len().min(MAX_NAMED)]) }</p>
            if !advice.fixes.is_empty() { <div class="bar fixes">{ for advice.fixes.iter().enumerate().map(fix) }</div> }
            { for commands.map(|(title, command)| html! {
                <details>
                    <summary>{ "As a kubectl command: " }{ prose(title) }</summary>
                    <div class="command"><pre>{ command }</pre><CopyButton label="Copy command" text={command.clone()} /></div>
                </details>
            }) }
        </li>
    }
}

/// A message, with each manager's colour beside its name.
fn naming(message: &str, managers: &[Tag]) -> Html {
    let Some((manager, others)) = managers.split_first() else {
        return prose(message);
    };
    let quoted = format!("\"{}\"", manager.name);
    let parts = message.split(&quoted).enumerate().map(|(index, part)| {
        html! { <>if index > 0 { <b>{ tag(manager) }</b> }{ naming(part, others) }</> }
    });
    parts.collect()
}

fn apply_fix(store: &Store, query: Query, title: &str) -> Callback<MouseEvent> {
    let (store, done) = (store.clone(), format!("Done: {title}"));
    Callback::from(move |_| {
        let (store, query, done) = (store.clone(), query.clone(), done.clone());
        store.clone().update(move |state| {
            // The second half of a double click, or a fix of an answer that is being replaced.
            if !state.is_fixing && state.revision == store.answered() {
                state.is_fixing = true;
                spawn(make_fix(store, query, done));
            }
        });
    })
}

async fn make_fix(store: Store, query: Query, done: String) {
    let reply = ask::<(Document, usize)>("", &query).await;
    let (opened, answered) = (store.opened, store.answered());
    store.update(move |state| {
        if state.opened != opened {
            return;
        }
        state.is_fixing = false;
        match reply {
            // A fix holds whole texts, so one for an older revision would undo what was typed since.
            _ if state.revision != answered => state.notice = Some(OVERTAKEN.into()),
            Some(Ok((document, step))) => {
                state.take_fix(&document, step);
                host::focus_soon("#answer");
                state.announce(done);
            }
            Some(Err(message)) => state.notice = Some(message),
            None => {}
        }
    });
}
