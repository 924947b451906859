#nullable enable
namespace Savewright
{
    /// <summary>The type of a whole file: a <c>save</c> declaration. Generated code implements it.</summary>
    public interface IRoot<T> where T : class
    {
        /// <summary>Its versions and its codec. No part of the API.</summary>
        Internal.Root<T> Root { get; }
    }
}

namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Every version of one root. No part of the API.</summary>
    public abstract class Root
    {
        private protected Root(string identity, Release[] releases, int? summaryId) => (Identity, Releases, SummaryId) = (identity, releases, summaryId);

        /// <summary>The root's name at version 1, which its files carry for ever.</summary>
        internal string Identity { get; }

        /// <summary>The versions that this build loads, in ascending order. The last may be a draft.</summary>
        internal Release[] Releases { get; }

        internal Release Current => Releases[Releases.Length - 1];

        /// <summary>The ID of the current version's <c>@summary</c> section.</summary>
        internal int? SummaryId { get; }

        /// <summary>Reaches a root from its type alone.</summary>
        internal static Root<T> Of<T>() where T : class, IRoot<T>, new() => Root<T>.Known ??= new T().Root;

        /// <summary>Gives the version that a save names. Its fingerprint chooses among those with one number, of which 5 comes after 5b.</summary>
        internal Release? Find(SaveVersion version, ulong? fingerprint) =>
            Releases.LastOrDefault(own => own.Version == version && own.Fingerprint == fingerprint) ?? Releases.LastOrDefault(own => own.Version == version);
    }

    /// <summary>A root with today's type. No part of the API.</summary>
    public sealed class Root<T> : Root where T : class
    {
        internal Root(string identity, MessageCodec<T> codec, int? summaryId, Release[] releases) : base(identity, releases, summaryId) =>
            Codec = new Payloads<T>(codec, () => Current.Transcoder);

        internal static Root<T>? Known { get; set; }

        internal Payloads<T> Codec { get; }

        /// <summary>Reads a payload of this release, and runs the steps ahead of it. Refs are judged only if it is the whole save.</summary>
        internal T Load(
            byte[] payload, Release release, SaveLimits limits, List<SaveWarning> warnings, SaveVersion createdWith, IEnumerable<object>? gameData, bool isWhole)
        {
            if (release != Current)
            {
                var context = new MigrationContext(release.Version, createdWith, gameData, limits, warnings);
                payload = Steps(release.Frozen(release).Decode(payload, limits), release, context);
            }
            return Codec.Decode(payload, limits, isWhole ? warnings : null);
        }

        /// <summary>Takes a frozen root, which stays as it is, to today's.</summary>
        internal Migrated<T> Migrate(object old, int index, SaveLimits? limits, IEnumerable<object>? gameData)
        {
            var (release, warnings) = (Releases[index], new List<SaveWarning>());
            var (frozen, context) = (release.Frozen(release), new MigrationContext(release.Version, release.Version, gameData, limits ?? SaveLimits.Default, warnings));
            using var room = Level.Within(context.Limits);
            // Steps rely on the old version's constraints.
            frozen.Encode(old, context.Limits);
            return new Migrated<T>(Codec.Decode(Steps(frozen.Clone(old), release, context), context.Limits, warnings), warnings);
        }

        /// <summary>Gives today's payload. The newest frozen types are not today's, so a value crosses over as bytes.</summary>
        private byte[] Steps(object value, Release release, MigrationContext context)
        {
            using var room = Level.Within(context.Limits);
            byte[]? payload = null;
            while (release != Current)
            {
                var next = release.Next ?? throw new SaveException(SaveErrorKind.SchemaMismatch, $"this build has no step from version {release.Name}");
                bool isMade = false;
                try
                {
                    value = release.Step(value, context);
                    isMade = true;
                    // Rules are sound by themselves. A hook may break a constraint, or put one object in two places.
                    payload = release.HasHooks ? next.Frozen(next).Encode(value, context.Limits) : null;
                    value = release.HasHooks && next != Current ? next.Frozen(next).Clone(value) : value;
                }
                catch (Exception error)
                {
                    throw context.Failure(error, isMade, $"the step from version {release.Name} to {next.Name} failed");
                }
                release = next;
            }
            return payload ?? release.Frozen(release).Encode(value, context.Limits);
        }
    }
}
