//! The server's reply as text.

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
    let reply = use_reply::<String>("raw", store.answered(), Query::Raw { json: *format == 1 });
    show(&reply, |text| {
        let text = AttrValue::from(text.clone());
        let (name, content) = (["result.yaml", "result.json"][*format], text.clone());
        html! {
            <>
                <div class="bar">
                    <Select
                        label="Format"
                        options={vec!["YAML".to_owned(), "JSON".to_owned()]}
                        chosen={*format}
                        disabled=false
                        on_choose={format.setter().to_callback()}
                    />
                    <CopyButton class="push" label="Copy" text={&text} />
                    { button("", "Download", Callback::from(move |_| host::download(name, &content))) }
                </div>
                <Editor label="Raw result" {text} />
            </>
        }
    })
}
