//! A save's mends as JSON: a key of a JSON save's header, and the contents of a binary save's entry.

use super::read::each_member;
use crate::file::format::{Extra, Key};
use crate::payload::json::{Reader, Writer};
use crate::{Error, Mend, Path};

impl Extra {
    /// Returns the entry that holds these mends, if there are any.
    pub(crate) fn of_mends(mends: &[Mend]) -> Option<Self> {
        let mut out = Writer::default();
        write(mends, &mut out);
        let data = out.finish().into_bytes();
        (!mends.is_empty()).then(|| Self { name: Key::MENDS.into(), data })
    }

    /// Returns the mends in this entry, if it is the one that holds them.
    pub(crate) fn mends(&self) -> Option<Vec<Mend>> {
        let is_ours = self.name.key() == Key::MENDS;
        read(&mut Reader::new(str::from_utf8(&self.data).ok().filter(|_| is_ours)?)).ok()
    }
}

pub(super) fn write(mends: &[Mend], out: &mut Writer) {
    out.begin_list();
    for mend in mends {
        out.item();
        out.begin_object();
        out.key("path").string(&mend.path.to_string());
        out.key("original").word(&mend.original);
        out.key("message").string(&mend.message);
        if mend.is_reported {
            out.key("reported").word("true");
        }
        out.end_object();
    }
    out.end_list();
}

pub(super) fn read(reader: &mut Reader<'_>) -> Result<Vec<Mend>, Error> {
    let mut mends = Vec::new();
    reader.begin_list()?;
    while reader.next_item()? {
        let mut mend = Mend::new(&Path::default(), "null".into(), String::new());
        each_member(reader, |reader, key| {
            match &*key {
                "path" => mend.path = Path::printed(&reader.string()?),
                "original" => mend.original = reader.verbatim()?.into(),
                "message" => mend.message = reader.string()?.into(),
                "reported" => mend.is_reported = reader.verbatim()? == "true",
                _ => reader.skip()?,
            }
            Ok(())
        })?;
        mends.push(mend);
    }
    Ok(mends)
}
