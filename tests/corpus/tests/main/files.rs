use savewright::{ErrorKind, Options, Root, Save, THUMBNAIL, WarningKind, from_bytes};
use savewright_corpus::game::{Values, World};
use savewright_corpus::values::*;
use savewright_corpus::write_edition;

use crate::{each_edition, file, frozen};

#[track_caller]
fn load<T: Root>(options: &Options, bytes: &[u8]) -> (T, Vec<WarningKind>) {
    let loaded = options.from_bytes::<T>(bytes).unwrap();
    let (header, stamp) = (loaded.header, stamp());
    assert_eq!(
        (header.playthrough, header.revision, header.parent),
        (stamp.playthrough, stamp.revision, stamp.parent)
    );
    assert_eq!((header.generation, header.saved_at), (stamp.generation, stamp.saved_at));
    assert_eq!(header.created_with, 1);
    assert_eq!(loaded.attachments, attachments());
    (loaded.value, loaded.warnings.iter().map(|warning| warning.kind).collect())
}

#[test]
fn every_type_loads_from_each_form() {
    each_edition(|edition| {
        assert_eq!(Values::decode(&file(edition, "values.payload")).unwrap(), every_type());
        for name in ["values.sav", "values.json"] {
            assert_eq!(load(&Options::new(), &file(edition, name)), (every_type(), vec![]));
        }
    });
}

#[test]
fn compressed_blocks_load() {
    each_edition(|edition| {
        for name in ["lz4.sav", "zstd.sav"] {
            assert!(load(&Options::new(), &file(edition, name)) == (several_blocks(), vec![]));
        }
    });
}

#[test]
fn version_1_passes_through_every_rule_and_hook() {
    each_edition(|edition| {
        for name in ["realm-v1.sav", "realm-v1.json"] {
            // The warning is for the sling with no stones.
            let expected = (world(), vec![WarningKind::Migration]);
            assert_eq!(load(&Options::new(), &file(edition, name)), expected);
        }
    });
}

#[test]
fn split_sections_and_the_summary_load() {
    each_edition(|edition| {
        let bytes = file(edition, "world-v3.sav");
        assert_eq!(load(&Options::new(), &bytes), (world(), vec![]));
        let preview = Options::new().preview::<World>(&bytes).unwrap();
        assert_eq!(preview.summary.unwrap(), "cellar");
        assert_eq!(preview.thumbnail.unwrap(), attachments()[THUMBNAIL]);
        let header = preview.header;
        assert_eq!((&*header.root, header.version, header.oldest_reader), ("Realm", 3, 3));
    });
}

#[test]
fn text_types_and_serde_fields_load() {
    crate::each_edition_from(4, |edition| {
        for name in ["scroll-v1.sav", "scroll-v1.json"] {
            let loaded: savewright_corpus::game::Scroll =
                load(&Options::new(), &file(edition, name)).0;
            assert_eq!(loaded.dice.read::<Dice>().unwrap(), dice());
            assert_eq!(loaded, scroll());
        }
    });
}

#[test]
fn a_signature_holds_for_its_key_only() {
    each_edition(|edition| {
        let bytes = file(edition, "signed.sav");
        assert_eq!(load(&Options::new().key(KEY), &bytes), (world(), vec![]));
        assert_eq!(from_bytes::<World>(&bytes).unwrap().value, world());
        let error = Options::new().key("another").from_bytes::<World>(&bytes).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Tampered);
    });
}

/// Compressed files are left out, since a library may pack the same data differently.
#[test]
fn the_newest_edition_is_what_today_writes() {
    let (newest, today) = (frozen().pop().unwrap(), write_edition().unwrap());
    for name in ["values.payload", "values.sav", "values.json", "world-v3.sav", "signed.sav"] {
        assert!(
            file(&newest, name) == file(&today, name),
            "{name} has changed; if that is meant, add an edition: cargo run -p savewright-corpus"
        );
    }
}
