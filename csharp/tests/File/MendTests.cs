using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Savewright.Internal;

namespace Savewright.Tests
{
    /// <summary>A store saves an invalid value as the nearest valid one, and keeps the original.</summary>
    internal static class MendTests
    {
        [Test]
        public static void Numbers_text_and_times_become_the_nearest_valid_ones()
        {
            var value = new Corpus.Values
            {
                Numbers = { Facing = -90, Lean = double.NaN, Coins = new Corpus.Coins(5000), Perks = (Corpus.Perks)6 },
                Texts = { Name = new string('a', 63) + "é", Played = TimeSpan.FromSeconds(-2) },
                Nested = { Rows = new[] { "a" } },
                Defaults = { Level = 0, Rotation = new[] { 1f, 2f } },
                Long = { "a\ud800b" },
            };
            var saved = Mended(
                value,
                ("numbers.facing", "-90.0"), ("numbers.lean", "\"NaN\""), ("numbers.coins", "5000"), ("numbers.perks", "6"),
                ("texts.name", $"\"{value.Texts.Name}\""), ("texts.played", "-2"), ("nested.rows", "[\"a\"]"),
                ("defaults.level", "0"), ("defaults.rotation", "[1.0, 2.0]"), ("long[0]", "\"a\\\\ud800b\""));
            Assert.Equal((270f, 1000u, Corpus.Perks.Climb), (saved.Numbers.Facing, saved.Numbers.Coins.Value, saved.Numbers.Perks));
            Assert.Equal((new string('a', 63), 1, "a\ufffdb"), (saved.Texts.Name, saved.Defaults.Level, saved.Long[0]));
            Assert.True(Math.Abs(saved.Numbers.Lean) < 1e-9 && saved.Texts.Played.Equals(default));
            Assert.Sequence(new[] { 1f, 2f, 0f, 1f }, saved.Defaults.Rotation);
            Assert.Sequence(new[] { "a", "" }, saved.Nested.Rows);
        }

        [Test]
        public static void Of_two_records_with_one_key_the_second_goes_or_gets_a_free_key()
        {
            static Shelves.Book Book(byte id, ushort pages) => new() { Id = id, Pages = pages };
            var saved = Mended(
                new Shelves.Shelf { Books = { Book(1, 10), Book(1, 20), Book(2, 30) }, First = Book(1, 40) },
                ("books[1]", "{\"id\": 1, \"pages\": 20}"), ("first.id", "1"));
            Assert.Sequence(new[] { Book(1, 10), Book(2, 30), Book(3, 40) }, saved.Books.Append(saved.First));
        }

        [Test]
        public static void What_only_CSharp_can_hold_is_mended_too()
        {
            var saved = Mended(
                new Shelves.Shelf { Wood = (Shelves.Wood)9, Serial = BigInteger.MinusOne, Extra = "{" },
                ("wood", "9"), ("serial", "\"-1\""), ("extra", "\"{\""));
            Assert.Equal(new Shelves.Shelf().ToJson(), saved.ToJson());
        }

        [Test]
        public static void A_ref_to_nothing_warns_and_is_emptied()
        {
            var (shelf, warnings) = (new Shelves.Shelf { Favorite = new Ref<Shelves.Book, byte>(4) }, new List<SaveWarning>());
            Assert.True(SaveFile.FromBytes<Shelves.Shelf>(SaveFile.ToBytes(shelf, null, warnings)).Value.Favorite == null);
            Assert.Equal("favorite: no `Book` has the @key 4", warnings.Single().ToString());
        }

        [Test]
        public static void A_value_that_is_wrong_in_each_save_pushes_no_rare_one_out()
        {
            var mends = new List<SaveMend> { new("rare", "1", "") };
            for (int save = 0; save < 50; save++) mends = SaveMend.Joined(mends, new[] { new SaveMend("often", save + new string('0', 50_000), "") });
            Assert.Sequence(new[] { "1", "44", "45", "46", "47", "48", "49" }, mends.Select(mend => string.Concat(mend.Original.Take(2))));
        }

        /// <summary>Checks that a plain save refuses the value, and that a mended one keeps these originals in both forms.</summary>
        private static T Mended<T>(T value, params (string Path, string Original)[] originals) where T : class, IRoot<T>, new()
        {
            var error = Assert.Throws<SaveException>(() => SaveFile.ToBytes(value));
            Assert.Equal((SaveErrorKind.Invalid, originals[0].Path), (error.Kind, error.Path.Substring(0, Math.Min(error.Path.Length, originals[0].Path.Length))));
            var mends = new List<SaveMend>();
            var body = new Body(new SaveOptions().EncodeOrMend(value, new List<SaveWarning>(), mends), new Dictionary<string, byte[]>(), mends);
            var loads = new[] { SaveFormat.Binary, SaveFormat.Json }
                .Select(format => SaveFile.FromBytes<T>(new SaveOptions { Format = format }.Assemble<T>(body, SaveHeader.First(), null).File)).ToList();
            foreach (var loaded in loads)
            {
                Assert.Sequence(originals, loaded.Mends.Select(mend => (mend.Path, mend.Original)));
                Assert.Equal(originals.Length, loaded.Warnings.Count(warning => warning.Kind == SaveWarningKind.Mended));
            }
            return loads[0].Value;
        }
    }
}
