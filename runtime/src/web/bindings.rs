//! The few browser interfaces in use. web-sys has a transaction's durability only as an unstable
//! API, which every game would have to turn on with a compiler flag.

use js_sys::{Array, Function, Object};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = indexedDB, js_name = open)]
    pub(super) fn open_database(name: &str, version: u32) -> Result<Request, JsValue>;
    #[wasm_bindgen(js_name = setTimeout)]
    pub(super) fn set_timeout(callback: &Function, milliseconds: f64) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    pub(super) fn clear_timeout(timer: &JsValue);

    #[derive(Clone)]
    pub(super) type Target;
    #[wasm_bindgen(method, js_name = addEventListener)]
    pub(super) fn listen(this: &Target, event: &str, listener: &Function);
    #[wasm_bindgen(method, js_name = removeEventListener)]
    pub(super) fn unlisten(this: &Target, event: &str, listener: &Function);

    #[wasm_bindgen(extends = Target)]
    #[derive(Clone)]
    pub(super) type Request;
    #[wasm_bindgen(method, getter)]
    pub(super) fn result(this: &Request) -> JsValue;

    #[wasm_bindgen(extends = Target)]
    pub(super) type Connection;
    #[wasm_bindgen(method, js_name = createObjectStore)]
    pub(super) fn create_table(this: &Connection, name: &str) -> Table;
    #[wasm_bindgen(catch, method)]
    pub(super) fn transaction(
        this: &Connection,
        tables: &Array,
        mode: &str,
        options: &Object,
    ) -> Result<Transaction, JsValue>;
    #[wasm_bindgen(method)]
    pub(super) fn close(this: &Connection);

    #[wasm_bindgen(extends = Target)]
    pub(super) type Transaction;
    #[wasm_bindgen(catch, method, js_name = objectStore)]
    pub(super) fn table(this: &Transaction, name: &str) -> Result<Table, JsValue>;
    #[wasm_bindgen(catch, method)]
    pub(super) fn commit(this: &Transaction) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, method)]
    pub(super) fn abort(this: &Transaction) -> Result<(), JsValue>;

    pub(super) type Table;
    #[wasm_bindgen(method, js_name = createIndex)]
    pub(super) fn create_index(this: &Table, name: &str, key_path: &str, options: &Object);
    #[wasm_bindgen(catch, method)]
    pub(super) fn get(this: &Table, key: &str) -> Result<Request, JsValue>;
    #[wasm_bindgen(catch, method, js_name = getAll)]
    pub(super) fn get_all(this: &Table) -> Result<Request, JsValue>;
    #[wasm_bindgen(catch, method)]
    pub(super) fn add(this: &Table, value: &JsValue, key: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, method)]
    pub(super) fn delete(this: &Table, key: &str) -> Result<(), JsValue>;
}

pub(super) fn object(properties: &[(&str, JsValue)]) -> Object {
    let object = Object::new();
    for (name, value) in properties {
        let _ = js_sys::Reflect::set(&object, &(*name).into(), value);
    }
    object
}

/// Reads a property, or gives `undefined` if there is none.
pub(super) fn property(of: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(of, &name.into()).unwrap_or(JsValue::UNDEFINED)
}

/// Reads a property as text, which is empty if there is none.
pub(super) fn text(of: &JsValue, name: &str) -> String {
    property(of, name).as_string().unwrap_or_default()
}
