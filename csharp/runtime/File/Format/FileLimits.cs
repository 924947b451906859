#nullable enable
namespace Savewright.Internal
{
    using System;

    /// <summary>The container's limits. The reader and the writer both ask here, so what saves, loads.</summary>
    internal static class FileLimits
    {
        /// <summary>The blocks that a file may always have, and more than a reader spends to keep track of one.</summary>
        private const int MinBlockLimit = 1 << 20, MemoryPerBlock = 512;
        private const int MaxDescriptorSize = 8 << 20;

        /// <summary>The most bytes in an array.</summary>
        private const int MaxArray = 0x7fffffc7;

        public static void CheckSize(long size, SaveLimits limits) =>
            Check("the save's size in bytes", size, Math.Min(limits.FileSize, MaxArray), "raise `SaveLimits.FileSize`");

        public static void CheckFullSize(long size, SaveLimits limits) =>
            Check("the save's uncompressed size in bytes", size, Math.Min(limits.FileSize, MaxArray), "raise `SaveLimits.FileSize`");

        public static void CheckBlockCount(long count, SaveLimits limits) =>
            Check("the save's number of blocks", count, Math.Max(MinBlockLimit, limits.Memory / MemoryPerBlock), "raise `SaveLimits.Memory`");

        public static void CheckDescriptorSize(long size) => Check("the descriptor's size in bytes", size, MaxDescriptorSize, "use several roots");

        /// <summary>Makes the error for what a later format added.</summary>
        public static SaveException Unknown(string feature) => new(SaveErrorKind.TooNew, $"the save uses {feature}, which this build does not know; update it");

        private static void Check(string what, long found, long limit, string fix)
        {
            if (found > limit) throw new SaveException(SaveErrorKind.Limit, $"{what} is {found}, past the limit of {limit}; if that is real, {fix}");
        }
    }
}
