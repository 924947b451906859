#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>One game that an autosave follows, from its load or its start until the next. It writes that game's snapshots, one at a time.</summary>
    internal sealed class RunningGame<T> where T : class, IRoot<T>, new()
    {
        /// <summary>How often another process may take the chosen slot first.</summary>
        private const int MaxRaces = 8;

        private readonly Store store, ringStore;
        private readonly Ring ring;
        private readonly int slots;

        /// <summary>The slots that must not be replaced, while they have this header.</summary>
        private Dictionary<int, SaveHeader?> spared = new Dictionary<int, SaveHeader?>();

        /// <summary>Where it may have come from, if the autosave was not told.</summary>
        private readonly Candidates? candidates;
        private volatile Parent? parent;

        /// <summary>When the last snapshot that is on disk was handed over.</summary>
        private long savedAt;

        /// <summary>The hash of the last save's payload, where that is known.</summary>
        private ulong? lastHash;

        public RunningGame(Store store, Ring ring, int slots, Parent? parent)
        {
            (this.store, this.ring, this.slots, this.parent) = (store, ring, Math.Max(1, slots), parent);
            // The slot whose turn has come is always older than the least generation, and the other slots are the backups.
            ringStore = store.AnyGeneration().WithBackups(slots > 1 ? 0 : store.Backups);
            candidates = parent == null ? store.Session.Log<T>().Candidates(isAutosave: true, IsMember) : null;
        }

        /// <summary>Other handles' loads and saves before this sequence number have been accounted for.</summary>
        public long StartedAt { get; } = Session.NextSeq();

        /// <summary>It is null until the game's origin is known.</summary>
        public Playthrough? Playthrough => parent?.Playthrough;

        /// <summary>Makes a manual save.</summary>
        public Saved SaveAs(string name, Snapshot snapshot, Changes changes)
        {
            changes = changes.Since(savedAt);
            var from = ParentOf(snapshot, changes);
            var saved = store.FilesOf<T>(name).Save(snapshot, new Parent(from.Playthrough), changes, AccessKind.SaveAs);
            // The game has seen no more of the ring than before.
            (parent, savedAt, lastHash) = (new Parent(saved.Playthrough, from.Replaces), snapshot.Seq, null);
            return saved;
        }

        /// <summary>Writes into the ring. It returns null if the newest autosave holds the same state.</summary>
        public Saved? Autosave(Snapshot snapshot, Changes changes)
        {
            changes = changes.Since(savedAt);
            var (from, hash) = (parent = ParentOf(snapshot, changes), snapshot.Hash());
            for (int races = 0; ; races++)
            {
                var members = ring.Members(ringStore, Root.Of<T>().Identity);
                if (members.Count > 0 && Holds(members[0], from.Playthrough, hash, changes))
                {
                    return null;
                }
                var (nowSpared, warnings) = (new Dictionary<int, SaveHeader?>(), new List<SaveWarning>());
                try
                {
                    var saved = NextSlot(members, nowSpared, warnings).Save(snapshot, from, changes, AccessKind.Autosave);
                    saved.WarningList.AddRange(warnings);
                    (parent, savedAt, lastHash, spared) = (new Parent(saved.Playthrough, new Lineage(saved.Header).Point), snapshot.Seq, hash, nowSpared);
                    return saved;
                }
                catch (SaveException failure) when (failure.Kind == SaveErrorKind.Stale && races < MaxRaces)
                {
                }
            }
        }

        private bool IsMember(string slot) => ring.NumberOf(slot) != null;

        private Parent ParentOf(Snapshot snapshot, Changes changes)
        {
            var from = parent?.CaughtUp<T>(store, Math.Max(StartedAt, savedAt), snapshot.Seq, isAutosave: true, IsMember);
            lastHash = from == parent ? lastHash : null;
            return from ?? Parent.Among<T>(candidates!, store, changes);
        }

        /// <summary>Says whether the member holds the playthrough's last save, intact, with this payload.</summary>
        private bool Holds(RingSlot member, Playthrough playthrough, ulong hash, Changes changes)
        {
            if (member.Header is not SaveHeader header || playthrough.Header?.IsSameAs(header) != true
                || header.Version < Root.Of<T>().Current.Version || header.Generation < store.Options.MinGeneration
                || !playthrough.HasAttachments(changes.Apply(playthrough, store.Options)))
            {
                return false;
            }
            var (slot, isSame) = (new SlotFiles<T>(ringStore, member.Name), false);
            Failures.Of(() => isSame = lastHash == null
                ? Snapshot.Of(slot.Read(slot.CurrentFile).Value, store).Hash() == hash
                : lastHash == hash && slot.Verify(slot.CurrentFile) == null);
            return isSame;
        }

        /// <summary>Picks the oldest of the first slots that may be replaced.</summary>
        private SlotFiles<T> NextSlot(List<RingSlot> all, Dictionary<int, SaveHeader?> nowSpared, List<SaveWarning> warnings)
        {
            var members = all.ToDictionary(member => member.Number);
            while (true)
            {
                int number = Enumerable.Range(1, all.Count + 1).Where(each => !nowSpared.ContainsKey(each)).Take(slots)
                    .OrderBy(each => members.GetValueOrDefault(each)?.Rank).First();
                var slot = new SlotFiles<T>(ringStore, ring.SlotName(number))
                {
                    Ring = ring,
                    Seen = members.GetValueOrDefault(number)?.Header,
                    Floor = store.Options.MinGeneration,
                };
                using var file = members.ContainsKey(number) ? store.Folder.Open(slot.CurrentFile) : null;
                if (file == null || !spared.TryGetValue(number, out var known) || !(known == slot.Seen || slot.Seen != null && known?.IsSameAs(slot.Seen) == true))
                {
                    var failure = file == null ? null : slot.Blame(slot.Verify(file));
                    if (failure == null || failure.Kind == SaveErrorKind.Corrupt)
                    {
                        return slot;
                    }
                    warnings.Add(new SaveWarning(SaveWarningKind.SlotProtected, "", $"the slot \"{slot.Name}\" was left as it is: {failure.Message}"));
                }
                nowSpared.Add(number, slot.Seen);
            }
        }
    }
}
