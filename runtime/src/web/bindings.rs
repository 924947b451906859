//! The few browser interfaces in use. web-sys has a transaction's durability only as an unstable
//! API, which every game would have to turn on with a compiler flag.

use js_sys::{Array, Function, Object};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = indexedDB, js_name = open)]
    pub(crate) fn open_database(name: &str, version: u32) -> Result<Request, JsValue>;
    #[wasm_bindgen(js_name = setTimeout)]
    pub(crate) fn set_timeout(callback: &Function, milliseconds: f64) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    pub(crate) fn clear_timeout(timer: &JsValue);
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub(crate) fn steady_milliseconds() -> f64;

    #[derive(Clone)]
    pub(crate) type Target;
    #[wasm_bindgen(method, js_name = addEventListener)]
    pub(crate) fn listen(this: &Target, event: &str, listener: &Function);
    #[wasm_bindgen(method, js_name = removeEventListener)]
    pub(crate) fn unlisten(this: &Target, event: &str, listener: &Function);

    #[wasm_bindgen(extends = Target)]
    #[derive(Clone)]
    pub(crate) type Request;
    #[wasm_bindgen(method, getter)]
    pub(crate) fn result(this: &Request) -> JsValue;

    #[wasm_bindgen(extends = Target)]
    pub(crate) type Connection;
    #[wasm_bindgen(method, js_name = createObjectStore)]
    pub(crate) fn create_table(this: &Connection, name: &str) -> Table;
    #[wasm_bindgen(catch, method)]
    pub(crate) fn transaction(
        this: &Connection,
        tables: &Array,
        mode: &str,
        options: &Object,
    ) -> Result<Transaction, JsValue>;
    #[wasm_bindgen(method)]
    pub(crate) fn close(this: &Connection);

    #[wasm_bindgen(extends = Target)]
    pub(crate) type Transaction;
    #[wasm_bindgen(catch, method, js_name = objectStore)]
    pub(crate) fn table(this: &Transaction, name: &str) -> Result<Table, JsValue>;
    #[wasm_bindgen(catch, method)]
    pub(crate) fn commit(this: &Transaction) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, method)]
    pub(crate) fn abort(this: &Transaction) -> Result<(), JsValue>;

    pub(crate) type Table;
    #[wasm_bindgen(method, js_name = createIndex)]
    pub(crate) fn create_index(this: &Table, name: &str, key_path: &str, options: &Object);
    #[wasm_bindgen(catch, method)]
    pub(crate) fn get(this: &Table, key: &str) -> Result<Request, JsValue>;
    #[wasm_bindgen(catch, method, js_name = getAll)]
    pub(crate) fn get_all(this: &Table) -> Result<Request, JsValue>;
    #[wasm_bindgen(catch, method)]
    pub(crate) fn add(this: &Table, value: &JsValue, key: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, method)]
    pub(crate) fn delete(this: &Table, key: &str) -> Result<(), JsValue>;
}

pub(crate) fn object(properties: &[(&str, JsValue)]) -> Object {
    let object = Object::new();
    for (name, value) in properties {
        let _ = js_sys::Reflect::set(&object, &(*name).into(), value);
    }
    object
}

/// `undefined` if there is none.
pub(crate) fn property(of: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(of, &name.into()).unwrap_or(JsValue::UNDEFINED)
}

/// Empty if there is none.
pub(crate) fn text(of: &JsValue, name: &str) -> String {
    property(of, name).as_string().unwrap_or_default()
}
