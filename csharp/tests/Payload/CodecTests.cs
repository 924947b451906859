using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Awkward;

namespace Savewright.Tests
{
    /// <summary>What a C# value can be and a Rust one cannot.</summary>
    internal static class CodecTests
    {
        private static Edges Full() => new Edges
        {
            Name = "Zo\u00eb \U0001f600",
            Cells = { new Cell(1, -1) },
            Marks = Odd.None_ | Odd.Odd,
            ByName = { ["\U0001f600"] = 1, ["\uffff"] = 2, [""] = 3, [new string('a', 200)] = 4, ["aaaaaaaab"] = 5, ["aaaaaaaaa"] = 6 },
            ByBytes = { [new byte[] { 2 }] = 1, [new byte[] { 1, 0 }] = 2, [new byte[] { 1 }] = 3 },
            ByOption = { [new ValueTuple<sbyte?>(-1)] = 1, [default] = 2 },
            ByCell = { [new Cell(2, 0)] = 1, [new Cell(0, 2)] = 2 },
            Numbers = { 5, long.MinValue, -1, 0 },
            Paths = { new List<byte> { 2 }, new List<byte>() },
            When = new SaveTimestamp(-1, 999_999_999),
            Played = new SaveDuration(long.MaxValue, 1),
            Letter = new SaveChar(0x1f600),
            Id = Guid.Parse("67e55044-10b1-426f-9247-bb680e5fe0c8"),
            Speed = float.NaN,
            Links = { new Link { Id = "b", Next = "a" }, new Link { Id = "a" } },
        };

        private static void Refused(string path, Action<Edges> change, SaveErrorKind kind = SaveErrorKind.Invalid)
        {
            var value = new Edges();
            change(value);
            var error = Assert.Throws<SaveException>(() => SaveFile.ToBytes(value), path);
            Assert.Equal((kind, path), (error.Kind, error.Path), error.Message);
        }

        [Test]
        public static void The_fast_writer_gives_the_canonical_form_whatever_the_order_of_insertion()
        {
            var (value, root, written) = (Full(), Internal.Root.Of<Edges>(), new ByteBuffer());
            Assert.True(root.Codec.Write(value, written, SaveLimits.Default, judgesRefs: true));
            Assert.Sequence(root.Current.Transcoder.Canonical(written.Span, SaveLimits.Default), written.ToArray());
            Assert.Equal(value, Edges.Decode(written.ToArray()));
            Assert.Contains("\"67e55044-10b1-426f-9247-bb680e5fe0c8\"", value.ToJson());
        }

        [Test]
        public static void Writing_into_a_used_buffer_allocates_nothing()
        {
            var (value, buffer) = (Full(), new ByteBuffer());
            value.Letter = default;
            value.Encode(buffer);
            buffer.Clear();
            long before = GC.GetAllocatedBytesForCurrentThread();
            value.Encode(buffer);
            Assert.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        }

        [Test]
        public static void A_null_string_or_collection_is_empty()
        {
            var value = new Edges { Name = null!, Cells = null!, ByName = null!, Numbers = null! };
            Assert.Sequence(new Edges().Encode(), value.Encode());
            Assert.True(value == new Edges() && value.GetHashCode() == new Edges().GetHashCode());
        }

        [Test]
        public static void What_the_schema_cannot_hold_is_refused_with_its_path()
        {
            Refused("cell", value => value.Cell = null!);
            Refused("cells[1]", value => value.Cells = new List<Cell> { new Cell(), null! });
            Refused("position", value => value.Position = null!);
            Refused("position", value => value.Position = new float[2]);
            Refused("grid", value => value.Grid = Array.Empty<List<byte>>());
            Refused("name", value => value.Name = "\U0001f600".Substring(0, 1));
            Refused("letter", value => value.Letter = '\ud800');
            Refused("mood", value => value.Mood = default);
            Refused("mood", value => value.Mood = (Mood)(-7));
            Refused("marks", value => value.Marks = (Odd)8);
            Refused("played", value => value.Played = TimeSpan.FromTicks(-1));
            Refused("wide", value => value.Wide = BigInteger.MinusOne);
            Refused("extra", value => value.Extra = "{");
            Refused("tilt", value => value.Tilt = float.NaN);
            Refused("links[1].id", value => value.Links = new List<Link> { new Link { Id = "" }, new Link { Id = null! } });
            Refused("by_bytes", value => value.ByBytes = new Dictionary<byte[], byte> { [new byte[] { 1 }] = 1, [new byte[] { 1 }] = 2 });
        }

        [Test]
        public static void A_store_gets_the_default_and_a_warning_for_a_null()
        {
            using var folder = new TemporaryFolder();
            var slot = Store.Open(folder.Path).Slot<Edges>("nulls");
            var twice = new Dictionary<byte[], byte> { [new byte[] { 1 }] = 1, [new byte[] { 1 }] = 1 };
            var saved = slot.Save(new Edges { Name = "kept", Cell = null!, Position = null!, Grid = null!, ByBytes = twice, Mood = default });
            Assert.Sequence(new[] { "by_bytes", "by_bytes[\"AQ==\"]", "cell", "grid", "mood", "position" }, saved.Warnings.Select(warning => warning.Path).OrderBy(path => path, StringComparer.Ordinal));
            Assert.Equal(new Edges { Name = "kept", ByBytes = { [new byte[] { 1 }] = 1 } }, slot.Load().Value);
        }

        [Test]
        public static void An_unknown_variant_never_gets_another_id()
        {
            using var folder = new TemporaryFolder();
            var slot = Store.Open(folder.Path).Slot<@class>("loot");
            foreach (int id in new[] { -1, int.MaxValue })
            {
                var value = new @class { Loot = { new Loot.Id(id, Array.Empty<byte>()) } };
                var error = Assert.Throws<SaveException>(() => SaveFile.ToBytes(value));
                Assert.Equal((SaveErrorKind.Invalid, "loot[0]"), (error.Kind, error.Path));
                Assert.Equal("loot[0]", slot.Save(value).Warnings.Single().Path);
                Assert.Equal(new Loot.Gold(), slot.Load().Value.Loot.Single());
            }
        }

        [Test]
        public static void A_value_that_holds_itself_is_an_exception_and_no_crash()
        {
            var link = new Link();
            link.Inside.AddRange(new[] { link, link });
            foreach (var use in new Action[] { () => link.Encode(), () => link.Clone(), () => link.GetHashCode(), () => link.Equals(link), () => link.ToString() })
            {
                Assert.Equal(SaveErrorKind.Limit, Assert.Throws<SaveException>(use).Kind);
            }
        }

        [Test]
        public static void What_saves_within_a_limit_loads_within_it()
        {
            var (codec, value, outcomes) = (Internal.Root.Of<Edges>().Codec, Full(), new HashSet<bool>());
            bool Passes(Action action)
            {
                try
                {
                    action();
                    return true;
                }
                catch (SaveException error) when (error.Kind == SaveErrorKind.Limit)
                {
                    return false;
                }
            }
            foreach (var limits in Enumerable.Range(0, 8).Select(depth => new SaveLimits(depth: depth)).Concat(Enumerable.Range(0, 400).Select(step => new SaveLimits(memory: step * 16))))
            {
                bool saves = Passes(() => codec.Encode(value, limits, null));
                Assert.Equal(saves, Passes(() => codec.Decode(value.Encode(), limits, null)), $"{limits.Depth} levels, {limits.Memory} bytes");
                outcomes.Add(saves);
            }
            Assert.Equal(2, outcomes.Count);
        }

        [Test]
        public static void Defaults_and_clones_share_nothing()
        {
            var value = Full();
            var copy = value.Clone();
            Assert.True(copy == value && copy.GetHashCode() == value.GetHashCode());
            value.Grid[0].Add(1);
            value.Dice.Add(3);
            value.Position[0] = 1;
            value.Cells[0].Item1 = 9;
            value.Twelve.Item12.Add(1);
            value.Paths.First().Add(1);
            value.Links[0].Inside.Add(new Link());
            Assert.Equal(Full(), copy);
            Assert.True(copy != value && value.Grid[1].Count == 0 && copy.ByBytes[new byte[] { 1, 0 }] == 2);
        }

        [Test]
        public static void Times_convert_exactly_and_keep_their_nanoseconds()
        {
            foreach (var time in new[] { DateTimeOffset.MinValue, DateTimeOffset.MaxValue, new DateTimeOffset(1969, 12, 31, 23, 0, 0, TimeSpan.FromHours(2)).AddTicks(1) })
            {
                Assert.Equal(time, ((SaveTimestamp)time).ToDateTimeOffset());
            }
            foreach (var span in new[] { TimeSpan.MinValue, TimeSpan.MaxValue, TimeSpan.FromTicks(-1) }) Assert.Equal(span, ((SaveDuration)span).ToTimeSpan());
            Assert.Equal(TimeSpan.MaxValue, new SaveDuration(long.MaxValue).ToTimeSpan());
            Assert.Equal(new SaveDuration(2, 1), new SaveDuration(0, 500_000_001) + TimeSpan.FromSeconds(1.5));
        }

        [Test]
        public static void A_file_keeps_two_members_of_a_oneof_and_a_bare_payload_one()
        {
            var both = new Edges { Sword = 1, Bow = "yew" };
            Assert.Equal(both, SaveFile.FromBytes<Edges>(SaveFile.ToBytes(both)).Value);
            Assert.Equal("bow", Assert.Throws<SaveException>(() => both.Encode()).Path);
            byte[] payload = Internal.Root.Of<Edges>().Codec.Encode(both, SaveLimits.Default, null);
            Assert.Equal(new Edges { Bow = "yew" }, Edges.Decode(payload));
        }

        [Test]
        public static void Json_in_any_layout_is_stored_in_one()
        {
            Assert.Equal("{\"a\": [1, 2]}", Edges.Decode(new Edges { Extra = "{\"a\":[1,\n2]}" }.Encode()).Extra);
        }

        [Test]
        public static void Each_awkward_name_has_a_member_of_its_own()
        {
            var value = new @class { MaxHp = 1, MaxHp_ = 2, MaxHp__ = 3, Item = { Item_ = 4 }, Equals_ = new History_ { History = 5 }, V1 = { V1_ = 6 } };
            value.Loot.Add(new Loot.Gold { Gold_ = 7, Gem = 8 });
            value.Loot.Add(new Loot.Id(9, new byte[] { 8, 1 }));
            string json = string.Concat(value.ToJson().Where(letter => letter != ' ' && letter != '\n'));
            foreach (string part in new[] { "\"max_hp\":1,\"maxHp\":2,\"MaxHp\":3", "{\"item\":4", "{\"history\":5", "{\"v1\":6", "\"gold\":7,\"gem\":8", "\"id\":9" })
            {
                Assert.Contains(part, json);
            }
            Assert.Equal("\"; } // \u2028\\u0041 \U0001f600 {0} #\0", value.Clone_);
            Assert.Equal(value, @class.FromJson(value.ToJson()));
        }
    }
}
