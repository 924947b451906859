#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Linq;
    using System.Numerics;
    using System.Text;
    using static System.FormattableString;

    // The nearest valid number, text and time.
    internal sealed partial class Mender
    {
        private static ulong Nearest(Node node, ulong raw, ulong fallback)
        {
            var number = node.Number;
            if (number.IsInteger) return number.RawOf(BigInteger.Min(BigInteger.Max(number.ToInteger(raw), number.Lowest), number.Highest));
            if (!number.IsFloat) return number.IsFlags ? raw & node.Declaration.Mask : fallback;
            double value = number.ToFloat(raw);
            var (low, high) = number.Range?.Ends(number.Steps == null && node.Type == TypeKind.F32) ?? (double.NegativeInfinity, double.PositiveInfinity);
            double Inside(double own) => double.IsNaN(own) ? low : Math.Min(Math.Max(own, low), high);
            if (double.IsNaN(value) || double.IsInfinity(value) && number.Steps?.IsInclusive == false) value = number.ToFloat(fallback);
            if (number.Steps is not { } steps) return number.RawOf(Inside(value));
            if (!steps.IsInclusive && steps.StepOf(value) == null)
            {
                // A range with no upper end of its own is a circle, as for an angle.
                double turn = steps.Max - steps.Min, rest = (value - steps.Min) % turn;
                value = steps.ValueOf((ulong)Math.Round((rest < 0 ? rest + turn : rest) / steps.StepSize, MidpointRounding.AwayFromZero)) ?? steps.Min;
            }
            ulong step = steps.StepOf(Math.Min(Math.Max(Inside(value), steps.Min), steps.Max)) ?? 0;
            // The step nearest to an end of `@range` may lie outside it.
            return new[] { step, step + 1, Math.Max(step, 1) - 1 }.Where(near => number.Check(ref near) == null).DefaultIfEmpty(step).First();
        }

        private void Number(int id, RawValue value, Slice declared)
        {
            var (number, raw) = (value.Node.Number, value.Raw);
            var fault = number.Check(ref raw);
            output.Tag(id, number.Wire);
            int start = output.Length;
            number.Put(output, fault == null ? raw : Nearest(value.Node, raw, declared.IsEmpty ? number.Default : number.Read(declared)));
            if (fault == null) return;
            // JSON lists flags by name, and the stray ones have none.
            string saved = JsonPrinter.Brief(new RawValue(value.Node, output.Since(start)));
            Note(number.IsFlags ? $"{raw}" : JsonPrinter.Preview(value), $"{fault.Reason}; it was saved as {saved}");
        }

        private void Time(RawValue value)
        {
            var (seconds, nanos) = value.Time;
            bool isNegative = value.Node.Kind == NodeKind.Duration && (seconds < 0 || nanos < 0);
            if (isNegative) Note(value, "a duration is never negative; it was saved as 0");
            else output.PutTime(seconds, nanos);
        }

        private Slice Text(RawValue value)
        {
            var (kind, bytes) = (value.Node.Type, value.Bytes);
            if (!Utf8.IsValid(bytes)) bytes = WithWholeCharacters(bytes);
            if (kind == TypeKind.String) return Shortened(value, bytes);
            string text = Utf8.Lossy(bytes.Span);
            if (Textual.IsStored(kind, text)) return bytes;
            string saved = kind is TypeKind.Json or TypeKind.Char ? "" : Invariant($"{(text[0] == '-' ? Integers.Lowest(kind) : Integers.Highest(kind)):#}");
            Note(Spelled(text), $"{JsonWriter.Quoted(text)} is no `{TypeExpr.NameOf(kind)}`; it was {(kind == TypeKind.Json ? "left out" : "clamped")}");
            return new Slice(Utf8.Encode(saved));
        }

        /// <summary>Half of a surrogate pair was written as three bytes, and U+FFFD has as many.</summary>
        private Slice WithWholeCharacters(Slice written)
        {
            var (bytes, original, done) = (written.Span.ToArray(), new StringBuilder(), 0);
            string Until(int end) => Spelled(Utf8.Lossy(bytes.AsSpan(done, end - done)))[1..^1];
            for (int at = 0; at + 2 < bytes.Length; at++)
            {
                if (bytes[at] != 0xed || bytes[at + 1] < 0xa0) continue;
                original.Append(Until(at)).Append(Invariant($"\\ud{(bytes[at + 1] & 0x3f) << 6 | bytes[at + 2] & 0x3f:x3}"));
                (bytes[at], bytes[at + 1], bytes[at + 2], done) = (0xef, 0xbf, 0xbd, at + 3);
            }
            // JSON cannot hold the half either, so the original is a string of its escaped spelling.
            Note(Spelled(original.Append(Until(bytes.Length)).ToString()), Utf8.HalfOfAPair().Reason + "; it was saved as U+FFFD");
            return new Slice(bytes);
        }

        private Slice Shortened(RawValue value, Slice bytes)
        {
            if (value.Node.Kind == NodeKind.Uuid || bytes.Length <= value.Node.MaxLength) return bytes;
            NoteCut(value, "bytes");
            int length = (int)value.Node.MaxLength;
            // Text is cut between two characters.
            while (value.Node.Kind == NodeKind.Text && length > 0 && bytes[length] >> 6 == 2) length--;
            return bytes.First(length);
        }

        private static string Spelled(string text)
        {
            var writer = new JsonWriter();
            writer.String(text);
            return writer.ToString();
        }
    }
}
