//! Decides from its header whether a file may be read, and as which version.

use savewright_model::{Field, Release, Schema, Timeline, TypeDef, Variant, first_manual_change};

use crate::{Error, ErrorKind, Header, Options, Path, Version, Warning, WarningKind};

/// How a file's schema stands to the release that it will be read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SchemaMatch {
    /// It is that release.
    Same,
    /// It has the release's number, but comes from another draft or branch.
    OtherDraft,
    /// It is a later version that only added to ours.
    Newer,
    /// It is a hotfix that this build does not know, and that only added to the release.
    Hotfix,
}

pub(crate) fn release_for<'t>(
    header: &Header,
    timeline: &'t Timeline,
    options: &Options,
) -> Result<(&'t Release, SchemaMatch), Error> {
    if header.root != timeline.identity() {
        let (found, wanted) = (header.root.escape_debug().to_string(), timeline.identity());
        let message = format!("this is a save of `{found:.80}`, not of `{wanted}`");
        return Err(Error::new(ErrorKind::WrongRoot, message));
    }
    if header.generation < options.min_generation {
        let (found, least) = (header.generation, options.min_generation);
        let message = format!(
            "the save was rolled back: it is generation {found}, and the game has seen {least}"
        );
        return Err(Error::new(ErrorKind::Tampered, message));
    }
    let (version, current) = (header.schema_version(), timeline.current());
    let oldest = timeline.releases()[0].schema.version.number();
    let below = timeline.line(current.schema.version).find(|own| own.schema.version < version);
    match (timeline.find(version, header.fingerprint), below) {
        (Some(own), _) if header.fingerprint.is_none_or(|found| found == own.fingerprint.0) => {
            Ok((own, SchemaMatch::Same))
        }
        (Some(own), _) => Ok((own, SchemaMatch::OtherDraft)),
        _ if version < oldest => {
            let message = format!(
                "the save is version {version}, and this build loads only version {oldest} and \
                 later; load and save it with an earlier build first"
            );
            Err(Error::new(ErrorKind::TooOld, message))
        }
        (_, Some(below)) if only_adds_to(header, below) => {
            let is_newer = version > current.schema.version;
            Ok((below, if is_newer { SchemaMatch::Newer } else { SchemaMatch::Hotfix }))
        }
        _ => Err(too_new(header, current)),
    }
}

/// Says whether nothing but additions set an unknown version apart from one of ours. With branches
/// a number does not tell, so a save names its oldest reader by its fingerprint.
fn only_adds_to(header: &Header, ours: &Release) -> bool {
    let by_number = || {
        let allowed = ours.oldest_reader..=ours.schema.version;
        header.minor_version == 0 && allowed.contains(&Version::from(header.oldest_reader))
    };
    header.base.map_or_else(by_number, |base| base == ours.base.0)
}

/// Says whether a later version may come from a branch that lacks what our hotfix added. Only a
/// descriptor could tell, and that branch's builds would refuse a JSON save with our names in it.
pub(crate) fn may_lack_hotfix(header: &Header, ours: &Release) -> bool {
    let Version { major, minor, .. } = ours.schema.version;
    minor > 0 && ours.base != ours.fingerprint && header.schema_version().major != major
}

pub(crate) fn too_new(header: &Header, current: &Release) -> Error {
    let (found, known) = (header.schema_version(), current.schema.version);
    let what = match found > known {
        true => format!("and this build knows only up to version {known}"),
        false => "a hotfix that this build does not know".into(),
    };
    Error::new(ErrorKind::TooNew, format!("the save is version {found}, {what}; update the game"))
}

/// Finds the first release from `release` on that has a place for all of an unknown hotfix, and
/// that nothing but additions lead to. A build that has the hotfix's additions too loses nothing.
pub(crate) fn home_of_hotfix<'t>(
    header: &Header,
    schema: &Schema,
    release: &'t Release,
    timeline: &'t Timeline,
) -> Result<&'t Release, Error> {
    // Reading it as a later version would skip a step's `fill`.
    let ahead =
        timeline.steps_from(release.schema.version).take_while(|link| link.rules.is_empty());
    let later = ahead.filter_map(|link| timeline.get(link.new.version));
    let mut homes = [release].into_iter().chain(later).filter(|own| own.base == release.base);
    let home = homes.find(|own| first_manual_change(schema, &own.schema).is_none());
    home.ok_or_else(|| too_new(header, timeline.current()))
}

/// Checks that every value of `old` has its place in `new`.
pub(crate) fn check_automatic(old: &Schema, new: &Schema, header: &Header) -> Result<(), Error> {
    let Some(mismatch) = first_manual_change(old, new) else { return Ok(()) };
    let message = format!("{}, and does not fit: {mismatch}", origin(header));
    Err(Error::new(ErrorKind::SchemaMismatch, message))
}

/// Checks that a later version, which may come from another branch, stores all that `ours` knows
/// just as `ours` does, and adds fields only to records that `ours` can recognise.
pub(crate) fn check_additive(ours: &Schema, theirs: &Schema, header: &Header) -> Result<(), Error> {
    check_automatic(ours, theirs, header)?;
    let shared =
        ours.types.iter().filter_map(|(name, own)| Some((name, own, theirs.types.get(name)?)));
    // The header's oldest reader is the writer's opinion, and it is this build that would do harm.
    let anonymous = ours.anonymous_types();
    for (name, own, later) in shared {
        if !is_stored_alike(own, later) {
            let message =
                format!("{}, and does not fit: `{name}` is stored another way", origin(header));
            return Err(Error::new(ErrorKind::SchemaMismatch, message));
        }
        if let Some(field) = new_field(own, later).filter(|_| anonymous.contains_key(name)) {
            let message = format!(
                "the save is version {}, and this build could not tell which `{name}` each \
                 `{:.80}` belongs to; update the game",
                header.schema_version(),
                field.name.escape_debug().to_string()
            );
            return Err(Error::new(ErrorKind::TooNew, message));
        }
    }
    Ok(())
}

/// Returns a field that `later` adds to the struct, or to a variant that `own` has.
pub(crate) fn new_field<'a>(own: &TypeDef, later: &'a TypeDef) -> Option<&'a Field> {
    paired_fields(own, later).into_iter().find_map(|(own, later)| {
        later.iter().find(|field| own.iter().all(|known| known.id != field.id))
    })
}

/// Pairs the fields of a struct, or of each variant that both have, with those that `later` gives it.
fn paired_fields<'o, 'l>(own: &'o TypeDef, later: &'l TypeDef) -> Vec<(&'o [Field], &'l [Field])> {
    match (own, later) {
        (TypeDef::Struct(own), TypeDef::Struct(later)) => vec![(own, later)],
        (TypeDef::Enum(own), TypeDef::Enum(later)) => {
            let pair = |own: &'o Variant| Some((&*own.fields, &*later.variant(own.id)?.fields));
            own.variants.iter().filter_map(pair).collect()
        }
        _ => Vec::new(),
    }
}

/// Says whether two declarations that differ only by automatic changes store their shared members
/// in the same way, once their payloads are [explicit](super::newer::explicit).
fn is_stored_alike(own: &TypeDef, later: &TypeDef) -> bool {
    let is_kept = |field: &Field, later: &[Field]| {
        let stored = (field.id, &field.ty, field.attributes.wire);
        later.iter().any(|kept| (kept.id, &kept.ty, kept.attributes.wire) == stored)
    };
    match (own, later) {
        (TypeDef::Enum(own), TypeDef::Enum(later)) if own.as_int != later.as_int => false,
        (TypeDef::Newtype(own), TypeDef::Newtype(later)) => {
            (&own.ty, own.attributes.wire) == (&later.ty, later.attributes.wire)
        }
        _ => (paired_fields(own, later).iter())
            .all(|(own, later)| own.iter().all(|field| is_kept(field, later))),
    }
}

/// Rewords the error of a JSON save whose schema is not the release's. A JSON save has no
/// descriptor, so a name or a value that does not fit is the only evidence.
pub(crate) fn blame_schema(
    error: Error,
    header: &Header,
    release: &Release,
    schema_match: SchemaMatch,
) -> Error {
    match schema_match {
        _ if error.kind() != ErrorKind::Invalid => error,
        SchemaMatch::Same => error,
        SchemaMatch::Newer | SchemaMatch::Hotfix => too_new(header, release).with_source(error),
        SchemaMatch::OtherDraft => {
            let message = format!("{}: {}", origin(header), error.message());
            error.reworded(ErrorKind::SchemaMismatch, message)
        }
    }
}

pub(crate) fn warning(header: &Header, schema_match: SchemaMatch) -> Option<Warning> {
    let (kind, message) = match schema_match {
        SchemaMatch::Same => return None,
        SchemaMatch::OtherDraft | SchemaMatch::Hotfix => (WarningKind::OtherSchema, origin(header)),
        SchemaMatch::Newer => {
            let message = format!(
                "the save is version {}, which may hold more than this build knows",
                header.schema_version()
            );
            (WarningKind::NewerVersion, message)
        }
    };
    Some(Warning { kind, path: Path::default(), message })
}

pub(crate) fn origin(header: &Header) -> String {
    format!("the save comes from another draft or branch of version {}", header.schema_version())
}
