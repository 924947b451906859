using System;
using System.Linq;
using System.Threading.Tasks;
using PetsV3;

namespace Savewright.Tests
{
    /// <summary>The examples of "The store" in docs/reference/csharp.md.</summary>
    internal static class StoreManualTests
    {
        [Test]
        public static async Task Slot_saves_loads_and_is_listed()
        {
            using var temporary = new TemporaryFolder();
            var (folder, game, png) = (temporary.Path, Games.WithGold(1), new byte[] { 1, 2 });

            var store = Store.Open(folder);
            var slot = store.Slot<Game>("Chapter 1");
            slot.Attach(SaveFile.Thumbnail, png);
            await slot.SaveAsync(game);

            Loaded<Game> loaded = slot.Load();
            var menu = store.List<Game>().Select(info => $"{info.Name}: {info.State}");

            Assert.Equal((game, "Chapter 1: Ready"), (loaded.Value, menu.Single()));
        }

        [Test]
        public static void Autosave_is_on_disk_after_a_suspend()
        {
            var (store, game, inCombat) = (new Store(new Disk()), Games.WithGold(1), false);

            using var autosave = store.Autosave<Game>(new AutosaveOptions { Every = TimeSpan.FromMinutes(2) });

            // In each frame:
            autosave.Tick(!inCombat, game);

            // When the phone suspends the game:
            autosave.Save(game);
            autosave.Flush(TimeSpan.FromSeconds(4));

            Assert.Equal(game, store.LoadLatest<Game>().Loaded.Value);
        }
    }
}
