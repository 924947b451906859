#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using Savewright.Internal;

    /// <summary>Why a slot keeps an earlier file.</summary>
    public enum KeptKind
    {
        /// <summary>A good save that a later one was played on from. The oldest are removed.</summary>
        Backup,

        /// <summary>A good save that made way for a new game, or for a game that went on from an earlier save.</summary>
        Superseded,

        /// <summary>The last save of another version, from before a migration. It stays as long as the slot.</summary>
        Original,

        /// <summary>A file that was damaged, or replaced by force. It stays for ever.</summary>
        SetAside,

        /// <summary>The save that lost a sync conflict. It stays for ever.</summary>
        Conflict,

        /// <summary>The last save of a slot that another device deleted. It stays for ever.</summary>
        Deleted,
    }

    /// <summary>An earlier file of a slot.</summary>
    public sealed class KeptSave
    {
        private static readonly string[] Extensions = { "backup", "superseded", "original", "aside", "conflict", "removed" };

        internal KeptSave(string slot, long number, KeptKind kind, string? file = null) => (Slot, Number, Kind, FileName) =
            (slot, number, kind, file ?? FormattableString.Invariant($"{Prefix.Of(slot)}.{number}.{Extensions[(int)kind]}"));

        /// <summary>The name of the slot that keeps it.</summary>
        public string Slot { get; }

        /// <summary>Why it is kept.</summary>
        public KeptKind Kind { get; }

        /// <summary>Its name in the store's folder.</summary>
        public string FileName { get; }

        /// <summary>Rises with each file that the slot keeps, so order never depends on a clock.</summary>
        internal long Number { get; }

        /// <summary>Whether it was once the slot's save, and may stand in for a damaged one.</summary>
        internal bool IsFallback => Kind <= KeptKind.Original;

        /// <summary>Picks out the files that these slots keep, newest first.</summary>
        internal static List<KeptSave> Among(IEnumerable<string> files, params string[] slots) => (
            from slot in slots
            let start = Prefix.Of(slot) + "."
            from file in files
            where file.StartsWith(start, StringComparison.Ordinal)
            let kept = Parse(slot, file)
            where kept != null
            orderby kept.Number descending
            select kept).ToList();

        private static KeptSave? Parse(string slot, string file) =>
            file.Split('.') is { Length: 3 } parts && Array.IndexOf(Extensions, parts[2]) is int kind and >= 0
                && long.TryParse(parts[1], NumberStyles.None, CultureInfo.InvariantCulture, out long number) && number < long.MaxValue / 2
                ? new KeptSave(slot, number, (KeptKind)kind, file) : null;
    }
}
