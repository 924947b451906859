//! Syncs a game's slots through Steam Cloud. It needs Steam, and a game's app ID.

use savewright::{Error, Root};
use savewright_cloud::SteamRemote;

fn sync<Game: Root>(client: steamworks::Client) -> Result<(), Error> {
    let player = client.user().steam_id().raw();
    let store = savewright::Store::for_game("Studio", "Title")?.for_player(player)?;
    let steam = SteamRemote::new(&client);
    let results = steam.batch(|| store.sync::<Game>(&steam))?;
    for slot in results {
        println!("{}: {:?}", slot.name, slot.result.map(|_| "synced"));
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(sync::<savewright_tests::profile::Profile>(steamworks::Client::init()?)?)
}
