#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text;
    using Savewright.Internal;

    /// <summary>A value that broke its schema when the game saved it. The save holds the nearest valid value, and this keeps the original.</summary>
    public sealed class SaveMend
    {
        /// <summary>The room for the mends of the save being written, and then for those of earlier saves.</summary>
        private const int NewBytes = 16 << 20, EarlierBytes = 256 << 10;

        /// <summary>Past this many, mends are only counted in the warnings.</summary>
        private const int MaxWarnings = 1000;

        internal SaveMend(string path, string original, string message, bool isReported = false) =>
            (Path, Original, Message, IsReported) = (path, original, message, isReported);

        /// <summary>Where the value was, by the names of the version that saved it.</summary>
        public string Path { get; }

        /// <summary>The value that the game had, as JSON.</summary>
        public string Original { get; }

        /// <summary>What was wrong, and what was saved.</summary>
        public string Message { get; }

        /// <summary>Whether a load has warned of it.</summary>
        internal bool IsReported { get; }

        /// <summary>Gives the path and the message.</summary>
        public override string ToString() => Warning().ToString();

        /// <summary>Makes a warning for each mend that no load has reported.</summary>
        internal static List<SaveWarning> Warnings(IEnumerable<SaveMend> mends)
        {
            var unreported = mends.Where(mend => !mend.IsReported).ToList();
            var warnings = unreported.Take(MaxWarnings).Select(mend => mend.Warning()).ToList();
            if (unreported.Count > MaxWarnings) warnings.Add(new SaveWarning(SaveWarningKind.Mended, "", $"{unreported.Count - MaxWarnings} more values were mended"));
            return warnings;
        }

        /// <summary>Returns the mends that a save holds: the earlier ones that there is room for, then the new ones.</summary>
        internal static List<SaveMend> Joined(IReadOnlyList<SaveMend> earlier, IReadOnlyList<SaveMend> added)
        {
            var (known, paths) = (added.Select(mend => (mend.Path, mend.Original)).ToHashSet(), added.Select(mend => mend.Path).ToHashSet());
            var newestFirst = earlier.Reverse().Where(mend => known.Add((mend.Path, mend.Original))).ToList();
            // A value that is wrong anew in each save must not push the rare ones out.
            var repeats = newestFirst.Where(mend => !paths.Add(mend.Path)).ToHashSet();
            var kept = Fitting(newestFirst.OrderBy(repeats.Contains), EarlierBytes).ToHashSet();
            return earlier.Where(kept.Contains).Concat(Fitting(added, NewBytes)).ToList();
        }

        internal SaveMend Reported() => new(Path, Original, Message, isReported: true);

        private static IEnumerable<SaveMend> Fitting(IEnumerable<SaveMend> mends, long room)
        {
            foreach (var mend in mends)
            {
                long size = new[] { mend.Path, mend.Original, mend.Message }.Sum(text => (long)Encoding.UTF8.GetByteCount(text));
                if (size > room) continue;
                room -= size;
                yield return mend;
            }
        }

        private SaveWarning Warning() => new(SaveWarningKind.Mended, Path, Message);
    }
}
