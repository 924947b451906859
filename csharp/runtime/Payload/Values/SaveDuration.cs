#nullable enable
namespace Savewright
{
    using System;
    using Savewright.Internal;

    /// <summary>A <c>duration</c>. It has nanoseconds, which a <see cref="TimeSpan"/> would lose. A negative one is not valid in a save.</summary>
    public readonly struct SaveDuration : IEquatable<SaveDuration>, IComparable<SaveDuration>
    {
        /// <summary>Makes it from whole seconds, and fewer than a billion nanoseconds after them.</summary>
        public SaveDuration(long seconds, int nanos = 0) =>
            (Seconds, Nanos) = (seconds, nanos is >= 0 and < 1_000_000_000 ? nanos : throw new ArgumentOutOfRangeException(nameof(nanos)));

        /// <summary>The whole seconds.</summary>
        public long Seconds { get; }

        /// <summary>The nanoseconds after them.</summary>
        public int Nanos { get; }

        /// <summary>Takes a span, exactly.</summary>
        public static implicit operator SaveDuration(TimeSpan span)
        {
            long seconds = Math.DivRem(span.Ticks, TimeSpan.TicksPerSecond, out long ticks);
            return ticks < 0 ? new SaveDuration(seconds - 1, (int)(ticks + TimeSpan.TicksPerSecond) * 100) : new SaveDuration(seconds, (int)ticks * 100);
        }

        /// <summary>Adds two, exactly.</summary>
        public static SaveDuration operator +(SaveDuration a, SaveDuration b) =>
            new SaveDuration(checked(a.Seconds + b.Seconds + (a.Nanos + b.Nanos) / 1_000_000_000), (a.Nanos + b.Nanos) % 1_000_000_000);

        /// <summary>Says whether they are equal.</summary>
        public static bool operator ==(SaveDuration a, SaveDuration b) => a.Equals(b);

        /// <summary>Says whether they differ.</summary>
        public static bool operator !=(SaveDuration a, SaveDuration b) => !a.Equals(b);

        /// <summary>Says whether the first is shorter.</summary>
        public static bool operator <(SaveDuration a, SaveDuration b) => a.CompareTo(b) < 0;

        /// <summary>Says whether the first is longer.</summary>
        public static bool operator >(SaveDuration a, SaveDuration b) => a.CompareTo(b) > 0;

        /// <summary>Says whether the first is no longer.</summary>
        public static bool operator <=(SaveDuration a, SaveDuration b) => a.CompareTo(b) <= 0;

        /// <summary>Says whether the first is no shorter.</summary>
        public static bool operator >=(SaveDuration a, SaveDuration b) => a.CompareTo(b) >= 0;

        /// <inheritdoc/>
        public int CompareTo(SaveDuration other) => (Seconds, Nanos).CompareTo((other.Seconds, other.Nanos));

        /// <inheritdoc/>
        public bool Equals(SaveDuration other) => Seconds == other.Seconds && Nanos == other.Nanos;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is SaveDuration other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (Seconds, Nanos).GetHashCode();

        /// <summary>Rounds it down to ticks of 100 nanoseconds. Past 29,000 years it gives the longest span.</summary>
        public TimeSpan ToTimeSpan() => new TimeSpan((long)Math.Clamp((decimal)Seconds * TimeSpan.TicksPerSecond + Nanos / 100, long.MinValue, long.MaxValue));

        /// <summary>Gives a text such as <c>1.5s</c>.</summary>
        public override string ToString() => DebugText.Of(Seconds, Nanos);
    }
}
