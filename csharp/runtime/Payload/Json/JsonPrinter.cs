#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using static System.FormattableString;
    using static Savewright.Internal.Errors;

    /// <summary>Canonical payload to JSON.</summary>
    internal sealed class JsonPrinter
    {
        /// <summary>
        /// The ID of the field that holds an object's unknown members, each as its name and its text. No declared field has it.
        /// </summary>
        public const int SpareId = 19000;

        /// <summary>How many numbers share a line.</summary>
        private const int Row = 16;

        /// <summary>Well below the longest string.</summary>
        private const int MaxRoom = 1 << 29;

        private readonly JsonWriter writer;
        private readonly long room;

        private JsonPrinter(JsonWriter writer, long room) => (this.writer, this.room) = (writer, Math.Min(room, MaxRoom));

        private bool HasRoom => writer.Length <= room;

        public static void Print(RawValue value, SaveLimits limits, JsonWriter writer)
        {
            var printer = new JsonPrinter(writer, limits.Memory / sizeof(char));
            printer.Value(value);
            if (!printer.HasRoom) throw TooMuchMemory(limits);
        }

        /// <summary>Returns the value on one line, cut short after this many characters.</summary>
        public static string Preview(RawValue value, int length = MaxRoom)
        {
            var writer = new JsonWriter { IsOneLine = true };
            new JsonPrinter(writer, 2L * length).Value(value);
            return JsonWriter.Cut(writer.ToString(), length);
        }

        /// <summary>Returns the value as a path or a message shows a key.</summary>
        public static string Brief(RawValue value) => value.Node.Type switch
        {
            TypeKind.String => JsonWriter.Quoted(Utf8.Lossy(value.Bytes.Span)),
            <= TypeKind.I64 => Invariant($"{value.Node.Number.ToInteger(value.Raw)}"),
            _ => Preview(value, JsonWriter.MaxQuoted),
        };

        /// <summary>Says whether every key of this type can be the key of a JSON object.</summary>
        private static bool IsName(Node key) => key.IsEnum
            ? key.Declaration.Other == null && key.Variants.All(variant => variant.Node.Fields.Length == 0)
            : key.Type <= TypeKind.I64 || key.Kind is NodeKind.Text or NodeKind.Uuid && key.Type != TypeKind.Json;

        private void Value(RawValue wrapped)
        {
            if (!HasRoom) return;
            var value = wrapped.Bare;
            var node = value.Node;
            switch (node.Kind)
            {
                case NodeKind.Enum or NodeKind.Number when node.IsEnum: Variant(value); break;
                case NodeKind.Number: Number(node, value.Raw); break;
                case NodeKind.Text: Text(node.Type, Utf8.Lossy(value.Bytes.Span)); break;
                case NodeKind.Bytes: writer.Base64(value.Bytes.Span); break;
                case NodeKind.Uuid: writer.String((value.Bytes.Length == 16 ? Uuids.FromBytes(value.Bytes.Span) : Guid.Empty).ToString()); break;
                case NodeKind.Timestamp or NodeKind.Duration: Time(node, value.Time.Seconds, (int)value.Time.Nanos); break;
                case NodeKind.Sequence when node.Item.Kind == NodeKind.Number: Numbers(value); break;
                case NodeKind.Sequence: List(value.Items(), Value); break;
                case NodeKind.Map when IsName(node.MapKey): Map(value); break;
                case NodeKind.Map: List(value.Entries(), entry => List(new[] { entry.Key, entry.Value }, Value)); break;
                case NodeKind.Message when node.Style == MessageStyle.Struct: Struct(value); break;
                case NodeKind.Message: Tuple(value); break;
                default: writer.Word("null"); break;
            }
        }

        private void List<T>(IEnumerable<T> items, Action<T> write)
        {
            writer.Begin('[');
            foreach (var item in items)
            {
                if (!HasRoom) break;
                writer.Item();
                write(item);
            }
            writer.End(']');
        }

        private void OnOneLine(Action write)
        {
            bool outer = writer.IsOneLine;
            writer.IsOneLine = true;
            write();
            writer.IsOneLine = outer;
        }

        private void Struct(RawValue value)
        {
            writer.Begin('{');
            foreach (var (spec, field, _) in value.Fields())
            {
                if (spec.Id == SpareId) SpareMembers(field.Items().Select(text => Utf8.Lossy(text.Bytes.Span)).ToList());
                if (spec.Id == SpareId || spec.Node.Type == TypeKind.Json && field.Bytes.IsEmpty) continue;
                writer.Key(spec.Name);
                Value(field);
            }
            writer.End('}');
        }

        private void SpareMembers(List<string> texts)
        {
            for (int index = 0; index + 1 < texts.Count; index += 2) writer.Key(texts[index]).Word(texts[index + 1]);
        }

        private void Tuple(RawValue value)
        {
            var fields = value.Fields().ToList();
            List(value.Node.Positions, index => Value(fields[index].Value));
        }

        /// <summary>Numbers stand side by side: a short list on one line, a long one in rows.</summary>
        private void Numbers(RawValue value)
        {
            var (outer, index) = (writer.IsOneLine, 0);
            bool isShort = outer || value.Bytes.Length <= Row || !value.Items().Skip(Row).Any();
            writer.Begin('[');
            foreach (var item in value.Items())
            {
                if (!HasRoom) break;
                writer.IsOneLine = isShort || index++ % Row != 0;
                writer.Item().IsOneLine = true;
                Value(item);
            }
            writer.IsOneLine = isShort;
            writer.End(']');
            writer.IsOneLine = outer;
        }

        private void Map(RawValue map)
        {
            writer.Begin('{');
            foreach (var (key, value) in map.Entries())
            {
                if (!HasRoom) break;
                writer.Item();
                if (key.Node.Type <= TypeKind.I64) writer.String(Brief(key));
                else Value(key);
                writer.Word(": ");
                Value(value);
            }
            writer.End('}');
        }

        private void Variant(RawValue value)
        {
            var (id, fields) = value.Variant;
            var variant = value.Node.Variant(id);
            if (variant == null && value.Node.Declaration.Other == null) writer.Integer(id);
            else if (variant == null) writer.Word(Invariant($"{{\"{value.Node.Declaration.Other}\": {{\"id\": {id}, \"data\": \"{Convert.ToBase64String(fields.Span.ToArray())}\"}}}}"));
            else if (variant.Node.Fields.Length == 0) writer.String(variant.Name);
            else
            {
                writer.Begin('{');
                writer.Key(variant.Name);
                Value(new RawValue(variant.Node, fields));
                writer.End('}');
            }
        }

        private void Number(Node node, ulong raw)
        {
            var number = node.Number;
            if (number.IsInteger) writer.Integer(number.ToInteger(raw));
            else if (number.IsFlags) Flags(node.Declaration, raw);
            else if (!number.IsFloat) writer.Word(raw == 0 ? "false" : "true");
            else
            {
                // Steps that a single cannot tell apart need the digits of a double to come back.
                const double Epsilon = 1.0 / (1 << 23), SmallestNormal = 1.1754943508222875e-38;
                bool isSingle = node.Type == TypeKind.F32 && (number.Steps is not { } steps
                    || steps.StepSize > 4 * Epsilon * Math.Max(SmallestNormal, Math.Max(Math.Abs(steps.Min), Math.Abs(steps.Max))));
                double value = isSingle ? (float)number.ToFloat(raw) : number.ToFloat(raw);
                string text = isSingle ? FloatText.Print((float)value) : FloatText.Print(value);
                if (double.IsFinite(value)) writer.Word(text);
                else writer.String(text);
            }
        }

        private void Flags(Declaration flags, ulong bits) =>
            OnOneLine(() => List(flags.Variants.Where(flag => (bits >> flag.Id & 1) == 1).Select(flag => flag.Name), writer.String));

        private void Text(TypeKind kind, string text)
        {
            if (kind != TypeKind.Json) writer.String(kind == TypeKind.String ? text : Textual.Shown(kind, text));
            else if (text.Length > 0 && Textual.IsStored(kind, text)) Textual.Copy(new JsonReader(text), writer);
            else writer.Word("null");
        }

        private void Time(Node node, long seconds, int nanos)
        {
            if (node.Kind == NodeKind.Timestamp && seconds is >= Moment.MinSeconds and <= Moment.MaxSeconds)
            {
                writer.String(Moment.Print(seconds, nanos));
                return;
            }
            string exact = (seconds + (decimal)nanos / Moment.Billion).ToString("0.#########", CultureInfo.InvariantCulture);
            if (seconds > JsonWriter.MaxExact) writer.String(exact);
            else writer.Word(exact);
        }
    }
}
