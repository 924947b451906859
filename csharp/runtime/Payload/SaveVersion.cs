#nullable enable
namespace Savewright
{
    using System;

    /// <summary>A version of a save, such as 4 or the hotfix 4.1. It compares with a number too: 4.1 is between 4 and 5.</summary>
    public readonly struct SaveVersion : IEquatable<SaveVersion>, IComparable<SaveVersion>
    {
        /// <summary>Makes the version <c>major.minor</c>.</summary>
        public SaveVersion(uint major, uint minor = 0) => (Major, Minor) = (major, minor);

        /// <summary>The number before the point.</summary>
        public uint Major { get; }

        /// <summary>The number after it, or 0 if there is none.</summary>
        public uint Minor { get; }

        /// <summary>Makes a version that is no hotfix.</summary>
        public static implicit operator SaveVersion(uint major) => new SaveVersion(major);

        /// <summary>Says whether they are the same version.</summary>
        public static bool operator ==(SaveVersion a, SaveVersion b) => a.Equals(b);

        /// <summary>Says whether they differ.</summary>
        public static bool operator !=(SaveVersion a, SaveVersion b) => !a.Equals(b);

        /// <summary>Says whether the first is older.</summary>
        public static bool operator <(SaveVersion a, SaveVersion b) => a.CompareTo(b) < 0;

        /// <summary>Says whether the first is newer.</summary>
        public static bool operator >(SaveVersion a, SaveVersion b) => a.CompareTo(b) > 0;

        /// <summary>Says whether the first is no newer.</summary>
        public static bool operator <=(SaveVersion a, SaveVersion b) => a.CompareTo(b) <= 0;

        /// <summary>Says whether the first is no older.</summary>
        public static bool operator >=(SaveVersion a, SaveVersion b) => a.CompareTo(b) >= 0;

        /// <inheritdoc/>
        public int CompareTo(SaveVersion other) => (Major, Minor).CompareTo((other.Major, other.Minor));

        /// <inheritdoc/>
        public bool Equals(SaveVersion other) => Major == other.Major && Minor == other.Minor;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is SaveVersion other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (Major, Minor).GetHashCode();

        /// <summary>Gives <c>4</c> or <c>4.1</c>.</summary>
        public override string ToString() =>
            Minor == 0 ? FormattableString.Invariant($"{Major}") : FormattableString.Invariant($"{Major}.{Minor}");
    }
}
