//! Branches, retired versions and mods, which the editions have from the third on.

use savewright::{ErrorKind, Options, Store, from_bytes};
use savewright_corpus::game::{Profile, Quest, Tuning, Vault, World};
use savewright_corpus::old;
use savewright_corpus::values::*;

use crate::each_edition_from;

/// Runs a check on the binary and the JSON form of a save.
fn each_form(name: &str, check: impl Fn(&[u8])) {
    each_edition_from(3, |edition| {
        for ending in ["sav", "json"] {
            check(&edition["live"].get(&format!("{name}.{ending}")).unwrap());
        }
    });
}

fn quest() -> Quest {
    Quest { hero: "Ada".into(), level: 1, cents: 700, stamina: 10, pet: String::new() }
}

#[test]
fn a_hotfix_joins_with_the_field_that_it_added() {
    each_form("quest-v1.1", |file| {
        let loaded = from_bytes::<Quest>(file).unwrap();
        assert_eq!(loaded.value, Quest { stamina: 3, ..quest() });
        let header = loaded.header;
        assert_eq!(header.schema_version().to_string(), "1.1");
        assert_eq!(header.first_version().to_string(), "1.1");
    });
}

#[test]
fn another_branchs_version_2_is_told_apart() {
    each_form("quest-v2b", |file| {
        let loaded = from_bytes::<Quest>(file).unwrap();
        assert_eq!(loaded.value, Quest { pet: "owl".into(), ..quest() });
        assert_eq!(loaded.header.version, 2);
    });
    each_edition_from(3, |edition| {
        // To the hotfix, the pet's ID is the stamina's.
        let file = edition["live"].get("quest-v2b.sav").unwrap();
        assert_eq!(from_bytes::<old::Quest>(&file).unwrap_err().kind(), ErrorKind::SchemaMismatch);
    });
}

#[test]
fn a_retired_version_is_too_old() {
    each_form("tuning-v1", |file| {
        assert_eq!(from_bytes::<Tuning>(file).unwrap_err().kind(), ErrorKind::TooOld);
        assert_eq!(from_bytes::<old::Tuning>(file).unwrap().value.speed, 0);
    });
}

#[test]
fn a_changed_default_reaches_an_older_build() {
    each_form("tuning-v2", |file| {
        assert_eq!(from_bytes::<Tuning>(file).unwrap().value.speed, 9);
        assert_eq!(from_bytes::<old::Tuning>(file).unwrap().value.speed, 9);
    });
}

#[test]
fn a_vault_is_reshaped_and_its_emptied_collections_stay_empty() {
    for (name, expected, warnings) in
        [("vault-v1", vault(), 3), ("vault-emptied", emptied_vault(), 0)]
    {
        each_form(name, |file| {
            let loaded = from_bytes::<Vault>(file).unwrap();
            assert_eq!((&loaded.value, loaded.warnings.len()), (&expected, warnings));
        });
    }
}

#[test]
fn each_mod_loads_by_its_own_steps() {
    each_form("mods", |file| {
        let loaded = from_bytes::<World>(file).unwrap();
        assert_eq!(loaded.value, world());
        let migrated = loaded.mods.load::<Vault>("vault");
        assert_eq!((migrated.value, migrated.warnings.len()), (vault(), 3));
        assert_eq!(loaded.mods.load::<Profile>("Zoë's/profile").value, profile());
    });
}

#[test]
fn mods_load_through_signed_deltas() {
    each_edition_from(3, |edition| {
        let store = Store::new(edition["modded"].clone()).with_options(Options::new().key(KEY));
        let loaded = store.slot::<World>("world").unwrap().load().unwrap();
        let worlds = Vec::from_iter(growing_world());
        assert_eq!(Some(&loaded.value), worlds.last());
        assert_eq!(loaded.mods.load::<Quest>("quest").value.cents, worlds.len() as u64);
        let carried = loaded.mods.load::<Vault>("vault");
        assert_eq!((carried.value, carried.warnings.len()), (vault(), 3));
    });
}
