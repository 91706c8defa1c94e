//! The server's reply as text, or the repairs of an audit.

use fieldlens_protocol::Query;
use yew::prelude::*;

use crate::editor::Editor;
use crate::host;
use crate::query::{show, use_reply};
use crate::state::Props;
use crate::widgets::{CopyButton, Select, button};

#[component]
pub fn Raw(Props { store }: &Props) -> Html {
    let format = use_state(|| 0);
    let is_script = store.is_audit();
    let (query, name, label) = match (is_script, *format) {
        (true, _) => (Query::Script, "repair.sh", "Repair script"),
        (_, 0) => (Query::Raw { json: false }, "result.yaml", "Raw result"),
        _ => (Query::Raw { json: true }, "result.json", "Raw result"),
    };
    let reply = use_reply::<String>("raw", store.answered(), query);
    show(&reply, |text| {
        let text = AttrValue::from(text.clone());
        let content = text.clone();
        html! {
            <>
                <div class="bar">
                    if !is_script {
                        <Select
                            label="Format"
                            options={vec!["YAML".to_owned(), "JSON".to_owned()]}
                            chosen={*format}
                            disabled=false
                            on_choose={format.setter().to_callback()}
                        />
                    }
                    <CopyButton class="push" label="Copy" text={&text} />
                    { button("", "Download", Callback::from(move |_| host::download(name, &content))) }
                </div>
                <Editor {label} {text} />
            </>
        }
    })
}
