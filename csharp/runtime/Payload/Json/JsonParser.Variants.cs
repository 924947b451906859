#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Globalization;
    using System.Linq;
    using static System.FormattableString;
    using static Savewright.Internal.Errors;

    // The values that JSON spells with a schema's names: variants and flags.
    internal sealed partial class JsonParser
    {
        private static readonly string[] OtherKeys = { "id", "data" };

        private static SaveException OneVariant() => Invalid("a variant is an object with exactly one name");

        private ulong Flags(Declaration flags)
        {
            ulong bits = 0;
            void Add(string written)
            {
                var flag = Array.Find(flags.Variants, known => known.Name == written);
                if (flag == null && !skipsUnknown) throw Spelling.UnknownName("flag", written, flags.Variants.Select(known => known.Name));
                ulong bit = flag == null ? 0 : 1UL << flag.Id;
                bits = (bits & bit) == 0 ? bits | bit : throw Repeated();
            }

            if (reader.Peek() == '"')
            {
                Array.ForEach(reader.String().Replace('|', ' ').Split(' ', StringSplitOptions.RemoveEmptyEntries), Add);
                return bits;
            }
            reader.Begin('[');
            while (reader.NextItem()) Add(reader.String());
            return bits;
        }

        /// <summary>Reads a variant of an enum that is stored as a message.</summary>
        private void Variant(Node node)
        {
            var (id, hasBody, data) = VariantName(node);
            var variant = node.Variant(id);
            if (id is < 0 or >= Record.MaxId) throw Invalid($"a variant's ID must lie in 0..{Record.MaxId}");
            if (variant != null && hasBody)
            {
                path.Push(variant.Name);
                Field(variant.Node, id + 1);
                path.Pop();
                EndVariant();
            }
            else if (variant != null && transcoder.HasInitials) Defaults.PutInitials(output, variant.Node, id + 1, depth, limits);
            else output.PutRecord(id + 1, data);
        }

        /// <summary>Reads a variant of an enum under <c>@wire(int)</c>.</summary>
        private int IntVariant(Node node)
        {
            var (id, _, data) = VariantName(node);
            return data?.Length > 0 ? throw Invalid("a variant under @wire(int) holds no data") : id;
        }

        /// <summary>Reads all of a variant but a body that has fields. Only an unknown variant has data.</summary>
        private (int Id, bool HasBody, byte[]? Data) VariantName(Node node)
        {
            var (first, owner) = (reader.Peek(), node.Declaration);
            if (first is '-' or (>= '0' and <= '9'))
            {
                int number = (int)reader.Integer(TypeKind.I32);
                return node.Variant(number) != null ? (number, false, null) : throw Invalid(Invariant($"`{owner.Name}` has no variant {number}"));
            }
            if (first is not ('{' or '"')) throw reader.Expected($"a variant of `{owner.Name}`");
            bool isObject = first == '{';
            if (isObject) reader.Begin('{');
            string written = isObject ? reader.NextKey() ?? throw OneVariant() : reader.String();
            // As a map's key, a variant's number has quotes.
            var variant = IndexOf(node.Variants, written) is var index && index >= 0 ? node.Variants[index]
                : int.TryParse(written, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out int id) ? node.Variant(id) : null;
            if (variant != null && (!isObject || variant.Node.Fields.Length > 0)) return (variant.Id, isObject, null);
            if (variant == null && written != owner.Other)
            {
                throw Spelling.UnknownName("variant", written, node.Variants.Select(known => known.Name).Append(owner.Other).OfType<string>());
            }
            if (!isObject) throw Invalid($"write it as {{\"{written}\": {{\"id\": 7}}}}");
            path.Push(written);
            if (variant != null) Contents(variant.Node);
            var named = variant != null ? (variant.Id, false, null) : Other(node);
            path.Pop();
            EndVariant();
            return named;
        }

        private void EndVariant()
        {
            if (reader.NextMember()) throw OneVariant();
        }

        private (int, bool, byte[]?) Other(Node node)
        {
            (int? id, byte[]? data) = (null, null);
            reader.Begin('{');
            while (reader.NextKey() is { } key)
            {
                if (key == "id" && id == null) id = (int)reader.Integer(TypeKind.I32);
                else if (key == "data" && data == null) data = reader.Base64();
                else throw key is "id" or "data" ? Repeated() : Spelling.UnknownName("field", key, OtherKeys);
            }
            if (id == null) throw Invalid("\"id\" is missing");
            if (node.Variant(id.Value) is { } known) throw Invalid(Invariant($"{id} is the ID of \"{known.Name}\"; write that"));
            return (id.Value, false, data);
        }
    }
}
