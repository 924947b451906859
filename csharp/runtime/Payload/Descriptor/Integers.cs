#nullable enable
namespace Savewright.Internal
{
    using System.Numerics;
    using static System.FormattableString;

    /// <summary>What the integer types hold.</summary>
    internal static class Integers
    {
        public static bool IsSigned(TypeKind kind) => kind is >= TypeKind.I8 and <= TypeKind.I64 or TypeKind.I128;

        public static int Bits(TypeKind kind) => kind <= TypeKind.I64 ? 8 << (int)kind % 4 : 128;

        public static BigInteger Lowest(TypeKind kind) => IsSigned(kind) ? -Highest(kind) - 1 : 0;

        public static BigInteger Highest(TypeKind kind) => (BigInteger.One << Bits(kind) - (IsSigned(kind) ? 1 : 0)) - 1;

        public static bool Holds(TypeKind kind, BigInteger value) =>
            value.Sign >= 0 && value <= 127 || value >= Lowest(kind) && value <= Highest(kind);

        public static SaveException Overflow(object value, TypeKind kind) =>
            Errors.Invalid(Invariant($"{value} does not fit in {TypeExpr.NameOf(kind)}, which holds {Lowest(kind)}..={Highest(kind)}"));
    }
}
