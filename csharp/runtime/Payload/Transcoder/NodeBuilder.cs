#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;

    /// <summary>Builds the nodes of a schema. It works off a list, so no schema can exhaust the stack.</summary>
    internal sealed class NodeBuilder
    {
        /// <summary>Far above any real schema. A forged descriptor could otherwise ask for the square of its size.</summary>
        private const int MaxSteps = 500_000, MaxDefaultBytes = 32 << 20;

        private readonly Schema schema;
        private readonly List<Node> nodes = new();
        private readonly Dictionary<(TypeKind, string, string?, long), Node> named = new();
        private readonly Stack<(Node, TypeExpr, Reach)> waiting = new();
        private readonly List<(FieldSpec, Literal)> literals = new();
        private int steps;

        private NodeBuilder(Schema schema) => this.schema = schema;

        /// <summary>Returns the message of the payload, and every node.</summary>
        public static (Node Root, List<Node> All) Build(Schema schema)
        {
            var builder = new NodeBuilder(schema);
            var root = builder.Add(new TypeExpr(TypeKind.Named) { Name = schema.Root }, default);
            while (builder.waiting.TryPop(out var next)) builder.Fill(next.Item1, next.Item2, next.Item3);
            if (root.Kind is < NodeKind.Timestamp or > NodeKind.Enum) root = Numbered(builder.NewNode(), MessageStyle.Single, root);
            builder.EncodeDefaults();
            return (root, builder.nodes);
        }

        private static SaveException TooLarge() => new(SaveErrorKind.Limit, "the schema is too large");

        private static Node Numbered(Node node, MessageStyle style, params Node[] parts)
        {
            (node.Kind, node.Style, node.Positions) = (NodeKind.Message, style, Enumerable.Range(0, parts.Length).ToArray());
            node.Fields = parts.Select((part, index) => new FieldSpec { Id = index + 1, Name = $"{index + 1}", Node = part }).ToArray();
            return node;
        }

        private void Spend(int count)
        {
            if ((steps += count) > MaxSteps) throw TooLarge();
        }

        private Node NewNode()
        {
            nodes.Add(new Node());
            return nodes[nodes.Count - 1];
        }

        private Node Add(TypeExpr type, Reach reach)
        {
            Spend(1);
            var key = (type.Kind, type.Name, type.Name.Length == 0 ? null : reach.Range?.ToString(), reach.MaxLength ?? long.MaxValue);
            if (named.TryGetValue(key, out var node)) return node;
            node = NewNode();
            if (type.Name.Length > 0) named[key] = node;
            waiting.Push((node, type, reach));
            return node;
        }

        /// <summary>Adds the node for a place that holds exactly one record.</summary>
        private Node AddSingle(TypeExpr type, Reach reach) =>
            schema.Resolve(type).IsRepeated ? Numbered(NewNode(), MessageStyle.Single, Add(type, reach)) : Add(type, reach);

        private void Fill(Node node, TypeExpr type, Reach reach)
        {
            for (; schema.Wrapped(type) is { } inner; type = inner.Type)
            {
                // A ref to nothing never blocks a save, so the key's own constraints stay behind.
                if (type.Kind == TypeKind.Ref) (node.RefersTo, reach.Steps, reach.Wire) = (node.RefersTo ?? type.Name, inner.Steps, inner.Wire);
                else reach = reach.With(inner);
            }
            (node.Type, node.Length, node.MaxLength) = (type.Kind, type.Length, reach.MaxLength ?? long.MaxValue);
            var (inside, wireOnly) = (reach, new Reach { Wire = reach.Wire });
            inside.MaxLength = null;
            node.Kind = type.Kind switch
            {
                <= TypeKind.F64 => NodeKind.Number,
                TypeKind.Bytes => NodeKind.Bytes,
                TypeKind.Uuid => NodeKind.Uuid,
                TypeKind.Timestamp => NodeKind.Timestamp,
                TypeKind.Duration => NodeKind.Duration,
                TypeKind.Option => NodeKind.Option,
                TypeKind.List or TypeKind.Set or TypeKind.Array => NodeKind.Sequence,
                TypeKind.Map => NodeKind.Map,
                TypeKind.Tuple or TypeKind.Named => NodeKind.Message,
                _ => NodeKind.Text,
            };
            var parts = type.Parts;
            if (node.Kind == NodeKind.Map) node.Item = Numbered(NewNode(), MessageStyle.Entry, AddSingle(parts[0], wireOnly), AddSingle(parts[1], inside));
            else if (node.IsRepeated) node.Item = AddSingle(parts[0], node.Kind == NodeKind.Option ? reach : inside);
            else if (type.Kind == TypeKind.Tuple) Numbered(node, MessageStyle.Tuple, parts.Select(part => Add(part, wireOnly)).ToArray());
            else if (type.Kind == TypeKind.Named) Declare(node, schema.Types[type.Name]);
            if (node.Kind == NodeKind.Number) node.Number = new Number(node, reach.Wire, reach.Range, reach.Steps);
        }

        private void Declare(Node node, Declaration declaration)
        {
            if (declaration.Kind == DeclarationKind.Struct)
            {
                Message(node, declaration.Name, declaration.Fields, isVariant: false);
                node.Key = declaration.Key == null ? null : node.Field(declaration.Key.Id);
                return;
            }
            Spend(declaration.Variants.Length);
            bool isEnum = declaration.Kind == DeclarationKind.Enum;
            (node.Declaration, node.Kind) = (declaration, isEnum && !declaration.IsInt ? NodeKind.Enum : NodeKind.Number);
            if (!isEnum) return;
            node.Variants = Array.ConvertAll(declaration.Variants, variant => new FieldSpec
            {
                Id = variant.Id,
                Name = variant.Name,
                Node = Message(NewNode(), declaration.Name + "." + variant.Name, variant.Fields, isVariant: true),
            });
        }

        private Node Message(Node node, string name, FieldDef[] fields, bool isVariant)
        {
            Spend(name.Length / 64);
            (node.Kind, node.Name) = (NodeKind.Message, name);
            node.Fields = Array.ConvertAll(fields, field =>
            {
                var spec = new FieldSpec { Id = field.Id, Name = field.Name, Oneof = field.Oneof, Node = Add(field.Type, default(Reach).With(field)) };
                if (field.Default != null) literals.Add((spec, field.Default));
                return spec;
            });
            if (!FieldDef.IsTuple(fields)) return node;
            node.Style = isVariant && fields.Length == 1 ? MessageStyle.Single : MessageStyle.Tuple;
            int Position(int index) => int.TryParse(fields[index].Name, NumberStyles.None, CultureInfo.InvariantCulture, out int at) ? at : 0;
            node.Positions = Enumerable.Range(0, fields.Length).OrderBy(Position).ToArray();
            return node;
        }

        /// <summary>Encodes each declared default once, so that an absent field is read like a present one.</summary>
        private void EncodeDefaults()
        {
            foreach (var spec in nodes.SelectMany(node => node.Fields)) spec.OmitsZero = spec.Node.Kind != NodeKind.Number || spec.Node.Number.Default == 0;
            var records = new ByteBuffer();
            foreach (var (spec, literal) in literals)
            {
                if (records.Length > MaxDefaultBytes) throw TooLarge();
                int start = records.Length;
                spec.OmitsZero = Defaults.Put(records, spec.Node, spec.Id, literal);
                if (spec.Node.Type is TypeKind.List or TypeKind.Set or TypeKind.Map) spec.Initial = records.Since(start).Copy();
                else spec.Default = records.Since(start).Copy();
            }
        }

        /// <summary>The attributes that reach a type from the fields and newtypes around it.</summary>
        private struct Reach
        {
            public ValueRange? Range;
            public long? MaxLength;
            public Quantization? Steps;
            public IntegerWire Wire;

            /// <summary>Constraints add up; encodings are those of the innermost declaration.</summary>
            public Reach With(FieldDef own) => new()
            {
                Range = Range?.Intersect(own.Range) ?? own.Range,
                MaxLength = Math.Min(MaxLength ?? long.MaxValue, own.MaxLength),
                Steps = own.Steps,
                Wire = own.Wire,
            };
        }
    }
}
