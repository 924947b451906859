using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Corpus;
using static Savewright.Tests.Games;

namespace Savewright.Tests
{
    /// <summary>The frozen stores that each release of the Rust runtime has written.</summary>
    internal static class CorpusStoreTests
    {
        [Test]
        public static void Slot_has_its_backup_and_its_original_and_goes_on()
        {
            foreach (var disk in Editions("store"))
            {
                var slot = new Store(disk).Slot<World>("Chapter 1");
                Assert.Equal("Backup hall, Original cellar", Joined(slot.Kept().Select(kept => $"{kept.Kind} {slot.LoadKept(kept).Value.Place}")));
                var loaded = slot.Load();
                Assert.Equal(("tower", 3UL, 1u), (loaded.Value.Place, loaded.Header.Generation, loaded.Header.CreatedWith.Major));
                for (int saves = 0; saves < 4; saves++) slot.Save(loaded.Value);
                Assert.Equal("Backup, Backup, Original", Joined(slot.Kept().Select(kept => kept.Kind)));
                var again = slot.Load();
                Assert.Equal((loaded.Value, 7UL, 1u), (again.Value, again.Header.Generation, again.Header.CreatedWith.Major));
                Assert.Sequence(new byte[] { 0, 255, 10, 13 }, again.Attachments["mod/é"]);
            }
        }

        [Test]
        public static void Any_name_finds_its_slot_and_an_older_build_keeps_what_it_does_not_know()
        {
            foreach (var store in Editions("store").Select(disk => new Store(disk)))
            {
                foreach (string name in new[] { "con", " ../Zoë: (a_b-c) ", string.Concat(Enumerable.Repeat("long ", 30)) })
                {
                    Assert.True(store.List<Profile>().Any(info => info.Name == name), name);
                    var profile = store.Slot<Profile>(name).Load().Value;
                    Assert.True(profile.Name == name && profile.Title.Length > 0);
                    var older = store.Slot<CorpusOld.Profile>(name);
                    var value = older.Load().Value;
                    value.Name = profile.Name = "Ann";
                    older.Save(value);
                    Assert.Equal(profile, store.Slot<Profile>(name).Load().Value);
                }
            }
        }

        [Test]
        public static void Ring_keeps_the_old_game_and_a_mended_value_its_original()
        {
            foreach (var store in Editions("played").Select(disk => new Store(disk)))
            {
                foreach (string name in new[] { "binary", "json" })
                {
                    var mend = store.Slot<World>(name).Load().Mends.Single();
                    Assert.Equal(("hero.level", "200"), (mend.Path, mend.Original));
                }
                using var autosave = store.Autosave<World>(new AutosaveOptions { Name = "Auto", Slots = 2, UsesThread = false, MinInterval = TimeSpan.Zero });
                var world = autosave.Load().Value;
                Assert.Equal("tower", world.Place);
                foreach (string place in new[] { "roof", "sky", "moon" })
                {
                    world.Place = place;
                    autosave.Save(world);
                }
                Assert.Equal(("moon", "old game"), (autosave.Load().Value.Place, autosave.LoadKept(store.ListSuperseded<World>().Single().Kept).Value.Place));
            }
        }

        [Test]
        public static void Delta_is_refused_and_stays() => Editions("modded").ForEach(disk => IsRefusedAndStays<World>(disk, "delta"));

        [Test]
        public static void Zstd_is_refused_and_stays() => Editions("files").ForEach(files =>
            IsRefusedAndStays<Values>(new Disk { ["world.sav"] = files["zstd.sav"], ["world.2.backup"] = files["zstd.sav"] }, "zstd"));

        /// <summary>The error names the feature, no save replaces the file, and no rotation takes its backups.</summary>
        private static void IsRefusedAndStays<T>(Disk disk, string feature) where T : class, IRoot<T>, new()
        {
            var (before, slot) = (disk.Image, new Store(disk).Slot<T>("world"));
            foreach (var call in new Action[] { () => slot.Load(), () => slot.Save(new T()) })
            {
                var failure = Assert.Throws<SaveException>(call);
                Assert.Equal(SaveErrorKind.TooNew, failure.Kind);
                Assert.Contains(feature, failure.Message);
            }
            Assert.Equal(Trial.Digest(before), Trial.Digest(disk.Image));

            slot.Replace(new T());
            for (int saves = 0; saves < 4; saves++) slot.Save(new T());
            Assert.True(before.Values.All(file => disk.Image.Values.Any(file.SequenceEqual)));
            Assert.Sequence(before["world.2.backup"], disk["world.2.backup"]);
        }

        /// <summary>Gives a copy of this folder from each edition that has it.</summary>
        private static List<Disk> Editions(string folder)
        {
            var all = Directory.GetDirectories(Repository.PathOf("tests/corpus/editions")).Select(edition => Path.Combine(edition, folder)).Where(Directory.Exists)
                .Select(path => new Disk(Directory.GetFiles(path).ToDictionary(file => Path.GetFileName(file), File.ReadAllBytes))).ToList();
            Assert.True(all.Count > 0, folder);
            return all;
        }
    }
}
