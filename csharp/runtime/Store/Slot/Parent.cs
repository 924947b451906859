#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Linq;

    /// <summary>What a save goes on from. A value cannot say which playthrough it belongs to.</summary>
    internal sealed class Parent
    {
        public Parent(Playthrough playthrough, (ulong, ulong)? replaces = null, bool isGuess = false, Access? countsWith = null) =>
            (Playthrough, Replaces, IsGuess, CountsWith) = (playthrough, replaces, isGuess, countsWith);

        public Playthrough Playthrough { get; }

        /// <summary>In sync, the save takes the place of this one and of its own ancestors. With null, of whatever is there.</summary>
        public (ulong, ulong)? Replaces { get; }

        /// <summary>Whether the playthrough was started because nothing said which game the value was.</summary>
        public bool IsGuess { get; }

        /// <summary>
        /// A new playthrough takes this save's ID and counts its play on, though it does not descend from it. Otherwise a game that
        /// is never sure would push every other out of the superseded saves.
        /// </summary>
        public Access? CountsWith { get; }

        /// <summary>For a handle that was told nothing: goes on where the origin is certain, or else starts a playthrough if that loses nothing.</summary>
        public static Parent Among<T>(Candidates candidates, Store store, Changes changes) where T : class, IRoot<T>, new()
        {
            if (candidates.Same is Access same && PlaythroughOf<T>(same, store) is Playthrough certain)
            {
                return new Parent(certain, same.Current, same.IsGuess);
            }
            foreach (var source in candidates.Sources)
            {
                if (Array.Find(source.Attachments, name => !changes.Has(name) && !store.Options.Attachments.ContainsKey(name)) is string lost)
                {
                    throw new SaveException(SaveErrorKind.Invalid,
                        $"nothing says which game this value belongs to, and if it came from the slot \"{source.Slot}\", this save would "
                        + $"lose the attachment \"{lost}\"; to go on with that game, save through the handle that loaded it (`SaveAs`, "
                        + "`Autosave`) or `Follow` its playthrough; for another game, call `NewGame` first; if a load was only a look, "
                        + "give the autosave `IgnoresOtherLoads`");
                }
            }
            return new Parent(new Playthrough(), isGuess: true, countsWith: candidates.Guess);
        }

        /// <summary>Says whether the game has seen this save, or has played on from it.</summary>
        public bool HasSeen(SaveHeader save) =>
            Replaces == new Lineage(save).Point || Playthrough.Header is SaveHeader last && Lineage.Descends(last, save);

        /// <summary>Goes on from what another handle has saved between two moments, since a game with a slot and an autosave saves through both.</summary>
        public Parent CaughtUp<T>(Store store, long since, long until, bool isAutosave, Func<string, bool> isOwn) where T : class, IRoot<T>, new()
        {
            if (Playthrough.Header is not SaveHeader last)
            {
                return this;
            }
            // A game that began as a copy of this one has its ID too, but none of its slots.
            bool SharesSlot(Access other) => isOwn(Playthrough.Slot) || Playthrough.Slot == other.Slot
                || other.IsInRing && Ring.NamedLike(other.Slot)?.NumberOf(Playthrough.Slot) != null;
            var other = store.Session.Log<T>().Latest(other => other.LoggedAt > since && other.Seq < until && !other.IsLoad
                && other.IsInRing != isAutosave && other.Header.Playthrough == last.Playthrough && SharesSlot(other));
            return other != null && Lineage.Descends(other.Header, last) && PlaythroughOf<T>(other, store) is Playthrough later && later.CarriesOtherThan(Playthrough)
                ? new Parent(later.OfGame(Playthrough.Game), Replaces, IsGuess) : this;
        }

        /// <summary>Gives the playthrough of an earlier load or save. If no handle holds it any more, it is read from the file.</summary>
        private static Playthrough? PlaythroughOf<T>(Access access, Store store) where T : class, IRoot<T>, new()
        {
            if (access.Held.TryGetTarget(out var found))
            {
                return found;
            }
            var slot = new SlotFiles<T>(store.AnyGeneration(), access.Slot);
            foreach (string file in slot.Kept().Select(kept => kept.FileName).Prepend(slot.CurrentFile))
            {
                if (found == null && store.HeaderIn(file) is SaveHeader header && new Lineage(header).Point == access.Point)
                {
                    Failures.OfFile(() => found = slot.PlaythroughOf(slot.Read(file), access.IsLoad));
                }
            }
            // Where that save has been damaged since, the one before it has most of what it had.
            Failures.OfFile(() => found ??= slot.ReadCurrent() is { Fallback: not null } earlier
                && earlier.Header.Playthrough == access.Header.Playthrough ? slot.PlaythroughOf(earlier, access.IsLoad) : null);
            return found?.OfGame(access.Game);
        }
    }
}
