#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using static Savewright.Internal.Errors;

    /// <summary>A binary save whose header and table are sound. The rest is read as it is asked for.</summary>
    internal sealed class BinaryFile : IOpenedFile
    {
        private readonly Stream file;
        private readonly SaveLimits limits;
        private readonly FileLayout layout;
        private readonly int headerLength;
        private readonly Block[] blocks;

        /// <summary>The trailer, if a key has verified it.</summary>
        private readonly byte[]? signature;

        /// <summary>With a key, the file must be signed with it.</summary>
        public BinaryFile(Stream file, SaveLimits limits, byte[]? key)
        {
            byte[] header = BinaryHeader.Read(file);
            (this.file, this.limits, headerLength) = (file, limits, header.Length);
            (Header, layout) = BinaryHeader.Decode(header);
            FileLimits.CheckSize(file.Size(), limits);
            byte[] table = file.Part(layout.TableOffset, layout.TableLength);
            if (Crc32.Of(table) != layout.TableChecksum) throw Damaged("the checksum of its table is wrong");
            blocks = Block.ReadTable(table, limits);
            if (key == null) return;
            long end = blocks.Select(block => block.Offset + block.StoredLength).Append(layout.TableOffset + layout.TableLength).Max();
            // Damage is unlikely to end the file just where its signature should be.
            if (!layout.IsSigned || file.Size() == end || file.Size() == end + BinaryHeader.EndMark.Length) throw Signature.Missing();
            signature = file.Part(end, Signature.Size(blocks.Length));
            Signature.Verify(key, header, table, signature);
        }

        public SaveHeader Header { get; }

        public void Check()
        {
            CheckWhole();
            foreach (var block in blocks) Stored(block);
        }

        /// <summary>Reads everything but the descriptor. Every byte of the file is checked.</summary>
        public Body Body()
        {
            var entries = CheckWhole();
            var (attachments, mends) = (new Dictionary<string, byte[]>(), new List<SaveMend>());
            foreach (var entry in entries.Where(entry => !entry[0].IsPayload))
            {
                var first = entry[0];
                if (first.Kind == EntryKind.Attachment)
                {
                    attachments[(first.Id == 0 ? Utf8.Decode(first.Name.Span) : null) ?? throw Damaged($"{first} has a broken name")] = Read(entry);
                }
                else if (first is { Kind: EntryKind.Mends, Id: 0, Name: { IsEmpty: true } }) mends = MendsJson.OfEntry(Read(entry));
                else entry.ForEach(block => Stored(block));
            }
            return new Body(Read(entries.Where(entry => entry[0].IsPayload).SelectMany(entry => entry)), attachments, mends);
        }

        /// <summary>Reads the records of the <c>@summary</c> section, and the thumbnail. A delta has both whole.</summary>
        public (byte[] Summary, byte[]? Thumbnail) SummaryAndThumbnail()
        {
            CheckLayout();
            var name = new Slice(Utf8.Encode(SaveFile.Thumbnail));
            var thumbnail = blocks.Where(block => block.Kind == EntryKind.Attachment && block.Name.Equals(name) && !block.Has(BlockFlags.OfDelta)).ToList();
            return (Read(blocks.Where(block => block.Kind == EntryKind.Section && block.Has(BlockFlags.Summary))), thumbnail.Count > 0 ? Read(thumbnail) : null);
        }

        /// <summary>Reads the schema that the save was written with.</summary>
        public Schema Schema()
        {
            var own = blocks.Where(block => block is { Kind: EntryKind.Descriptor, Id: 0, Name: { IsEmpty: true } }).ToList();
            if (own.Count == 0) throw Damaged("it has no descriptor");
            FileLimits.CheckDescriptorSize(own.Sum(block => block.FullLength));
            var schema = DescriptorReader.Read(Read(own));
            if (schema.Types[schema.Root].Kind != DeclarationKind.Struct) throw DescriptorReader.Unusable("its root is not a struct");
            return schema.Version == Header.Version.Major ? schema : throw Damaged("its header and its descriptor give different versions");
        }

        /// <summary>Its kind is that of a save that is too new, so that a store neither replaces the file nor falls back from it.</summary>
        private static SaveException Unsupported(string what) =>
            new(SaveErrorKind.TooNew, $"the save is {what}, which the C# runtime does not read; write it again with `savewright convert`");

        /// <summary>Checks all that the table can show, and returns the blocks of each entry, in the order of the payload.</summary>
        private List<List<Block>> CheckWhole()
        {
            CheckLayout();
            if (layout.IsDelta) throw Unsupported("a delta");
            FileLimits.CheckFullSize(blocks.Sum(block => block.FullLength), limits);
            var entries = new List<List<Block>>();
            foreach (var block in blocks)
            {
                if (block.Has(BlockFlags.OfDelta) || block.Kind == EntryKind.Layers) throw Damaged($"{block} belongs in a delta");
                if (!block.Has(BlockFlags.Continues)) entries.Add(new List<Block>());
                entries[entries.Count - 1].Add(block);
            }
            entries.Sort((a, b) => a[0].Key.CompareTo(b[0].Key));
            for (int index = 1; index < entries.Count; index++)
            {
                if (entries[index - 1][0].Key.Equals(entries[index][0].Key)) throw Damaged($"it holds {entries[index][0]} twice");
            }
            return entries;
        }

        /// <summary>Checks that the parts cover the file with no gap and no overlap. A writer that streams puts the table after the blocks.</summary>
        private void CheckLayout()
        {
            var (table, parts) = ((layout.TableOffset, layout.TableLength), blocks.Select(block => (block.Offset, block.StoredLength)));
            long end = headerLength;
            foreach (var (offset, length) in layout.TableOffset == end ? parts.Prepend(table) : parts.Append(table))
            {
                end = offset == end ? end + length : throw Damaged("its parts overlap or leave a gap");
            }
            if (layout.IsSigned)
            {
                Crc32.CheckEnd(file.Part(end, Signature.Size(blocks.Length)), "signature");
                end += Signature.Size(blocks.Length);
            }
            if (!file.Part(end, BinaryHeader.EndMark.Length).SequenceEqual(BinaryHeader.EndMark)) throw Damaged("its last bytes are wrong");
            if (file.Size() - end - BinaryHeader.EndMark.Length is var stray && stray > 0) throw Damaged($"{stray} stray bytes follow its end");
        }

        /// <summary>Reads a block as it is stored, checked.</summary>
        private byte[] Stored(Block block)
        {
            byte[] stored = file.Part(block.Offset, block.StoredLength);
            if (block.ChecksumOf(stored) != block.Checksum) throw Damaged($"the checksum of {block} is wrong");
            if (signature != null) Signature.CheckBlock(signature, block.Index, stored);
            if (block.Codec == BlockCodec.Zstd) throw Unsupported("compressed with zstd");
            return block.Codec > BlockCodec.Zstd ? throw FileLimits.Unknown($"compression method {(int)block.Codec}") : stored;
        }

        /// <summary>Checks these blocks, decompresses them and joins them.</summary>
        private byte[] Read(IEnumerable<Block> wanted)
        {
            static SaveException WrongSize(Block block) => Damaged($"{block} does not decompress to its size");
            var own = wanted.ToList();
            long size = own.Sum(block => block.FullLength);
            FileLimits.CheckFullSize(size, limits);
            if (own.Sum(block => block.StoredLength) > file.Size()) throw Streams.CutShort(file.Size());
            if (own.Find(block => block.FullLength > block.StoredLength * Lz4.MaxRatio) is { } swollen)
            {
                // Nothing is allocated for it. Another codec may reach that ratio, and is named.
                Stored(swollen);
                throw WrongSize(swollen);
            }
            var (full, at) = (new byte[size], 0);
            foreach (var block in own)
            {
                byte[] stored = Stored(block);
                var place = full.AsSpan(at, (int)block.FullLength);
                bool fits = block.Codec == BlockCodec.Lz4 ? Lz4.Decompress(stored, place) : stored.Length == place.Length && stored.AsSpan().TryCopyTo(place);
                at += fits ? place.Length : throw WrongSize(block);
            }
            return full;
        }
    }
}
