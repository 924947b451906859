#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Numerics;

    // Of two records with one `@key`, the first stays. The second goes, or where its place cannot be empty, gets a free key.
    internal sealed partial class Mender
    {
        /// <summary>The keys of the records so far.</summary>
        private readonly HashSet<(string, Slice)> used = new();

        /// <summary>Every key of the payload, once a free one is needed.</summary>
        private HashSet<(string, Slice)>? all;

        /// <summary>It never goes back, so that many repeats do not each search the same taken keys.</summary>
        private int distance;

        /// <summary>Returns a key once it is mended, as records that are equal for equal keys.</summary>
        private static Slice Stored(int id, RawValue key)
        {
            var mender = new Mender(key, new List<SaveMend>()) { isInRef = true };
            mender.Field(id, key);
            return mender.output.Since(0).Copy();
        }

        private static string Repeated(string owner, RawValue key) => $"another `{owner}` has the @key {JsonPrinter.Brief(key)}";

        /// <summary>Lists the <c>@key</c> of each record in a value.</summary>
        private static IEnumerable<(string, Slice)> KeysIn(RawValue value)
        {
            var node = value.Node;
            var parts = node.RefersTo != null ? Enumerable.Empty<RawValue>() : node.Kind switch
            {
                NodeKind.Option or NodeKind.Sequence => value.Items(),
                NodeKind.Map => value.Entries().SelectMany(entry => new[] { entry.Key, entry.Value }),
                NodeKind.Enum when node.Variant(value.Variant.Id) is { } variant => new[] { new RawValue(variant.Node, value.Variant.Fields) },
                _ => value.Fields().Select(field => field.Value),
            };
            var keys = parts.SelectMany(KeysIn);
            return KeyOf(value) is { } own ? keys.Append((node.Name, Stored(1, own))) : keys;
        }

        private static RawValue? KeyOf(RawValue record) =>
            record.Node is { Key: { } key, RefersTo: null } ? record.Fields().First(field => field.Spec == key).Value : null;

        /// <summary>Returns the bytes of another key of the same type, which differs for each distance while the type has room.</summary>
        private static Slice? Varied(RawValue key, int distance)
        {
            var (node, number, bytes) = (key.Node, key.Node.Number, new ByteBuffer());
            int VariantId() => node.Variants[distance % node.Variants.Length].Id;
            switch (node.Kind)
            {
                case NodeKind.Number when number.IsInteger:
                    var count = number.Highest - number.Lowest + 1;
                    number.Put(bytes, number.RawOf(number.Lowest + ((number.ToInteger(key.Raw) - number.Lowest + distance) % count + count) % count));
                    break;
                case NodeKind.Number:
                    number.Put(bytes, number.RawOf(new BigInteger(node.IsEnum ? VariantId() : distance % 2)));
                    break;
                case NodeKind.Text or NodeKind.Bytes when node.Type is TypeKind.String or TypeKind.Bytes:
                    // In front, where cutting a long key leaves it.
                    bytes.Raw(Utf8.Encode($"{distance}~"));
                    bytes.Raw(key.Bytes.Span);
                    break;
                case NodeKind.Text when node.Type != TypeKind.Char || distance < 0xd000:
                    bytes.Raw(Utf8.Encode(node.Type == TypeKind.Char ? char.ConvertFromUtf32(0xc0 + distance) : $"{distance}"));
                    break;
                case NodeKind.Uuid:
                    bytes.Raw(key.Bytes.Span);
                    for (int at = 15, carry = distance; at >= 0; at--, carry >>= 8) bytes.Data[at] = (byte)((carry += bytes.Data[at]) & 0xff);
                    break;
                case NodeKind.Enum:
                    bytes.PutRecord(VariantId() + 1, default);
                    break;
                case NodeKind.Message when key.Fields().FirstOrDefault() is ({ } spec, var first, var records) && Varied(first, distance) is { } other:
                    bytes.Raw(Stored(spec.Id, new RawValue(first.Node, other)).Span);
                    bytes.Raw(key.Bytes.Skip(records.Length).Span);
                    break;
                default:
                    return null;
            }
            return bytes.Since(0);
        }

        /// <summary>Says whether the value is a record with an earlier one's key. If so, it is noted as removed.</summary>
        private bool DropsRepeat(RawValue record)
        {
            if (isInRef || KeyOf(record) is not { } key || !used.Contains((record.Node.Name, Stored(1, key)))) return false;
            Note(record, Repeated(record.Node.Name, key) + "; this one was removed");
            return true;
        }

        /// <summary>Writes the <c>@key</c> of a record that must stay.</summary>
        private void Key(string owner, int id, RawValue key)
        {
            if (used.Add((owner, Stored(1, key))) || FreeKey(owner, key) is not { } free)
            {
                Field(id, key);
                return;
            }
            Note(key, $"{Repeated(owner, key)}; this one was saved with the key {JsonPrinter.Brief(free)}");
            output.Raw(Stored(id, free).Span);
        }

        private RawValue? FreeKey(string owner, RawValue key)
        {
            all ??= KeysIn(root).ToHashSet();
            for (int tries = all.Count + used.Count; tries >= 0 && Varied(key, ++distance) is { } bytes; tries--)
            {
                var free = new RawValue(key.Node, bytes);
                if ((owner, Stored(1, free)) is var identity && !all.Contains(identity) && used.Add(identity)) return free;
            }
            return null;
        }
    }
}
