//! Lets a page run the Bevy example's frames, and type into its script.

use bevy_app::App;
use hollow::Script;
use hollow::save::{Game, Thing};
use savewright::Store;
use savewright_bevy::{SavePlugin, SaveStatus};
use wasm_bindgen::prelude::*;

/// The running app.
#[wasm_bindgen]
pub struct Hollow(App);

#[wasm_bindgen]
impl Hollow {
    /// Starts at the menu.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        let mut app = hollow::app(Store::for_game("Savewright", "Hollow")?);
        app.add_plugins(SavePlugin::<Game, Thing>::part().autosave_on_exit());
        Ok(Self(app))
    }

    /// Adds words to the script.
    pub fn say(&mut self, words: &str) {
        let mut script = self.0.world_mut().resource_mut::<Script>();
        script.words.extend(words.split_whitespace().map(String::from));
        script.is_over = false;
    }

    /// Runs a frame. Once the script is played and saved, it gives what the game has shown.
    pub fn update(&mut self) -> Option<String> {
        self.0.update();
        let is_saving = self.0.world().resource::<SaveStatus>().is_saving();
        let script = self.0.world_mut().resource_mut::<Script>().into_inner();
        (script.is_over && !is_saving).then(|| {
            Vec::from_iter(script.lines.drain(..).chain(script.complaints.drain(..))).join("\n")
        })
    }
}
