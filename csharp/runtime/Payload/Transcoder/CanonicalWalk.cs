#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using static Savewright.Internal.Errors;

    /// <summary>Rewrites any valid encoding of a value as the canonical one, and checks it on the way.</summary>
    internal sealed partial class CanonicalWalk
    {
        public readonly SaveLimits Limits;

        /// <summary>Where in the payload the record at hand starts.</summary>
        public int Offset;

        private readonly TranscodeMode mode;
        private readonly List<SaveWarning>? dangling;
        private readonly ByteBuffer output = new();
        private readonly PathStack path = new();

        /// <summary>Neighbouring records with one ID, for each message that is open.</summary>
        private readonly List<(int Id, Slice Records)> runs = new();
        private int depth;

        /// <summary>Inside a declared default, which has no place in the payload.</summary>
        private bool isInDefault;

        public CanonicalWalk(SaveLimits limits, TranscodeMode mode, List<SaveWarning>? dangling) =>
            (Limits, this.mode, this.dangling) = (limits, mode, dangling);

        /// <summary>Keys and refs can be judged only at the end, so a second walk speaks up where one is wrong.</summary>
        public byte[] Run(Node root, Slice payload)
        {
            try
            {
                do
                {
                    output.Clear();
                    Contents(root, new Source { Records = payload, IsPayload = true });
                }
                while (verdicts == null && Judge());
            }
            catch (SaveException error)
            {
                error.Path = path.ToString();
                throw;
            }
            Report();
            return output.ToArray();
        }

        private static void CheckLength(long length, Node node, string unit)
        {
            if (length > node.MaxLength) throw Invalid($"{length} {unit} are more than @max_len({node.MaxLength}) allows");
        }

        /// <summary>Writes a field from its records, or the type's default from none. Says whether it is a ref to nothing.</summary>
        private bool Field(Node node, int id, Source source, bool omitsZero)
        {
            var (start, outer) = (output.Length, isInRef);
            isInRef |= node.RefersTo != null;
            Write(node, id, source, omitsZero && mode != TranscodeMode.Explicit);
            isInRef = outer;
            return node.RefersTo != null && MentionRef(Written(node, start));
        }

        private void Write(Node node, int id, Source source, bool omitsZero)
        {
            int start = output.Length;
            switch (node.Kind)
            {
                case NodeKind.Number:
                    ulong raw = Last(source, node.Number.Wire) is { } last ? node.Number.Read(last) : node.Number.Default;
                    if (node.Number.Check(ref raw) is { } error) throw error;
                    if (raw != 0 || !omitsZero) node.Number.PutRecord(output, id, raw);
                    break;
                case NodeKind.Text or NodeKind.Bytes or NodeKind.Uuid:
                    var bytes = Checked(node, Last(source, WireType.Len));
                    if (!bytes.IsEmpty || !omitsZero) output.PutRecord(id, bytes.Span);
                    break;
                case NodeKind.Option:
                    if (!source.IsEmpty && Field(node.Item, id, source, false) && !isInKey) output.Used = start;
                    break;
                case NodeKind.Sequence:
                    Sequence(node, id, source);
                    break;
                case NodeKind.Map:
                    Map(node, id, source);
                    break;
                default:
                    start = output.BeginRecord(id);
                    Contents(node, source);
                    output.End(start);
                    break;
            }
        }

        private RawValue Written(Node node, int start) => RawValue.OfRecords(node, output.Since(start));

        private Slice Checked(Node node, Slice? stored)
        {
            if (node.Kind == NodeKind.Uuid)
            {
                var id = stored ?? new Slice(new byte[16]);
                return id.Length == 16 ? id : throw Invalid($"a uuid has 16 bytes, not {id.Length}");
            }
            var bytes = stored.GetValueOrDefault();
            if (node.Kind == NodeKind.Text && !Utf8.IsValid(bytes))
            {
                throw mode >= TranscodeMode.Written ? Utf8.HalfOfAPair() : Corrupt("a string is not UTF-8");
            }
            if (node.Type is TypeKind.String or TypeKind.Bytes) CheckLength(bytes.Length, node, "bytes");
            else if (Utf8.Lossy(bytes.Span) is var text && !Textual.IsStored(node.Type, text))
            {
                throw Invalid($"{JsonWriter.Quoted(text)} is not how a `{TypeExpr.NameOf(node.Type)}` is stored");
            }
            return bytes;
        }

        private bool Next(ref Source source, out KeptRecord record)
        {
            if (source.Records.IsEmpty && source.NextRun < source.EndRun) source.Records = runs[source.NextRun++].Records;
            if (!KeptRecord.Take(ref source.Records, out record)) return false;
            PointAt(record.Raw);
            return true;
        }

        private void PointAt(Slice bytes) => Offset = isInDefault ? Offset : bytes.Start;

        /// <summary>Gives the value of the next record, which must have this wire type.</summary>
        private bool NextOf(ref Source source, WireType wire, out Slice value)
        {
            if (source.IsPayload)
            {
                (value, source) = (source.Records, default);
                return true;
            }
            bool isThere = Next(ref source, out var record);
            value = record.Value;
            return isThere && record.Wire != wire ? throw WrongWire(record.Wire, wire) : isThere;
        }

        /// <summary>Returns the value of the last record, which wins.</summary>
        private Slice? Last(Source source, WireType wire)
        {
            Slice? last = null;
            while (NextOf(ref source, wire, out var value)) last = value;
            return last;
        }

        /// <summary>The records of one field, wherever in a message they lie.</summary>
        private struct Source
        {
            public Slice Records;

            /// <summary>The runs that follow them.</summary>
            public int NextRun, EndRun;

            /// <summary>Whether it is no record, but the contents of the outermost message.</summary>
            public bool IsPayload;

            public bool IsEmpty => Records.IsEmpty && NextRun == EndRun;
        }
    }
}
