#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>
    /// Saves from another draft or branch of a version that this build has. The step to that version cannot run again. But the
    /// save's fingerprint covers the rules that it went through, and a <c>fill</c> of a field that it lacks can be made up for.
    /// </summary>
    internal static class Drafts
    {
        /// <summary>Checks that the save fits the release, and has missed nothing that the <see cref="Adapter"/> would not do. JSON has no schema.</summary>
        public static void Check(SaveHeader header, Schema? schema, Release release)
        {
            if (schema != null) Compatibility.CheckAutomatic(schema, release.Transcoder.Schema, header);
            string? reason = (schema == null ? null : GrownTuple(schema, release)) ?? Missed(header, schema, release);
            if (reason == null) return;
            string back = release.Parent == null ? "" : $"; go back to a save from before version {header.Version}, such as the original that its slot keeps";
            throw Compatibility.Mismatch(header, reason + back);
        }

        /// <summary>Finds the values that the release's step fills into fields which the schema lacks, by the fields' names in a rule.</summary>
        public static Dictionary<string, Literal> DueFills(Schema schema, Release release)
        {
            var due = new Dictionary<string, Literal>();
            if (release.Fills == null) return due;
            foreach (var (owner, own, filled) in Pairs(schema, DescriptorReader.Read(release.Fills)))
            {
                foreach (var field in filled.Where(field => field.Default != null && Member.Find(own, field.Id) == null))
                {
                    string place = owner + "." + field.Name;
                    if (release.Rules.Any(rule => IsFill(rule, place))) due[place] = field.Default!;
                }
            }
            return due;
        }

        /// <summary>Hashes a version's descriptor and rules, seeded with the fingerprint of the version before it.</summary>
        public static ulong Fingerprint(byte[] descriptor, IEnumerable<string> rules, ulong previous)
        {
            var bytes = new ByteBuffer();
            bytes.Raw(descriptor);
            foreach (var rule in rules.Select(rule => new Slice(Utf8.Encode(rule))).OrderBy(rule => rule))
            {
                bytes.Raw(rule.Span);
                bytes.Byte((byte)'\n');
            }
            return XxHash64.Hash(bytes.Span, previous);
        }

        private static bool IsFill(string rule, string place) => rule.StartsWith($"fill {place} = ", StringComparison.Ordinal);

        private static IEnumerable<(string Name, FieldDef[] Own, FieldDef[] Later)> Pairs(Schema own, Schema later) =>
            own.Types.Values.Where(type => later.Find(type.Name) != null).SelectMany(type => Compatibility.PairedFields(type, later.Types[type.Name]));

        /// <summary>A tuple's new field may have gone into its middle, unless the tuple was released as the draft had it.</summary>
        private static string? GrownTuple(Schema schema, Release release)
        {
            static IEnumerable<(int, string)> Ids(FieldDef[] fields) => fields.Select(field => (field.Id, field.Name));
            var released = release.Parent == null ? new() : Pairs(schema, release.Parent.Transcoder.Schema)
                .Where(pair => Ids(pair.Own).SequenceEqual(Ids(pair.Later))).Select(pair => pair.Name).ToHashSet();
            return Pairs(schema, release.Transcoder.Schema)
                .Where(pair => FieldDef.IsTuple(pair.Own) && pair.Own.Length < pair.Later.Length && !released.Contains(pair.Name))
                .Select(pair => $"a tuple in `{pair.Name.Split('.')[0]}` has gained a field, so its values may have shifted")
                .FirstOrDefault();
        }

        /// <summary>Says what the save has missed of the step to its version.</summary>
        private static string? Missed(SaveHeader header, Schema? schema, Release release)
        {
            if (release.Parent == null) return release.HasParent ? "the version before it is retired" : null;
            // A salvaged file that lost its header has no fingerprint to go by.
            if (header.Fingerprint.GetValueOrDefault() == 0) return null;
            if (schema != null) return OtherRules(header, schema, release, release.Parent) ?? FieldForHooks(schema, release);
            var ofJoins = release.JoinLines.Select(line => line.Split(' ', 3)).Where(words => words.Length == 3).Select(words => words[2]);
            return release.Rules.Concat(ofJoins).Select(rule => $"as JSON it cannot show that it went through `{rule}`").FirstOrDefault();
        }

        private static string? OtherRules(SaveHeader header, Schema schema, Release release, Release previous)
        {
            var due = DueFills(schema, release).Keys;
            var rules = release.Rules.Where(rule => !due.Any(place => IsFill(rule, place))).ToList();
            // A draft from before a merge had no join, so none of its saves came through one.
            bool Had(IEnumerable<string> own) =>
                new[] { own.Concat(release.JoinLines), own }.Any(lines => Fingerprint(schema.Descriptor, lines, previous.Fingerprint) == header.Fingerprint);
            if (Had(rules)) return null;
            string? missed = rules.Find(rule => Had(rules.Where(other => other != rule))) ?? (Had(Array.Empty<string>()) ? rules[0] : null);
            return missed == null ? "went through other migration rules than this build's" : $"never went through `{missed}`";
        }

        /// <summary>Names a field that the draft lacked, so that its hooks cannot have set what today's may.</summary>
        private static string? FieldForHooks(Schema schema, Release release)
        {
            var ours = release.Transcoder.Schema;
            var hooked = release.HookedTypes.Where(ours.Types.ContainsKey).SelectMany(name => ours.Reach(new TypeExpr(TypeKind.Named) { Name = name }));
            foreach (var type in hooked)
            {
                if (schema.Find(type.Name) is { } own && Compatibility.NewField(own, ours.Types[type.Name]) is { } field)
                {
                    return $"lacks the field `{field.Name}` of `{type.Name}`, which a migration hook may set";
                }
            }
            return null;
        }
    }
}
