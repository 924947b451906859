#nullable enable
namespace Savewright.Internal
{
    /// <summary>The errors that several parts give.</summary>
    internal static class Errors
    {
        public static SaveException Invalid(string reason) => new(SaveErrorKind.Invalid, reason);

        /// <summary>Makes the error for a broken payload.</summary>
        public static SaveException Corrupt(string reason) => new(SaveErrorKind.Corrupt, "the data is damaged: " + reason);

        /// <summary>Makes the error for a broken file.</summary>
        public static SaveException Damaged(string reason) => new(SaveErrorKind.Corrupt, "the save is damaged: " + reason);

        public static SaveException WrongWire(WireType found, WireType expected) => Corrupt($"expected {NameOf(expected)}, found {NameOf(found)}");

        public static SaveException TooMuchMemory(SaveLimits limits) => PastLimit($"the data needs over {limits.Memory} bytes of memory", "Memory");

        public static SaveException TooLong(SaveLimits limits) => PastLimit($"the data takes over {limits.FileSize} bytes", "FileSize");

        public static SaveException PastLimit(string what, string limit) =>
            new(SaveErrorKind.Limit, $"{what}; if that is intended, raise `SaveLimits.{limit}`");

        public static void CheckDepth(int depth, SaveLimits limits)
        {
            if (depth > limits.Depth) throw PastLimit($"values nest more than {limits.Depth} deep", "Depth");
        }

        private static string NameOf(WireType wire) => wire switch
        {
            WireType.Varint => "a varint",
            WireType.Fixed64 => "eight bytes",
            WireType.Len => "length-delimited bytes",
            WireType.Group => "a group",
            _ => "four bytes",
        };
    }
}
