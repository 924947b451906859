using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Savewright.Internal;

namespace Savewright.Tests
{
    /// <summary>A damaged or hostile file is a <see cref="SaveException"/>, and costs little.</summary>
    internal static class DamageTests
    {
        [Test]
        public static void Every_flipped_byte_and_every_truncation_is_refused()
        {
            static void Check<T>(byte[] file, SaveOptions options) where T : class, IRoot<T>, new()
            {
                for (int at = 0; at < file.Length; at++)
                {
                    byte[] flipped = file.ToArray();
                    flipped[at] ^= (byte)(at % 9 == 8 ? 0xff : 1 << at % 9);
                    Assert.Equal(SaveErrorKind.Corrupt, Files.Refusal<T>(flipped, options), $"byte {at}");
                    Assert.Throws<SaveException>(() => options.Check(new MemoryStream(flipped)));
                    // A file that ends where its signature should be may have been stripped of it.
                    var kind = Files.Refusal<T>(file.Take(at).ToArray(), options);
                    Assert.True(kind == SaveErrorKind.Corrupt || kind == SaveErrorKind.Tampered && options.Key != null, $"{kind} after {at} bytes");
                }
                Assert.Equal(SaveErrorKind.Corrupt, Files.Refusal<T>(file.Append((byte)0).ToArray(), options));
            }

            Check<Corpus.Values>(SaveFile.ToBytes(Files.EveryType()), new SaveOptions());
            Check<Corpus.World>(Files.Frozen("files/signed.sav"), new SaveOptions { Key = Files.Key });
            byte[] text = Files.Frozen("live/tuning-v2.json");
            for (int length = 0; length < text.Length - 1; length++) Files.Refusal<Corpus.Tuning>(text.Take(length).ToArray());
        }

        [Test]
        public static void Damage_under_sound_checksums_gives_no_other_exception()
        {
            var (random, payload, json) = (new Random(5), Files.Frozen("files/values.payload"), Files.Frozen("live/mods.json"));
            var (descriptor, own) = (Root.Of<Corpus.Values>().Current.Descriptor, SaveFile.ReadHeader(Files.Frozen("files/values.sav")));
            var (draft, newer, packed) = (own.Clone(), own.Clone(), Lz4.Compress(new Slice(payload)).Span.ToArray());
            (draft.Fingerprint, newer.Fingerprint, newer.Version) = (1, 1, 2);
            byte[] later = descriptor.ToArray();
            later[2 + "Values".Length] = 2;
            int loads = 0;
            void Try<T>(byte[] file) where T : class, IRoot<T>, new()
            {
                try
                {
                    Files.Again(new SaveOptions().Load<T>(new MemoryStream(file), keepsNewer: true), new SaveOptions());
                    loads++;
                }
                catch (SaveException)
                {
                    // Any kind will do.
                }
            }

            for (int round = 0; round < 1000; round++)
            {
                Try<Corpus.Values>(Files.Forged(draft, Files.Mutated(descriptor, random), payload));
                Try<Corpus.Values>(Files.Forged(newer, Files.Mutated(later, random), payload));
                Try<Corpus.Values>(Files.Forged(own, descriptor, Files.Mutated(packed, random), block => (block.Codec, block.FullLength) = (BlockCodec.Lz4, payload.Length)));
                Try<Corpus.World>(Files.Mutated(json, random));
                Try<Corpus.Values>(Resealed(Files.Forged(own, descriptor, payload), random));
            }
            Assert.True(loads > 100, $"{loads} load");
        }

        [Test]
        public static void A_small_file_that_asks_for_a_lot_is_refused_on_a_small_stack()
        {
            static byte[] Nested(int depth)
            {
                var (buffer, open) = (new ByteBuffer(), new Stack<int>());
                for (int level = 0; level < depth; level++) open.Push(buffer.BeginRecord(level == 0 ? 5 : 3));
                while (open.Count > 0) buffer.End(open.Pop());
                return buffer.ToArray();
            }
            static byte[] Json(string data) => Encoding.UTF8.GetBytes("{\"savewright\": {\"root\": \"Values\", \"version\": 1}, \"data\": " + data + "}");
            static string Many(string text, int count) => string.Concat(Enumerable.Repeat(text, count));

            var (usual, small) = (new SaveOptions(), new SaveOptions { Limits = new SaveLimits(memory: 1 << 20) });
            var cases = new (SaveErrorKind Kind, SaveOptions Options, byte[] File)[]
            {
                (SaveErrorKind.Limit, usual, Files.Around<Corpus.Values>(new byte[9], block => (block.Codec, block.FullLength) = (BlockCodec.Lz4, 1L << 60))),
                (SaveErrorKind.Corrupt, usual, Files.Around<Corpus.Values>(new byte[9], block => (block.Codec, block.FullLength) = (BlockCodec.Lz4, 200 << 20))),
                (SaveErrorKind.Corrupt, usual, Files.Around<Corpus.Values>(new byte[] { 0x3a, 0xff, 0xff, 0xff, 0xff, 0x07 })),
                (SaveErrorKind.Corrupt, usual, Files.Around<Corpus.Values>(Enumerable.Repeat((byte)0x7b, 100_000).ToArray())),
                (SaveErrorKind.Limit, usual, Files.Around<Corpus.Values>(Nested(10_000))),
                (SaveErrorKind.Limit, small, Files.Around<Corpus.Values>(Encoding.ASCII.GetBytes(Many("*\0", 100_000)))),
                (SaveErrorKind.Limit, usual, Json("{\"nodes\": [" + Many("{\"children\": [", 100_000))),
                (SaveErrorKind.Corrupt, usual, Json("{}, \"note\": " + Many("[", 100_000))),
                (SaveErrorKind.Invalid, usual, Json("{\"numbers\": {\"wide\": 1e999999999}}")),
                (SaveErrorKind.Invalid, usual, Json("{\"numbers\": {\"lean\": " + Many("7", 1_000_000) + "}}")),
                (SaveErrorKind.TooNew, usual, Files.Around<Corpus.Values>(Array.Empty<byte>(), block => block.Kind = (EntryKind)0x8004)),
                (SaveErrorKind.TooNew, usual, Files.Around<Corpus.Values>(Array.Empty<byte>(), block => block.Codec = (BlockCodec)3)),
            };
            var deepest = new Corpus.Values { Numbers = { Lean = 1 } };
            var children = deepest.Nodes;
            for (uint id = 1; id < SaveLimits.Default.Depth; id++, children = children[0].Children) children.Add(new Corpus.Node { Id = id });

            Exception? failure = null;
            var thread = new System.Threading.Thread(
                () =>
                {
                    try
                    {
                        foreach (var (kind, options, file) in cases)
                        {
                            long before = GC.GetAllocatedBytesForCurrentThread();
                            Assert.Equal(kind, Files.Refusal<Corpus.Values>(file, options), $"a file of {file.Length} bytes");
                            Assert.True(GC.GetAllocatedBytesForCurrentThread() - before < 40 << 20, $"a file of {file.Length} bytes took much memory");
                        }
                        Assert.Equal(deepest, SaveFile.FromBytes<Corpus.Values>(SaveFile.ToBytes(deepest, new SaveOptions { Format = SaveFormat.Json })).Value);
                    }
                    catch (Exception thrown)
                    {
                        failure = thrown;
                    }
                },
                1 << 20);
            thread.Start();
            thread.Join();
            Assert.True(failure == null, $"{failure}");
        }

        [Test]
        public static void What_would_pass_a_limit_is_not_written()
        {
            var value = new Corpus.Values { Numbers = { Lean = 1 }, Long = { new string('a', 5000) } };
            foreach (var format in new[] { SaveFormat.Binary, SaveFormat.Json })
            {
                var options = new SaveOptions { Format = format, Limits = new SaveLimits(fileSize: 9000) };
                Assert.Equal(value, SaveFile.FromBytes<Corpus.Values>(SaveFile.ToBytes(value, options), options).Value);
                options.Attachments["more"] = new byte[5000];
                Assert.Equal(SaveErrorKind.Limit, Assert.Throws<SaveException>(() => SaveFile.ToBytes(value, options)).Kind);
            }
        }

        /// <summary>Changes a byte of the header or the table, and puts their checksums right.</summary>
        private static byte[] Resealed(byte[] file, Random random)
        {
            int header = BitConverter.ToUInt16(file, 10), table = BitConverter.ToInt32(file, 120);
            file[random.Next(8, header + table)] ^= (byte)(1 << random.Next(8));
            BitConverter.GetBytes(Crc32.Of(file.AsSpan(header, table))).CopyTo(file, 108);
            BitConverter.GetBytes(Crc32.Of(file.AsSpan(0, header - 4))).CopyTo(file, header - 4);
            return file;
        }
    }
}
