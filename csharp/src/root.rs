//! Prints a root's history: the types of each version, and the table of its releases.

use savewright_compiler::emit::versions::VersionTypes;
use savewright_model::{Action, Join, Release, Timeline, Version};

use crate::literal::{self, list};
use crate::namespace::Namespace;
use crate::parts::Parts;
use crate::{codec, definition, in_namespace, joined, names};

/// Prints the class of a version. It inherits from its parent's, so `V2.Spot` names the very type
/// `V1.Spot` for as long as that has not changed.
pub fn frozen(namespace: &str, versions: &VersionTypes<'_>, release: &Release) -> String {
    let (timeline, schema) = (&versions.root.timeline, &release.schema);
    let (identity, class) = (timeline.identity(), names::version(schema.version));
    let parts = Parts::new(namespace, &format!("{class}_{identity}"));
    let own = Namespace::frozen(schema, namespace, identity, &parts);
    let parent = timeline.before(schema.version);
    let parent =
        parent.map(|parent| Namespace::frozen(&parent.schema, namespace, identity, &parts));

    let today =
        format!("global::{namespace}.{}", names::type_name(&timeline.current().schema.root, false));
    let migrate = format!(
        "\n/// <summary>Takes a copy of this value through the steps, to the current version.</summary>
        public global::Savewright.Migrated<{today}> Migrate(global::Savewright.SaveOptions? options = null) => \
        {}.Migrate(this, {}, options?.Limits, options?.Context);\n",
        parts.root(identity),
        index(timeline, schema.version)
    );
    let brought = Vec::from_iter(versions.brought_by(schema.version).iter().copied());
    let types = brought
        .iter()
        .map(|name| definition::with(&own, name, if *name == schema.root { &migrate } else { "" }));
    let base = parent.as_ref().map_or(String::new(), |parent| format!(" : {}", parent.path));
    let types = format!(
        "/// <summary>The types of version {}, for migrations.</summary>\npublic abstract class {class}{base}\n{{\n{}}}\n",
        schema.version,
        joined(types)
    );
    let codecs = codec::class(&own, &brought, parent.as_ref().map(|parent| &*parent.codecs));
    joined([in_namespace(&names::history(namespace, identity), &types), parts.finish(&codecs)])
}

/// Prints the class whose field `It` is the runtime's `Root`.
pub fn releases(today: &Namespace<'_>, timeline: &Timeline) -> String {
    let (current, namespace) =
        (&timeline.current().schema, today.path.trim_start_matches("global::"));
    let (mut rows, mut links) = (String::new(), String::new());
    for (at, release) in timeline.releases().iter().enumerate() {
        let Release { schema, fingerprint, .. } = release;
        let (name, descriptor) = (
            literal::string(&schema.version.to_string()),
            literal::base64(&schema.to_descriptor()),
        );
        let members = members(namespace, today.parts, timeline, release);
        rows += &format!(
            "new Release({name}, {}, 0x{fingerprint}UL, {descriptor})\n{{\n{members}}},\n",
            version(schema.version)
        );
        let parent = timeline.before(schema.version).map(|own| ("Parent", own.schema.version));
        for (member, to) in parent
            .into_iter()
            .chain(timeline.next(schema.version).map(|link| ("Next", link.new.version)))
        {
            links += &format!("releases[{at}].{member} = releases[{}];\n", index(timeline, to));
        }
    }
    let summary = current.sections().iter().find(|field| field.attributes.summary);
    let summary = summary.map_or("null".into(), |field| field.id.to_string());
    let (ty, identity, codec) =
        (today.named(&current.root), timeline.identity(), today.codec_class(&current.root));
    format!(
        "\ninternal static class Root_{}\n{{
        internal static readonly Root<{ty}> It = new Root<{ty}>({}, {codec}.It, {summary}, Releases());\n
        private static Release[] Releases()\n{{\nvar releases = new[]\n{{\n{rows}}};\n{links}return releases;\n}}\n}}\n",
        names::word(identity),
        literal::string(identity),
    )
}

fn members(namespace: &str, parts: &Parts, timeline: &Timeline, release: &Release) -> String {
    let Release { schema, oldest_reader, base, parent, step, rules, joins, .. } = release;
    let own = Namespace::frozen(schema, namespace, timeline.identity(), parts);
    let (ty, codec) = (own.named(&schema.root), own.codec_class(&schema.root));
    let mut members = vec![
        format!("OldestReader = {}", version(*oldest_reader)),
        format!("Base = 0x{base}UL"),
        format!("HasParent = {}", parent.is_some()),
        format!("Rules = {}", literal::strings(rules)),
        format!("JoinLines = {}", literal::strings(joins.iter().flat_map(Join::lines))),
        format!("HookedTypes = {}", literal::strings(step.hooked_types(schema))),
        format!(
            "EntangledSections = new int[] {{ {} }}",
            list(timeline.entangled_sections(schema.version))
        ),
        format!("Frozen = own => new Payloads<{ty}>({codec}.It, () => own.Transcoder)"),
    ];
    members.extend(fills(release).map(|bytes| format!("Fills = {}", literal::bytes(&bytes))));
    if let Some(link) = timeline.next(schema.version) {
        let step = format!(
            "global::{}.{}",
            names::history(namespace, timeline.identity()),
            link.id().hooks_type()
        );
        members.extend([
            format!("HasRules = {}", !link.rules.is_empty()),
            format!("HasHooks = {}", link.step.has_hooks()),
            format!("Step = (old, context) => new {step}().__Run(({ty})old, context)"),
        ]);
    }
    members.iter().flat_map(|member| [member, ",\n"]).collect()
}

/// Gives the descriptor in which each filled field has that value as its default, if there is one.
fn fills(release: &Release) -> Option<Vec<u8>> {
    let mut filled = None;
    for action in &release.step.actions {
        let Action::Fill(place, value) = action else { continue };
        let schema = filled.get_or_insert_with(|| release.schema.clone());
        schema.types.field_mut(&place.type_name, place.member)?.default = Some(value.clone());
    }
    filled.map(|schema| schema.to_descriptor())
}

fn index(timeline: &Timeline, version: Version) -> usize {
    timeline.releases().partition_point(|own| own.schema.version < version)
}

fn version(Version { major, minor, .. }: Version) -> String {
    format!("new SaveVersion({major}, {minor})")
}
