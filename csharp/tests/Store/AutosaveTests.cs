using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;
using PetsV3;
using static Savewright.Tests.Games;

namespace Savewright.Tests
{
    internal static class AutosaveTests
    {
        [Test]
        public static void Slots_take_turns_and_the_newest_loads_unless_it_is_damaged()
        {
            var disk = new Disk();
            using var autosave = new Store(disk).Autosave<Game>(AtOnce());
            Assert.Equal(SaveErrorKind.NotFound, KindOf(() => autosave.Load()));
            for (uint gold = 1; gold <= 5; gold++) autosave.Save(WithGold(gold));
            Assert.Equal("Autosave 1, Autosave 2, Autosave 3, Autosave 1, Autosave 2", Heard(autosave));
            Assert.Equal((3, 5u), (disk.Image.Count, autosave.Load().Value.Gold));
            Damage(disk, "+Autosave 2.sav");
            var loaded = autosave.Load();
            Assert.Equal((4u, SaveWarningKind.Fallback), (loaded.Value.Gold, loaded.Warnings.Single().Kind));
        }

        [Test]
        public static void Same_state_is_not_written_again_unless_its_file_is_damaged()
        {
            var disk = new Disk();
            using var autosave = new Store(disk).Autosave<Game>(AtOnce());
            autosave.Save(WithGold(1));
            autosave.Attach(SaveFile.Thumbnail, new byte[] { 1 });
            autosave.Save(WithGold(1));
            autosave.Save(autosave.Load().Value);
            autosave.Attach("notes", new byte[] { 1 });
            autosave.Save(WithGold(1));
            Damage(disk, "+Autosave 2.sav");
            autosave.Save(WithGold(1));
            Assert.Equal("Autosave 1, unchanged, unchanged, Autosave 2, Autosave 3", Heard(autosave));
        }

        [Test]
        public static void Request_waits_for_a_safe_moment_and_snapshots_for_the_interval_or_a_flush()
        {
            var (disk, game) = (new Disk(), WithGold(1));
            using var autosave = new Store(disk).Autosave<Game>(new AutosaveOptions { MinInterval = TimeSpan.FromHours(1) });
            autosave.Tick(true, game);
            autosave.Request();
            autosave.Tick(false, game);
            Assert.True(!autosave.IsBusy && autosave.WantsSnapshot);
            autosave.Tick(true, game);
            Assert.True(SpinWait.SpinUntil(() => !autosave.IsBusy, Patience) && !autosave.WantsSnapshot);
            for (game.Gold = 2; game.Gold < 100; game.Gold++) autosave.Save(game);
            Assert.Equal(("Autosave 1", true), (Heard(autosave), autosave.IsBusy));
            autosave.Flush(Patience);
            Assert.Equal(("Autosave 2", "99"), (Heard(autosave), GoldIn(disk, "Autosave 2")));

            using var eager = new Store(disk).Autosave<Game>(new AutosaveOptions { Every = TimeSpan.Zero });
            Assert.True(eager.WantsSnapshot);
        }

        [Test]
        public static void Worker_writes_by_itself_once_the_interval_has_passed()
        {
            var disk = new Disk();
            using var autosave = new Store(disk).Autosave<Game>(new AutosaveOptions { MinInterval = TimeSpan.FromMilliseconds(100) });
            for (uint gold = 1; gold <= 2; gold++)
            {
                autosave.Save(WithGold(gold));
                Assert.True(SpinWait.SpinUntil(() => !autosave.IsBusy, Patience));
            }
            Assert.Equal("2", GoldIn(disk, "Autosave 2"));
        }

        [Test]
        public static void Slow_disk_holds_up_no_frame_and_a_flush_only_until_its_deadline()
        {
            using var gate = new ManualResetEventSlim();
            var disk = new Disk { Before = _ => gate.Wait() };
            var autosave = new Store(disk).Autosave<Game>(new AutosaveOptions { MinInterval = TimeSpan.FromHours(1) });
            autosave.Save(WithGold(1));
            Assert.Equal(SaveErrorKind.TimedOut, KindOf(() => autosave.Flush(TimeSpan.FromMilliseconds(10))));
            var manual = autosave.SaveAsAsync(Quick, WithGold(2));
            var flushed = autosave.FlushAsync(Patience);
            gate.Set();
            manual.Wait();
            // A flush does not wait for what came after it.
            autosave.Save(WithGold(3));
            flushed.Wait();
            autosave.Dispose();
            Assert.Equal("room 3, room 2, room 1", Joined(new Store(disk).List<Game>().Select(info => info.Summary!.Summary.Place)));
            Assert.Throws<ObjectDisposedException>(() => autosave.Save(WithGold(4)));
        }

        [Test]
        public static void Snapshot_that_the_disk_refused_is_tried_again_but_never_after_a_later_manual_save()
        {
            var (disk, refusals) = (new Disk(), 2);
            disk.Before = call => _ = call == "write" && refusals-- > 0 ? throw new IOException("the disk is full") : 0;
            using var autosave = new Store(disk).Autosave<Game>(AtOnce());
            autosave.Attach("notes", new byte[] { 1 });
            autosave.Save(WithGold(1));
            Assert.Contains("the disk is full", Assert.Throws<SaveException>(() => autosave.Flush(Patience)).Message);
            autosave.Flush(Patience);
            Assert.Equal(("Io, Io, Autosave 1", 1), (Heard(autosave), Handle(disk, "Autosave 1").Load().Attachments.Count));
            refusals = 2;
            autosave.Save(WithGold(2));
            autosave.SaveAs(Quick, WithGold(3));
            autosave.Flush(Patience);
            Assert.Equal(("Io, Io", 3u), (Heard(autosave), autosave.LoadLatest().Value.Gold));
        }

        [Test]
        public static void Flush_after_the_worker_has_ended_does_the_work_itself()
        {
            var (disk, errors) = (new Disk { Fault = (Fault.Crash, 0) }, Console.Error);
            var autosave = new Store(disk).Autosave<Game>();
            Thread? worker = null;
            disk.Before = _ => worker = Thread.CurrentThread;
            autosave.Save(WithGold(1));
            Console.SetError(TextWriter.Null);
            autosave.Dispose();
            Console.SetError(errors);
            Assert.True(worker!.Join(Patience));
            disk.Fault = default;
            autosave.Flush(TimeSpan.Zero);
            Assert.Equal("1", GoldIn(disk, "Autosave 1"));
        }

        [Test]
        public static void Waiting_snapshot_is_written_when_an_exception_ends_the_game()
        {
            using var folder = new TemporaryFolder();
            string host = Type.GetType("Mono.Runtime") != null ? "mono" : "dotnet";
            var start = new ProcessStartInfo(host, $"\"{typeof(Saver).Assembly.Location}\" --saver . crash 2");
            (start.WorkingDirectory, start.UseShellExecute, start.RedirectStandardOutput, start.RedirectStandardError) = (folder.Path, false, true, true);
            using var game = Process.Start(start)!;
            Assert.Contains("a bug in the game", game.StandardError.ReadToEnd());
            game.WaitForExit();
            Assert.Equal(2u, Store.Open(folder.Path).LoadLatest<Game>().Loaded.Value.Gold);
        }

        [Test]
        public static void Waiting_snapshot_gives_way_neither_to_a_bad_one_nor_to_another_game()
        {
            var disk = new Disk();
            using var autosave = new Store(disk).Strict().Autosave<Game>(new AutosaveOptions { UsesThread = false, MinInterval = TimeSpan.FromHours(1) });
            autosave.Save(WithGold(1));
            autosave.Save(WithGold(2));
            autosave.NewGame();
            autosave.Save(WithGold(3));
            autosave.Save(WithGold(2_000_000));
            Assert.Equal(SaveErrorKind.Invalid, KindOf(() => autosave.Flush(Patience)));
            Assert.Equal("Autosave 1, Autosave 2, Autosave 3, Invalid", Heard(autosave));
            Assert.Equal(("2", "3"), (GoldIn(disk, "Autosave 2"), GoldIn(disk, "Autosave 3")));
        }

        [Test]
        public static void Ring_goes_round_a_save_that_is_too_new()
        {
            byte[] newer = SaveFile.ToBytes(new PetsV5.Game());
            var disk = new Disk { ["+Autosave 1.sav"] = newer };
            using var autosave = new Store(disk).Autosave<Game>(AtOnce());
            for (uint gold = 1; gold <= 5; gold++) autosave.Save(WithGold(gold));
            Assert.Equal("Autosave 2, Autosave 3, Autosave 4 SlotProtected, Autosave 2, Autosave 3", Heard(autosave));
            Assert.Sequence(newer, disk["+Autosave 1.sav"]);
        }

        [Test]
        public static void New_game_leaves_the_last_autosave_of_the_old_one()
        {
            var store = new Store(new Disk());
            using var autosave = store.Autosave<Game>(AtOnce());
            for (uint gold = 1; gold <= 14; gold++)
            {
                if (gold == 5) autosave.NewGame();
                autosave.Save(WithGold(gold));
            }
            store.Delete(store.ListSuperseded<Game>().Single().Kept.Slot);
            Assert.Equal(4u, autosave.LoadKept(store.ListSuperseded<Game>().Single().Kept).Value.Gold);
        }

        [Test]
        public static void Slot_and_autosave_of_one_game_share_their_attachments()
        {
            var disk = SavedWith(1);
            var store = new Store(disk);
            var slot = store.Slot<Game>(Quick);
            slot.Load();
            using var autosave = slot.Autosave(AtOnce());
            slot.Attach("a", new byte[] { 1 });
            slot.Save(WithGold(2));
            autosave.Attach("b", new byte[] { 1 });
            autosave.Save(WithGold(3));
            slot.Save(WithGold(4));
            Assert.Equal("a, b", Joined(Handle(disk, "Autosave 1").Load().Attachments.Keys));
            Assert.Equal("a, b", Joined(Handle(disk).Load().Attachments.Keys));
        }

        [Test]
        public static void Load_through_another_handle_never_mixes_two_games()
        {
            foreach (bool isOnlyALook in new[] { false, true })
            {
                var (store, options) = (new Store(SavedWith(1)), AtOnce());
                options.IgnoresOtherLoads = isOnlyALook;
                using var autosave = store.Autosave<Game>(options);
                autosave.Save(WithGold(2));
                var first = autosave.Playthrough!.Header!.Playthrough;
                store.Slot<Game>(Quick).Load();
                autosave.Attach("notes", new byte[] { 1 });
                autosave.Save(WithGold(3));
                Assert.Equal(isOnlyALook, first == autosave.Playthrough.Header!.Playthrough);

                store.Slot<Game>(Quick).Load();
                autosave.Save(WithGold(4));
                autosave.LoadSlot(Quick);
                autosave.Save(WithGold(5));
                Assert.Equal(isOnlyALook ? "Autosave 1, Autosave 2, Autosave 3, Autosave 1" : "Autosave 1, Autosave 2, Invalid, Autosave 3", Heard(autosave));
                Assert.Equal(0, autosave.Load().Attachments.Count);
            }
        }

        [Test]
        public static void New_game_through_a_slot_leaves_the_old_game_in_the_menu()
        {
            foreach (bool tellsBoth in new[] { false, true })
            {
                var store = new Store(new Disk());
                using var autosave = store.Autosave<Game>(AtOnce());
                for (uint gold = 1; gold <= 18; gold++)
                {
                    autosave.Save(WithGold(gold));
                    if (gold == 9)
                    {
                        if (tellsBoth) autosave.NewGame();
                        store.Slot<Game>(Quick).NewGame();
                    }
                }
                Assert.Equal(WithGold(9), autosave.LoadKept(store.ListSuperseded<Game>().Single().Kept).Value);
            }
        }

        private static string Heard(Autosave<Game> autosave) => Joined(autosave.TakeOutcomes().Select(outcome =>
            outcome.Saved is Saved saved ? saved.Slot + string.Concat(saved.Warnings.Select(warning => $" {warning.Kind}")) : outcome.Error?.Kind.ToString() ?? "unchanged"));
    }
}
