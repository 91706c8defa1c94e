//! A CodeMirror editor as a component.

use std::{cell::RefCell, rc::Rc};

use fieldlens_protocol::Span;
use yew::prelude::*;

use crate::host::{self, CodeMirror, Listener};

#[derive(PartialEq, Properties)]
pub struct EditorProps {
    pub label: &'static str,
    pub text: AttrValue,
    /// Shown while there is no text.
    #[prop_or_default]
    pub hint: &'static str,
    /// With none, the text is read-only.
    #[prop_or_default]
    pub on_change: Option<Callback<String>>,
    /// As JSON. With none, the old marks follow the text until new ones come.
    #[prop_or_default]
    pub marks: Option<AttrValue>,
    #[prop_or_default]
    pub reveal: Revealed,
}

/// A place to highlight. Each request is a new one, even for the same place.
#[derive(Clone, Default)]
pub struct Revealed {
    pub request: Option<Rc<crate::state::Reveal>>,
    pub span: Option<Span>,
}

impl PartialEq for Revealed {
    fn eq(&self, other: &Revealed) -> bool {
        self.request.as_ref().map(Rc::as_ptr) == other.request.as_ref().map(Rc::as_ptr)
    }
}

#[derive(Default)]
pub struct Editor {
    node: NodeRef,
    mounted: Option<(CodeMirror, Listener)>,
    /// What CodeMirror holds, so that text which came from it is not sent back.
    text: Rc<RefCell<String>>,
}

impl Editor {
    fn sync(&self, props: &EditorProps, old: Option<&EditorProps>) {
        let Some((editor, _)) = &self.mounted else {
            return;
        };
        let settings = |props: &EditorProps| (props.label, props.hint, props.on_change.is_none());
        if old.map(settings) != Some(settings(props)) {
            editor.configure(props.label, props.hint, props.on_change.is_none());
        }
        let is_new_text =
            old.is_none_or(|old| old.text != props.text && *self.text.borrow() != *props.text);
        if is_new_text {
            self.text.replace(props.text.to_string());
            editor.set_text(&props.text);
        }
        if let Some(marks) = props
            .marks
            .as_ref()
            .filter(|_| is_new_text || old.is_none_or(|old| old.marks != props.marks))
        {
            editor.set_marks(marks);
        }
        if old.is_none_or(|old| old.reveal != props.reveal) {
            let takes_focus = props
                .reveal
                .request
                .as_ref()
                .is_some_and(|request| request.takes_focus.get());
            editor.reveal(&host::json(&props.reveal.span), takes_focus);
            // An editor that is made later, for another step, must not take the focus again.
            props
                .reveal
                .request
                .iter()
                .filter(|_| props.reveal.span.is_some())
                .for_each(|request| request.takes_focus.set(false));
        }
    }
}

impl Component for Editor {
    /// What has been typed.
    type Message = String;
    type Properties = EditorProps;

    fn create(_: &Context<Editor>) -> Editor {
        Editor::default()
    }

    fn update(&mut self, context: &Context<Editor>, text: String) -> bool {
        if let Some(on_change) = &context.props().on_change {
            on_change.emit(text);
        }
        false
    }

    fn changed(&mut self, context: &Context<Editor>, old: &EditorProps) -> bool {
        self.sync(context.props(), Some(old));
        false
    }

    fn view(&self, _: &Context<Editor>) -> Html {
        html! { <div class="editor" ref={&self.node} /> }
    }

    fn rendered(&mut self, context: &Context<Editor>, _: bool) {
        let Some(parent) = self.node.cast().filter(|_| self.mounted.is_none()) else {
            return;
        };
        let (link, held) = (context.link().clone(), self.text.clone());
        let on_change = Listener::new(move |text: String| {
            held.replace(text.clone());
            link.send_message(text);
        });
        self.mounted = Some((host::create_editor(&parent, &on_change), on_change));
        self.sync(context.props(), None);
    }

    fn destroy(&mut self, _: &Context<Editor>) {
        if let Some((editor, _)) = self.mounted.take() {
            editor.destroy();
        }
    }
}
