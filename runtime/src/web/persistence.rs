//! Asks the browser not to delete the site's data when it runs short of room, or after idle days.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::bindings::property;
use crate::{Path, Warning, WarningKind, Warnings};

/// Whether there is a refusal that the game has not been told of.
#[derive(Clone, Default)]
pub(super) struct Refusal(Rc<Cell<bool>>);

impl Refusal {
    /// Asks for persistent storage. It does not wait, since Firefox asks the player. A worker can
    /// only look.
    pub(super) fn ask() -> Self {
        let refusal = Self::default();
        let shared = refusal.clone();
        wasm_bindgen_futures::spawn_local(async move {
            shared.0.set(!(call("persist").await || is_persistent().await));
        });
        refusal
    }

    /// Warns once.
    pub(super) fn tell(&self, warnings: &mut Warnings) {
        let message = "the browser has not granted persistent storage, and may delete the saves; \
                       offer the player a file to keep";
        let (kind, path) = (WarningKind::NotPersistent, Path::default());
        warnings.add(self.0.take().then(|| Warning { kind, path, message: message.into() }));
    }
}

pub(super) async fn is_persistent() -> bool {
    call("persisted").await
}

/// Calls a method of `navigator.storage`, which a page that is not served securely lacks.
async fn call(method: &str) -> bool {
    let storage = property(&property(&js_sys::global(), "navigator"), "storage");
    let called =
        property(&storage, method).dyn_into::<Function>().and_then(|own| own.call0(&storage));
    let Ok(promise) = called.and_then(JsCast::dyn_into::<Promise>) else { return false };
    JsFuture::from(promise).await.is_ok_and(|answer: JsValue| answer.is_truthy())
}
