//! Saves from another draft or branch of a version that this build has.
//!
//! Such a save is past the step to its version, so the step cannot run again. But its fingerprint
//! covers the rules that it did go through, and a `fill` of a field that it lacks can be made up for.

use savewright_model::{
    Action, Fingerprint, Join, Member, Place, Release, Schema, Timeline, TypeDef,
};

use super::compatibility::{check_automatic, new_field, origin};
use crate::{Error, ErrorKind, Header};

/// Checks that the save fits `release`, and has missed nothing of its step that
/// [`adapt`](super::interpret::adapt) would not do. A JSON save has no `schema`.
pub(crate) fn check(
    header: &Header,
    schema: Option<&Schema>,
    release: &Release,
    timeline: &Timeline,
) -> Result<(), Error> {
    schema.map_or(Ok(()), |schema| check_automatic(schema, &release.schema, header))?;
    let previous = timeline.before(release.schema.version);
    let tuple = schema.and_then(|schema| grown_tuple(schema, release, previous));
    let retired =
        || Some("the version before it is retired".into()).filter(|_| release.parent.is_some());
    let missed =
        || previous.map_or_else(retired, |previous| missed(header, schema, release, previous));
    let Some(reason) = tuple.or_else(missed) else {
        return Ok(());
    };
    let back = previous.map_or(String::new(), |_| {
        let version = header.schema_version();
        format!("go back to a save from before version {version}, such as the original in `Slot::kept`, or ")
    });
    let message = format!(
        "{}, and {reason}; {back}let the game take this one as it is with `Slot::salvage` or \
         `Options::salvage`",
        origin(header)
    );
    Err(Error::new(ErrorKind::SchemaMismatch, message))
}

/// Names a tuple that has gained a field, which may have gone into its middle. Only a tuple that was
/// released as the draft had it is sure to have been given IDs for that.
fn grown_tuple(schema: &Schema, release: &Release, previous: Option<&Release>) -> Option<String> {
    schema.types.iter().find_map(|(name, def)| {
        let variants = match def {
            TypeDef::Enum(def) => def.variants.iter().map(|own| Some(own.id)).collect(),
            _ => vec![None],
        };
        let has_grown = |variant| {
            let ids = |schema: &Schema| {
                let fields = schema.types.fields(name, variant).unwrap_or_default().iter();
                Vec::from_iter(fields.filter_map(|field| Some((field.id, field.position()?))))
            };
            let own = ids(schema);
            (1..ids(&release.schema).len()).contains(&own.len())
                && previous.is_none_or(|previous| ids(&previous.schema) != own)
        };
        let reason =
            || format!("a tuple in `{name}` has gained a field, so its values may have shifted");
        variants.into_iter().any(has_grown).then(reason)
    })
}

/// Says what the save has missed of the step from `previous`.
fn missed(
    header: &Header,
    schema: Option<&Schema>,
    release: &Release,
    previous: &Release,
) -> Option<String> {
    // A salvaged file that lost its header has no fingerprint to go by.
    let own = header.fingerprint.filter(|own| *own != 0)?;
    match schema {
        Some(schema) => other_rules(Fingerprint(own), schema, release, previous.fingerprint)
            .or_else(|| field_for_hooks(schema, release)),
        None => (release.rules.iter().chain(release.joins.iter().flat_map(|join| &join.rules)))
            .next()
            .map(|rule| format!("as JSON it cannot show that it went through `{rule}`")),
    }
}

fn other_rules(
    own: Fingerprint,
    schema: &Schema,
    release: &Release,
    previous: Fingerprint,
) -> Option<String> {
    let spell = |place| format!("fill {} = ", release.schema.types.path(place));
    let due: Vec<_> = due_fills(schema, release).map(spell).collect();
    let rules = release.rules.iter().filter(|rule| !due.iter().any(|due| rule.starts_with(due)));
    let rules: Vec<_> = rules.cloned().collect();
    let descriptor = schema.to_descriptor();
    let joins = Vec::from_iter(release.joins.iter().flat_map(Join::lines));
    // A draft from before a merge had no join, so none of its saves came through one.
    let had = |rules: &[String]| {
        [[rules, &joins].concat(), rules.to_vec()].iter().any(|lines| {
            Fingerprint::of_descriptor(descriptor.clone(), lines, Some(previous)) == own
        })
    };
    if had(&rules) {
        return None;
    }
    let is_missed = |index: &usize| had(&[&rules[..*index], &rules[index + 1..]].concat());
    let missed = (0..rules.len()).find(is_missed).or_else(|| had(&[]).then_some(0));
    Some(match missed {
        Some(index) => format!("never went through `{}`", rules[index]),
        None => "went through other migration rules than this build's".into(),
    })
}

/// Names a field that the draft lacked, so that its hooks cannot have set what today's may.
fn field_for_hooks(schema: &Schema, release: &Release) -> Option<String> {
    release.step.hooked_types(&release.schema).into_iter().find_map(|hooked| {
        release.schema.types.reachable_from(hooked).iter().find_map(|(name, def)| {
            let field = &new_field(schema.types.get(name)?, def)?.name;
            Some(format!("lacks the field `{field}` of `{name}`, which a migration hook may set"))
        })
    })
}

/// Lists the fields that the release fills and that the draft lacked.
fn due_fills<'a>(schema: &'a Schema, release: &'a Release) -> impl Iterator<Item = &'a Place> {
    release.step.actions.iter().filter_map(|action| {
        let Action::Fill(place, _) = action else { return None };
        let variant = if let Member::VariantField(id, _) = place.member { Some(id) } else { None };
        schema.types.fields(&place.type_name, variant)?;
        schema.types.field(&place.type_name, place.member).is_none().then_some(place)
    })
}
