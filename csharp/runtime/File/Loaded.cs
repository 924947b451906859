#nullable enable
namespace Savewright
{
    using System.Collections.Generic;
    using Savewright.Internal;

    /// <summary>A value, with what its file said about it.</summary>
    public sealed partial class Loaded<T>
    {
        internal Loaded(T value, SaveHeader header, List<SaveWarning> warnings, Body body, NewerData? newer) =>
            (Value, Header, WarningList, Attachments, Mends, Newer) = (value, header, warnings, body.Attachments, body.Mends, newer);

        /// <summary>The save, at the current version.</summary>
        public T Value { get; }

        /// <summary>The file's header, from before any migration.</summary>
        public SaveHeader Header { get; }

        /// <summary>What the load got past.</summary>
        public IReadOnlyList<SaveWarning> Warnings => WarningList;

        /// <summary>Bytes of the game's own that travel with the save, by name.</summary>
        public IReadOnlyDictionary<string, byte[]> Attachments { get; }

        /// <summary>The originals of the values that saves of this playthrough had to mend, oldest first.</summary>
        public IReadOnlyList<SaveMend> Mends { get; }

        internal List<SaveWarning> WarningList { get; }

        internal NewerData? Newer { get; }
    }

    /// <summary>What a save shows of itself without being loaded.</summary>
    public sealed class SavePreview<T> where T : class
    {
        internal SavePreview(SaveHeader header, T? summary, byte[]? thumbnail) => (Header, Summary, Thumbnail) = (header, summary, thumbnail);

        /// <summary>Its header.</summary>
        public SaveHeader Header { get; }

        /// <summary>
        /// A root in which only the <c>@summary</c> field counts, so never save it. It is null if the root has no summary, or
        /// if a migration hook that the summary depends on fails.
        /// </summary>
        public T? Summary { get; }

        /// <summary>Its attachment <see cref="SaveFile.Thumbnail"/>.</summary>
        public byte[]? Thumbnail { get; }
    }
}
