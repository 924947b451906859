using System;
using System.Collections.Generic;
using System.Linq;

namespace Savewright.Tests
{
    /// <summary>The checks that tests make. <c>about</c> names the case in a loop.</summary>
    internal static class Assert
    {
        public static void True(bool holds, string about = "")
        {
            if (!holds) throw new InvalidOperationException($"does not hold: {about}");
        }

        public static void Equal<T>(T expected, T actual, string about = "") =>
            True(EqualityComparer<T>.Default.Equals(expected, actual), $"expected {expected}, got {actual}. {about}");

        public static void Sequence<T>(IEnumerable<T> expected, IEnumerable<T> actual, string about = "")
        {
            var (left, right) = (expected.ToList(), actual.ToList());
            if (left.SequenceEqual(right)) return;
            True(false, $"expected [{string.Join(", ", left.Take(200))}], got [{string.Join(", ", right.Take(200))}]. {about}");
        }

        public static void Contains(string part, string text) =>
            True(text.Contains(part, StringComparison.Ordinal), $"expected \"{part}\" in \"{text}\"");

        public static T Throws<T>(Action action, string about = "") where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}. {about}");
        }
    }
}
