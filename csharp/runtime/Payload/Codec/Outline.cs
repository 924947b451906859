#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text;
    using static System.FormattableString;

    /// <summary>
    /// A value as a plain tree, for what is seldom done: printing it, finding a fault's path, and giving a step the
    /// elements of a set or a map in the order that Rust has them.
    /// </summary>
    internal sealed class Outline : IComparable<Outline>
    {
        public const string EqualKeys = "two keys of the map are equal; never change a key that is in a Dictionary, and keep the one that the field starts with, which compares contents";

        private readonly string open, close;
        private readonly Part[] parts;
        private IComparable? rank;
        private string? fault, variant;

        /// <summary>Makes a value with no parts. Ranks of one type order its values.</summary>
        public Outline(string text, IComparable? rank) : this(text, Enumerable.Empty<Part>(), "") => this.rank = rank;

        private Outline(string open, IEnumerable<Part> parts, string close) => (this.open, this.parts, this.close) = (open, parts.ToArray(), close);

        public static Outline Null(string fault = "the value is null, and its type is not optional") => new Outline("null", null) { fault = fault };

        public static Outline Wrapped(string name, Outline inner) => new Outline(name + "(", new[] { new Part("", "", inner) }, ")");

        public static Outline Option(Outline? item) => item is null ? new Outline("None", null) : Wrapped("Some", item);

        public static Outline List(IEnumerable<Outline> items, string open = "[", string close = "]") =>
            new Outline(open, items.Select((item, index) => new Part("", Invariant($"[{index}]"), item)), close);

        public static Outline Map(IEnumerable<(Outline Key, Outline Value)> entries)
        {
            var sorted = entries.OrderBy(entry => entry.Key).ToList();
            var parts = sorted.Select(entry => new Part("", $"[{entry.Key}]", new Outline("", new[] { new Part("", "", entry.Key), new Part(": ", "", entry.Value) }, "")));
            bool repeats = sorted.Skip(1).Where((entry, index) => entry.Key.CompareTo(sorted[index].Key) == 0).Any();
            return new Outline("{", parts, "}") { fault = repeats ? EqualKeys : null };
        }

        /// <summary>Makes a struct, a variant, or with positions for names a tuple.</summary>
        public static Outline Record(string name, params (string Name, Outline Value)[] fields)
        {
            bool isTuple = fields.Length > 0 && char.IsDigit(fields[0].Name[0]);
            var (open, close) = fields.Length == 0 ? ("", "") : isTuple ? ("(", ")") : (" { ", " }");
            return new Outline(name + open, fields.Select(field => new Part(isTuple ? "" : field.Name + ": ", "." + field.Name, field.Value)), close);
        }

        /// <summary>Makes an <c>@other</c> variant, which comes after those with names.</summary>
        public static Outline Unknown(string name, int id, byte[] data, bool isStorable = true)
        {
            var unknown = Wrapped(name, Record("Unknown", ("id", new Outline(Invariant($"{id}"), id)), ("data", new BytesCodec().Outline(data))));
            (unknown.rank, unknown.fault) = (long.MaxValue, isStorable ? null : Invariant($"no variant can have the ID {id}"));
            return unknown;
        }

        public Outline AsVariant(int id)
        {
            (rank, variant) = ((long)id, "." + open.TrimEnd(' ', '{', '('));
            return this;
        }

        /// <summary>Lists what is wrong with the value but would not show in its bytes.</summary>
        public void FindFaults(string path, List<(string Path, string Reason)> found)
        {
            if (fault != null) found.Add((path.TrimStart('.'), fault));
            foreach (var part in parts) part.Value.FindFaults(path + variant + part.Step, found);
        }

        public int CompareTo(Outline? other)
        {
            int order = rank is string text && other!.rank is string others ? CompareAsUtf8(text, others) : Comparer<IComparable?>.Default.Compare(rank, other!.rank);
            for (int i = 0; order == 0 && i < Math.Min(parts.Length, other.parts.Length); i++) order = parts[i].Value.CompareTo(other.parts[i].Value);
            return order != 0 ? order : parts.Length - other.parts.Length;
        }

        public override string ToString() => parts.Length == 0 ? open + close : Print(new StringBuilder()).ToString();

        /// <summary>UTF-16 has the surrogates below the last characters of its first plane, and UTF-8 above them.</summary>
        private static int CompareAsUtf8(string a, string b)
        {
            static int Weight(char unit) => char.IsSurrogate(unit) ? unit + 0x10000 : unit;
            for (int i = 0; i < Math.Min(a.Length, b.Length); i++)
            {
                if (a[i] != b[i]) return Weight(a[i]) - Weight(b[i]);
            }
            return a.Length - b.Length;
        }

        private StringBuilder Print(StringBuilder text)
        {
            text.Append(open);
            for (int i = 0; i < parts.Length; i++) parts[i].Value.Print(text.Append(i == 0 || open.Length == 0 ? "" : ", ").Append(parts[i].Label));
            return text.Append(close);
        }

        private readonly struct Part
        {
            /// <summary>What is printed before it, and what it adds to a path.</summary>
            public readonly string Label, Step;
            public readonly Outline Value;

            public Part(string label, string step, Outline value) => (Label, Step, Value) = (label, step, value);
        }
    }
}
