using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using PetsV3;
using Savewright.Internal;

namespace Savewright.Tests
{
    /// <summary>What the store's tests share. They use three builds of one game: version 3, version 4, which only adds to it, and version 5.</summary>
    internal static class Games
    {
        /// <summary>The slot that most tests use, and its current file.</summary>
        public const string Quick = "quick", QuickFile = "quick.sav";

        public static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

        public static Game WithGold(uint gold) => new Game
        {
            Summary = { Place = $"room {gold}" },
            Gold = gold,
            Pets = { new Pet { Id = 1, Name = "Rex" }, new Pet { Id = 2, Name = "Tom" }, new Pet { Id = 3, Name = "Kit" } },
        };

        /// <summary>A version 1 save. The step to version 2 refuses it unless it has gold.</summary>
        public static byte[] OldSave(int gold) => Encoding.UTF8.GetBytes(FormattableString.Invariant(
            $"{{\"savewright\": {{\"root\": \"Game\", \"version\": 1}}, \"data\": {{\"summary\": {{\"place\": \"cellar\"}}, \"gold\": {gold}}}}}"));

        /// <summary>A disk whose slot has been saved with each amount of gold in turn.</summary>
        public static Disk SavedWith(params uint[] amounts)
        {
            var disk = new Disk();
            var slot = Handle(disk);
            Array.ForEach(amounts, gold => slot.Save(WithGold(gold)));
            return disk;
        }

        /// <summary>A handle in a process that has just started.</summary>
        public static Slot<Game> Handle(Disk disk, string name = Quick) => new Store(disk).Slot<Game>(name);

        /// <summary>The gold that a slot loads with, or else the kind of error.</summary>
        public static string GoldIn(Disk disk, string name = Quick) => GoldOf(() => Handle(disk, name).Load());

        /// <summary>The kind of each file that the slot keeps, newest first, with its gold or its error.</summary>
        public static List<string> KeptIn(Disk disk, string name = Quick)
        {
            var slot = Handle(disk, name);
            return slot.Kept().Select(kept => $"{kept.Kind} {GoldOf(() => slot.LoadKept(kept))}").ToList();
        }

        /// <summary>Flips a byte of the last section.</summary>
        public static void Damage(Disk disk, string file = QuickFile)
        {
            byte[] bytes = (byte[])disk[file].Clone();
            bytes[bytes.AsSpan().LastIndexOf(Encoding.ASCII.GetBytes("Kit"))] ^= 1;
            disk[file] = bytes;
        }

        public static SaveErrorKind KindOf(Action call) => Assert.Throws<SaveException>(call).Kind;

        public static string Joined<T>(IEnumerable<T> items) => string.Join(", ", items);

        /// <summary>Options for an autosave that writes at once, on the caller's thread.</summary>
        public static AutosaveOptions AtOnce() => new AutosaveOptions { UsesThread = false, MinInterval = TimeSpan.Zero };

        private static string GoldOf(Func<Loaded<Game>> load)
        {
            uint gold = 0;
            return Failures.Of(() => gold = load().Value.Gold)?.Kind.ToString() ?? $"{gold}";
        }
    }
}
