#nullable enable
namespace Savewright
{
    using System.Collections.Generic;

    /// <summary>What a slot or an autosave wrote.</summary>
    public sealed class Saved
    {
        internal Saved(Playthrough playthrough, List<SaveWarning> warnings) => (Playthrough, WarningList) = (playthrough, warnings);

        /// <summary>The name of the slot.</summary>
        public string Slot => Playthrough.Slot;

        /// <summary>The file's header.</summary>
        public SaveHeader Header => Playthrough.Header!;

        /// <summary>What the save got past: refs to nothing, values that it mended, and slots of a ring that it must not replace.</summary>
        public IReadOnlyList<SaveWarning> Warnings => WarningList;

        internal Playthrough Playthrough { get; }

        internal List<SaveWarning> WarningList { get; }
    }

    /// <summary>Says that a load gave an earlier save, and why.</summary>
    public sealed class SaveFallback
    {
        internal SaveFallback(string fileName, SaveException cause) => (FileName, Cause) = (fileName, cause);

        /// <summary>The file that was loaded.</summary>
        public string FileName { get; }

        /// <summary>What is wrong with the later one.</summary>
        public SaveException Cause { get; }
    }

    public sealed partial class Loaded<T>
    {
        /// <summary>It is set if a slot's current file is damaged, and this is an earlier one.</summary>
        public SaveFallback? Fallback { get; private set; }

        internal void FellBack(string file, string why, SaveException cause)
        {
            Fallback = new SaveFallback(file, cause);
            string message = $"{why}; the save of {Internal.Moment.Print(Header.Seconds, Header.Nanos)} was loaded";
            WarningList.Insert(0, new SaveWarning(SaveWarningKind.Fallback, "", message));
        }
    }
}
