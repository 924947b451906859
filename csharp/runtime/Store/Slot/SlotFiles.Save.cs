#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;

    // Saves into a slot, in the steps that the manual numbers.
    internal sealed partial class SlotFiles<T>
    {
        /// <summary>The header of a save that failed so late that it may be on disk.</summary>
        private SaveHeader? attempted;

        /// <summary>Its ring, if it is known to be in one.</summary>
        public Ring? Ring { get; set; }

        /// <summary>The new save's generation must be above this.</summary>
        public ulong Floor { get; set; }

        /// <summary>Makes the snapshot the slot's current save. Every save of a slot or an autosave comes here.</summary>
        public Saved Save(Snapshot snapshot, Parent parent, Changes changes, AccessKind kind, bool isForced = false)
        {
            Playthrough? saved = null;
            FolderEdit.Run(Store.Folder, Store.Session.Turn, edit =>
            {
                // 1. Look at what the slot holds, and decide whether it may be replaced.
                Ring ??= Ring.Of(Name, Store);
                var members = Ring?.Members(Store, Root.Of<T>().Identity) ?? new List<RingSlot>();
                string[] family = members.Select(member => member.Name).Prepend(Name).Distinct().ToArray();
                edit.NumberAfter(family);
                var (old, keptAs, isKnown) = Inspect(isForced);
                var newest = members.Find(member => member.Rank != null);
                var stamp = Stamp(parent, old, newest?.Header, Replaced(parent, isKnown ? old : null, newest), snapshot.Seq, kind, isForced);

                // 2. Write a temporary file, and sync it.
                var (from, payload) = (parent.Playthrough, snapshot.Payload);
                var (attachments, mends, newer) = (changes.Apply(from, Store.Options), SaveMend.Joined(from.Mends, snapshot.Mends), from.Newer);
                if (newer != null)
                {
                    (payload, newer) = newer.Restore(Root.Of<T>().Current.Transcoder, payload, Store.Options.Limits);
                }
                var (bytes, header) = Store.Options.Assemble<T>(new Body(payload, attachments, mends), stamp, newer);
                string staged = edit.Stage(CurrentFile, new MemoryStream(bytes));

                // 3. Give the current file a second name, and sync the folder.
                edit.RecordName(Name);
                if (keptAs == KeptKind.Backup)
                {
                    keptAs = !old!.HasVersionOf(header) ? KeptKind.Original : Store.Backups == 0 && Lineage.Descends(header, old) ? null : keptAs;
                }
                if (keptAs != null)
                {
                    edit.Keep(Name, keptAs.Value);
                }

                // 4. Rename the temporary file over the current one, and sync the folder.
                (Seen, attempted) = (old, header);
                edit.Commit(staged, CurrentFile);
                (Seen, attempted, saved) = (header, null, new Playthrough(from.Game, Name, header, attachments, mends, newer));
                MarkVerified(header);
                Store.Session.Log<T>().Add(new Access(kind, snapshot.Seq, saved, null, parent.IsGuess));

                // 5. Remove the oldest backup. A failure leaves that to the next save. Every backup is older than the least generation.
                Failures.Of(() => new SlotFiles<T>(Store.AnyGeneration(), Name).Rotate(edit, family, header));
            });
            return new Saved(saved!, snapshot.Warnings.Concat(SaveMend.Warnings(snapshot.Mends)).ToList());
        }

        /// <summary>
        /// Gives the current file's header, what it will be kept as, and whether it is an intact save that the game may take the
        /// place of on other devices too. It throws if the file must stay.
        /// </summary>
        private (SaveHeader? Header, KeptKind? KeptAs, bool IsKnown) Inspect(bool isForced)
        {
            using var file = Store.Folder.Open(CurrentFile);
            if (file == null)
            {
                return (null, null, false);
            }
            var (header, failure) = (Store.HeaderOf(file), Blame(Verify(file)));
            bool Is(SaveHeader? known) => known != null && header != null && known.IsSameAs(header);
            if (isForced)
            {
                return (header, KeptKind.SetAside, failure == null && Is(Seen));
            }
            if (failure != null && failure.Kind != SaveErrorKind.Corrupt)
            {
                throw Failures.Explained($"the slot \"{Name}\" holds a file that must not be lost (`Replace` sets it aside)", failure);
            }
            if (header != null && !Is(Seen) && !Is(attempted) && !(Store.Session.Moved.TryGetValue(Name, out var moved) && Is(moved)))
            {
                throw new SaveException(SaveErrorKind.Stale, $"the slot \"{Name}\" was saved by someone else since this handle last saw it; "
                    + "`Load` it, or `Refresh` the handle to save over it");
            }
            return (header, failure == null ? KeptKind.Backup : KeptKind.SetAside, failure == null);
        }

        /// <summary>Finds the save that other devices know as this slot's: its own, or its ring's newest. A damaged one may be intact there.</summary>
        private SaveHeader? Replaced(Parent parent, SaveHeader? own, RingSlot? newest)
        {
            if (newest?.Header is SaveHeader other && newest.Name != Name)
            {
                own = parent.HasSeen(other) || Verify(Prefix.CurrentFile(newest.Name)) == null ? other : null;
            }
            return own != null && (parent.Replaces == null || parent.HasSeen(own)) ? own : null;
        }

        /// <summary>Makes the IDs, the time and the descent of a save that goes on from the parent.</summary>
        private SaveHeader Stamp(Parent parent, SaveHeader? old, SaveHeader? newest, SaveHeader? replaced, long seq, AccessKind kind, bool isForced)
        {
            var (stamp, last, depth) = (SaveHeader.First(), parent.Playthrough.Header, 0UL);
            stamp.SavedAt = Store.Clock();
            Tips.Add(stamp.Revision);
            if ((replaced ?? last) is SaveHeader before && before.Revision != Guid.Empty)
            {
                stamp.Ancestry = Ancestry.After(before, stamp.Revision, goesOn: !isForced && replaced != null && last?.IsSameAs(replaced) == true);
            }
            if (last != null)
            {
                stamp.Playthrough = last.Playthrough == Guid.Empty ? stamp.Playthrough : last.Playthrough;
                (stamp.Parent, stamp.CreatedWith) = (last.Revision == Guid.Empty ? (Guid?)null : last.Revision, last.CreatedWith);
            }
            else if (parent.CountsWith is Access earlier && (newest ?? old) is SaveHeader held && new Lineage(held).Point == earlier.Point)
            {
                (stamp.Playthrough, depth) = (earlier.Header.Playthrough, earlier.Point.Depth);
            }
            // A slot's generation never falls, so that one number per slot detects a rollback.
            stamp.Generation = Lineage.Next(new[] { last, old, newest }.Max(header => Math.Max(header?.Generation ?? 0, Floor)));

            Store.Session.RaiseOrder(old);
            Store.Session.RaiseOrder(newest);
            long order = Store.Session.NextOrder(Lineage.Microseconds(stamp), seq, Store.CurrentHeaders);
            // A player may give a save of their own a name like an autosave's.
            bool isAutosave = kind == AccessKind.Autosave || old != null && new Lineage(old).Ring != 0;
            stamp.Lineage = Lineage.After(last, depth, stamp, order, isAutosave && Ring != null ? Ring.Mark : 0);
            return stamp;
        }
    }
}
