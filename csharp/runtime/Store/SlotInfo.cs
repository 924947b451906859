#nullable enable
namespace Savewright
{
    using System;

    /// <summary>What a listing can tell without reading a slot's sections.</summary>
    public enum SlotState
    {
        /// <summary>Nothing is wrong with its header, table, length, summary or thumbnail.</summary>
        Ready,

        /// <summary>Its current file is damaged. The listing describes the backup that a load would try.</summary>
        FromBackup,

        /// <summary>A load would fail.</summary>
        Unreadable,
    }

    /// <summary>One line of a load menu.</summary>
    public sealed class SlotInfo<T> where T : class
    {
        internal SlotInfo(string name) => Name = name;

        /// <summary>The name to pass to <see cref="Store.Slot{T}"/>.</summary>
        public string Name { get; }

        /// <summary>Whether it can be loaded, as far as its first bytes tell.</summary>
        public SlotState State { get; internal set; }

        /// <summary>What is wrong with its file, unless it is ready.</summary>
        public SaveException? Error { get; internal set; }

        /// <summary>When it was saved, in UTC, by the clock of the device that saved it.</summary>
        public DateTime? SavedAt => Header?.SavedAt;

        /// <summary>The size of its file, in bytes.</summary>
        public long Size { get; internal set; }

        /// <summary>Its header, if that can be read. A save that is too new has one.</summary>
        public SaveHeader? Header { get; internal set; }

        /// <summary>A root in which only the <c>@summary</c> field counts, so never save it.</summary>
        public T? Summary { get; internal set; }

        /// <summary>Its attachment <see cref="SaveFile.Thumbnail"/>.</summary>
        public byte[]? Thumbnail { get; internal set; }
    }
}
