#nullable enable
namespace Savewright.Internal
{
    using System.Collections.Generic;

    /// <summary>The ends of runs that this process made, and that nothing has followed yet.</summary>
    /// <remarks>
    /// A run is a chain of saves, each the only one of its run to follow the one before. So a run's ID and a count name a save
    /// and all before it in that run. A run lives in one process's memory: an ID kept on disk would be duplicated by copying a
    /// folder, and two different saves would then pass for one.
    /// </remarks>
    internal static class Tips
    {
        /// <summary>How many runs one process can have going at once.</summary>
        private const int MaxTips = 1024;

        private static readonly List<object> All = new List<object>();

        public static void Add(object tip)
        {
            lock (All)
            {
                All.RemoveRange(0, All.Count / MaxTips);
                All.Add(tip);
            }
        }

        /// <summary>Removes a tip, and says whether it was there.</summary>
        public static bool Take(object tip)
        {
            lock (All)
            {
                return All.Remove(tip);
            }
        }
    }
}
