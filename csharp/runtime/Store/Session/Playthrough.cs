#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Savewright.Internal;

    /// <summary>
    /// What a slot carries from a load or a save to the next save, beside the value: its IDs, its attachments, its mends and the
    /// data of a newer build. It never changes. A slot and an autosave look after their own.
    /// </summary>
    public sealed class Playthrough
    {
        /// <summary>Starts a new game, which takes nothing over from the save that it replaces.</summary>
        internal Playthrough() : this(Session.NextSeq(), "", null, new Dictionary<string, byte[]>(), Array.Empty<SaveMend>(), null)
        {
        }

        internal Playthrough(long game, string slot, SaveHeader? header, IReadOnlyDictionary<string, byte[]> attachments,
            IReadOnlyList<SaveMend> mends, NewerData? newer) =>
            (Game, Slot, Header, Attachments, Mends, Newer) = (game, slot, header, attachments, mends, newer);

        /// <summary>The header of the save that it last loaded or wrote.</summary>
        public SaveHeader? Header { get; }

        /// <summary>Names the running game in this process: the sequence number at which it was loaded or started.</summary>
        internal long Game { get; }

        /// <summary>The slot of that save.</summary>
        internal string Slot { get; }

        internal IReadOnlyDictionary<string, byte[]> Attachments { get; }

        internal IReadOnlyList<SaveMend> Mends { get; }

        internal NewerData? Newer { get; }

        /// <summary>Says whether it has mends, or other attachments than another.</summary>
        internal bool CarriesOtherThan(Playthrough other) => Mends.Count > 0 || !other.HasAttachments(Attachments);

        /// <summary>Says whether these are its attachments, but for the thumbnail: a picture of a paused game may differ each time.</summary>
        internal bool HasAttachments(IReadOnlyDictionary<string, byte[]> all) => Attachments.Keys.Union(all.Keys).All(name =>
            name == SaveFile.Thumbnail || Attachments.TryGetValue(name, out var own) && all.TryGetValue(name, out var bytes) && own.AsSpan().SequenceEqual(bytes));

        internal Playthrough OfGame(long game) => game == Game ? this : new Playthrough(game, Slot, Header, Attachments, Mends, Newer);
    }
}
