#nullable enable
namespace Savewright
{
    using System;

    /// <summary>Where and how often to autosave. The store's <see cref="SaveOptions"/> say how.</summary>
    public sealed class AutosaveOptions
    {
        /// <summary>The slots are named with this text, a space and a number from 1. The default is <c>Autosave</c>.</summary>
        public string Name { get; set; } = Internal.Ring.DefaultName;

        /// <summary>How many slots take turns. The default is 3, and the least is 1.</summary>
        public int Slots { get; set; } = 3;

        /// <summary>The least time from the start of one write to the start of the next, 10 seconds by default. A flush ignores it.</summary>
        public TimeSpan MinInterval { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>Makes a request whenever this long has passed without a snapshot. The default is never.</summary>
        public TimeSpan? Every { get; set; }

        /// <summary>How long disposing of the autosave, or loading through it, waits for the last write. The default is 30 seconds.</summary>
        public TimeSpan Deadline { get; set; } = TimeSpan.FromSeconds(30);

        /// <summary>With false, writes happen inside <c>Save</c>, <c>Tick</c> and <c>Flush</c>, for a platform that has no threads.</summary>
        public bool UsesThread { get; set; } = true;

        /// <summary>
        /// Says that the game loads saves only to look at them, for a ghost say. Otherwise a load through another handle is a sign
        /// that the next snapshot may be of another game.
        /// </summary>
        public bool IgnoresOtherLoads { get; set; }

        internal AutosaveOptions Clone() => (AutosaveOptions)MemberwiseClone();
    }

    /// <summary>How one write ended. With neither part, the newest autosave held the same state already.</summary>
    public sealed class AutosaveOutcome
    {
        internal AutosaveOutcome(Saved? saved, SaveException? error) => (Saved, Error) = (saved, error);

        /// <summary>What is on disk now.</summary>
        public Saved? Saved { get; }

        /// <summary>Why the snapshot was not saved. Earlier autosaves are unharmed.</summary>
        public SaveException? Error { get; }
    }
}
