//! The game and its saves. Each action returns a line for the page's log.

use std::time::Duration;

use rpg::save::Game;
use savewright::web::{Autosave, Slot, Store};
use savewright::{AutosaveOptions, Error, Header, Loaded, Saved, Warning};

const VERSION_1_SAVE: &[u8] = include_bytes!("../../../rpg/saves/v1.sav");

pub struct Session {
    game: Game,
    store: Store,
    autosave: Autosave<Game>,
    /// The slot last used. Keeping its handle tells us when another tab has saved there.
    slot: Slot<Game>,
}

impl Session {
    pub async fn open() -> Result<Self, Error> {
        let store = Store::open("RPG example").await?;
        let autosave = store.autosave(AutosaveOptions::new().min_interval(Duration::from_secs(60)));
        Ok(Self { game: Game::default(), slot: store.slot("quick").await?, store, autosave })
    }

    pub fn earn(&mut self) -> String {
        self.game.player.wallet.gold += 1;
        self.autosave.save(&self.game);
        format!("{} gold", self.game.player.wallet.gold)
    }

    pub fn new_game(&mut self) -> String {
        self.game = Game::default();
        self.autosave.new_game();
        "new game".into()
    }

    pub async fn resume(&mut self) -> Result<String, Error> {
        let loaded = self.autosave.load_latest().await?;
        Ok(self.enter(loaded))
    }

    pub async fn bring_back(&mut self) -> Result<String, Error> {
        let earlier = self.store.list_superseded::<Game>().await?;
        let Some((kept, _)) = earlier.first() else { return Ok("there is none".into()) };
        let loaded = self.autosave.load_kept(kept).await?;
        Ok(self.enter(loaded))
    }

    pub async fn flush(&mut self) -> Result<String, Error> {
        self.autosave.flush(Duration::from_secs(20)).await?;
        Ok(format!("flushed after {} writes", self.autosave.outcomes().len()))
    }

    pub async fn save(&mut self, name: &str, with_screenshot: bool) -> Result<String, Error> {
        self.choose(name).await?;
        if let Some(playthrough) = self.autosave.playthrough() {
            self.slot.follow(playthrough);
        }
        match with_screenshot {
            true => self.slot.attach("screenshot", noise(1_000_000)),
            false => self.slot.detach("screenshot"),
        }
        let Saved { header, warnings, .. } = self.slot.save(&self.game).await?;
        let Header { generation, saved_at, revision, .. } = header;
        Ok(format!("saved generation {generation} at {saved_at} as {revision}{}", told(&warnings)))
    }

    pub async fn load(&mut self, name: &str) -> Result<String, Error> {
        self.choose(name).await?;
        let loaded = self.slot.load().await?;
        self.autosave.follow(self.slot.playthrough().cloned().unwrap_or_default());
        Ok(self.enter(loaded))
    }

    pub async fn delete(&self, name: &str) -> Result<String, Error> {
        self.store.delete(name).await.map(|()| "deleted".into())
    }

    pub async fn import(&self, name: &str) -> Result<String, Error> {
        self.store.import::<Game>(name, VERSION_1_SAVE).await.map(|()| "imported".into())
    }

    pub async fn list(&self) -> Result<String, Error> {
        let slots = self.store.list::<Game>().await?;
        Ok(format!("{:?}", slots.iter().map(|slot| &slot.name).collect::<Vec<_>>()))
    }

    async fn choose(&mut self, name: &str) -> Result<(), Error> {
        if self.slot.name() != name {
            self.slot = self.store.slot(name).await?;
        }
        Ok(())
    }

    fn enter(&mut self, loaded: Loaded<Game>) -> String {
        self.game = loaded.value;
        let (player, version) = (&self.game.player, loaded.header.version);
        let (name, gold) = (&player.last_name, player.wallet.gold);
        format!("loaded version {version}: {name:?}, {gold} gold{}", told(&loaded.warnings))
    }
}

fn told(warnings: &[Warning]) -> String {
    warnings.iter().map(|warning| format!("; {warning}")).collect()
}

/// Stands in for a picture: it does not compress.
fn noise(bytes: usize) -> Vec<u8> {
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(1), next).map(|state| (state >> 56) as u8).take(bytes).collect()
}
