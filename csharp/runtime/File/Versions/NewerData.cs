#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>
    /// What an older build keeps of a newer save, so that saving again loses nothing. Our payload with its zeros is already one
    /// of the newer schema, and lacks only the records of the new fields. Each belongs to a record with a <c>@key</c>, or else
    /// has only one place where it can lie.
    /// </summary>
    internal sealed class NewerData
    {
        public readonly SaveHeader Header;

        /// <summary>The form that it came in, and must go back in. What JSON added has no field IDs.</summary>
        public readonly SaveFormat Format;
        public readonly Transcoder Transcoder;

        /// <summary>A <c>@key</c> is unique across the save, so a record keeps its data wherever the game moves it.</summary>
        private readonly Dictionary<(string, Slice), Kept> keyed = new();
        private readonly Kept? root;

        private NewerData(SaveHeader header, SaveFormat format, Transcoder transcoder, RawValue whole)
        {
            (Header, Format, Transcoder) = (header, format, transcoder);
            root = Take(whole);
        }

        /// <summary>Writes a payload with the zeros that its canonical form leaves out. It then has the same values under other defaults.</summary>
        public static byte[] Explicit(Transcoder own, byte[] payload, SaveLimits limits)
        {
            // The zeros are in no file, so they count only as memory.
            var roomy = new SaveLimits((int)Math.Min(int.MaxValue, (double)limits.FileSize + limits.Memory), limits.Memory, limits.Depth);
            return own.Canonical(payload, roomy, null, TranscodeMode.Explicit);
        }

        /// <summary>Parts a later version's payload into one of ours, and the rest.</summary>
        public static (byte[] Known, NewerData Newer) Split(SaveHeader header, SaveFormat format, Transcoder theirs, Transcoder ours, byte[] payload, SaveLimits limits)
        {
            payload = theirs.Canonical(payload, limits);
            byte[] whole = Explicit(theirs, payload, limits), known = ours.Canonical(whole, limits);
            var newer = new NewerData(header, format, theirs, ours.Value(whole));
            if (newer.Join(ours, known, limits).AsSpan().SequenceEqual(payload)) return (known, newer);
            throw new SaveException(SaveErrorKind.TooNew, "the save has data that this build could not keep; update the game");
        }

        /// <summary>Makes our payload one of the later version again. The new data has forgotten the records that the game removed.</summary>
        public (byte[] Payload, NewerData Newer) Restore(Transcoder ours, byte[] payload, SaveLimits limits)
        {
            payload = Join(ours, payload, limits);
            return (payload, Split(Header, Format, Transcoder, ours, payload, limits).Newer);
        }

        private static (string, Slice)? IdentityOf(RawValue message) =>
            message.Node.Key is { } key ? (message.Node.Name, KeptRecord.WithId(message.Bytes, key.Id).Copy()) : null;

        /// <summary>Returns the message that a record holds, if it has fields, and its place. An element of a list has none.</summary>
        private static (Node? Inner, (int, Slice)? Place) PartOf(Node outer, KeptRecord record)
        {
            var node = (outer.IsEnum ? outer.Variant(record.Id - 1) : outer.Field(record.Id))?.Node;
            var inner = node?.IsRepeated == true ? node.Item : node;
            if (inner is not { RefersTo: null, Kind: NodeKind.Message or NodeKind.Enum }) return default;
            return (inner, node!.Kind == NodeKind.Sequence ? null : (record.Id, node.Kind == NodeKind.Map ? KeptRecord.WithId(record.Value, 1) : default));
        }

        private byte[] Join(Transcoder ours, byte[] payload, SaveLimits limits)
        {
            var output = new ByteBuffer();
            Put(ours.Value(Explicit(ours, payload, limits)), root, output);
            return Transcoder.Canonical(output.Span, limits);
        }

        /// <summary>Gathers what a message holds beyond its schema. An unknown variant is no such thing: the game holds it itself.</summary>
        private Kept? Take(RawValue message)
        {
            Kept? kept = null;
            for (var rest = message.Bytes; KeptRecord.Take(ref rest, out var record);)
            {
                if (!message.Node.IsEnum && message.Node.Field(record.Id) == null) (kept ??= new()).Unknown.Add(record.Raw.Copy());
                var (node, place) = PartOf(message.Node, record);
                if (node != null && Take(new RawValue(node, record.Value)) is { } inner && place != null) (kept ??= new()).Inside[place.Value] = inner;
            }
            if (kept == null || IdentityOf(message) is not { } identity) return kept;
            keyed[identity] = kept;
            return null;
        }

        /// <summary>Copies a message, and adds what was kept of it.</summary>
        private void Put(RawValue message, Kept? kept, ByteBuffer output)
        {
            if (IdentityOf(message) is { } identity) keyed.TryGetValue(identity, out kept);
            for (var rest = message.Bytes; KeptRecord.Take(ref rest, out var record);)
            {
                var (node, place) = PartOf(message.Node, record);
                if (node == null)
                {
                    output.Raw(record.Raw.Span);
                    continue;
                }
                Kept? inner = null;
                if (place != null) kept?.Inside.TryGetValue(place.Value, out inner);
                int start = output.BeginRecord(record.Id);
                Put(new RawValue(node, record.Value), inner, output);
                output.End(start);
            }
            kept?.Unknown.ForEach(record => output.Raw(record.Span));
        }

        /// <summary>What is kept of one message, and of the messages inside it that have no <c>@key</c>.</summary>
        private sealed class Kept
        {
            public readonly List<Slice> Unknown = new();

            /// <summary>By the ID of the record, and in a map by its key.</summary>
            public readonly Dictionary<(int, Slice), Kept> Inside = new();
        }
    }
}
