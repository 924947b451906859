#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Linq;
    using System.Numerics;
    using static Savewright.Internal.Errors;

    /// <summary>JSON to a payload that is valid protobuf, but not yet canonical or checked.</summary>
    internal sealed partial class JsonParser
    {
        /// <summary>Every length takes this many bytes, so that nothing moves and an offset keeps its meaning.</summary>
        private const int LengthBytes = 5;

        private readonly Transcoder transcoder;
        private readonly JsonReader reader;
        private readonly SaveLimits limits;
        private readonly bool skipsUnknown;
        private readonly ByteBuffer output = new();
        private readonly PathStack path = new();
        private int depth;

        /// <summary>An offset in the output, and the place in the text of the value that is written there.</summary>
        private int sought = -1, found = -1;

        public JsonParser(Transcoder transcoder, JsonReader reader, SaveLimits limits, bool skipsUnknown) =>
            (this.transcoder, this.reader, this.limits, this.skipsUnknown) = (transcoder, reader, limits, skipsUnknown);

        public Slice Payload()
        {
            try
            {
                Mark();
                Contents(transcoder.Root);
                return output.Since(0);
            }
            catch (SaveException error)
            {
                reader.Here(error).Path = path.ToString();
                throw;
            }
        }

        /// <summary>Gives an error the line of the value that was written at this offset.</summary>
        public void Locate(SaveException error, int offset)
        {
            sought = offset;
            Payload();
            if (found >= 0) reader.Place(error, found);
        }

        /// <summary>Compares a name with one of the schema, which has no <c>-</c> for kebab case.</summary>
        private static bool IsNamed(string written, Member member) => written.Length == member.Name.Length && written.Replace('-', '_') == member.Name;

        private static SaveException Repeated() => Invalid("this name appears twice; remove one of them");

        /// <summary>Comes before each value.</summary>
        private void Mark()
        {
            reader.Peek();
            if (output.Length == sought) found = reader.Token;
            if (output.Length > limits.Memory) throw TooMuchMemory(limits);
        }

        private int Begin(int id)
        {
            output.Tag(id, WireType.Len);
            output.Reserve(LengthBytes);
            return output.Used += LengthBytes;
        }

        private void End(int start)
        {
            for (int index = 0; index < LengthBytes; index++)
            {
                output.Data[start - LengthBytes + index] = (byte)((output.Length - start) >> (7 * index) & 0x7f | (index < LengthBytes - 1 ? 0x80 : 0));
            }
        }

        /// <summary>Reads one value, as a field.</summary>
        private void Field(Node node, int id)
        {
            Mark();
            switch (node.Kind)
            {
                case NodeKind.Number: node.Number.PutRecord(output, id, Number(node)); return;
                case NodeKind.Text: output.PutRecord(id, Utf8.Encode(Text(node.Type))); return;
                case NodeKind.Option when reader.Null(): return;
                case NodeKind.Option: Field(node.Item, id); return;
                case NodeKind.Map when reader.Peek() != '[':
                case NodeKind.Sequence when node.Item.Fields is { Length: 2 } pair && pair[0].Name == "1" && pair[1].Id == 2 && reader.Peek() == '{':
                    Members(node.Item, id);
                    return;
                case NodeKind.Map or NodeKind.Sequence when node.Item.Kind != NodeKind.Number: List(node, id); return;
            }
            int start = Begin(id);
            if (node.Kind == NodeKind.Sequence) List(node, id);
            else Contents(node);
            End(start);
        }

        /// <summary>Reads one value, as a record's contents.</summary>
        private void Contents(Node node)
        {
            depth++;
            if (node.Kind is NodeKind.Message or NodeKind.Enum) CheckDepth(depth, limits);
            switch (node.Kind)
            {
                case NodeKind.Message when node.Style == MessageStyle.Single: Field(node.Fields[0].Node, node.Fields[0].Id); break;
                case NodeKind.Message when node.Style != MessageStyle.Struct: Tuple(node); break;
                case NodeKind.Message when node.Fields.Length == 0 && reader.Null(): break;
                case NodeKind.Message: Struct(node); break;
                case NodeKind.Enum: Variant(node); break;
                case NodeKind.Uuid: output.Raw(Uuids.ToBytes(reader.Parsed(Uuids.Parse))); break;
                case NodeKind.Bytes: Bytes(); break;
                default: Time(node.Kind == NodeKind.Duration); break;
            }
            depth--;
        }

        private void Struct(Node message)
        {
            reader.Begin('{');
            var (specs, next) = (message.Fields, 0);
            var isSeen = new bool[specs.Length];
            while (reader.NextKey() is { } key)
            {
                int index = next < specs.Length && specs[next].Name == key ? next : IndexOf(specs, key);
                if (index < 0 || specs[index].Id == JsonPrinter.SpareId)
                {
                    UnknownField(message, key);
                    continue;
                }
                path.Push(specs[index].Name);
                if (isSeen[index]) throw Repeated();
                (isSeen[index], next) = (true, index + 1);
                Field(specs[index].Node, specs[index].Id);
                path.Pop();
            }
            for (int index = 0; transcoder.HasInitials && index < specs.Length; index++)
            {
                if (!isSeen[index]) Defaults.PutInitials(output, specs[index], depth, limits);
            }
        }

        private static int IndexOf(FieldSpec[] specs, string written) => Array.FindIndex(specs, spec => IsNamed(written, spec));

        private void UnknownField(Node message, string key)
        {
            if (message.Field(JsonPrinter.SpareId) != null)
            {
                output.PutRecord(JsonPrinter.SpareId, Utf8.Encode(key));
                output.PutRecord(JsonPrinter.SpareId, Utf8.Encode(reader.Verbatim()));
            }
            else if (skipsUnknown) reader.Skip();
            else throw Spelling.UnknownName("field", key, message.Fields.Select(spec => spec.Name));
        }

        private void Tuple(Node message)
        {
            SaveException WrongLength() => Invalid($"expected a list of {message.Fields.Length} values");
            reader.Begin('[');
            foreach (int index in message.Positions)
            {
                var spec = message.Fields[index];
                if (!reader.NextItem()) throw WrongLength();
                if (message.Style == MessageStyle.Tuple) path.Push(spec.Name);
                Field(spec.Node, spec.Id);
                if (message.Style == MessageStyle.Tuple) path.Pop();
            }
            if (reader.NextItem()) throw WrongLength();
        }

        /// <summary>Reads the elements of a sequence, or a map as a list of pairs.</summary>
        private void List(Node node, int id)
        {
            reader.Begin('[');
            var (start, count) = (reader.Token, 0);
            for (; reader.NextItem(); count++)
            {
                path.Push(count);
                Mark();
                if (node.Item.Kind == NodeKind.Number) node.Item.Number.Put(output, Number(node.Item));
                else Field(node.Item, id);
                path.Pop();
            }
            if (node.Length > 0 && node.Length != count) throw reader.Place(Invalid($"the array has {count} elements, and must have {node.Length}"), start);
        }

        /// <summary>Reads an object as the entries of a map, or as a list of pairs.</summary>
        private void Members(Node entry, int id)
        {
            reader.Begin('{');
            CheckDepth(++depth, limits);
            while (reader.NextMember())
            {
                Mark();
                var (start, key) = (Begin(id), reader.Clone().String());
                Field(entry.Fields[0].Node, 1);
                reader.Colon();
                path.PushKey(entry.Fields[0].Node.Type <= TypeKind.I64 ? JsonWriter.Cut(key, 40, "") : JsonWriter.Quoted(key));
                Field(entry.Fields[1].Node, 2);
                path.Pop();
                End(start);
            }
            depth--;
        }

        private ulong Number(Node node)
        {
            var number = node.Number;
            if (number.IsInteger) return number.RawOf(reader.Integer(node.Type));
            if (number.Steps != null) return number.RawOf(FloatText.OfBits(reader.Float(false), false));
            if (number.IsFloat) return reader.Float(node.Type == TypeKind.F32);
            if (number.IsFlags) return Flags(node.Declaration);
            if (node.IsEnum) return number.RawOf(new BigInteger(IntVariant(node)));
            return reader.Scalar() switch { "true" => 1UL, "false" => 0UL, _ => throw reader.Expected("true or false") };
        }

        private string Text(TypeKind kind) => kind switch
        {
            TypeKind.String => reader.String(),
            TypeKind.Json => Textual.OneLine(reader),
            _ => Textual.Stored(kind, reader.Scalar()) ?? throw reader.Expected($"a `{TypeExpr.NameOf(kind)}`"),
        };

        private void Bytes()
        {
            if (reader.Peek() != '[')
            {
                output.Raw(reader.Base64());
                return;
            }
            reader.Begin('[');
            while (reader.NextItem()) output.Byte((byte)reader.Integer(TypeKind.U8));
        }

        private void Time(bool isDuration)
        {
            long seconds = 0, nanos = 0;
            if (reader.Peek() == '{')
            {
                // As Rust's serde writes it.
                var names = isDuration ? new[] { "secs", "nanos" } : new[] { "secs_since_epoch", "nanos_since_epoch" };
                reader.Begin('{');
                while (reader.NextKey() is { } key)
                {
                    if (key == names[0]) seconds = (long)reader.Unsigned(long.MaxValue);
                    else if (key == names[1]) nanos = (long)reader.Unsigned(uint.MaxValue);
                    else throw Spelling.UnknownName("field", key, names);
                }
            }
            else if (isDuration)
            {
                var total = DecimalText.Parse(reader.Scalar())?.Scaled(9) ?? throw reader.Expected("a number of seconds");
                if (total.Sign < 0 || total / Moment.Billion > long.MaxValue) throw Invalid(Moment.NoDuration);
                (seconds, nanos) = ((long)(total / Moment.Billion), (long)(total % Moment.Billion));
            }
            else (seconds, nanos) = reader.Parsed(Moment.Parse);
            output.PutTime(seconds, nanos);
        }
    }
}
