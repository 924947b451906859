#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Runtime.CompilerServices;

    /// <summary>The state of one write. Each thread keeps one, so that writing allocates nothing.</summary>
    internal sealed class Writer : ByteBuffer
    {
        public readonly Audit Audit = new Audit();

        /// <summary>Whether the value has a fault that its bytes cannot show. Its <see cref="Outline"/> says which.</summary>
        public bool HasFault;

        private Item[] items = Array.Empty<Item>(), spare = Array.Empty<Item>();

        /// <summary>How many elements of unfinished sets and maps there are. <see cref="Sort"/> takes such a count.</summary>
        public int Noted { get; set; }

        /// <summary>Whether a message lay too deep. Nothing is entered after that, so a cycle ends at once.</summary>
        public bool IsCutOff => Audit.DepthLeft < 0;

        /// <summary>Starts a message, unless it is too deep. <see cref="Leave"/> takes the start.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool Enter(out int start)
        {
            start = Begin();
            if (--Audit.DepthLeft >= 0) return true;
            Data[start - 1] = 0;
            Audit.DepthLeft = int.MinValue / 2;
            return false;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Leave(int start)
        {
            Audit.DepthLeft++;
            End(start);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Number(WireType wire, ulong code)
        {
            if (wire == WireType.Varint) Varint(code);
            else if (wire == WireType.Fixed32) Fixed32(unchecked((uint)code));
            else Fixed64(code);
        }

        /// <summary>Writes a tag and a number. Most take a byte each.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Field(int id, WireType wire, ulong code)
        {
            var (data, at) = (Data, Used);
            if (id < 16 && code < 0x80 && wire == WireType.Varint && at < data.Length - 1)
            {
                (data[at], data[at + 1], Used) = ((byte)(id << 3), (byte)code, at + 2);
                return;
            }
            LongField(id, wire, code);
        }

        /// <summary>Says whether an enum in message form can store a variant with this ID.</summary>
        public static bool FitsTag(long id) => id is >= 0 and < Record.MaxId;

        /// <summary>Writes the tag of an enum's one record. An ID that fits no tag becomes one that protobuf reserves.</summary>
        public void VariantTag(long id)
        {
            int field = FitsTag(id) ? (int)id + 1 : 19_000;
            Audit.Expect(field is < 19_000 or > 19_999);
            Tag(field, WireType.Len);
        }

        /// <summary>Notes the element or entry since <paramref name="start"/>, whose key is a number of this rank.</summary>
        public void Note(int start, ulong rank) => Add(new Item(this, start, rank, 0, 0));

        /// <summary>Notes one whose key's length and bytes lie in this range, which is empty if the key was left out.</summary>
        public void Note(int start, int key, int keyEnd)
        {
            while (key < keyEnd && Data[key++] >= 0x80) { }
            ulong rank = 0;
            for (int at = key; at < key + 8; at++) rank = rank << 8 | (at < keyEnd ? Data[at] : 0u);
            Add(new Item(this, start, rank, key, Math.Max(keyEnd - key, 0)));
        }

        /// <summary>Puts what was noted since <paramref name="first"/> in the order of its keys, and says whether they all differ.</summary>
        public bool Sort(int first)
        {
            int last = Noted;
            Noted = first;
            if (Ascend(first, last)) return true;
            int start = items[first].Start, length = Used - start, to = Used;
            if (spare.Length < items.Length) spare = new Item[items.Length];
            MergeSort(first, last);
            bool differ = Ascend(first, last);
            Reserve(length);
            for (int i = first; i < last; to += items[i++].Length)
            {
                Buffer.BlockCopy(Data, items[i].Start, Data, to, items[i].Length);
            }
            Buffer.BlockCopy(Data, Used, Data, start, length);
            return differ;
        }

        private void LongField(int id, WireType wire, ulong code)
        {
            Tag(id, wire);
            Number(wire, code);
        }

        /// <summary>On Mono, <c>Array.Sort</c> makes garbage at each call.</summary>
        private void MergeSort(int first, int last)
        {
            if (last - first < 2) return;
            int middle = first + (last - first) / 2;
            MergeSort(first, middle);
            MergeSort(middle, last);
            for (int i = first; i < middle; i++) spare[i] = items[i];
            for (int left = first, right = middle, to = first; left < middle; to++)
            {
                items[to] = right < last && items[right].CompareTo(spare[left]) < 0 ? items[right++] : spare[left++];
            }
        }

        private bool Ascend(int first, int last)
        {
            for (int i = first + 1; i < last; i++)
            {
                if (items[i - 1].CompareTo(items[i]) >= 0) return false;
            }
            return true;
        }

        private void Add(Item item)
        {
            if (Noted == items.Length) Array.Resize(ref items, Math.Max(16, 2 * Noted));
            items[Noted++] = item;
        }

        private readonly struct Item
        {
            public readonly int Start, Length;
            private readonly Writer writer;
            private readonly ulong rank;
            private readonly int key, keyLength;

            public Item(Writer writer, int start, ulong rank, int key, int keyLength) =>
                (this.writer, Start, Length, this.rank, this.key, this.keyLength) = (writer, start, writer.Used - start, rank, key, keyLength);

            private ReadOnlySpan<byte> Key => new ReadOnlySpan<byte>(writer.Data, keyLength == 0 ? 0 : key, keyLength);

            public int CompareTo(Item other) => rank != other.rank ? rank.CompareTo(other.rank) : Key.SequenceCompareTo(other.Key);
        }
    }
}
