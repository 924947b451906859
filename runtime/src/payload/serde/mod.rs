//! serde's traits for the runtime's own value types, and a [`Json`] for any type that has them.
//!
//! serde_json writes and parses the text. [`write`] and [`read`] stand between it and the value, for
//! what it would refuse or change: a key that is no string, NaN and the infinities, and `Some(None)`.

mod read;
mod write;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Json, Timestamp, Uuid};
use crate::Error;
use crate::payload::codec::{Keyed, Ref};
use crate::payload::transcoder::invalid;

/// The key of the object that stands for a `null` inside that many `Some`.
const SOME: &str = "$some";
/// The key of the object that stands for NaN or an infinity. A string would not do, since an untagged
/// enum may have a variant for strings too.
const FLOAT: &str = "$float";

impl Json {
    /// Writes a value as `#[save(serde)]` does. It also reads the text back, so that no save holds
    /// what its own build cannot load.
    pub fn of<T: Serialize + DeserializeOwned>(value: &T) -> Result<Self, Error> {
        let text = serde_json::to_string(&write::Exact(value));
        let json: Self =
            text.map_err(|why| invalid(format!("serde cannot write it: {why}")))?.parse()?;
        let fault = |why| invalid(format!("serde cannot read back what it writes: {why}"));
        T::deserialize(read::Text::new(&json.0)).map_err(fault)?;
        Ok(json)
    }

    /// Reads the value as `#[save(serde)]` does, or as serde_json would have.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        if self.0.is_empty() {
            return Err(invalid(Self::NO_VALUE));
        }
        let fault = |why| invalid(format!("serde does not read what the save holds: {why}"));
        T::deserialize(read::Text::new(&self.0)).map_err(fault)
    }
}

macro_rules! as_text {
    ($($ty:ty),*) => {$(
        impl Serialize for $ty {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $ty {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )*};
}

as_text!(Json, Timestamp, Uuid);

impl<T: Keyed<Key: Serialize>> Serialize for Ref<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.key.serialize(serializer)
    }
}

impl<'de, T: Keyed<Key: Deserialize<'de>>> Deserialize<'de> for Ref<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::Key::deserialize(deserializer).map(Self::new)
    }
}
