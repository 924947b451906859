using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Savewright.Internal;

namespace Savewright.Tests
{
    /// <summary>The corpus's files, and files that no writer would make.</summary>
    internal static class Files
    {
        public static readonly byte[] Key = Encoding.UTF8.GetBytes("the corpus's key");

        /// <summary>Reads a file of each edition that has it.</summary>
        public static List<byte[]> OfEachEdition(string name)
        {
            var files = Directory.GetDirectories(Repository.PathOf("tests/corpus/editions")).OrderBy(edition => (edition.Length, edition))
                .Select(edition => Path.Combine(edition, name)).Where(File.Exists).Select(File.ReadAllBytes).ToList();
            Assert.True(files.Count > 0, name);
            return files;
        }

        public static byte[] Frozen(string name) => OfEachEdition(name).Last();

        public static Corpus.Values EveryType() => SaveFile.FromBytes<Corpus.Values>(Frozen("files/values.sav")).Value;

        public static SaveErrorKind Refusal<T>(byte[] file, SaveOptions? options = null) where T : class, IRoot<T>, new() =>
            Assert.Throws<SaveException>(() => SaveFile.FromBytes<T>(file, options)).Kind;

        /// <summary>Writes a value with the stamp, the attachments and the newer data of a load, as a store does.</summary>
        public static byte[] Again<T>(Loaded<T> loaded, SaveOptions options) where T : class, IRoot<T>, new()
        {
            var (payload, newer) = (options.EncodeOrMend(loaded.Value, new List<SaveWarning>(), null), loaded.Newer);
            if (newer != null) (payload, newer) = newer.Restore(Root.Of<T>().Current.Transcoder, payload, options.Limits);
            return options.Assemble<T>(new Body(payload, loaded.Attachments, loaded.Mends), loaded.Header, newer).File;
        }

        /// <summary>Makes a file whose checksums are right, whatever it holds.</summary>
        public static byte[] Forged(SaveHeader header, byte[] descriptor, byte[] payload, Action<Block>? change = null)
        {
            var blocks = new List<Block> { new() { Kind = EntryKind.Descriptor }, new() { Kind = EntryKind.Section, Id = 1 } };
            var layout = new FileLayout { TableOffset = BinaryHeader.Encode(header, default).Length, TableLength = Block.TableLength(blocks) };
            (blocks[0].FullLength, blocks[0].StoredLength, blocks[0].Offset) = (descriptor.Length, descriptor.Length, layout.TableOffset + layout.TableLength);
            (blocks[1].FullLength, blocks[1].StoredLength, blocks[1].Offset) = (payload.Length, payload.Length, blocks[0].Offset + descriptor.Length);
            change?.Invoke(blocks[1]);
            (blocks[0].Checksum, blocks[1].Checksum) = (blocks[0].ChecksumOf(descriptor), blocks[1].ChecksumOf(payload));
            byte[] table = Block.WriteTable(blocks);
            layout.TableChecksum = Crc32.Of(table);
            return new[] { BinaryHeader.Encode(header, layout), table, descriptor, payload, BinaryHeader.EndMark }.SelectMany(part => part).ToArray();
        }

        /// <summary>Makes a file of a root's current version around any payload.</summary>
        public static byte[] Around<T>(byte[] payload, Action<Block>? change = null) where T : class, IRoot<T>, new() =>
            Forged(SaveFile.ReadHeader(SaveFile.ToBytes(new T())), Root.Of<T>().Current.Descriptor, payload, change);

        /// <summary>Changes, removes, repeats or adds a few bytes.</summary>
        public static byte[] Mutated(byte[] original, Random random)
        {
            var bytes = original.ToList();
            int at = random.Next(bytes.Count), length = Math.Min(1 + random.Next(12), bytes.Count - at);
            switch (random.Next(8))
            {
                case 0: bytes.RemoveRange(at, length); break;
                case 1: bytes.InsertRange(random.Next(bytes.Count), bytes.GetRange(at, length)); break;
                case 2: bytes[at] = (byte)random.Next(256); break;
                case 3: bytes[at] = (byte)random.Next(4); break;
                default: bytes[at] ^= (byte)(1 << random.Next(8)); break;
            }
            return bytes.ToArray();
        }
    }
}
