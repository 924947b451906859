#nullable enable
namespace Savewright
{
    using System;
    using Savewright.Internal;

    /// <summary>A <c>timestamp</c>: a moment in the years 1 to 9999. It has nanoseconds, which a <see cref="DateTimeOffset"/> would lose.</summary>
    public readonly struct SaveTimestamp : IEquatable<SaveTimestamp>, IComparable<SaveTimestamp>
    {
        /// <summary>Makes it from whole seconds since 1970, and fewer than a billion nanoseconds after them.</summary>
        public SaveTimestamp(long seconds, int nanos = 0)
        {
            Seconds = Moment.MinSeconds <= seconds && seconds <= Moment.MaxSeconds ? seconds : throw new ArgumentOutOfRangeException(nameof(seconds));
            Nanos = new SaveDuration(0, nanos).Nanos;
        }

        /// <summary>The present moment.</summary>
        public static SaveTimestamp Now => DateTimeOffset.UtcNow;

        /// <summary>The whole seconds since 1970, negative before.</summary>
        public long Seconds { get; }

        /// <summary>The nanoseconds after them.</summary>
        public int Nanos { get; }

        /// <summary>Takes the same moment. Its offset from UTC is not kept.</summary>
        public static implicit operator SaveTimestamp(DateTimeOffset time) =>
            new SaveTimestamp(time.ToUnixTimeSeconds(), (int)(time.UtcTicks % TimeSpan.TicksPerSecond) * 100);

        /// <summary>Says whether they are equal.</summary>
        public static bool operator ==(SaveTimestamp a, SaveTimestamp b) => a.Equals(b);

        /// <summary>Says whether they differ.</summary>
        public static bool operator !=(SaveTimestamp a, SaveTimestamp b) => !a.Equals(b);

        /// <summary>Says whether the first is earlier.</summary>
        public static bool operator <(SaveTimestamp a, SaveTimestamp b) => a.CompareTo(b) < 0;

        /// <summary>Says whether the first is later.</summary>
        public static bool operator >(SaveTimestamp a, SaveTimestamp b) => a.CompareTo(b) > 0;

        /// <summary>Says whether the first is no later.</summary>
        public static bool operator <=(SaveTimestamp a, SaveTimestamp b) => a.CompareTo(b) <= 0;

        /// <summary>Says whether the first is no earlier.</summary>
        public static bool operator >=(SaveTimestamp a, SaveTimestamp b) => a.CompareTo(b) >= 0;

        /// <inheritdoc/>
        public int CompareTo(SaveTimestamp other) => (Seconds, Nanos).CompareTo((other.Seconds, other.Nanos));

        /// <inheritdoc/>
        public bool Equals(SaveTimestamp other) => Seconds == other.Seconds && Nanos == other.Nanos;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is SaveTimestamp other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (Seconds, Nanos).GetHashCode();

        /// <summary>Rounds it down to ticks of 100 nanoseconds, in UTC.</summary>
        public DateTimeOffset ToDateTimeOffset() => DateTimeOffset.FromUnixTimeSeconds(Seconds).AddTicks(Nanos / 100);

        /// <summary>Gives RFC 3339, in UTC.</summary>
        public override string ToString() => Moment.Print(Seconds, Nanos);
    }
}
