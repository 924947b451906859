#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Buffers.Binary;
    using System.IO;
    using System.Linq;
    using static Savewright.Internal.Errors;

    /// <summary>What a header says about the container, as against the save in it.</summary>
    internal struct FileLayout
    {
        public bool IsSigned, IsDelta;
        public long TableOffset, TableLength;
        public uint TableChecksum;
    }

    /// <summary>The first bytes of a binary save. docs/file-format.md specifies them.</summary>
    internal static class BinaryHeader
    {
        /// <summary>The last bytes. They tell a save whose start was overwritten from a file that is not ours.</summary>
        public static readonly byte[] EndMark = { 0x89, 0x53, 0x41, 0x56, 0x57, 0x45, 0x4e, 0x44 };

        /// <summary>The magic, the container version and the header's length never move. The fixed part ends before the root's name.</summary>
        private const int PrefixLength = 12, FixedLength = 130, ChecksumLength = 4;
        private const uint CriticalFlags = 0xffff0000, Signed = 1 << 16, Delta = 1 << 17;
        private static readonly byte[] Magic = { 0x89, 0x53, 0x41, 0x56, 0x57, 0x0d, 0x0a, 0x1a };

        /// <summary>Says whether this is a binary save, be it a damaged one. What a crash leaves behind counts.</summary>
        public static bool IsBinary(Stream file)
        {
            byte[] start = Start(file);
            return MatchingBytes(start) >= Math.Min(start.Length, 5) || IsBlank(start)
                || start.Length >= EndMark.Length && file.Part(file.Size() - EndMark.Length, EndMark.Length).SequenceEqual(EndMark);
        }

        public static byte[] Encode(SaveHeader header, FileLayout layout)
        {
            var branch = new ByteBuffer();
            branch.Fixed64(header.Base ?? 0);
            branch.Fixed32(header.CreatedWith.Minor);
            // Empty parts at the end are left out.
            int count = header.Base != null || header.CreatedWith.Minor != 0 ? 4 : header.Lineage.Length > 0 ? 3 : 2;
            var parts = new[] { Utf8.Encode(header.Root), header.Ancestry, header.Lineage, branch.ToArray() }.Take(count).ToList();
            int length = FixedLength - 2 + parts.Sum(part => 2 + part.Length) + ChecksumLength;
            if (length > ushort.MaxValue) throw new SaveException(SaveErrorKind.Limit, "the root's name and the list of earlier saves do not fit in a header");

            var bytes = new byte[length];
            using var writer = new BinaryWriter(new MemoryStream(bytes));
            writer.Write(Magic);
            writer.Write((ushort)1);
            writer.Write((ushort)length);
            writer.Write(layout.IsSigned ? Signed : 0);
            foreach (uint number in new[] { header.Version.Major, header.Version.Minor, header.OldestReader, header.CreatedWith.Major }) writer.Write(number);
            writer.Write(header.Fingerprint ?? 0);
            foreach (var id in new[] { header.Playthrough, header.Revision, header.Parent ?? Guid.Empty }) writer.Write(Uuids.ToBytes(id));
            writer.Write(header.Generation);
            writer.Write(header.Seconds);
            writer.Write(header.Nanos);
            writer.Write(layout.TableChecksum);
            writer.Write(layout.TableOffset);
            writer.Write(layout.TableLength);
            foreach (byte[] part in parts)
            {
                writer.Write((ushort)part.Length);
                writer.Write(part);
            }
            writer.Write(Crc32.Of(bytes.AsSpan(0, length - ChecksumLength)));
            return bytes;
        }

        /// <summary>Reads the header's bytes, checked against its checksum.</summary>
        public static byte[] Read(Stream file)
        {
            byte[] start = Start(file);
            if (start.Length == 0) throw Damaged("the file is empty");
            if (IsBlank(start)) throw Damaged($"the file holds {(start[0] == 0 ? "zeros" : "only 0xff")} where its header should be");
            if (MatchingBytes(start) < Math.Min(start.Length, Magic.Length)) throw Damaged("its first bytes are wrong; was it copied or opened as text?");
            int length = BinaryPrimitives.ReadUInt16LittleEndian(file.Part(PrefixLength - 2, 2));
            if (length < PrefixLength + ChecksumLength) throw Damaged("its header has no length");
            byte[] header = file.Part(0, length);
            Crc32.CheckEnd(header, "header");
            return header;
        }

        /// <summary>Decodes what <see cref="Read"/> gave. Bytes after the branch are a later format's, and are skipped.</summary>
        public static (SaveHeader Header, FileLayout Layout) Decode(byte[] bytes)
        {
            var rest = new MemoryStream(bytes, Magic.Length, bytes.Length - Magic.Length - ChecksumLength);
            using var reader = new BinaryReader(rest);
            bool HasPart() => rest.Length - rest.Position >= 2;
            byte[]? Part() => HasPart() && reader.ReadUInt16() is var length && reader.ReadBytes(length) is var part && part.Length == length ? part : null;
            Guid Id() => Uuids.FromBytes(reader.ReadBytes(16));

            var (container, _) = (reader.ReadUInt16(), reader.ReadUInt16());
            if (container > 1) throw FileLimits.Unknown($"container version {container}");
            if (container == 0 || bytes.Length < FixedLength + ChecksumLength) throw Damaged("its header is incomplete");
            uint flags = reader.ReadUInt32();
            if ((flags & CriticalFlags & ~(Signed | Delta)) != 0) throw FileLimits.Unknown($"the header flags 0x{flags:x8}");
            var header = new SaveHeader
            {
                Version = new SaveVersion(reader.ReadUInt32(), reader.ReadUInt32()),
                OldestReader = reader.ReadUInt32(),
                CreatedWith = reader.ReadUInt32(),
                Fingerprint = reader.ReadUInt64(),
                Playthrough = Id(),
                Revision = Id(),
                Parent = Id() is var parent && parent != Guid.Empty ? parent : null,
                Generation = reader.ReadUInt64(),
                Seconds = reader.ReadInt64(),
                Nanos = reader.ReadInt32(),
            };
            if (header.Seconds is < Moment.MinSeconds or > Moment.MaxSeconds || header.Nanos is < 0 or >= Moment.Billion) throw Damaged("its header holds an impossible time");
            if (header.OldestReader < 1 || header.OldestReader > header.Version.Major) throw Damaged("its header holds an impossible version");
            var layout = new FileLayout
            {
                IsSigned = (flags & Signed) != 0,
                IsDelta = (flags & Delta) != 0,
                TableChecksum = reader.ReadUInt32(),
                TableOffset = reader.ReadSize(),
                TableLength = reader.ReadSize(),
            };
            header.Root = (Part() is { } root ? Utf8.Decode(root) : null) ?? throw Damaged("its header holds no root name");
            if (HasPart()) header.Ancestry = Part() is { } ancestry && SaveHeader.IsAncestry(ancestry) ? ancestry : throw Damaged("its list of earlier saves is broken");
            header.Lineage = Part() ?? header.Lineage;
            if (Part() is { Length: >= 12 } branch)
            {
                header.Base = BinaryPrimitives.ReadUInt64LittleEndian(branch) is var named && named != 0 ? named : null;
                header.CreatedWith = new SaveVersion(header.CreatedWith.Major, BinaryPrimitives.ReadUInt32LittleEndian(branch.AsSpan(8)));
            }
            return (header, layout);
        }

        private static byte[] Start(Stream file) => file.Part(0, Math.Min(file.Size(), 16));

        private static int MatchingBytes(byte[] start) => start.Zip(Magic, (found, wanted) => found == wanted).Count(matches => matches);

        /// <summary>Zeros, or the ones of erased flash memory.</summary>
        private static bool IsBlank(byte[] start) => start.All(next => next == 0) || start.All(next => next == 0xff);
    }
}
