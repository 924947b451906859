#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using System.Threading;
    using System.Threading.Tasks;
    using Savewright.Internal;

    /// <summary>A handle on one slot of a <see cref="Store"/>. It remembers which save it last saw there, and refuses to replace another.</summary>
    /// <remarks>Use a handle from one thread at a time. Its calls take effect in order, whether they are awaited or not.</remarks>
    public sealed class Slot<T> where T : class, IRoot<T>, new()
    {
        private readonly SlotFiles<T> files;

        /// <summary>It is null until the handle has loaded, saved or been told.</summary>
        private Playthrough? playthrough;

        /// <summary>Other handles' saves before this sequence number have been accounted for.</summary>
        private long since;
        private Changes changes = Changes.None;

        /// <summary>The last call that went to the background.</summary>
        private Task pending = Task.CompletedTask;

        internal Slot(SlotFiles<T> files, Playthrough? playthrough = null) =>
            (this.files, this.playthrough, since) = (files, playthrough, Session.NextSeq());

        /// <summary>The slot's name.</summary>
        public string Name => files.Name;

        /// <summary>The name of its current file in the store's folder.</summary>
        public string FileName => files.Store.Folder.RealName(files.CurrentFile);

        /// <summary>What the last load or save hands to the next save.</summary>
        public Playthrough? Playthrough => Now(() => playthrough);

        /// <summary>Says whether it holds a save, in whatever state.</summary>
        public bool Exists() => Now(() => files.Store.Folder.List().Contains(files.CurrentFile) || files.Fallbacks().Count > 0);

        /// <summary>
        /// Loads the current save. If its file is damaged or gone, and only then, it loads the newest intact earlier one, with a
        /// warning and <see cref="Loaded{T}.Fallback"/>. It writes nothing. An empty slot is <see cref="SaveErrorKind.NotFound"/>.
        /// </summary>
        public Loaded<T> Load() => Now(() => Take(files.ReadCurrent()));

        /// <summary>Does what <see cref="Load"/> does, on another thread. Migration hooks run there too.</summary>
        public Task<Loaded<T>> LoadAsync() => Later(() => Take(files.ReadCurrent()));

        /// <summary>Returns the earlier files that the slot keeps, newest first.</summary>
        public IReadOnlyList<KeptSave> Kept() => Now(files.Kept);

        /// <summary>Loads a file that <see cref="Kept"/> or <see cref="Store.ListSuperseded{T}"/> lists. The next save goes on from it.</summary>
        public Loaded<T> LoadKept(KeptSave kept) => Now(() => Take(files.Read(kept.FileName)));

        /// <summary>Saves. When it returns the save is on disk; whatever happens, the slot loads as the old save or the new one.</summary>
        /// <remarks>
        /// A value that breaks the schema is mended. The old save becomes a backup, or is set aside if it is damaged. If it is too new,
        /// fails to migrate or is not this game's, that error is thrown and nothing is written. If it is not the one that this handle
        /// last saw, the error is <see cref="SaveErrorKind.Stale"/>.
        /// </remarks>
        public Saved Save(T value) => SaveAs(Name, value);

        /// <summary>Encodes the value at once, so that the game may go on changing it, and does the rest of <see cref="Save"/> on another thread.</summary>
        public Task<Saved> SaveAsync(T value) => SaveAsAsync(Name, value);

        /// <summary>Saves this handle's game in another slot, with its attachments. The handle stays on its own slot.</summary>
        public Saved SaveAs(string name, T value) => Now(() => HandOver(name, value, isForced: false)());

        /// <summary>Does for <see cref="SaveAs"/> what <see cref="SaveAsync"/> does for <see cref="Save"/>.</summary>
        public Task<Saved> SaveAsAsync(string name, T value)
        {
            Func<Saved>? write = null;
            return Failures.Of(() => write = HandOver(name, value, isForced: false)) is SaveException failure ? Task.FromException<Saved>(failure) : Later(write!);
        }

        /// <summary>Sets aside whatever the slot holds, then saves. Unless this handle has loaded or follows a playthrough, a new one starts.</summary>
        public Saved Replace(T value) => Now(() => HandOver(Name, value, isForced: true)());

        /// <summary>Accepts whatever the slot holds now as the save to replace, after <see cref="SaveErrorKind.Stale"/>.</summary>
        public void Refresh() => Now(() => files.Seen = files.Store.HeaderIn(files.CurrentFile));

        /// <summary>Makes the next save the first of a new game, which takes nothing over from any other. The slot keeps the old game.</summary>
        public void NewGame() => InTurn(() =>
        {
            var started = new Playthrough();
            files.Store.Session.Log<T>().AddNewGame(started.Game);
            return ChangeGame(started);
        });

        /// <summary>Makes the next save go on from another handle's <see cref="Playthrough"/>.</summary>
        public void Follow(Playthrough other) => InTurn(() => GoOnFrom(other));

        /// <summary>Adds or replaces an attachment, from the next save on. The bytes are copied.</summary>
        public void Attach(string name, ReadOnlySpan<byte> bytes)
        {
            byte[] copy = bytes.ToArray();
            InTurn(() => changes = changes.With(name, copy));
        }

        /// <summary>Removes an attachment, from the next save on.</summary>
        public void Detach(string name) => InTurn(() => changes = changes.With(name, null));

        /// <summary>Autosaves this handle's game from now on. <see cref="Autosave{T}.SaveAs"/> makes its manual saves.</summary>
        public Autosave<T> Autosave(AutosaveOptions? options = null) => Now(() => new Autosave<T>(files.Store, options, playthrough, changes));

        /// <summary>Takes the value, and where it may have come from: not from a save that is loaded later. Returns the rest of the work.</summary>
        private Func<Saved> HandOver(string name, T value, bool isForced)
        {
            var (snapshot, candidates) = (Snapshot.Of(value, files.Store), files.Store.Session.Log<T>().Candidates(isAutosave: false, slot => slot == Name));
            return () => Write(name, snapshot, candidates, isForced);
        }

        private Saved Write(string name, Snapshot snapshot, Candidates candidates, bool isForced)
        {
            var store = files.Store;
            var parent = playthrough != null
                ? new Parent(playthrough).CaughtUp<T>(store, since, Session.NextSeq(), isAutosave: false, slot => slot == Name)
                : Parent.Among<T>(isForced ? candidates.Without(Name) : candidates, store, changes);
            var saved = Prefix.CurrentFile(name) == files.CurrentFile
                ? files.Save(snapshot, parent, changes, AccessKind.Save, isForced)
                : store.FilesOf<T>(name).Save(snapshot, new Parent(parent.Playthrough), changes, AccessKind.Save);
            changes = Changes.None;
            GoOnFrom(saved.Playthrough);
            return saved;
        }

        private Loaded<T> Take(Loaded<T> loaded)
        {
            ChangeGame(files.Give(loaded, AccessKind.Load));
            return loaded;
        }

        /// <summary>What was attached to the game before is not for this one.</summary>
        private Playthrough ChangeGame(Playthrough other)
        {
            changes = playthrough == null ? changes : Changes.None;
            return GoOnFrom(other);
        }

        private Playthrough GoOnFrom(Playthrough other)
        {
            since = Session.NextSeq();
            return playthrough = other;
        }

        private TResult Now<TResult>(Func<TResult> call)
        {
            // Unlike `Wait`, this leaves a failure to whoever has the task.
            Task.WaitAny(pending);
            return call();
        }

        private Task<TResult> Later<TResult>(Func<TResult> call)
        {
            var task = pending.ContinueWith(_ => call(), CancellationToken.None, TaskContinuationOptions.RunContinuationsAsynchronously, TaskScheduler.Default);
            pending = task;
            return task;
        }

        /// <summary>Makes a quick change after the calls before it, and does not wait for those.</summary>
        private void InTurn(Func<object> change) => _ = pending.IsCompleted ? change() : Later(change);
    }
}
