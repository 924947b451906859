#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Text;

    /// <summary>The slots that autosaves take turns in. Each autosave's generation is above all others, so order never depends on a clock.</summary>
    internal sealed class Ring
    {
        /// <summary>The saves of the ring with this name need no mark.</summary>
        public const string DefaultName = "Autosave";

        public Ring(string name) => Name = name;

        public string Name { get; }

        /// <summary>The number that stands for the ring in the headers of its saves. It is never 0.</summary>
        public ulong Mark => XxHash64.Hash(Encoding.UTF8.GetBytes(Name), 0) >> 37 | 1;

        /// <summary>Returns the ring that a slot of this name would be in, if there were one.</summary>
        public static Ring? NamedLike(string slot) =>
            new Ring(slot.Substring(0, Math.Max(0, slot.LastIndexOf(' ')))) is var ring && ring.NumberOf(slot) != null ? ring : null;

        /// <summary>Returns the ring that a slot is in, going by its own save and by that of the ring's first slot.</summary>
        public static Ring? Of(string slot, Store store) => NamedLike(slot) is Ring ring
            && Array.Exists(new[] { slot, ring.SlotName(1) }, name => ring.IsShownBy(store.HeaderIn(Prefix.CurrentFile(name)))) ? ring : null;

        /// <summary>Says whether it is a ring, and not just slots with numbers, as far as a save in it shows.</summary>
        public bool IsShownBy(SaveHeader? save) => Name == DefaultName || save != null && new Lineage(save).Ring == Mark;

        public string SlotName(int number) => Name + " " + number.ToString(CultureInfo.InvariantCulture);

        public int? NumberOf(string slot) => int.TryParse(slot.AsSpan(slot.LastIndexOf(' ') + 1), NumberStyles.None, CultureInfo.InvariantCulture, out int number)
            && number > 0 && SlotName(number) == slot ? number : (int?)null;

        /// <summary>Lists its slots that have files, past the ring's size too. Those with a save of the root come first, newest first.</summary>
        public List<RingSlot> Members(Store store, string root) => store.Folder.Slots(store.Folder.List())
            .Where(slot => NumberOf(slot) != null)
            .Select(slot => new RingSlot(NumberOf(slot)!.Value, slot, store.HeaderIn(Prefix.CurrentFile(slot)), root))
            .OrderByDescending(member => member.Rank).ThenBy(member => member.Number).ToList();
    }

    /// <summary>A slot of a ring.</summary>
    internal sealed class RingSlot
    {
        public RingSlot(int number, string name, SaveHeader? header, string root) =>
            (Number, Name, Header, Rank) = (number, name, header, header?.Root == root ? RankOf(header) : ((ulong, long)?)null);

        public int Number { get; }

        public string Name { get; }

        /// <summary>It is null if the slot has no current file, or none with a header.</summary>
        public SaveHeader? Header { get; }

        /// <summary>Higher is newer. It is null unless the slot holds a save of the root that was asked for.</summary>
        public (ulong, long)? Rank { get; }

        public static (ulong, long) RankOf(SaveHeader save) => (save.Generation, Lineage.Microseconds(save));
    }
}
