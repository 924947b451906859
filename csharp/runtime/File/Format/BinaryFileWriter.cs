#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Writes a whole binary save.</summary>
    internal sealed class BinaryFileWriter
    {
        /// <summary>Four times LZ4's window, so cutting costs little in size, and damage loses little.</summary>
        private const int BlockLength = 256 << 10;

        /// <summary>Below this, the codec's own overhead eats the gain.</summary>
        private const int MinCompressed = 64;

        private readonly List<(Block Block, Slice Stored)> pieces = new();
        private readonly SaveOptions options;

        private BinaryFileWriter(SaveOptions options) => this.options = options;

        /// <summary>The payload must be canonical.</summary>
        public static byte[] Write(Transcoder transcoder, SaveHeader header, Body body, SaveOptions options)
        {
            var writer = new BinaryFileWriter(options);
            FileLimits.CheckDescriptorSize(transcoder.Schema.Descriptor.Length);
            writer.Add(EntryKind.Descriptor, 0, default, new Slice(transcoder.Schema.Descriptor));
            writer.AddSections(transcoder, new Slice(body.Payload));
            foreach (var attachment in body.SortedAttachments()) writer.Add(EntryKind.Attachment, 0, attachment.Key, new Slice(attachment.Value));
            if (body.Mends.Count > 0) writer.Add(EntryKind.Mends, 0, default, new Slice(MendsJson.ToEntry(body.Mends)));
            return writer.Finish(header);
        }

        /// <summary>Returns the name of the part with this key. Names sort as the keys do.</summary>
        private static Slice PartName(RawValue key)
        {
            if (key.Node.Kind != NodeKind.Number) return key.Bytes;
            var (name, biased) = (new byte[9], key.Node.Number.ToInteger(key.Raw) + (1UL << 63));
            for (int at = name.Length - 1; at >= 0; at--, biased >>= 8) name[at] = (byte)(biased & 0xff);
            return new Slice(name);
        }

        /// <summary>Cuts a payload into runs of whole records, and a <c>@split</c> section into one part for each.</summary>
        private void AddSections(Transcoder transcoder, Slice payload)
        {
            foreach (var section in transcoder.Schema.Sections)
            {
                var (map, flags) = (transcoder.Root.Field(section.Id)!.Node, BlockFlags.AtRecord | (section.IsSummary ? BlockFlags.Summary : 0));
                for (var run = payload; KeptRecord.Take(ref run, out var record) && record.Id == section.Id; flags |= BlockFlags.Continues, payload = run)
                {
                    if (section.IsSplit && map.Kind == NodeKind.Map)
                    {
                        Add(EntryKind.Part, section.Id, PartName(new RawValue(map, record.Raw).Entries().First().Key), record.Raw);
                        continue;
                    }
                    for (var rest = run; KeptRecord.Take(ref rest, out record) && record.Id == section.Id && payload.Length - rest.Length <= BlockLength;) run = rest;
                    Add(EntryKind.Section, section.Id, default, payload.First(payload.Length - run.Length), flags);
                }
            }
            if (!payload.IsEmpty) throw Errors.Damaged("its sections are out of order");
        }

        /// <summary>Cuts bytes into blocks. An empty entry has one.</summary>
        private void Add(EntryKind kind, int id, Slice name, Slice bytes, BlockFlags flags = BlockFlags.None)
        {
            do
            {
                var full = bytes.First(Math.Min(bytes.Length, BlockLength));
                var packed = options.Compression == SaveCompression.Lz4 && full.Length >= MinCompressed ? Lz4.Compress(full) : full;
                // A gain of a few percent is not worth decompressing at every load.
                var (codec, stored) = packed.Length < full.Length - full.Length / 32 ? (BlockCodec.Lz4, packed) : (BlockCodec.None, full);
                var block = new Block { Kind = kind, Id = (uint)id, Name = name, Flags = flags, Codec = codec, FullLength = full.Length, StoredLength = stored.Length };
                block.Checksum = block.ChecksumOf(stored.Span);
                pieces.Add((block, stored));
                (bytes, flags) = (bytes.Skip(full.Length), flags & ~BlockFlags.AtRecord | BlockFlags.Continues);
            }
            while (!bytes.IsEmpty);
        }

        private byte[] Finish(SaveHeader header)
        {
            var (key, ordered) = (options.Key, pieces.OrderBy(piece => !piece.Block.Has(BlockFlags.Summary)).ToList());
            var blocks = ordered.ConvertAll(piece => piece.Block);
            FileLimits.CheckBlockCount(blocks.Count, options.Limits);
            FileLimits.CheckFullSize(blocks.Sum(block => block.FullLength), options.Limits);
            var layout = new FileLayout { IsSigned = key != null, TableOffset = BinaryHeader.Encode(header, default).Length, TableLength = Block.TableLength(blocks) };
            long size = layout.TableOffset + layout.TableLength;
            foreach (var block in blocks) (block.Offset, size) = (size, size + block.StoredLength);
            size += (key == null ? 0 : Signature.Size(blocks.Count)) + BinaryHeader.EndMark.Length;
            FileLimits.CheckSize(size, options.Limits);

            byte[] table = Block.WriteTable(blocks);
            layout.TableChecksum = Crc32.Of(table);
            var (start, file, digests) = (BinaryHeader.Encode(header, layout), new ByteBuffer { Data = new byte[size] }, new ByteBuffer());
            file.Raw(start);
            file.Raw(table);
            foreach (var (_, stored) in ordered)
            {
                file.Raw(stored.Span);
                if (key != null) digests.Raw(Signature.Digest(stored.Span));
            }
            if (key != null) file.Raw(Signature.Trailer(key, start, table, digests.Span));
            file.Raw(BinaryHeader.EndMark);
            return file.Data;
        }
    }
}
