using System;
using System.IO;
using System.Linq;
using PetsV3;
using Savewright.Internal;
using static Savewright.Tests.Games;

namespace Savewright.Tests
{
    internal static class CrashTests
    {
        private const string None = "NotFound";

        [Test]
        public static void First_save()
        {
            TrySaving(new Disk(), Quick);
            TrySaving(new Disk(), string.Concat(Enumerable.Repeat("long ", 50)));
        }

        [Test]
        public static void Save_with_a_rotation() => TrySaving(SavedWith(1, 2, 3), Quick, "Backup 3", "Backup 2");

        [Test]
        public static void New_game_over_an_old_one() => TrySaving(SavedWith(1, 2), Quick);

        [Test]
        public static void Save_after_a_fallback()
        {
            var disk = SavedWith(1, 2, 3);
            Damage(disk);
            TrySaving(disk, Quick, "SetAside Corrupt", "Backup 2");
        }

        [Test]
        public static void Save_after_a_migration() => TrySaving(new Disk { [QuickFile] = OldSave(1) }, Quick, "Original 1");

        [Test]
        public static void Failure_to_read_is_no_reason_to_load_an_older_save()
        {
            var disk = SavedWith(1, 2, 3);
            Damage(disk);
            Trial.Run(disk, store => Assert.Equal(2u, store.Slot<Game>(Quick).Load().Value.Gold),
                (after, _) => Assert.Equal(Trial.Digest(disk.Image), Trial.Digest(after.Image)));
        }

        [Test]
        public static void Handle_can_save_again_after_a_failure() => Trial.Run(SavedWith(1),
            store =>
            {
                var slot = store.Slot<Game>(Quick);
                if (Failures.Of(() => slot.Save(WithGold(100))) != null) slot.Save(WithGold(100));
            },
            (disk, returned) => Assert.True(GoldIn(disk) == "100" ? KeptIn(disk).Any(kept => kept.Split(' ')[1] == "1") : GoldIn(disk) == "1" && !returned));

        [Test]
        public static void Autosave_into_a_full_ring()
        {
            var before = new Disk();
            using (var autosave = new Store(before).Autosave<Game>(AtOnce()))
            {
                for (uint gold = 1; gold <= 3; gold++) autosave.Save(WithGold(gold));
            }
            var (errors, unread) = (Console.Error, new StringWriter());
            Console.SetError(unread);
            Trial.Run(before,
                store =>
                {
                    using var autosave = store.Autosave<Game>(AtOnce());
                    autosave.Load();
                    autosave.Save(WithGold(4));
                    autosave.Flush(Patience);
                },
                (disk, returned) =>
                {
                    using var autosave = new Store(disk).Autosave<Game>(AtOnce());
                    var loaded = autosave.Load();
                    Assert.True(loaded.Fallback == null && (loaded.Value.Gold == 4 || loaded.Value.Gold == 3 && !returned));
                });
            Console.SetError(errors);
            Assert.Contains("an autosave failed: cannot write +Autosave 1.sav: injected failure", unread.ToString());
        }

        [Test]
        public static void Rename() => Trial.Run(SavedWith(1, 2, 3), store => store.Rename(Quick, "new"), (disk, returned) =>
        {
            var found = (GoldIn(disk), GoldIn(disk, "new"));
            Assert.True(found == (None, "3") || !returned && found is ("3", None or "3"), $"{found}");
            Assert.Equal(2, KeptIn(disk).Count + KeptIn(disk, "new").Count);
        });

        [Test]
        public static void Copy()
        {
            var damaged = SavedWith(1, 2, 3);
            Damage(damaged);
            foreach (var before in new[] { SavedWith(1, 2), damaged })
            {
                Trial.Run(before, store => store.Copy(Quick, "new"),
                    (disk, returned) => Assert.True(GoldIn(disk) == "2" && (GoldIn(disk, "new") == "2" || GoldIn(disk, "new") == None && !returned)));
            }
        }

        [Test]
        public static void Delete() => Trial.Run(SavedWith(1, 2, 3), store => store.Delete(Quick),
            (disk, returned) => Assert.True(GoldIn(disk) == None || GoldIn(disk) == "3" && !returned));

        /// <summary>
        /// The slot loads as the new save, or as the old one unless the save returned. Once the new one is there, these kept files
        /// are too; with none, the game is new. And the slot can be saved again.
        /// </summary>
        private static void TrySaving(Disk before, string name, params string[] thenKept)
        {
            string old = GoldIn(before, name);
            Trial.Run(before,
                store =>
                {
                    var slot = store.Slot<Game>(name);
                    if (thenKept.Length > 0) slot.Load();
                    slot.Save(WithGold(100));
                },
                (disk, returned) =>
                {
                    Assert.True(old == None || disk.Image.Values.Any(before[QuickFile].SequenceEqual), "the old file is lost");
                    string found = GoldIn(disk, name);
                    Assert.True(found == "100" ? !thenKept.Except(KeptIn(disk, name)).Any() : found == old && !returned, found);
                    Assert.Equal(found == None ? "" : name, Joined(new Store(disk).List<Game>().Select(info => info.Name)));
                    Handle(disk, name).Save(WithGold(101));
                    Assert.Equal("101", GoldIn(disk, name));
                });
        }
    }
}
