//! The example of docs/reference/browser.md.

use rpg::save::Game;

async fn play(game: Game, in_combat: bool) -> Result<(), savewright::Error> {
    let store = savewright::web::Store::open("Title").await?;
    let mut slot = store.slot::<Game>("Chapter 1").await?;
    slot.save(&game).await?;
    let game = slot.load().await?.value;

    let mut autosave = slot.autosave(savewright::AutosaveOptions::new());
    autosave.request();
    autosave.tick(!in_combat, || &game);
    Ok(())
}

fn main() {
    wasm_bindgen_futures::spawn_local(async { play(Game::default(), false).await.unwrap() });
}
