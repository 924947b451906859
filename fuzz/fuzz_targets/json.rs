//! Any bytes as a JSON save. What loads saves and loads again as equal, and the command converts
//! it to a binary save that loads too.

#![no_main]

use savewright::__tools::{Document, SaveFile};
use savewright::{Error, ErrorKind, Format};
use savewright_fuzz::saves::{VERSIONS, Version, assert_settled, options};
use savewright_fuzz::{assert_inert, seeds};

libfuzzer_sys::fuzz_target!(init: plant(), |input: &[u8]| run(input));

fn plant() {
    let json = options().format(Format::Json);
    let of = |version: &Version| {
        let files = version.samples().into_iter().map(|payload| version.file(&payload, &json));
        let lines = |file: Vec<u8>| String::from_utf8(file).unwrap().replace("  ", "").into_bytes();
        files.map(|file| lines(file.unwrap())).collect::<Vec<_>>()
    };
    let edited = "\u{feff}// mended\r\n{\"data\": {\"day\": 5.0, /* a */ \"tolls\": \"1e2\",},\r\n\
        \"savewright\": {\"root\": \"Realm\", \"version\": 3, \"attachments\": {\"\\u001b\": \"AA==\"},\
        \"saved_at\": \"2030-01-01T01:00:00.5+01:00\", \"ancestry\": \"AQAAAAAAAAAA\",\
        \"entries\": [{\"kind\": 3, \"id\": 0, \"name\": \"\", \"data\": \"AA==\"}]}}";
    let utf16 = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    seeds::plant("json", VERSIONS.iter().flat_map(of).chain([edited.into(), utf16]));
}

fn run(input: &[u8]) {
    let root = options().header(input).map(|header| header.root).unwrap_or_default();
    let game = VERSIONS.iter().find(|game| game.timeline.identity() == root);
    let game = game.unwrap_or(&VERSIONS[0]);
    let loaded = (game.load)(input);

    let file = SaveFile { bytes: input.into(), path: "/dev/null/a.json".into() };
    let read = Document::read(&file, &options(), |_| Ok::<_, Error>(game.timeline.clone()));
    let Ok(document) = read.inspect_err(|error| assert_inert(error)) else { return };
    let is_same = |version: &&Version| version.release.schema == document.schema;
    let Some(version) = VERSIONS.iter().find(is_same).filter(|_| loaded.is_ok()) else { return };
    assert_settled(&version.release.schema, &version.transcoder, document.payload());
    if let Err(error) = document.into_bytes(&options()).and_then(|binary| (game.load)(&binary)) {
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    }
}
