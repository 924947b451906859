#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using static Savewright.Internal.Errors;

    /// <summary>What an entry holds. A reader that does not know a kind may go on unless its top bit is set.</summary>
    internal enum EntryKind { Descriptor = 1, Attachment = 2, Mends = 3, Critical = 0x8000, Section = 0x8001, Part = 0x8002, Layers = 0x8003 }

    /// <summary>A reader that does not know a flag may go on if it is in the low byte.</summary>
    [Flags]
    internal enum BlockFlags
    {
        None = 0,
        Summary = 1,

        /// <summary>It starts with a whole record, so salvage can resume here.</summary>
        AtRecord = 2,

        /// <summary>It continues the entry of the block before it.</summary>
        Continues = 0x100,

        /// <summary>It is a tombstone or a patch.</summary>
        OfDelta = 0x600,
        UnknownCritical = 0xf800,
    }

    /// <summary>How one block is stored.</summary>
    internal enum BlockCodec { None, Lz4, Zstd }

    /// <summary>One record of a binary save's table.</summary>
    internal sealed class Block
    {
        private const int HeadLength = 8, RecordLength = 44;

        public EntryKind Kind;
        public uint Id;
        public Slice Name;
        public BlockFlags Flags;
        public BlockCodec Codec;
        public long FullLength, StoredLength, Offset;
        public uint Checksum;

        /// <summary>Its position in the table that it was read from.</summary>
        public int Index;

        /// <summary>Names its entry. Sections and parts sort as they stand in the payload.</summary>
        public (uint, int, Slice) Key => (Id, (int)Kind, Name);

        public bool IsPayload => Kind is EntryKind.Section or EntryKind.Part;

        public static long TableLength(List<Block> blocks)
        {
            if (blocks.Any(block => block.Name.Length > ushort.MaxValue)) throw new SaveException(SaveErrorKind.Limit, "an entry's name is too long: the limit is 65,535 bytes");
            return HeadLength + blocks.Sum(block => (long)RecordLength + block.Name.Length);
        }

        public static byte[] WriteTable(List<Block> blocks)
        {
            var (table, names) = (new ByteBuffer(), new ByteBuffer());
            table.Fixed32(RecordLength);
            table.Fixed32((uint)blocks.Count);
            foreach (var block in blocks)
            {
                block.PutLabel(table);
                table.Fixed64((ulong)block.StoredLength);
                table.Fixed64((ulong)block.Offset);
                table.Fixed32((uint)names.Length);
                table.Fixed32(block.Checksum);
                names.Raw(block.Name.Span);
            }
            table.Raw(names.Span);
            return table.ToArray();
        }

        /// <summary>Reads a table whose records must all make sense to this build.</summary>
        public static Block[] ReadTable(byte[] table, SaveLimits limits)
        {
            using var reader = new BinaryReader(new MemoryStream(table));
            (long size, long count) = table.Length < HeadLength ? (0, 0) : (reader.ReadUInt32(), reader.ReadUInt32());
            if (size < RecordLength || count > (table.Length - HeadLength) / size) throw Damaged("its table is incomplete");
            FileLimits.CheckBlockCount(count, limits);
            var (blocks, names, namesEnd) = (new Block[count], new Slice(table).Skip(HeadLength + (int)(size * count)), 0);
            for (int index = 0; index < count; index++)
            {
                reader.BaseStream.Position = HeadLength + index * size;
                var block = blocks[index] = new Block { Index = index, Kind = (EntryKind)reader.ReadUInt16(), Flags = (BlockFlags)reader.ReadUInt16() };
                (block.Id, block.Codec) = (reader.ReadUInt32(), (BlockCodec)reader.ReadUInt16());
                int nameLength = reader.ReadUInt16();
                (block.FullLength, block.StoredLength, block.Offset) = (reader.ReadSize(), reader.ReadSize(), reader.ReadSize());
                // Names that overlapped could make a small table cost any amount of work.
                if (reader.ReadUInt32() != namesEnd || nameLength > names.Length - namesEnd) throw Damaged("the names in its table are out of place");
                (block.Name, block.Checksum) = (names.Skip(namesEnd).First(nameLength), reader.ReadUInt32());
                namesEnd += nameLength;
                if (block.Kind is EntryKind.Critical or > EntryKind.Layers) throw FileLimits.Unknown($"{block}");
                if (block.Has(BlockFlags.UnknownCritical)) throw FileLimits.Unknown($"the flags 0x{(int)block.Flags:x4} on {block}");
                if (block.Has(BlockFlags.Continues) && (index == 0 || !blocks[index - 1].Key.Equals(block.Key))) throw Damaged($"{block} has lost its first block");
            }
            return blocks;
        }

        public bool Has(BlockFlags any) => (Flags & any) != 0;

        /// <summary>The checksum covers all that the record says about the block but where it lies.</summary>
        public uint ChecksumOf(ReadOnlySpan<byte> stored)
        {
            var label = new ByteBuffer();
            PutLabel(label);
            return Crc32.Of(stored, Crc32.Of(Name.Span, Crc32.Of(label.Span)));
        }

        public override string ToString() => Kind switch
        {
            EntryKind.Descriptor => "the descriptor",
            EntryKind.Section => $"section {Id}",
            EntryKind.Part => $"an entry of section {Id}",
            EntryKind.Layers => "the list of its layers",
            EntryKind.Attachment => "the attachment " + JsonWriter.Quoted(Utf8.Lossy(Name.Span)),
            _ => $"an entry of kind 0x{(int)Kind:x4}",
        };

        private void PutLabel(ByteBuffer output)
        {
            output.Fixed32((uint)Kind | (uint)Flags << 16);
            output.Fixed32(Id);
            output.Fixed32((uint)Codec | (uint)Name.Length << 16);
            output.Fixed64((ulong)FullLength);
        }
    }
}
