//! Connects the page's buttons to a [`Session`].

mod session;

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, HtmlInputElement};

use session::Session;

const BUTTONS: [&str; 10] =
    ["earn", "new", "continue", "earlier", "flush", "save", "load", "delete", "import", "list"];

#[wasm_bindgen(start)]
async fn start() -> Result<(), JsValue> {
    let session = match Session::open().await {
        Ok(session) => Rc::new(Cell::new(Some(session))),
        Err(error) => return log(&format!("{error:?}")),
    };
    for button in BUTTONS {
        let session = session.clone();
        let on_click = Closure::<dyn Fn()>::new(move || {
            wasm_bindgen_futures::spawn_local(press(session.clone(), button));
        });
        let on_click = on_click.into_js_value();
        element(button).add_event_listener_with_callback("click", on_click.unchecked_ref())?;
    }
    log("ready")
}

/// A press counts only once the one before it has ended.
async fn press(idle: Rc<Cell<Option<Session>>>, button: &str) {
    let Some(mut session) = idle.take() else { return };
    let input = |id| element(id).unchecked_into::<HtmlInputElement>();
    let slot = input("slot").value();
    let result = match button {
        "earn" => Ok(session.earn()),
        "new" => Ok(session.new_game()),
        "continue" => session.resume().await,
        "earlier" => session.bring_back().await,
        "flush" => session.flush().await,
        "save" => session.save(&slot, input("screenshot").checked()).await,
        "load" => session.load(&slot).await,
        "delete" => session.delete(&slot).await,
        "import" => session.import(&slot).await,
        _ => session.list().await,
    };
    idle.set(Some(session));
    log(&result.unwrap_or_else(|error| format!("{error:?}"))).unwrap_throw();
}

fn log(line: &str) -> Result<(), JsValue> {
    let item = document().create_element("li")?;
    item.set_text_content(Some(line));
    element("log").append_child(&item).map(drop)
}

fn element(id: &str) -> Element {
    document().get_element_by_id(id).expect_throw("index.html has this ID")
}

fn document() -> Document {
    web_sys::window().and_then(|window| window.document()).expect_throw("this runs in a page")
}
