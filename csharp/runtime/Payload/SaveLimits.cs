#nullable enable
namespace Savewright
{
    /// <summary>How much a save may ask for. Writing checks the same limits as reading, so what saves, loads.</summary>
    public sealed class SaveLimits
    {
        /// <summary>Makes the limits. Name those that should differ from the default.</summary>
        public SaveLimits(int fileSize = 256 << 20, long memory = 512 << 20, int depth = 128) =>
            (FileSize, Memory, Depth) = (fileSize, memory, depth);

        /// <summary>256 MiB for the file, 512 MiB of memory, and 128 levels.</summary>
        public static SaveLimits Default { get; } = new SaveLimits();

        /// <summary>The most bytes in a file, and in all its entries once they are decompressed.</summary>
        public int FileSize { get; }

        /// <summary>The most bytes that a decoded value may allocate.</summary>
        public long Memory { get; }

        /// <summary>The most messages nested in one another. The default fits a stack of 1 MB; raise the stack with it.</summary>
        public int Depth { get; }
    }
}
