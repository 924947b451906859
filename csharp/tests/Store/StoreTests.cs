using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using PetsV3;
using Savewright.Internal;
using static Savewright.Tests.Games;

namespace Savewright.Tests
{
    internal static class StoreTests
    {
        [Test]
        public static void File_names_are_those_of_Rust_in_any_culture()
        {
            var names = new[]
            {
                ("quick", "quick"), ("Chapter I", "+Chapter +I"), ("con", "%63on"), ("CON", "+C+O+N"), ("lpt1", "%6cpt1"),
                ("../x", "%2e%2e%2fx"), ("a:b ", "a%3ab%20"), ("é", "%c3%a9"), ("", "%"),
            };
            var culture = CultureInfo.CurrentCulture;
            CultureInfo.CurrentCulture = new CultureInfo("tr-TR");
            try
            {
                foreach (var (slot, prefix) in names)
                {
                    Assert.Equal((prefix, slot), (Prefix.Of(slot), Prefix.SlotOf(prefix + ".sav")));
                }
                Assert.Contains("+i+i+", Prefix.Of(new string('I', 60)));
            }
            finally
            {
                CultureInfo.CurrentCulture = culture;
            }
            Assert.Equal("", Joined(new[] { "Quick.sav", "+a.sav", "%61.sav", "%f.sav", "con.sav", ".sav", "é.sav", "a" }.Where(file => Prefix.SlotOf(file) != null)));
            Assert.Equal("Doom_ Again_, Acme Inc, .._up, _, _Aux", Joined(new[] { "Doom: Again?", "Acme Inc.", "../up", "..", "Aux" }.Select(DataFolder.Name)));
        }

        [Test]
        public static void Only_a_desktop_names_a_folder_for_saves()
        {
            const string Apple = "/System/Library/Frameworks";
            static string On(string home, string? xdg, params string[] folders) =>
                DataFolder.OfUser(isWindows: false, folders.Contains, home, name => name == "XDG_DATA_HOME" ? xdg : null);
            Assert.Equal(("/home/a/.local/share", "/data"), (On("/home/a", "relative", "/usr/bin"), On("/home/a", "/data", "/usr/bin")));
            Assert.Equal("/Users/a/Library/Application Support", On("/Users/a", "/data", "/usr/bin", Apple, Apple + "/AppKit.framework"));
            Assert.Equal("/roaming", DataFolder.OfUser(isWindows: true, _ => false, "", name => name == "APPDATA" ? "/roaming" : null));
            // Android, tvOS or iOS, a browser, and a user with no home.
            foreach (var find in new Action[] { () => On("/data/user/0/game/cache", null), () => On("/var/app", null, "/usr/bin", Apple), () => On("/home/web_user", null), () => On("", null, "/usr/bin") })
            {
                Assert.Contains("pass `Store.Open` the app's own", Assert.Throws<SaveException>(find).Message);
            }
            Assert.Contains("GlobalizePath", Assert.Throws<SaveException>(() => Store.Open("user://saves")).Message);
        }

        [Test]
        public static void Store_works_where_the_library_of_the_system_is_missing()
        {
            if (SystemCalls.IsWindows) throw new SkipException("kernel32 is there");
            var calls = SystemCalls.Find(isWindows: true);
            Assert.Equal((typeof(SystemCalls), typeof(Libc)), (calls.GetType(), SystemCalls.Own.GetType()));
            using var temporary = new TemporaryFolder();
            string folder = Path.Combine(temporary.Path, "mon héros", "saves");
            var store = new Store(new DiskStorage(folder, calls));
            Parallel.For(0, 2, player =>
            {
                var own = store.Slot<Game>($"{player}");
                for (uint gold = 1; gold <= 4; gold++) own.Save(WithGold(gold));
            });
            store.Delete("0");
            store.Rename("1", Quick);
            var slot = Store.Open(folder).Slot<Game>(Quick);
            Assert.Equal("4, 3, 2", Joined(slot.Kept().Select(slot.LoadKept).Prepend(slot.Load()).Select(loaded => loaded.Value.Gold)));
            Assert.Equal(3, Directory.GetFiles(folder).Length);
        }

        [Test]
        public static void Windows_gets_paths_in_the_form_that_may_be_long() => Assert.Equal(
            @"\\?\C:\a, \\?\UNC\server\share\a, \\?\C:\a", Joined(new[] { @"C:\a", @"\\server\share\a", @"\\?\C:\a" }.Select(Kernel32.Extended)));

        [Test]
        public static void Listing_has_the_latest_first_even_if_the_clock_goes_back()
        {
            var (disk, year) = (new Disk(), 2040);
            foreach (string name in new[] { "b", "c", "a" })
            {
                var slot = new Store(disk) { Clock = () => new DateTime(year--, 1, 1, 0, 0, 0, DateTimeKind.Utc) }.Slot<Game>(name);
                slot.Attach(SaveFile.Thumbnail, new[] { (byte)name[0] });
                slot.Save(WithGold(name[0]));
            }
            var store = new Store(disk);
            Assert.Equal("a room 97 97 2038, c room 99 99 2039, b room 98 98 2040",
                Joined(store.ListAsync<Game>().Result.Select(info => $"{info.Name} {info.Summary!.Summary.Place} {info.Thumbnail![0]} {info.SavedAt!.Value.Year}")));
            Assert.Equal("a", store.LoadLatestAsync<Game>().Result.Slot.Name);
            Damage(disk, "a.sav");
            var (handle, loaded) = store.LoadLatest<Game>();
            Assert.Equal(("c", "c.sav"), (handle.Name, loaded.Fallback!.FileName));
        }

        [Test]
        public static void Listing_says_what_is_wrong_and_continue_never_passes_over_a_newer_build()
        {
            var disk = SavedWith(1, 2);
            disk[QuickFile] = new byte[10];
            disk["Some Program.sav"] = new byte[] { 1, 2, 3 };
            var store = new Store(disk);
            store.Slot<PetsV5.Game>("new").Save(new PetsV5.Game());
            Assert.Equal("new Unreadable TooNew, quick FromBackup Corrupt", Joined(store.List<Game>().Select(info => $"{info.Name} {info.State} {info.Error!.Kind}")));
            Assert.Equal(SaveErrorKind.TooNew, KindOf(() => store.LoadLatest<Game>()));
            Assert.Equal(SaveErrorKind.NotFound, KindOf(() => new Store(new Disk()).LoadLatest<Game>()));
        }

        [Test]
        public static void Save_that_a_player_has_named_works_like_any_other()
        {
            var disk = new Disk { ["Before boss.sav"] = OldSave(1), ["quick.SAV"] = OldSave(2), [QuickFile] = OldSave(3) };
            var store = new Store(disk);
            Assert.Equal("Before boss, quick, quick.SAV", Joined(store.List<Game>().Select(info => info.Name)));
            var slot = Handle(disk, "Before boss");
            slot.Load();
            slot.Save(WithGold(4));
            Assert.Equal(4u, SaveFile.FromBytes<Game>(disk[slot.FileName]).Value.Gold);
            Assert.Equal(("Before boss.sav", "Original 1"), (slot.FileName, Joined(KeptIn(disk, "Before boss"))));
            store.Rename("quick.SAV", "moved");
            Assert.Equal(("2", "NotFound", "3"), (GoldIn(disk, "moved"), GoldIn(disk, "quick.SAV"), GoldIn(disk)));
        }

        [Test]
        public static void Copy_rename_and_import_never_replace_a_slot_and_make_no_handle_stale()
        {
            var disk = SavedWith(1);
            var store = new Store(disk);
            var slot = store.Slot<Game>("new");
            store.Import<Game>("new", OldSave(2));
            Assert.Equal(SaveErrorKind.AlreadyExists, KindOf(() => store.Copy(Quick, "new")));
            Assert.Equal(SaveErrorKind.AlreadyExists, KindOf(() => store.Rename(Quick, "new")));
            Assert.Equal(SaveErrorKind.AlreadyExists, KindOf(() => store.Import<Game>(Quick, OldSave(2))));
            Assert.Equal(SaveErrorKind.NotFound, KindOf(() => store.Delete("absent")));
            slot.Save(WithGold(3));
            Assert.Equal(("1", "Original 2"), (GoldIn(disk), Joined(KeptIn(disk, "new"))));
        }

        [Test]
        public static void Folder_is_made_at_the_first_save_and_threads_take_turns_in_it()
        {
            using var temporary = new TemporaryFolder();
            string folder = Path.Combine(temporary.Path, "mon héros", "saves");
            Assert.True(Store.Open(folder).List<Game>().Count == 0 && !Store.Open(folder).Slot<Game>(Quick).Exists() && !Directory.Exists(folder));
            Parallel.For(0, 4, player =>
            {
                var slot = Store.Open(folder + (player % 2 == 0 ? "/" : "")).Slot<Game>($"Zoë/{player}");
                for (uint gold = 0; gold < 5; gold++) slot.Save(WithGold(gold));
            });
            Assert.Equal("room 4, room 4, room 4, room 4", Joined(Store.Open(folder).List<Game>().Select(info => info.Summary!.Summary.Place)));
            Assert.Equal(1 + 4 * 3, Directory.GetFiles(folder).Length);
            Assert.True(Store.Open(folder).Session == Store.Open(folder + "/").Session);
            Assert.Equal(SaveErrorKind.Io, KindOf(() => Store.Open(Path.Combine(folder, ".savewright-lock"))));
        }

        [Test]
        public static void Symbolic_link_is_written_through_and_a_pipe_or_a_folder_stops_nothing()
        {
            using var temporary = new TemporaryFolder();
            string elsewhere = Path.Combine(temporary.Path, "elsewhere");
            File.WriteAllBytes(elsewhere, SaveFile.ToBytes(WithGold(1)));
            var start = new ProcessStartInfo("sh", "-c \"mkdir -p a/b/folder.sav && ln -s a/b saves && cd a/b && ln -s ../../elsewhere quick.sav && mkfifo pipe.sav\"");
            (start.WorkingDirectory, start.UseShellExecute) = (temporary.Path, false);
            using (var shell = Process.Start(start)!) shell.WaitForExit();
            var store = Store.Open(Path.Combine(temporary.Path, "saves"));
            var (slot, _) = store.LoadLatest<Game>();
            slot.Save(WithGold(2));
            Assert.Equal((2u, 1u), (SaveFile.FromBytes<Game>(File.ReadAllBytes(elsewhere)).Value.Gold, slot.LoadKept(slot.Kept().Single()).Value.Gold));
            Assert.Equal(SaveErrorKind.Io, KindOf(() => store.Slot<Game>("folder").Save(WithGold(3))));
        }
    }
}
