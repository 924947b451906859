#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Rewrites a payload for a schema that differs only by automatic changes.</summary>
    internal sealed class Adapter
    {
        private readonly ByteBuffer output = new();
        private readonly Dictionary<string, Literal> fills;
        private readonly SaveLimits limits;
        private readonly bool hasInitials;

        private Adapter(Dictionary<string, Literal> fills, SaveLimits limits, bool hasInitials) =>
            (this.fills, this.limits, this.hasInitials) = (fills, limits, hasInitials);

        /// <summary>Returns a canonical payload of the release. A field that the save lacks takes its <c>fill</c>, or else its default.</summary>
        public static byte[] Adapt(byte[] payload, Transcoder from, Release release, SaveLimits limits)
        {
            var to = release.Transcoder;
            var adapter = new Adapter(Drafts.DueFills(from.Schema, release), limits, to.HasInitials);
            adapter.Fields(from.Value(from.Canonical(payload, limits)), to.Root);
            try
            {
                return to.Canonical(adapter.output.Span, limits);
            }
            catch (SaveException error) when (error.Kind == SaveErrorKind.Corrupt)
            {
                // Only an unknown variant's data was not checked before.
                throw UnknownVariant(error.Path);
            }
        }

        private void Fields(RawValue old, Node to)
        {
            foreach (var (spec, value, _) in old.Fields()) Field(value.Bare, to.Field(spec.Id)!.Node, spec.Id);
            foreach (var spec in to.Fields)
            {
                if (old.Node.Field(spec.Id) != null) continue;
                if (fills.TryGetValue(to.Name + "." + spec.Name, out var fill)) Defaults.Put(output, spec.Node, spec.Id, fill);
                else if (hasInitials) Defaults.PutInitials(output, spec, 0, limits);
            }
            if (output.Length > limits.Memory) throw Errors.TooMuchMemory(limits);
        }

        private void Field(RawValue old, Node to, int id)
        {
            switch (to.Kind)
            {
                case NodeKind.Option:
                    if (old.Node.Kind != NodeKind.Option) Field(old, to.Item, id);
                    return;
                case NodeKind.Sequence:
                    foreach (var item in old.Items()) Field(item.Bare, to.Item, id);
                    return;
                case NodeKind.Map:
                    for (var rest = old.Bytes; KeptRecord.Take(ref rest, out var entry);) Field(new RawValue(old.Node.Item, entry.Value), to.Item, id);
                    return;
                case NodeKind.Number:
                    to.Number.PutRecord(output, id, Number(old, to));
                    return;
            }
            int start = output.BeginRecord(id);
            if (to.Kind == NodeKind.Enum) Variant(old, to);
            else if (to.Style == MessageStyle.Single) Field(old, to.Fields[0].Node, 1);
            else if (to.Kind == NodeKind.Message) Fields(old, to);
            else output.Raw(old.Bytes.Span);
            output.End(start);
        }

        private static ulong Number(RawValue old, Node to)
        {
            if (to.IsEnum && !old.Variant.Fields.IsEmpty) throw UnknownVariant();
            if (to.IsEnum) return to.Number.RawOf(new System.Numerics.BigInteger(old.Variant.Id));
            if (to.Number.IsInteger) return to.Number.RawOf(old.Node.Number.ToInteger(old.Raw));
            return old.Node.Type == to.Type || to.Number.Steps != null ? old.Raw : to.Number.RawOf(old.Node.Number.ToFloat(old.Raw));
        }

        private void Variant(RawValue old, Node to)
        {
            var (id, fields) = old.Variant;
            if (id is < 0 or >= Record.MaxId) throw UnknownVariant();
            int start = output.BeginRecord(id + 1);
            if (old.Node.Variant(id) is { } known) Fields(new RawValue(known.Node, fields), to.Variant(id)!.Node);
            else output.Raw(fields.Span);
            output.End(start);
        }

        private static SaveException UnknownVariant(string path = "") =>
            new(SaveErrorKind.SchemaMismatch, "the save does not fit this schema: it holds an unknown variant that its enum can no longer store", path);
    }
}
