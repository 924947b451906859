//! A save that is open for reading its parts one by one, at the current version.

use std::sync::{Arc, OnceLock};

use savewright_model::{Field, Schema, Type, Version};

use crate::file::compatibility::{SchemaMatch, release_for};
use crate::file::format;
use crate::file::format::{Name, Sections, Source, Stack};
use crate::payload::convert;
use crate::payload::for_files::transcoder_of;
use crate::payload::migrate::timeline_of;
use crate::payload::wire::Records;
use crate::{Error, ErrorKind, Format, Loaded, Options, Root, Stamp, Warning};

pub(crate) struct SplitSave {
    pub(crate) stack: Stack<'static>,
    version: Version,
    options: Options,
    /// A payload with nothing but defaults, if that is valid.
    defaults: OnceLock<Option<Vec<u8>>>,
}

impl SplitSave {
    /// Opens a save for reading part by part. `None` if the save can only be read whole: it is
    /// JSON, has another schema than the history's, or has a step ahead of it that must see all
    /// parts at once. Any hook may.
    pub(crate) fn open<T: Root>(
        source: impl Source + 'static,
        options: &Options,
    ) -> Result<Option<Self>, Error> {
        if !format::is_binary(&source)? {
            return Ok(None);
        }
        let stack = Stack::open(source, options.policy())?;
        let timeline = timeline_of::<T>();
        let (release, schema_match) = release_for(stack.top().header(), timeline, options)?;
        let (then, now) = (&release.schema, &timeline.current().schema);
        let is_split = |id| split_fields(then).any(|field| field.id == id);
        let is_cut_right = |name: &Name| !name.is_payload() || name.is_part() == is_split(name.id);
        let has_parts = stack.names().all(is_cut_right);
        let can_migrate = then.version == T::VERSION_ID
            || !timeline.has_hooks_after(then.version)
                && !timeline.entangled_sections(then.version).any(is_split)
                && names_stay(then, now);
        let world = Self {
            stack,
            version: then.version,
            options: options.clone(),
            defaults: OnceLock::new(),
        };
        Ok((schema_match == SchemaMatch::Same && has_parts && can_migrate).then_some(world))
    }

    /// Moves the parts of a whole value to a file in memory.
    pub(crate) fn detach<T: Root>(value: &mut T, options: &Options) -> Result<Arc<Self>, Error> {
        let mut payload = Vec::new();
        convert::encode(value, &mut payload, &options.limits, None)?;
        let world = Self::in_memory::<T>(payload, options)?;
        *value = world.without_parts::<T>()?.value;
        Ok(world)
    }

    /// Holds a whole payload of the current version.
    pub(crate) fn in_memory<T: Root>(
        payload: Vec<u8>,
        options: &Options,
    ) -> Result<Arc<Self>, Error> {
        let options = options.clone().format(Format::Binary);
        let body = format::Body { payload, ..Default::default() };
        let (file, _) = options.assemble::<T>(body, Stamp::BLANK, None)?;
        let stack = Stack::open(file, options.policy())?;
        Ok(Arc::new(Self { stack, version: T::VERSION_ID, options, defaults: OnceLock::new() }))
    }

    pub(crate) fn is_current<T: Root>(&self) -> bool {
        self.version == T::VERSION_ID
    }

    /// Returns the save with its split sections empty. Its refs may lead there, so they are not
    /// judged.
    pub(crate) fn without_parts<T: Root>(&self) -> Result<Loaded<T>, Error> {
        let (body, mut warnings) = (self.stack.body(|name| !name.is_part())?, Vec::new());
        let value = self.decode(&body.payload, &mut warnings)?;
        Ok(Loaded::new(value, self.stack.top().header().clone(), warnings, body, &self.options))
    }

    /// Returns a save that holds this one part, or this one section that is not split. What its
    /// other sections hold has no meaning.
    pub(crate) fn holder<T: Root>(&self, name: &Name) -> Result<Option<T>, Error> {
        let Some(part) = self.stack.get(name)? else { return Ok(None) };
        let decode = |others: &[u8]| {
            let len_below = |id| {
                let records = Records::new(others).flatten().take_while(|record| record.id < id);
                records.map(|record| record.raw.len()).sum::<usize>()
            };
            // The section's records among `others` would merge with the part's.
            let (before, after) =
                (&others[..len_below(name.id)], &others[len_below(name.id + 1)..]);
            self.decode(&[before, &part, after].concat(), &mut Vec::new()).map(Some)
        };
        let defaults = self.defaults.get_or_init(|| {
            transcoder_of::<T>(self.version).ok()?.canonical(&[], &self.options.limits, None).ok()
        });
        match defaults.as_deref().map(decode) {
            Some(Err(error)) if error.kind() == ErrorKind::Invalid => {}
            Some(result) => return result,
            None => {}
        }
        // A default `@key` can clash with one of the part's, where the save's own cannot.
        decode(&self.stack.body(|name| name.is_payload() && !name.is_part())?.payload)
    }

    /// Returns the records of a part or a section, at the current version.
    pub(crate) fn part<T: Root>(
        &self,
        name: &Name,
        sections: &Sections,
    ) -> Result<Option<Vec<u8>>, Error> {
        if self.is_current::<T>() {
            return self.stack.get(name);
        }
        let mut payload = Vec::new();
        let Some(holder) = self.holder::<T>(name)? else { return Ok(None) };
        convert::encode(&holder, &mut payload, &self.options.limits, None)?;
        let mut parts = sections.cut(&payload)?.into_iter();
        Ok(parts.find(|(own, _)| own == name).map(|(_, part)| part.into()))
    }

    fn decode<T: Root>(&self, payload: &[u8], warnings: &mut Vec<Warning>) -> Result<T, Error> {
        let first = self.stack.top().header().first_version();
        Ok(self.options.load_payload(payload.into(), self.version, first, false, warnings)?.0)
    }
}

fn split_fields(schema: &Schema) -> impl Iterator<Item = &Field> {
    schema.sections().iter().filter(|field| field.attributes.split)
}

/// Says whether both versions split the same sections, and name their parts alike.
fn names_stay(then: &Schema, now: &Schema) -> bool {
    fn key<'a>(schema: &'a Schema, field: &'a Field) -> Option<&'a Type> {
        let Type::Map(key, _) = schema.types.resolve(&field.ty) else { return None };
        Some(schema.types.resolve(key))
    }
    let is_same = |name: &str| then.types.reachable_from(name) == now.types.reachable_from(name);
    let stays = |(old, new): (&Field, &Field)| match (key(then, old), key(now, new)) {
        (Some(Type::Int(_)), Some(Type::Int(_))) => true,
        (Some(old_key), Some(new_key)) => {
            let stays = old_key == new_key && old.attributes.wire == new.attributes.wire;
            // A newtype around the map has a `@wire` of its own.
            stays
                && old_key.names().all(is_same)
                && (matches!(old.ty, Type::Map(..))
                    || old.ty == new.ty && is_same(&old.ty.to_string()))
        }
        _ => false,
    };
    split_fields(then).map(|field| field.id).eq(split_fields(now).map(|field| field.id))
        && split_fields(then).zip(split_fields(now)).all(stays)
}
