#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Linq;

    internal enum AccessKind
    {
        Load,

        /// <summary>An autosave loaded the newest save of its ring.</summary>
        RingLoad,
        Save,

        /// <summary>An autosave made a manual save.</summary>
        SaveAs,
        Autosave,
    }

    /// <summary>The record of one load or save. It is small, since it lasts as long as the process.</summary>
    internal sealed class Access
    {
        public Access(AccessKind kind, long seq, Playthrough of, SaveHeader? current, bool isGuess = false)
        {
            (Kind, Seq, Slot, Game, Header, IsGuess) = (kind, seq, of.Slot, of.Game, of.Header!, isGuess);
            (Point, Current) = (new Lineage(Header).Point, new Lineage(current ?? Header).Point);
            (Held, Attachments) = (new WeakReference<Playthrough>(of), of.Attachments.Keys.Where(name => name != SaveFile.Thumbnail).ToArray());
        }

        public AccessKind Kind { get; }

        /// <summary>When the game got the value, or handed it over.</summary>
        public long Seq { get; }

        /// <summary>When the session heard of it, which for a save in the background is later.</summary>
        public long LoggedAt { get; } = Session.NextSeq();

        /// <summary>It changes when the slot is renamed.</summary>
        public string Slot { get; set; }

        public long Game { get; }

        public SaveHeader Header { get; }

        public (ulong Run, ulong Depth) Point { get; }

        /// <summary>What the slot held then, which is another save after a fallback.</summary>
        public (ulong Run, ulong Depth) Current { get; }

        /// <summary>Whether its playthrough was started because nothing said which game the value was.</summary>
        public bool IsGuess { get; }

        /// <summary>The playthrough outlasts the file, for as long as a handle goes on from this save.</summary>
        public WeakReference<Playthrough> Held { get; }

        /// <summary>The names of its attachments, but for the thumbnail.</summary>
        public string[] Attachments { get; }

        public bool IsLoad => Kind is AccessKind.Load or AccessKind.RingLoad;

        /// <summary>Whether an autosave did it in its own ring.</summary>
        public bool IsInRing => Kind is AccessKind.RingLoad or AccessKind.Autosave;
    }
}
