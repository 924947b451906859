#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Globalization;
    using System.Linq;

    /// <summary>RFC 3339, for the seconds and nanoseconds since 1970.</summary>
    internal static class Moment
    {
        public const long MinSeconds = -62_135_596_800, MaxSeconds = 253_402_300_799;
        public const int Billion = 1_000_000_000;
        public const string NoTimestamp = "a timestamp must lie in the years 1 to 9999";
        public const string NoDuration = "a duration must lie in 0..=9223372036854775807 seconds";

        public static DateTime ToDateTime(long seconds, int nanos) =>
            new((seconds - MinSeconds) * TimeSpan.TicksPerSecond + nanos / 100, DateTimeKind.Utc);

        public static (long Seconds, int Nanos) Of(DateTime utc) =>
            (utc.Ticks / TimeSpan.TicksPerSecond + MinSeconds, (int)(utc.Ticks % TimeSpan.TicksPerSecond * 100));

        /// <summary>Prints in UTC, with 0, 3, 6 or 9 decimals.</summary>
        public static string Print(long seconds, int nanos)
        {
            string decimals = nanos.ToString("D9", CultureInfo.InvariantCulture);
            while (decimals.EndsWith("000", StringComparison.Ordinal)) decimals = decimals.Remove(decimals.Length - 3);
            return ToDateTime(seconds, 0).ToString("s", CultureInfo.InvariantCulture) + (nanos == 0 ? "" : ".") + decimals + "Z";
        }

        /// <summary>Takes any offset, but not none. Anything else is a <see cref="FormatException"/>.</summary>
        public static (long Seconds, int Nanos) Parse(string text)
        {
            const string Form = "a timestamp is a real day and time, written like 2030-01-31T18:30:00Z";
            if (text.Length < 19 || text[10] is not ('T' or 't' or ' ')) throw new FormatException(Form);
            // A leap second counts as the next second.
            int leap = text.Substring(17, 2) == "60" ? 1 : 0;
            string clock = $"{text[..10]}T{text[11..17]}{(leap == 1 ? "59" : text[17..19])}";
            if (!DateTime.TryParseExact(clock, "s", CultureInfo.InvariantCulture, DateTimeStyles.None, out var time)) throw new FormatException(Form);
            string rest = text.Substring(19);
            string decimals = rest.StartsWith('.') ? new string(rest.Skip(1).TakeWhile(c => c is >= '0' and <= '9').ToArray()) : "";
            if (decimals.Length > 9) throw new FormatException("a timestamp has at most nine decimals");
            string zone = rest.Substring(decimals.Length == 0 ? 0 : decimals.Length + 1).Trim().ToUpperInvariant();
            if (zone.Length == 0) throw new FormatException("the time has no zone: add `Z` for UTC, or an offset such as `+01:00`");
            var offset = TimeSpan.Zero;
            bool isZone = zone is "Z" or "UTC"
                || zone[0] is '+' or '-' && TimeSpan.TryParseExact(zone.AsSpan(1), zone.Length == 5 ? "hhmm" : @"hh\:mm", CultureInfo.InvariantCulture, out offset);
            if (!isZone) throw new FormatException(Form);
            long seconds = Of(time).Seconds + leap - (long)offset.TotalSeconds * (zone[0] == '-' ? -1 : 1);
            if (seconds is < MinSeconds or > MaxSeconds) throw new FormatException(NoTimestamp);
            return (seconds, int.Parse(decimals.PadRight(9, '0'), CultureInfo.InvariantCulture));
        }
    }
}
