using System;
using System.Globalization;
using PetsV3;
using Savewright.Internal;

namespace Savewright.Tests
{
    /// <summary>
    /// <c>--saver FOLDER slot|autosave|crash COUNT</c> goes on with a game, and prints the gold of each save that is on disk. The
    /// tests in Rust play in turns with it. <c>crash</c> autosaves too, and ends with an exception.
    /// </summary>
    internal static class Saver
    {
        public static int Run(string folder, string way, string count)
        {
            var (store, game) = (Store.Open(folder), new Game());
            var slot = store.Slot<Game>("slot");
            var autosave = store.Autosave<Game>(new AutosaveOptions { Name = "Auto", MinInterval = TimeSpan.FromHours(1) });
            if (Failures.Of(() => game = (way == "slot" ? slot.Load() : autosave.Load()).Value) is { Kind: not SaveErrorKind.NotFound } failure)
            {
                throw failure;
            }
            for (int left = int.Parse(count, CultureInfo.InvariantCulture); left > 0; left--)
            {
                game.Gold++;
                if (way == "slot")
                {
                    slot.Save(game);
                }
                else
                {
                    autosave.Save(game);
                    // The end of the process must flush the last one.
                    if (left == 1) break;
                    autosave.Flush(Games.Patience);
                }
                Console.WriteLine(game.Gold);
            }
            return way == "crash" ? throw new InvalidOperationException("a bug in the game") : 0;
        }
    }
}
