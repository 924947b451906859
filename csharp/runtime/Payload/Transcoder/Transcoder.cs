#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Where a payload comes from, or goes to.</summary>
    internal enum TranscodeMode
    {
        /// <summary>Protobuf's rules hold, but for <c>@oneof</c>.</summary>
        Binary,

        /// <summary>The same, and it is written with its zeros, so that it needs no defaults.</summary>
        Explicit,

        /// <summary>Protobuf's own code may have written it.</summary>
        FromProtobuf,

        /// <summary>A person may have written it, so a repeated map key is a mistake.</summary>
        Json,

        /// <summary>Generated code wrote it, so text that is not UTF-8 is a bad value and no damage.</summary>
        Written,

        /// <summary>The same, and protobuf's own code is to read it.</summary>
        ToProtobuf,
    }

    /// <summary>
    /// Checks and converts the payloads of one type through its schema. Generated readers know only the canonical form, and
    /// fail with no details; this is the one place for protobuf's lenient rules and for the texts of errors.
    /// </summary>
    internal sealed class Transcoder
    {
        public readonly Schema Schema;

        /// <summary>The payload's message.</summary>
        public readonly Node Root;

        /// <summary>Whether any list, set or map has a declared default.</summary>
        public readonly bool HasInitials;

        private readonly Cost largest;

        public Transcoder(byte[] descriptor) : this(DescriptorReader.Read(descriptor)) { }

        public Transcoder(Schema schema)
        {
            var (root, nodes) = NodeBuilder.Build(schema);
            (Schema, Root, largest) = (schema, root, MemoryEstimate.FillIn(nodes));
            HasInitials = nodes.Any(node => node.Fields.Any(spec => !spec.Initial.IsEmpty));
        }

        /// <summary>
        /// Takes all that protobuf allows, checks constraints, keys and limits, and gives the bytes that generated code would
        /// write. With <paramref name="dangling"/> it is a whole save: each ref to nothing warns, and an optional one becomes none.
        /// </summary>
        public byte[] Canonical(ReadOnlySpan<byte> payload, SaveLimits limits, List<SaveWarning>? dangling = null, TranscodeMode mode = TranscodeMode.Binary) =>
            Rewrite(new Slice(payload.ToArray()), new CanonicalWalk(limits, mode, dangling));

        /// <summary>Returns a canonical payload as JSON: pretty, with every field, in ID order.</summary>
        public string ToJson(ReadOnlySpan<byte> canonical, SaveLimits limits)
        {
            var writer = new JsonWriter();
            WriteJson(canonical.ToArray(), limits, writer);
            return writer.ToString();
        }

        /// <summary>Writes a canonical payload as the writer's next value.</summary>
        public void WriteJson(byte[] canonical, SaveLimits limits, JsonWriter writer) => JsonPrinter.Print(Value(canonical), limits, writer);

        /// <summary>Returns the canonical payload that a JSON text spells.</summary>
        public byte[] FromJson(string text, SaveLimits limits)
        {
            var reader = new JsonReader(text);
            byte[] payload = ReadJson(reader, limits, skipsUnknown: false);
            reader.Finish();
            return payload;
        }

        /// <summary>Reads the reader's next value as a canonical payload. A newer version's has names to skip.</summary>
        public byte[] ReadJson(JsonReader reader, SaveLimits limits, bool skipsUnknown)
        {
            var (start, walk) = (reader.Clone(), new CanonicalWalk(limits, TranscodeMode.Json, null));
            var parsed = new JsonParser(this, reader, limits, skipsUnknown).Payload();
            try
            {
                return Rewrite(parsed, walk);
            }
            catch (SaveException error) when (error.Kind != SaveErrorKind.Limit)
            {
                // Reading again finds the line, so that a good text pays nothing for positions.
                new JsonParser(this, start, limits, skipsUnknown).Locate(error, walk.Offset);
                throw;
            }
        }

        /// <summary>Looks into a payload with the canonical layout.</summary>
        public RawValue Value(byte[] canonical) => new(Root, new Slice(canonical));

        private byte[] Rewrite(Slice payload, CanonicalWalk walk)
        {
            MemoryEstimate.Check(Root, largest, payload, walk.Limits);
            return walk.Run(Root, payload);
        }
    }
}
