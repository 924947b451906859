//! The corpus has what it claims to have. This reads the bytes as docs/file-format.md lays them out.

use std::collections::BTreeSet;

use savewright_corpus::contents;

use crate::each_edition;

fn number(file: &[u8], at: usize, len: usize) -> usize {
    file[at..at + len].iter().rev().fold(0, |number, byte| number << 8 | usize::from(*byte))
}

#[test]
fn every_flag_kind_codec_and_file_name_is_in_use() {
    each_edition(|edition| {
        let (mut header_flags, mut block_flags) = (0, 0);
        let (mut kinds, mut codecs, mut endings) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for (name, file) in edition.values().flat_map(contents) {
            endings.insert(name.rsplit('.').next().unwrap().to_owned());
            if !file.starts_with(b"\x89SAVW") {
                continue;
            }
            header_flags |= number(&file, 12, 4);
            let table = number(&file, 112, 8);
            for index in 0..number(&file, table + 4, 4) {
                let record = table + 8 + index * number(&file, table, 4);
                kinds.insert(number(&file, record, 2));
                block_flags |= number(&file, record + 2, 2);
                codecs.insert(number(&file, record + 8, 2));
            }
        }
        assert_eq!((header_flags, block_flags), (0x3_0000, 0x0703));
        assert_eq!(codecs, [0, 1, 2].into());
        let mut all_kinds = BTreeSet::from([0x0001, 0x0002, 0x8001, 0x8002, 0x8003]);
        let mut all = "aside backup common conflict deleted json layer name original own payload \
                       removed sav synced"
            .to_owned();
        if edition.contains_key("played") {
            all_kinds.insert(0x0003);
            all += " damaged digest noticed superseded";
        }
        assert_eq!(kinds, all_kinds);
        assert_eq!(endings, all.split(' ').map(String::from).collect());
    });
}
