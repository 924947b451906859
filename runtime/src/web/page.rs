//! Timers, and the events of a page that goes out of sight.

use std::time::Duration;

use wasm_bindgen::prelude::*;

use super::bindings::{Target, clear_timeout, property, set_timeout};

/// Calls back once, unless it is dropped first.
pub(super) struct Timer {
    id: JsValue,
    _callback: Closure<dyn Fn()>,
}

impl Timer {
    pub(super) fn new(delay: Duration, callback: impl Fn() + 'static) -> Self {
        // A longer delay would overflow, and fire at once.
        let milliseconds = (delay.as_secs_f64() * 1000.0).ceil().min(i32::MAX.into());
        let callback = Closure::<dyn Fn()>::new(callback);
        let id = set_timeout(callback.as_ref().unchecked_ref(), milliseconds);
        Self { id, _callback: callback }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        clear_timeout(&self.id);
    }
}

/// Calls back whenever the page is hidden or left, until it is dropped. A web worker has no page.
pub struct OnHide(Closure<dyn Fn(JsValue)>);

impl OnHide {
    /// Starts to listen.
    pub fn new(callback: impl Fn() + 'static) -> Self {
        let listener = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| {
            // The target of both events is the document.
            let is_hidden = property(&property(&event, "target"), "hidden").is_truthy();
            if is_hidden || property(&event, "type") == "pagehide" {
                callback();
            }
        });
        events().for_each(|(target, name)| target.listen(name, listener.as_ref().unchecked_ref()));
        Self(listener)
    }
}

impl Drop for OnHide {
    fn drop(&mut self) {
        events().for_each(|(target, name)| target.unlisten(name, self.0.as_ref().unchecked_ref()));
    }
}

fn events() -> impl Iterator<Item = (Target, &'static str)> {
    let events = [("document", "visibilitychange"), ("window", "pagehide")].into_iter();
    let events = events.map(|(target, name)| (property(&js_sys::global(), target), name));
    events.filter(|(target, _)| target.is_object()).map(|(target, name)| (target.into(), name))
}
