#nullable enable
namespace Savewright.Internal
{
    using System;
    using static Savewright.Internal.Errors;

    /// <summary>Writes defaults as records.</summary>
    internal static class Defaults
    {
        /// <summary>Appends a literal's records, and says whether it is stored as zero or empty.</summary>
        public static bool Put(ByteBuffer output, Node node, int id, Literal literal)
        {
            switch (node.Kind)
            {
                case NodeKind.Number:
                    ulong raw = node.Number.IsFloat ? node.Number.RawOf(literal.Float) : node.Number.RawOf(literal.Integer);
                    node.Number.PutRecord(output, id, raw);
                    return raw == 0;
                case NodeKind.Option:
                    Put(output, node.Item, id, literal);
                    return false;
                case NodeKind.Sequence:
                    foreach (var item in literal.Parts) Put(output, node.Item, id, item);
                    return false;
                case NodeKind.Map:
                    for (int index = 0; index < literal.Parts.Length; index += 2)
                    {
                        int entry = output.BeginRecord(id);
                        Put(output, node.MapKey, 1, literal.Parts[index]);
                        Put(output, node.MapValue, 2, literal.Parts[index + 1]);
                        output.End(entry);
                    }
                    return false;
            }
            int start = output.BeginRecord(id);
            if (node.Kind == NodeKind.Message) Put(output, node.Fields[0].Node, 1, literal);
            else if (node.Kind == NodeKind.Enum) output.PutRecord((int)literal.Integer + 1, default);
            else if (literal.Kind == LiteralKind.Time) output.PutTime((long)literal.Integer, literal.Nanos);
            else output.Raw(literal.Bytes);
            bool isEmpty = output.Length == start;
            output.End(start);
            return isEmpty;
        }

        /// <summary>Writes the lists, sets and maps in a field's default, which a payload would take for empty.</summary>
        public static void PutInitials(ByteBuffer output, FieldSpec spec, int depth, SaveLimits limits)
        {
            output.Raw(spec.Initial.Span);
            if (spec.Default.IsEmpty) PutInitials(output, spec.Node, spec.Id, depth, limits);
        }

        /// <summary>Does the same for the default of a type.</summary>
        public static void PutInitials(ByteBuffer output, Node node, int id, int depth, SaveLimits limits)
        {
            if (output.Length > limits.Memory) throw TooMuchMemory(limits);
            for (int index = 0; index < node.Length; index++) PutInitials(output, node.Item, id, depth, limits);
            if (node.Kind is not (NodeKind.Message or NodeKind.Enum)) return;
            CheckDepth(depth + 1, limits);
            int start = output.BeginRecord(id);
            if (node.IsEnum) PutInitials(output, node.DefaultVariant.Node, node.DefaultVariant.Id + 1, depth + 1, limits);
            foreach (var spec in node.Fields) PutInitials(output, spec, depth + 1, limits);
            output.End(start);
        }
    }
}
