//! Questions to the worker.

use std::{cell::Cell, pin::Pin, rc::Rc, time::Duration};

use fieldlens_protocol::Query;
use serde::de::DeserializeOwned;
use yew::prelude::*;

use crate::host;

/// Boxed, so that the executor's code is compiled once.
pub fn spawn(task: impl Future<Output = ()> + 'static) {
    let task: Pin<Box<dyn Future<Output = ()>>> = Box::pin(task);
    yew::platform::spawn_local(task);
}

pub async fn pause(milliseconds: u64) {
    yew::platform::time::sleep(Duration::from_millis(milliseconds)).await;
}

/// Nothing if a later query on the channel took this one's place. The empty channel drops none.
pub async fn ask<T: DeserializeOwned>(channel: &str, query: &Query) -> Option<Result<T, String>> {
    let reply = host::text(host::ask(channel, &host::json(query)).await).transpose()?;
    Some(reply.and_then(|json| host::from_json(&json)?))
}

/// The reply to a query about the answer of a revision. The last one stays until the next has come.
#[hook]
pub fn use_reply<T>(
    channel: &'static str,
    revision: u32,
    query: Query,
) -> Option<Rc<Result<T, String>>>
where
    T: DeserializeOwned + 'static,
{
    let reply = use_state(|| None);
    let setter = reply.setter();
    use_effect_with((revision, query), move |(_, query)| {
        let (query, is_wanted) = (query.clone(), Rc::new(Cell::new(true)));
        let is_still_wanted = is_wanted.clone();
        spawn(async move {
            if let Some(reply) = ask(channel, &query).await.filter(|_| is_still_wanted.get()) {
                setter.set(Some(Rc::new(reply)));
            }
        });
        move || is_wanted.set(false)
    });
    (*reply).clone()
}

/// Draws a reply, or why there is none.
pub fn show<T>(reply: &Option<Rc<Result<T, String>>>, draw: impl FnOnce(&T) -> Html) -> Html {
    match reply.as_deref() {
        Some(Ok(value)) => draw(value),
        Some(Err(message)) => crate::widgets::nothing(message),
        None => crate::widgets::nothing("Working…"),
    }
}
