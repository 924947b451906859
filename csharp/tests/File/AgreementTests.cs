using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using Savewright.Internal;

namespace Savewright.Tests
{
    /// <summary>Holds the C# runtime against the Rust one, on what neither has seen before.</summary>
    internal static class AgreementTests
    {
        private static readonly SaveOptions Json = new() { Format = SaveFormat.Json };

        private static readonly Regex Tokens = new(@"""(\\.|[^""])*""|[-\w.]+|\[[^\[\]{}]*\]|[\[\]{}]");

        /// <summary>What people and other programs write in place of a value.</summary>
        private static readonly string[] Words =
        {
            "null", "true", "\"false\"", "0", "-0", "1", "-1", "5.0", "5e0", "\"7\"", "0.5", "1e39", "1e400", "NaN", "\"-inf\"", "-Infinity", "+3", ".5", "256", "1e-3",
            "18446744073709551616", "9007199254740993.5", "\"\"", "\"\\ud83e\\udd8a\"", "\"\\ud83e\"", "\"\\q\"", "\"é\\u0000\"", "'a'", "word", "[]", "[1, 1]", "[[1, 2]]", "{}",
            "\"Swim | Fly\"", "[\"Swim\", \"Swim\"]", "\"Hard\"", "\"Hart\"", "\"Circle\"", "{\"Point\": null}", "{\"Other\": {\"id\": 1}}", "{\"Later\": {\"id\": 8}}",
            "\"AP8\"", "\"_-8=\"", "\"AP9=\"", "\"{67E5504410B1426F9247BB680E5FE0C8}\"", "\"2016-12-31 23:59:60+0530\"", "\"2030-01-01T00:00:00\"", "\"2030-02-30T00:00:00Z\"",
            "{\"secs\": 1, \"nanos\": 5}", "0.0000000005", "{\"1\": 1, \"01\": 2}", "/* c */ 2", "/* 2",
        };

        [Test]
        public static void Rust_opens_what_is_written_here()
        {
            using var project = Command.Project("tests/corpus", "values");
            File.WriteAllBytes(Path.Combine(project.Path, "key"), Files.Key);
            var (value, random) = (Files.EveryType(), new Random(1));
            // Several blocks: of short records, of one long record, and of bytes that do not compress.
            value.Long.AddRange(Enumerable.Range(0, 30_000).Select(index => $"entity {random.Next(index)}").Append(new string('x', 600_000)));
            random.NextBytes(value.Texts.Blob = new byte[300_000]);
            foreach (var options in new[] { new SaveOptions(), new SaveOptions { Compression = SaveCompression.None, Key = Files.Key } })
            {
                (options.Attachments["empty"], options.Attachments["é"]) = (Array.Empty<byte>(), value.Texts.Blob);
                byte[] file = SaveFile.ToBytes(value, options);
                var loaded = SaveFile.FromBytes<Corpus.Values>(file, options);
                Assert.True(value.Equals(loaded.Value) && (file.Length < 1_000_000) == (options.Key == null), $"{file.Length} bytes");
                Assert.True(Command.Show(project, file, options.Key == null ? "" : "--key-file key") == Text(Files.Again(loaded, Json)));
            }
        }

        [Test]
        public static void A_changed_save_gets_the_same_error_at_the_same_place_or_the_same_value()
        {
            using var project = Command.Project("tests/corpus", "values");
            Compare(project, new[] { Files.Frozen("files/values.sav") }, 800, file =>
            {
                var loaded = SaveFile.FromBytes<Corpus.Values>(file);
                return (Files.Again(loaded, Json), loaded.Warnings);
            });
        }

        [Test]
        public static void So_do_the_samples_of_other_schemas_with_no_generated_code()
        {
            foreach (var (folder, name) in new[]
            {
                ("fixtures/kinds", "kinds"), ("fixtures/extremes", "extremes"), ("fixtures/oneofs", "quest"), ("fixtures/viewed", "atlas"), ("corpus", "scroll"),
            })
            {
                using var project = Command.Project("tests/" + folder, name);
                File.Delete(Path.Combine(project.Path, $"schemas/{name}.history"));
                Command.Run(project.Path, "release");
                var samples = Directory.GetFiles(Path.Combine(project.Path, "schemas/golden")).OrderBy(path => path, StringComparer.Ordinal).Select(File.ReadAllBytes).ToArray();
                var (transcoder, limits) = (new Transcoder(Opened(samples[0]).Schema()), SaveLimits.Default);
                Compare(project, samples, 150, file =>
                {
                    var (opened, warnings) = (new SaveOptions().Open(new MemoryStream(file)), new List<SaveWarning>());
                    var body = opened is JsonFile json ? json.Body(data => transcoder.ReadJson(data, limits, false)) : ((BinaryFile)opened).Body();
                    transcoder.Canonical(body.Payload, limits, warnings);
                    return (JsonFileWriter.Write(transcoder, opened.Header, body.With(transcoder.Canonical(body.Payload, limits)), limits), warnings);
                });
            }
        }

        [Test]
        public static void Floats_print_as_in_Rust_and_parse_to_the_same_bits()
        {
            var (shelf, random) = (new Shelves.Shelf(), new Random(4));
            ulong Bits() => (ulong)random.Next() << 42 ^ (ulong)random.Next() << 21 ^ (uint)random.Next();
            for (int index = 0; index < 4000; index++)
            {
                // Any bits, each power of two with its neighbours, and what games hold.
                double usual = Math.Round(random.NextDouble() * 2000 - 1000, index % 9) * Math.Pow(10, index % 31 < 20 ? 0 : random.Next(-9, 20));
                var (single, wide, near) = ((ulong)(index % 254 + 1) << 23, (ulong)(index % 2046 + 1) << 52, (ulong)(index % 3));
                shelf.Singles.AddRange(new[] { Bits(), single, single + near - 1, (ulong)index }.Select(bits => (float)FloatText.OfBits(bits, true)).Append((float)usual));
                shelf.Doubles.AddRange(new[] { Bits(), wide, wide + near - 1, (ulong)index }.Select(bits => FloatText.OfBits(bits, false)).Append(usual).Append((float)usual));
            }
            shelf.Singles.RemoveAll(float.IsNaN);
            shelf.Doubles.RemoveAll(double.IsNaN);
            using var project = Command.Project("csharp/tests/File/shelf", "shelf");
            byte[] file = SaveFile.ToBytes(shelf);
            string text = Command.Show(project, file);
            foreach (var (theirs, ours) in text.Split(',').Zip(Text(Files.Again(SaveFile.FromBytes<Shelves.Shelf>(file), Json)).Split(','), (a, b) => (a, b))) Assert.Equal(theirs, ours);
            Assert.Sequence(shelf.Encode(), SaveFile.FromBytes<Shelves.Shelf>(Encoding.UTF8.GetBytes(text)).Value.Encode());
        }

        [Test]
        public static void A_long_number_rounds_to_the_nearest_float()
        {
            string zeros = new('0', 900);
            foreach (var (text, isSingle, bits) in new[]
            {
                ("9007199254740993", false, 0x4340000000000000UL), ("9007199254740993." + zeros + "1", false, 0x4340000000000001UL),
                ("2.4703282292062327e-324", false, 0UL), ("2.4703282292062328e-324", false, 1UL), ("2.2250738585072011e-308", false, 0x000fffffffffffffUL),
                ("1.7976931348623158e308", false, 0x7fefffffffffffffUL), ("1.7976931348623159e308", false, 0x7ff0000000000000UL),
                ("16777217", true, 0x4b800000UL), ("16777217.000000001", true, 0x4b800001UL), ("7.038531e-26", true, 0x15ae43fdUL),
                ("-0e99999999999999999999", true, 0x80000000UL), ("NaN", true, 0x7fc00000UL),
            })
            {
                Assert.Equal(bits, FloatText.Parse(text, isSingle), text);
            }
        }

        private static string Text(byte[] file) => Encoding.UTF8.GetString(file);

        private static BinaryFile Opened(byte[] file) => new(new MemoryStream(file), SaveLimits.Default, null);

        /// <summary>Changes the payloads and the texts of these saves, and loads each result in both languages.</summary>
        private static void Compare(TemporaryFolder project, byte[][] saves, int count, Func<byte[], (byte[] Json, IEnumerable<SaveWarning> Warnings)> load)
        {
            var (random, files, differences, sound) = (new Random(2), new List<byte[]>(), new List<string>(), new List<byte[]>());
            foreach (byte[] save in saves)
            {
                var (opened, text) = (Opened(save), Command.Show(project, save));
                if (!load(save).Warnings.Any()) Assert.Equal(text, Text(load(Encoding.UTF8.GetBytes(text)).Json));
                var (payload, descriptor) = (opened.Body().Payload, opened.Schema().Descriptor);
                var tokens = Tokens.Matches(text, text.IndexOf("\"data\"", StringComparison.Ordinal));
                for (int index = 0; index < count / saves.Length && payload.Length > 0; index++)
                {
                    // Two payloads in a row merge.
                    var first = index % 4 == 0 ? Files.Mutated(payload, random) : Array.Empty<byte>();
                    files.Add(Files.Forged(opened.Header, descriptor, first.Concat(Files.Mutated(payload, random)).ToArray()));
                    var token = tokens[random.Next(tokens.Count)];
                    string word = index % 3 == 0 ? tokens[random.Next(tokens.Count)].Value : Words[random.Next(Words.Length)];
                    files.Add(Encoding.UTF8.GetBytes(text.Remove(token.Index, token.Length).Insert(token.Index, word)));
                }
            }
            foreach (var (file, theirs) in files.Zip(Command.Verdicts(project, files), (a, b) => (a, b)))
            {
                string ours;
                try
                {
                    ours = string.Join("\n", load(file).Warnings.Select(warning => $"warning: {warning}"));
                }
                catch (SaveException error)
                {
                    ours = "error: " + error.Message;
                }
                if (ours != theirs) differences.Add($"Rust: {theirs}\nC#:   {ours}");
                if (ours.Length == 0) sound.Add(file);
            }
            Assert.True(differences.Count == 0, $"{differences.Count} differ:\n" + string.Join("\n", differences.Take(10)));
            Assert.True(sound.Count > 0 && sound.Count < files.Count * 9 / 10, $"{sound.Count} load");
            foreach (byte[] file in sound.OrderBy(_ => random.Next()).Take(count / 20)) Assert.Equal(Command.Show(project, file), Text(load(file).Json));
        }
    }
}
