#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>How a file's schema stands to the release that it will be read as.</summary>
    internal enum SchemaMatch
    {
        /// <summary>It is that release.</summary>
        Same,

        /// <summary>It has the release's number, but comes from another draft or branch.</summary>
        OtherDraft,

        /// <summary>It is a later version that only added to ours.</summary>
        Newer,

        /// <summary>It is a hotfix that this build does not know, and that only added to the release.</summary>
        Hotfix,
    }

    /// <summary>Decides whether a file may be read, and as which version.</summary>
    internal static class Compatibility
    {
        public static (Release, SchemaMatch) ReleaseFor(SaveHeader header, Root root, ulong minGeneration)
        {
            if (header.Root != root.Identity)
            {
                throw new SaveException(SaveErrorKind.WrongRoot, $"this is a save of `{JsonWriter.Quoted(header.Root)[1..^1]}`, not of `{root.Identity}`");
            }
            if (header.Generation < minGeneration)
            {
                throw new SaveException(SaveErrorKind.Tampered, $"the save was rolled back: it is generation {header.Generation}, and the game has seen {minGeneration}");
            }
            if (root.Find(header.Version, header.Fingerprint) is { } own)
            {
                return (own, (header.Fingerprint ?? own.Fingerprint) == own.Fingerprint ? SchemaMatch.Same : SchemaMatch.OtherDraft);
            }
            if (root.Releases[0].Version is var oldest && header.Version < oldest)
            {
                throw new SaveException(
                    SaveErrorKind.TooOld,
                    $"the save is version {header.Version}, and this build loads only version {oldest} and later; load and save it with an earlier build first");
            }
            var below = root.Current;
            while (below != null && below.Version >= header.Version) below = below.Parent;
            if (below == null || !OnlyAddsTo(header, below)) throw TooNew(header, root.Current);
            return (below, header.Version > root.Current.Version ? SchemaMatch.Newer : SchemaMatch.Hotfix);
        }

        /// <summary>Says whether a later version may come from a branch that lacks what our hotfix added. Only a descriptor could tell.</summary>
        public static bool MayLackHotfix(SaveHeader header, Release ours) =>
            ours.Version.Minor > 0 && ours.Base != ours.Fingerprint && header.Version.Major != ours.Version.Major;

        public static SaveException TooNew(SaveHeader header, Release current, Exception? cause = null)
        {
            string what = header.Version > current.Version ? $"and this build knows only up to version {current.Name}" : "a hotfix that this build does not know";
            return new SaveException(SaveErrorKind.TooNew, $"the save is version {header.Version}, {what}; update the game", "", cause);
        }

        /// <summary>Finds the first release that has a place for all of an unknown hotfix, and that nothing but additions lead to.</summary>
        public static Release HomeOfHotfix(SaveHeader header, Schema schema, Release release, Root root)
        {
            // Reading it as a version past a rule would skip that step's `fill`.
            for (var home = release; home != null; home = home.HasRules ? null : home.Next)
            {
                if (home.Base == release.Base && SchemaChange.FirstManual(schema, home.Transcoder.Schema) == null) return home;
            }
            throw TooNew(header, root.Current);
        }

        /// <summary>Checks that every value of one schema has its place in another.</summary>
        public static void CheckAutomatic(Schema old, Schema next, SaveHeader header)
        {
            if (SchemaChange.FirstManual(old, next) is { } change) throw Mismatch(header, "does not fit: " + change);
        }

        /// <summary>Checks that a later version stores all that ours knows as ours does, and adds fields only to records that ours can recognise.</summary>
        public static void CheckAdditive(Schema ours, Schema theirs, SaveHeader header)
        {
            CheckAutomatic(ours, theirs, header);
            var anonymous = Identities.AnonymousTypes(ours);
            foreach (var own in ours.Types.Values)
            {
                if (theirs.Find(own.Name) is not { } later) continue;
                static bool IsKept(FieldDef field, FieldDef? kept) => kept != null && field.Type.IsSameAs(kept.Type) && field.Wire == kept.Wire;
                bool isAlike = own.IsInt == later.IsInt && (own.Wrapped == null || IsKept(own.Wrapped, later.Wrapped))
                    && PairedFields(own, later).All(pair => pair.Own.All(field => IsKept(field, Member.Find(pair.Later, field.Id))));
                if (!isAlike) throw Mismatch(header, $"does not fit: `{own.Name}` is stored another way");
                if (anonymous.Contains(own.Name) && NewField(own, later) is { } added)
                {
                    throw new SaveException(
                        SaveErrorKind.TooNew,
                        $"the save is version {header.Version}, and this build could not tell which `{own.Name}` each `{JsonWriter.Cut(added.Name, 80)}` belongs to; update the game");
                }
            }
        }

        /// <summary>Pairs the fields of a struct, and of each variant that both have.</summary>
        public static IEnumerable<(string Name, FieldDef[] Own, FieldDef[] Later)> PairedFields(Declaration own, Declaration later) => own.Variants
            .Where(variant => later.Variant(variant.Id) != null)
            .Select(variant => (own.Name + "." + variant.Name, variant.Fields, later.Variant(variant.Id)!.Fields))
            .Append((own.Name, own.Fields, later.Fields));

        /// <summary>Returns a field that the later declaration adds to the struct, or to a variant that both have.</summary>
        public static FieldDef? NewField(Declaration own, Declaration later) =>
            PairedFields(own, later).SelectMany(pair => pair.Later.Where(field => Member.Find(pair.Own, field.Id) == null)).FirstOrDefault();

        /// <summary>A JSON save has no descriptor, so a name or a value that does not fit is the only evidence of another schema.</summary>
        public static SaveException BlameSchema(SaveException error, SaveHeader header, Release release, SchemaMatch match) => match == SchemaMatch.OtherDraft
            ? new SaveException(SaveErrorKind.SchemaMismatch, $"{Origin(header)}: {error.Reason}", error.Path) { Line = error.Line, Column = error.Column }
            : TooNew(header, release, error);

        public static SaveException Mismatch(SaveHeader header, string reason) => new(SaveErrorKind.SchemaMismatch, $"{Origin(header)}, and {reason}");

        public static List<SaveWarning> Warnings(SaveHeader header, SchemaMatch match) => match switch
        {
            SchemaMatch.Same => new(),
            SchemaMatch.Newer => new() { new(SaveWarningKind.NewerVersion, "", $"the save is version {header.Version}, which may hold more than this build knows") },
            _ => new() { new(SaveWarningKind.OtherSchema, "", Origin(header)) },
        };

        private static string Origin(SaveHeader header) => $"the save comes from another draft or branch of version {header.Version}";

        /// <summary>With branches a number does not tell what a version adds to, so a save names its oldest reader by its fingerprint.</summary>
        private static bool OnlyAddsTo(SaveHeader header, Release ours) => header.Base is { } named
            ? named == ours.Base
            : header.Version.Minor == 0 && ours.OldestReader <= header.OldestReader && header.OldestReader <= ours.Version;
    }
}
