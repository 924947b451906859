#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>"Did you mean", for the names in JSON.</summary>
    internal static class Spelling
    {
        /// <summary>Longer words are no slips of the finger, and comparing them takes quadratic time.</summary>
        private const int LongestWord = 200;
        private const int MaxListed = 8;

        /// <summary>Makes the error for a name that is not known. <paramref name="what"/> reads like "field".</summary>
        public static SaveException UnknownName(string what, string written, IEnumerable<string> names)
        {
            var (known, allowed) = (names.ToList(), Math.Max(written.Length / 3, 1));
            string? nearest = known
                .Where(name => name != written && Math.Abs(name.Length - written.Length) <= allowed)
                .Where(name => Slips(written, name) <= Math.Min(allowed, written.Length - 1))
                .OrderBy(name => Slips(written, name)).ThenBy(name => name, StringComparer.Ordinal).FirstOrDefault();
            string hint = nearest != null ? $"did you mean \"{nearest}\"?"
                : known.Count == 0 ? "none is expected here"
                : "expected one of: " + string.Join(", ", known.Take(MaxListed)) + (known.Count > MaxListed ? ", …" : "");
            return Errors.Invalid($"there is no {what} {JsonWriter.Quoted(written)}; {hint}");
        }

        /// <summary>Counts the letters that were added, left out, changed or swapped, whatever their case.</summary>
        public static int Slips(string written, string name)
        {
            if (Math.Max(written.Length, name.Length) > LongestWord) return int.MaxValue;
            var (a, b) = (written.ToLowerInvariant(), name.ToLowerInvariant());
            var slips = new int[a.Length + 1, b.Length + 1];
            for (int i = 0; i <= a.Length; i++)
            {
                for (int j = 0; j <= b.Length; j++)
                {
                    slips[i, j] = i == 0 || j == 0 ? i + j
                        : Math.Min(Math.Min(slips[i - 1, j], slips[i, j - 1]) + 1, slips[i - 1, j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
                    if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) slips[i, j] = Math.Min(slips[i, j], slips[i - 2, j - 2] + 1);
                }
            }
            return slips[a.Length, b.Length];
        }
    }
}
