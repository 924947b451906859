#nullable enable
namespace Savewright.Internal
{
    using System;

    /// <summary>How a record's value is delimited.</summary>
    internal enum WireType
    {
        Varint = 0,
        Fixed64 = 1,
        Len = 2,
        Group = 3,
        Fixed32 = 5,
    }

    /// <summary>One occurrence of a field in a message from any writer.</summary>
    internal ref struct Record
    {
        public const int MaxId = 536870911;
        private const int MaxGroupDepth = 100;
        private const string BadVarint = "a varint is cut short or too long";

        public int Id;
        public WireType Wire;

        /// <summary>The value's bytes, without a length.</summary>
        public ReadOnlySpan<byte> Value;

        /// <summary>The whole record, tag included.</summary>
        public ReadOnlySpan<byte> Raw;

        /// <summary>Takes a record off the front. At the end it is false, and <paramref name="broken"/> is null.</summary>
        public static bool TryTake(ref ReadOnlySpan<byte> bytes, out Record record, out string? broken)
        {
            record = default;
            broken = bytes.IsEmpty ? null : Split(bytes, out record, 0);
            bytes = bytes.Slice(record.Raw.Length);
            return !record.Raw.IsEmpty;
        }

        private static string? Split(ReadOnlySpan<byte> bytes, out Record record, int groups)
        {
            record = default;
            var rest = bytes;
            if (!Varint.TryTake(ref rest, out ulong tag))
            {
                return BadVarint;
            }
            if (tag >> 3 is 0 or > MaxId)
            {
                return "a record has an impossible field ID";
            }
            var wire = (WireType)(tag & 7);
            var after = rest;
            ulong length = wire == WireType.Fixed64 ? 8u : 4u;
            int trailer = 0;
            switch (wire)
            {
                case WireType.Fixed64 or WireType.Fixed32:
                    break;
                case WireType.Varint or WireType.Len:
                    if (!Varint.TryTake(ref after, out length))
                    {
                        return BadVarint;
                    }
                    length = wire == WireType.Len ? length : (ulong)(rest.Length - after.Length);
                    rest = wire == WireType.Len ? after : rest;
                    break;
                case WireType.Group when groups >= MaxGroupDepth:
                    return "groups nest too deeply";
                case WireType.Group:
                    length = 0;
                    while (!Varint.TryTake(ref after, out ulong end) || end != tag + 1)
                    {
                        if (Split(rest.Slice((int)length), out var inner, groups + 1) is { } broken)
                        {
                            return broken;
                        }
                        length += (ulong)inner.Raw.Length;
                        after = rest.Slice((int)length);
                    }
                    trailer = rest.Length - after.Length - (int)length;
                    break;
                default:
                    return "a record has an impossible wire type";
            }
            if (length > (ulong)rest.Length)
            {
                return "a record is longer than the message that holds it";
            }
            record.Id = (int)(tag >> 3);
            record.Wire = wire;
            record.Value = rest.Slice(0, (int)length);
            record.Raw = bytes.Slice(0, bytes.Length - rest.Length + (int)length + trailer);
            return null;
        }
    }
}
