using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using Savewright.Internal;

namespace Savewright.Tests
{
    /// <summary>The single files of every edition of the corpus, which Rust wrote.</summary>
    internal static class FrozenFileTests
    {
        private static readonly string[] Endings = { ".sav", ".json" };

        [Test]
        public static void Every_type_loads_from_each_form()
        {
            foreach (byte[] file in Endings.SelectMany(ending => Files.OfEachEdition("files/values" + ending)))
            {
                var loaded = SaveFile.FromBytes<Corpus.Values>(file);
                var (value, header) = (loaded.Value, loaded.Header);
                Assert.Sequence(Files.Frozen("files/values.payload"), value.Encode());
                Assert.Equal((sbyte.MinValue, short.MaxValue, int.MinValue, long.MinValue), value.Numbers.Signed);
                Assert.Equal((0.1f, double.NegativeInfinity), value.Numbers.Floats);
                Assert.Equal(("Zoë \"🦊\"\n", new Guid("67e55044-10b1-426f-9247-bb680e5fe0c8")), (value.Texts.Name, value.Texts.Id));
                Assert.Equal((new Guid("00112233-4455-6677-8899-aabbccddeeff"), 1UL << 40), (header.Playthrough, header.Generation));
                Assert.Equal(new DateTime(2027, 1, 15, 8, 0, 0, DateTimeKind.Utc).AddTicks(1234567), header.SavedAt);
                Assert.Sequence(new byte[] { 0, 255, 10, 13 }, loaded.Attachments["mod/é"]);
                Assert.Equal(0, loaded.Warnings.Count);
            }
        }

        [Test]
        public static void What_loads_is_written_again_with_the_same_bytes_in_any_culture()
        {
            static void Check<T>(string name, byte[]? key = null) where T : class, IRoot<T>, new()
            {
                var format = name.EndsWith(".json", StringComparison.Ordinal) ? SaveFormat.Json : SaveFormat.Binary;
                var options = new SaveOptions { Format = format, Compression = SaveCompression.None, Key = key };
                byte[] file = Files.Frozen(name), again = Files.Again(SaveFile.FromBytes<T>(file, options), options);
                if (format == SaveFormat.Json) Assert.Equal(Encoding.UTF8.GetString(file), Encoding.UTF8.GetString(again), name);
                Assert.Sequence(file, again, name);
            }

            var before = CultureInfo.CurrentCulture;
            // Swedish has a minus sign of its own, and Thai another calendar.
            foreach (string culture in new[] { "", "tr-TR", "de-DE", "sv-SE", "th-TH" })
            {
                try
                {
                    CultureInfo.CurrentCulture = new CultureInfo(culture);
                    Assert.Equal(culture is "" or "th-TH" ? "0.5" : "0,5", 0.5.ToString(CultureInfo.CurrentCulture), "the culture is installed");
                    foreach (string ending in Endings)
                    {
                        Check<Corpus.Values>("files/values" + ending);
                        Check<Corpus.Scroll>("files/scroll-v1" + ending);
                        Check<CorpusOld.Realm>("files/realm-v1" + ending);
                        Check<CorpusOld.Quest>("live/quest-v1.1" + ending);
                        Check<Corpus.Tuning>("live/tuning-v2" + ending);
                        Check<Corpus.Vault>("live/vault-emptied" + ending);
                        Check<Corpus.World>("live/mods" + ending);
                    }
                    Check<Corpus.Profile>("files/profile-v2.json");
                    Check<Corpus.World>("files/world-v3.sav");
                    Check<Corpus.World>("files/signed.sav", Files.Key);
                    string error = Assert.Throws<SaveException>(() => Corpus.Numbers.FromJson("{\"narrow\": -3e9}")).Message;
                    Assert.Equal("narrow: -3e9 does not fit in i32, which holds -2147483648..=2147483647 (line 1, column 12)", error);
                    Assert.Equal(float.PositiveInfinity, Corpus.Numbers.FromJson("{\"floats\": [Infinity, inf]}").Floats.Item1);
                }
                finally
                {
                    CultureInfo.CurrentCulture = before;
                }
            }
        }

        [Test]
        public static void Blocks_in_LZ4_load()
        {
            foreach (byte[] file in Files.OfEachEdition("files/lz4.sav"))
            {
                Assert.Sequence("abc".Select(letter => new string(letter, 100_000)), SaveFile.FromBytes<Corpus.Values>(file).Value.Long);
            }
        }

        [Test]
        public static void A_zstd_or_delta_file_is_too_new_and_says_what_it_is()
        {
            static void Check<T>(byte[] file, SaveOptions options, string word) where T : class, IRoot<T>, new()
            {
                SaveFile.ReadHeader(file, options);
                foreach (var read in new Action<Stream>[] { own => options.Load<T>(own, false), options.Check, options.CheckStillLoads<T> })
                {
                    var error = Assert.Throws<SaveException>(() => read(new MemoryStream(file)));
                    Assert.Equal(SaveErrorKind.TooNew, error.Kind);
                    Assert.Contains(word, error.Message);
                }
            }

            Files.OfEachEdition("files/zstd.sav").ForEach(file => Check<Corpus.Values>(file, new SaveOptions(), "zstd"));
            Files.OfEachEdition("deltas/world.sav").ForEach(file => Check<Corpus.World>(file, new SaveOptions { Key = Files.Key }, "delta"));
        }

        [Test]
        public static void Version_1_passes_through_every_rule_and_hook_and_previews_alike()
        {
            var world = SaveFile.FromBytes<Corpus.World>(Files.Frozen("files/world-v3.sav")).Value;
            foreach (string name in new[] { "realm-v1.sav", "realm-v1.json", "world-v3.sav" })
            {
                foreach (byte[] file in Files.OfEachEdition("files/" + name))
                {
                    var (loaded, preview) = (SaveFile.FromBytes<Corpus.World>(file), SaveFile.Preview<Corpus.World>(file));
                    Assert.Equal(world.ToJson(), loaded.Value.ToJson(), name);
                    Assert.Equal(name == "world-v3.sav" ? 0 : 1, loaded.Warnings.Count);
                    Assert.Equal(("Realm", "cellar"), (preview.Header.Root, preview.Summary!.Place));
                    Assert.Sequence(loaded.Attachments[SaveFile.Thumbnail], preview.Thumbnail!);
                }
            }
        }

        [Test]
        public static void A_signature_holds_for_its_key_only()
        {
            var keyed = new SaveOptions { Key = Files.Key };
            foreach (byte[] file in Files.OfEachEdition("files/signed.sav"))
            {
                Assert.Equal(SaveFile.FromBytes<Corpus.World>(file).Value, SaveFile.FromBytes<Corpus.World>(file, keyed).Value);
                Assert.Equal(SaveErrorKind.Tampered, Files.Refusal<Corpus.World>(file, new SaveOptions { Key = new byte[] { 1 } }));
                Assert.Equal(SaveErrorKind.Tampered, Files.Refusal<Corpus.World>(file, new SaveOptions { MinGeneration = (1UL << 40) + 1 }));
            }
            Assert.Equal(SaveErrorKind.Tampered, Files.Refusal<Corpus.World>(Files.Frozen("files/world-v3.sav"), keyed));
            Assert.Equal(SaveErrorKind.Tampered, Files.Refusal<Corpus.World>(Files.Frozen("files/realm-v1.json"), keyed));
        }

        [Test]
        public static void Hotfixes_branches_and_retired_versions_are_told_apart()
        {
            foreach (string ending in Endings)
            {
                T Load<T>(string name) where T : class, IRoot<T>, new() => SaveFile.FromBytes<T>(Files.Frozen($"live/{name}{ending}")).Value;
                Assert.Equal(new Corpus.Quest { Hero = "Ada", Level = 1, Cents = 700, Stamina = 3 }, Load<Corpus.Quest>("quest-v1.1"));
                Assert.Equal(new Corpus.Quest { Hero = "Ada", Level = 1, Cents = 700, Stamina = 10, Pet = "owl" }, Load<Corpus.Quest>("quest-v2b"));
                Assert.Equal(SaveErrorKind.TooOld, Files.Refusal<Corpus.Tuning>(Files.Frozen("live/tuning-v1" + ending)));
                Assert.Equal(SaveErrorKind.WrongRoot, Files.Refusal<Corpus.Quest>(Files.Frozen("live/tuning-v1" + ending)));
                Assert.Equal((0, 9), (Load<CorpusOld.Tuning>("tuning-v1").Speed, Load<CorpusOld.Tuning>("tuning-v2").Speed));
                Assert.Equal(3, SaveFile.FromBytes<Corpus.Vault>(Files.Frozen("live/vault-v1" + ending)).Warnings.Count);
            }
            // To the hotfix, the pet's ID is the stamina's.
            Assert.Equal(SaveErrorKind.SchemaMismatch, Files.Refusal<CorpusOld.Quest>(Files.Frozen("live/quest-v2b.sav")));
        }

        [Test]
        public static void An_edit_of_the_text_of_a_mod_reaches_its_attachment()
        {
            string text = Encoding.UTF8.GetString(Files.Frozen("live/mods.json"));
            byte[] Edited(string title) => SaveFile.FromBytes<Corpus.World>(Encoding.UTF8.GetBytes(System.Text.RegularExpressions.Regex.Replace(text, "\"title\": \".*\"", title)))
                .Attachments["savewright-mod/Zoë's/profile"];
            Assert.Equal("Edited", SaveFile.FromBytes<Corpus.Profile>(Edited("\"title\": \"Edited\"")).Value.Title);
            Assert.Contains("\"titel\": \"Edited\"", Encoding.UTF8.GetString(Edited("\"titel\": \"Edited\"")));
        }

        [Test]
        public static void JSON_loads_as_editors_save_it()
        {
            string text = "// A note\n" + Encoding.UTF8.GetString(Files.Frozen("files/values.json")).Replace("\n  ", "\r\n\u00a0 ", StringComparison.Ordinal);
            foreach (var encoding in new[] { Encoding.UTF8, Encoding.Unicode, Encoding.BigEndianUnicode })
            {
                foreach (string mark in new[] { "", "\ufeff" }) Assert.Equal(Files.EveryType(), SaveFile.FromBytes<Corpus.Values>(encoding.GetBytes(mark + text)).Value);
            }
            byte[] sorted = Encoding.UTF8.GetBytes("{\"data\": {\"speed\": 4,}, \"savewright\": {\"version\": 2, \"root\": \"Tuning\"}} // \ufffd");
            Assert.Equal(4, SaveFile.FromBytes<Corpus.Tuning>(sorted).Value.Speed);
            Assert.Equal(SaveErrorKind.Corrupt, Files.Refusal<Corpus.Tuning>(sorted.Append((byte)0xe9).ToArray()));
            Assert.Equal(SaveErrorKind.NotASave, Files.Refusal<Corpus.Tuning>(Encoding.UTF8.GetBytes("{\"speed\": 4}")));
        }

        [Test]
        public static void Each_release_has_the_fingerprint_of_its_descriptor_and_rules()
        {
            foreach (var release in Root.Of<Corpus.World>().Releases.Concat(Root.Of<Corpus.Quest>().Releases))
            {
                Assert.Equal(release.Fingerprint, Drafts.Fingerprint(release.Descriptor, release.Rules.Concat(release.JoinLines), release.Parent?.Fingerprint ?? 0));
            }
        }
    }
}
