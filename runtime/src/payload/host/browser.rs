//! What a browser has in place of std's clocks, log and random keys.

use std::time::Duration;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    pub(super) fn log(line: &str);
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn steady_milliseconds() -> f64;
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_random(bytes: &js_sys::Uint8Array);
}

pub(super) fn unix_time() -> Duration {
    Duration::from_millis(js_sys::Date::now() as u64)
}

pub(super) fn steady_time() -> Option<Duration> {
    Duration::try_from_secs_f64(steady_milliseconds() / 1000.0).ok()
}

pub(super) fn entropy() -> impl std::hash::Hash + Copy {
    let (array, mut bytes) = (js_sys::Uint8Array::new_with_length(16), [0; 16]);
    fill_random(&array);
    array.copy_to(&mut bytes);
    bytes
}
