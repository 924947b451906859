#nullable enable
namespace Savewright
{
    using System;

    /// <summary>A <c>char</c> of the schema language: any Unicode character, also those that take two of C#'s.</summary>
    public readonly struct SaveChar : IEquatable<SaveChar>
    {
        /// <summary>Makes the character with this code point.</summary>
        public SaveChar(int value) => Value = value is >= 0 and <= 0x10ffff ? value : throw new ArgumentOutOfRangeException(nameof(value));

        /// <summary>The code point.</summary>
        public int Value { get; }

        /// <summary>Takes one of C#'s characters.</summary>
        public static implicit operator SaveChar(char value) => new SaveChar(value);

        /// <summary>Says whether they are the same character.</summary>
        public static bool operator ==(SaveChar a, SaveChar b) => a.Equals(b);

        /// <summary>Says whether they differ.</summary>
        public static bool operator !=(SaveChar a, SaveChar b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(SaveChar other) => Value == other.Value;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is SaveChar other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Value;

        /// <summary>Gives the character as a string.</summary>
        public override string ToString() => Value <= char.MaxValue ? new string((char)Value, 1) : char.ConvertFromUtf32(Value);
    }
}
