using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using PetsV3;
using static Savewright.Tests.Games;

namespace Savewright.Tests
{
    internal static class SlotTests
    {
        [Test]
        public static void Slot_keeps_two_backups_of_one_playthrough()
        {
            var disk = SavedWith(1, 2, 3, 4, 5);
            Assert.Equal("quick.3.backup, quick.4.backup, quick.sav", Joined(disk.Image.Keys.OrderBy(name => name, StringComparer.Ordinal)));
            Assert.Equal("Backup 4, Backup 3", Joined(KeptIn(disk)));
            var slot = new Store(disk).WithBackups(0).Slot<Game>(Quick);
            var loaded = slot.Load();
            Assert.Equal(WithGold(5), loaded.Value);
            var saved = slot.Save(WithGold(6)).Header;
            Assert.Equal((loaded.Header.Playthrough, loaded.Header.Revision, 6UL), (saved.Playthrough, saved.Parent!.Value, saved.Generation));
            Assert.Equal(QuickFile, Joined(disk.Image.Keys));
        }

        [Test]
        public static void Saves_that_fail_at_their_rename_push_no_backup_out()
        {
            var disk = SavedWith(1, 2);
            var slot = Handle(disk);
            slot.Load();
            disk.Before = call => _ = call == "rename" ? throw new IOException("the file is in use") : 0;
            for (int tries = 0; tries < 3; tries++) Assert.Equal(SaveErrorKind.Io, KindOf(() => slot.Save(WithGold(3))));
            disk.Before = null;
            slot.Save(WithGold(3));
            Assert.Equal("Backup 2, Backup 1", Joined(KeptIn(disk)));
        }

        [Test]
        public static void Damaged_missing_or_overwritten_file_falls_back_and_is_set_aside()
        {
            foreach (var spoil in new Action<Disk>[] { disk => Damage(disk), disk => disk.Remove(QuickFile), disk => disk[QuickFile] = new byte[] { 1, 2, 3 } })
            {
                var disk = SavedWith(1, 2);
                spoil(disk);
                int files = disk.Image.Count;
                var slot = Handle(disk);
                var loaded = slot.Load();
                Assert.Equal((1u, SaveWarningKind.Fallback, SaveErrorKind.Corrupt), (loaded.Value.Gold, loaded.Warnings.Single().Kind, loaded.Fallback!.Cause.Kind));
                slot.Save(WithGold(3));
                Assert.Equal(("3", files + 1), (GoldIn(disk), disk.Image.Count));
            }
        }

        [Test]
        public static void File_that_must_not_be_lost_stops_a_save_until_it_is_replaced()
        {
            var files = new[]
            {
                (SaveErrorKind.TooNew, SaveFile.ToBytes(new PetsV5.Game())), (SaveErrorKind.Migration, OldSave(0)), (SaveErrorKind.NotASave, new byte[] { 1, 2, 3 }),
            };
            foreach (var (kind, file) in files)
            {
                var disk = new Disk { [QuickFile] = file };
                var slot = Handle(disk);
                Assert.Equal((kind, kind), (KindOf(() => slot.Load()), KindOf(() => slot.Save(WithGold(1)))));
                Assert.Equal(QuickFile, Joined(disk.Image.Keys));
                slot.Replace(WithGold(1));
                Assert.Equal("1", GoldIn(disk));
                Assert.Sequence(file, disk["quick.1.aside"]);
            }
        }

        [Test]
        public static void Save_that_a_handle_has_not_seen_is_not_replaced()
        {
            var disk = SavedWith(1);
            var (first, second) = (Handle(disk), Handle(disk));
            first.Save(WithGold(2));
            Assert.Equal(SaveErrorKind.Stale, KindOf(() => second.Save(WithGold(3))));
            second.Refresh();
            second.Save(WithGold(3));
            Assert.Equal("Superseded 2, Superseded 1", Joined(KeptIn(disk)));
        }

        [Test]
        public static void Bad_value_is_mended_and_its_original_stays_but_a_strict_store_refuses_it()
        {
            var disk = new Disk();
            Assert.Equal(SaveErrorKind.Invalid, KindOf(() => new Store(disk).Strict().Slot<Game>(Quick).Save(WithGold(2_000_000))));
            Assert.Equal(SaveErrorKind.Invalid, KindOf(() => Handle(disk).Save(null!)));
            Assert.Equal(SaveWarningKind.Mended, Handle(disk).Save(WithGold(2_000_000)).Warnings.Single().Kind);
            foreach (int warnings in new[] { 1, 0 })
            {
                var slot = Handle(disk);
                var loaded = slot.Load();
                Assert.Equal((1_000_000u, warnings), (loaded.Value.Gold, loaded.Warnings.Count));
                Assert.Equal(("gold", "2000000"), (loaded.Mends.Single().Path, loaded.Mends.Single().Original));
                slot.Save(loaded.Value);
            }
        }

        [Test]
        public static void Older_build_keeps_what_a_newer_one_added()
        {
            foreach (var format in new[] { SaveFormat.Binary, SaveFormat.Json })
            {
                var disk = new Disk();
                var newer = new PetsV4.Game { Gems = 7, Pets = { new PetsV4.Pet { Id = 1, Tricks = { "sit" } }, new PetsV4.Pet { Id = 2, Tricks = { "roll" } } } };
                new Store(disk, new SaveOptions { Format = format }).Slot<PetsV4.Game>(Quick).Save(newer);
                var slot = Handle(disk);
                var loaded = slot.Load();
                Assert.Equal(SaveWarningKind.NewerVersion, loaded.Warnings.Single().Kind);
                slot.Save(loaded.Value);
                loaded.Value.Pets.Reverse();
                slot.SaveAs("other", loaded.Value);
                newer.Pets.Reverse();
                Assert.Equal(newer, new Store(disk).Slot<PetsV4.Game>("other").Load().Value);
            }
        }

        [Test]
        public static void Attachment_stays_with_its_game_until_it_is_detached()
        {
            var (disk, bytes) = (new Disk(), new byte[] { 1 });
            var slot = Handle(disk);
            slot.Attach("mod/a", bytes);
            slot.Attach("notes", bytes);
            bytes[0] = 2;
            slot.Save(WithGold(1));
            slot = Handle(disk);
            slot.Load().Attachments["mod/a"][0] = 3;
            slot.Detach("notes");
            slot.SaveAs("other", WithGold(2));
            Assert.Equal("mod/a 1", Joined(Handle(disk, "other").Load().Attachments.Select(each => $"{each.Key} {each.Value[0]}")));
            slot.NewGame();
            slot.Save(WithGold(3));
            Assert.Equal(0, Handle(disk).Load().Attachments.Count);
        }

        [Test]
        public static void Half_a_character_in_the_name_of_an_attachment_stops_no_save()
        {
            var slot = Handle(new Disk());
            slot.Attach("a\ud83d", new byte[] { 1 });
            slot.Save(WithGold(1));
            Assert.Equal("a\ufffd", Joined(slot.Load().Attachments.Keys));
        }

        [Test]
        public static async Task Background_save_of_a_new_game_does_not_go_on_from_a_later_load()
        {
            using ManualResetEventSlim reached = new(), gate = new();
            var disk = SavedWith(1);
            var store = new Store(disk).WithBackups(0);
            var slot = store.Slot<Game>(Quick);
            // The save waits behind another, which fails.
            disk.Before = _ =>
            {
                disk.Before = null;
                reached.Set();
                gate.Wait();
                throw new IOException("the disk is busy");
            };
            var (failed, saved) = (slot.SaveAsync(WithGold(99)), slot.SaveAsync(WithGold(100)));
            Assert.True(reached.Wait(Patience));
            store.Slot<Game>(Quick).Load();
            gate.Set();
            await saved;
            Assert.Equal((true, "Superseded 1"), (failed.IsFaulted, Joined(KeptIn(disk))));
        }

        [Test]
        public static void New_handle_goes_by_what_the_process_has_done_whatever_the_collector_does()
        {
            var store = new Store(new Disk());
            var first = Started(store);
            GC.Collect();
            Assert.Equal(first, store.Slot<Game>(Quick).Save(WithGold(2)).Header.Playthrough);
            Assert.True(first != store.Slot<Game>("fresh").Save(WithGold(3)).Header.Playthrough);
            Assert.Equal("notes", Joined(store.Slot<Game>(Quick).Load().Attachments.Keys));
            var other = store.Slot<Game>("other");
            Assert.Contains("the attachment \"notes\"", Assert.Throws<SaveException>(() => other.Save(WithGold(4))).Message);
            other.NewGame();
            Assert.True(first != other.Save(WithGold(4)).Header.Playthrough);

            static Guid Started(Store store)
            {
                var slot = store.Slot<Game>(Quick);
                slot.Attach("notes", new byte[] { 1 });
                return slot.Save(WithGold(1)).Header.Playthrough;
            }
        }

        [Test]
        public static void Long_game_outlasts_any_number_of_short_ones()
        {
            var disk = SavedWith(1, 2, 3, 4, 5);
            var slot = Handle(disk);
            for (uint gold = 100; gold < 130; gold++)
            {
                slot.NewGame();
                slot.Save(WithGold(gold));
            }
            var superseded = new Store(disk).ListSuperseded<Game>().Select(each => slot.LoadKept(each.Kept).Value.Gold);
            Assert.Equal("128, 127, 126, 125, 124, 123, 122, 121, 5", Joined(superseded));
        }

        [Test]
        public static void Playing_on_from_an_earlier_save_keeps_the_later_one()
        {
            var disk = SavedWith(1, 2, 3);
            var slot = Handle(disk);
            slot.LoadKept(slot.Kept()[1]);
            for (uint gold = 10; gold < 15; gold++) slot.Save(WithGold(gold));
            Assert.Equal("Backup 13, Backup 12, Superseded 3", Joined(KeptIn(disk)));
        }

        [Test]
        public static void Damaged_backup_is_set_aside_and_never_removed()
        {
            var disk = SavedWith(1, 2, 3);
            Damage(disk, "quick.1.backup");
            var slot = Handle(disk);
            slot.Save(slot.Load().Value);
            Assert.Equal("SetAside Corrupt, Backup 3, Backup 2", Joined(KeptIn(disk)));
        }

        [Test]
        public static void Signed_store_refuses_another_key_and_a_rollback()
        {
            var disk = new Disk();
            Slot<Game> With(byte key, ulong least) => new Store(disk, new SaveOptions { Key = new[] { key }, MinGeneration = least }).Slot<Game>(Quick);
            var slot = With(1, 0);
            for (uint gold = 1; gold <= 3; gold++) slot.Save(WithGold(gold));
            Assert.Equal(SaveErrorKind.Tampered, KindOf(() => With(2, 0).Save(WithGold(0))));
            slot = With(1, 3);
            slot.Save(slot.Load().Value);
            Assert.Equal("Backup 3, Backup 2", Joined(KeptIn(disk)));
            disk[QuickFile] = disk["quick.2.backup"];
            Assert.Equal(SaveErrorKind.Tampered, KindOf(() => With(1, 3).Load()));
        }

        [Test]
        public static async Task Background_calls_take_the_value_at_once_and_keep_their_order()
        {
            using var gate = new ManualResetEventSlim();
            var (disk, game, saves) = (new Disk(), WithGold(0), new List<Task<Saved>>());
            var slot = Handle(disk);
            disk.Before = _ => gate.Wait();
            for (game.Gold = 1; game.Gold <= 3; game.Gold++)
            {
                slot.Attach("turn", new[] { (byte)game.Gold });
                saves.Add(slot.SaveAsync(game));
            }
            var load = slot.LoadAsync();
            Assert.True(!saves[0].IsCompleted);
            gate.Set();
            Assert.Equal(3u, (await load).Value.Gold);
            Assert.Equal("1, 2, 3", Joined((await Task.WhenAll(saves)).Select(saved => saved.Header.Generation)));
            Assert.Equal("2 2, 1 1", Joined(slot.Kept().Select(slot.LoadKept).Select(old => $"{old.Value.Gold} {old.Attachments["turn"][0]}")));

            disk.Fault = (Fault.Fail, disk.Calls.Count);
            var failed = slot.SaveAsync(game);
            slot.Save(game);
            Assert.Equal(SaveErrorKind.Io, KindOf(() => failed.GetAwaiter().GetResult()));
        }
    }
}
