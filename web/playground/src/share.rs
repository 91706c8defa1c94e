//! Links, reports, scenario files and snippets for embedding.

use std::rc::Rc;

use fieldlens_protocol::{Query, Shared};
use yew::prelude::*;

use crate::host;
use crate::query::{ask, pause, show, spawn};
use crate::state::{Dialog, Origin, Props, State, Store, Tab};
use crate::widgets::{CopyButton, Select, button, checkbox, prose};

/// Some chat tools and trackers cut a link that is longer.
const LONG_LINK: usize = 8000;
const THEMES: [&str; 3] = ["", "light", "dark"];

struct Handout {
    shared: Shared,
    /// The fragment that holds the document, or why there can be none.
    fragment: Result<String, String>,
}

/// The document in every form that can be handed on, prepared once it has been left alone for a
/// while.
#[hook]
fn use_handout(store: &Store, redact: bool, delay: u64) -> Option<Rc<Result<Handout, String>>> {
    let (handout, wanted) = (use_state(|| None), use_mut_ref(|| None));
    let (store, setter) = (store.clone(), handout.setter());
    let key = (store.revision, store.tab, redact);
    use_effect_with(key, move |_| {
        wanted.replace(Some(key));
        spawn(async move {
            pause(delay).await;
            if *wanted.borrow() != Some(key) {
                return;
            }
            let query = Query::Share {
                document: (*store.document).clone(),
                step: store.step,
                redact,
            };
            let handout = match ask::<Shared>("share", &query).await {
                Some(Ok(shared)) => {
                    let fragment = host::text(
                        host::pack_link(&store.saved(&shared.document), shared.document.version())
                            .await,
                    );
                    Ok(Handout {
                        fragment: fragment.map(Option::unwrap_or_default),
                        shared,
                    })
                }
                Some(Err(message)) => Err(message),
                None => return,
            };
            setter.set(Some((key, Rc::new(handout))));
        });
    });
    // Never one of another key: it could hold the secrets that the user has just asked to have
    // redacted.
    (*handout)
        .clone()
        .filter(|(made_for, _)| *made_for == key)
        .map(|(_, handout)| handout)
}

fn example(state: &State) -> Option<&str> {
    let Some(Origin::Example(id)) = &state.origin else {
        return None;
    };
    // An example's address cannot name one of its objects.
    state.document.pick.is_empty().then_some(id)
}

/// The address of this state. An example that has not been edited goes by its name.
fn address(
    state: &State,
    handout: &Handout,
    mut parameters: Vec<String>,
) -> Result<String, String> {
    let fragment = match example(state) {
        Some(id) => {
            parameters.extend([format!("example={id}"), format!("step={}", state.step + 1)]);
            parameters.extend(
                (state.tab != Tab::Ownership).then(|| format!("view={}", state.tab.name())),
            );
            String::new()
        }
        None => format!("#{}", handout.fragment.clone()?),
    };
    let query = if parameters.is_empty() {
        String::new()
    } else {
        format!("?{}", parameters.join("&"))
    };
    Ok(format!("{}{query}{fragment}", host::base_url()))
}

#[component]
pub fn FullPageLink(Props { store }: &Props) -> Html {
    let handout = use_handout(store, true, 200);
    let href = handout
        .as_deref()
        .and_then(|handout| address(store, handout.as_ref().ok()?, Vec::new()).ok());
    html! { <a class="push" {href} target="_blank" rel="noopener">{ "Open in the playground ↗" }</a> }
}

#[component]
pub fn Share(Props { store }: &Props) -> Html {
    let (redact, theme, is_read_only) = (use_state(|| true), use_state(|| 0), use_state(|| false));
    let handout = use_handout(store, *redact, 0);
    let is_embed = store.dialog == Some(Dialog::Embed);
    html! {
        <>
            <div class="bar">
                { checkbox("Redact Secret values", *redact, false, redact.setter().to_callback()) }
                if is_embed {
                    { checkbox("Read-only", *is_read_only, false, is_read_only.setter().to_callback()) }
                    <Select
                        label="Theme"
                        options={["The reader's theme", "Light", "Dark"].map(String::from).to_vec()}
                        chosen={*theme}
                        disabled=false
                        on_choose={theme.setter().to_callback()}
                    />
                }
            </div>
            { show(&handout, |handout| html! {
                <>
                    <p class="muted redaction">{ prose(&handout.shared.note) }</p>
                    { if is_embed { snippets(store, handout, THEMES[*theme], *is_read_only) } else { ways(store, handout) } }
                </>
            }) }
        </>
    }
}

fn ways(store: &Store, handout: &Handout) -> Html {
    let link = address(store, handout, Vec::new());
    let Shared {
        scenario, report, ..
    } = &handout.shared;
    let report = match &link {
        Ok(link) if link.len() <= LONG_LINK => format!("{report}\n[Open in fieldlens](<{link}>)\n"),
        _ => report.clone(),
    };
    let scenario = scenario.clone();
    let link = match link {
        Ok(link) => html! {
            <>
                <div class="bar">
                    <input class="link" aria-label="Link" readonly=true value={link.clone()} />
                    <CopyButton class="primary" label="Copy link" text={link.clone()} />
                </div>
                <p class="muted">
                    { "Whoever has the link can read all the inputs. They are in the link itself, and no server sees them." }
                    if link.len() > LONG_LINK {
                        { format!(" It is {} KB long, which some chat tools cut short; a scenario file is safer.", link.len() / 1000) }
                    }
                </p>
            </>
        },
        Err(message) => html! { <p role="alert">{ message }</p> },
    };
    html! {
        <>
            { link }
            <div class="bar">
                <CopyButton label="Copy as a Markdown report" text={report} />
                { button("", "Download as a scenario file", Callback::from(move |_| host::download("scenario.yaml", &scenario))) }
            </div>
        </>
    }
}

fn attribute(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('"', "&quot;")
        .replace('<', "&lt;")
}

fn snippets(state: &State, handout: &Handout, theme: &str, is_read_only: bool) -> Html {
    let mut attributes: String = example(state)
        .map(|id| format!(" example=\"{id}\""))
        .unwrap_or_default();
    let mut parameters = vec!["embed=1".to_owned()];
    attributes += &format!(" view=\"{}\"", state.tab.name());
    if state.document.steps.len() > 1 {
        attributes += &format!(" step=\"{}\"", state.step + 1);
    }
    if !theme.is_empty() {
        attributes += &format!(" theme=\"{theme}\"");
        parameters.push(format!("theme={theme}"));
    }
    if is_read_only {
        attributes += " readonly";
        parameters.push("readonly=1".into());
    }
    let inside = match example(state) {
        Some(_) => String::new(),
        None => format!(
            "\n<script type=\"text/yaml\">\n{}</script>\n",
            handout.shared.inline
        ),
    };
    let element = format!(
        "<script type=\"module\" \
         src=\"{}embed.js\"></script>\n<fieldlens-playground{attributes}>{inside}</\
         fieldlens-playground>",
        attribute(&host::base_url())
    );
    let frame = address(state, handout, parameters).map(|source| {
        let style = "width: 100%; height: 760px; border: 0";
        format!(
            "<iframe src=\"{}\" title=\"fieldlens\" loading=\"lazy\" style=\"{style}\"></iframe>",
            attribute(&source)
        )
    });
    let snippet = |label: &'static str,
                   about: &str,
                   action: &'static str,
                   rows: &'static str,
                   text: String| {
        html! {
            <>
                <div class="bar">
                    <h3>{ label }</h3><span class="muted">{ about }</span>
                    <CopyButton class="push" label={action} text={text.clone()} />
                </div>
                <textarea aria-label={label} readonly=true {rows} value={text} />
            </>
        }
    };
    html! {
        <>
            // The page that is all in one file has no embed.js beside it.
            if host::base_url().ends_with('/') {
                { snippet("Element", "sizes itself, and loads when scrolled into view", "Copy element", "7", element) }
            }
            { match frame {
                Ok(frame) => snippet("Plain iframe", "needs no script", "Copy iframe", "4", frame),
                Err(message) => html! { <p role="alert">{ message }</p> },
            } }
        </>
    }
}
