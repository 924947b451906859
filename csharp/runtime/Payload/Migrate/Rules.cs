#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text;

    /// <summary>What generated code calls for defaults, and for the rules that give no warning.</summary>
    internal static class Rules
    {
        public static T[] Blank<T>(int length) => new T[length];

        /// <summary>Makes an array whose elements share nothing.</summary>
        public static T[] Filled<T>(int length, Func<T> item)
        {
            var items = new T[length];
            for (int i = 0; i < length; i++) items[i] = item();
            return items;
        }

        /// <summary>Lists a set's elements in ascending order, as Rust would meet them.</summary>
        public static IEnumerable<T> Sorted<T>(HashSet<T> set, Codec<T> item) => set.OrderBy(item.Outline);

        public static IEnumerable<KeyValuePair<TKey, T>> Sorted<TKey, T>(Dictionary<TKey, T> map, Codec<TKey> key) where TKey : notnull =>
            map.OrderBy(entry => key.Outline(entry.Key));

        public static InvalidOperationException RepeatedKey(Outline key) => new InvalidOperationException(
            $"this key and an earlier one both become `{key}`; give each its own, or merge the entries in a `convert` hook on the map's field");

        /// <summary>NaN counts as zero. A quantised float goes to the nearest step inside, or saving would round it out again.</summary>
        public static double Clamp(double value, FloatForm form, bool isSingle)
        {
            double clamped = double.IsNaN(value) ? 0 : value;
            clamped = clamped < form.Min ? form.Min : clamped > form.Max ? form.Max : clamped;
            if (form.Steps?.StepOf(clamped) is not { } nearest) return clamped;
            foreach (ulong step in new[] { nearest, Math.Max(nearest, 1) - 1, nearest + 1 })
            {
                if (form.Steps.ValueOf(step) is { } onStep && form.Holds(isSingle ? (float)onStep : onStep)) return onStep;
            }
            return clamped;
        }

        /// <summary>Cuts a string to at most this many bytes of UTF-8, at a whole character.</summary>
        public static string Cut(string text, int maxLength)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            if (bytes.Length <= maxLength) return text;
            while ((bytes[maxLength] & 0xc0) == 0x80) maxLength--;
            return Encoding.UTF8.GetString(bytes, 0, maxLength);
        }

        /// <summary>Makes the transcoder of one struct, from the descriptor of all of them with no root.</summary>
        public static Transcoder TranscoderOf(string root, string rootless)
        {
            var descriptor = new ByteBuffer();
            descriptor.Varint(1);
            descriptor.Sized(Encoding.UTF8.GetBytes(root));
            descriptor.Raw(Convert.FromBase64String(rootless).AsSpan(2));
            return new Transcoder(descriptor.ToArray());
        }
    }
}
