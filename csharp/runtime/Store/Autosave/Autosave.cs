#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using System.Diagnostics;
    using System.Linq;
    using System.Threading.Tasks;
    using Savewright.Internal;

    /// <summary>
    /// Takes snapshots from the game, and has a worker write them into a ring of slots. It is the one handle that a running game
    /// needs: it loads and saves other slots too.
    /// </summary>
    /// <remarks>Call it from the game's thread; <see cref="Flush"/> works from any. Disposing of it flushes, and so does the end of the process.</remarks>
    public sealed class Autosave<T> : IDisposable where T : class, IRoot<T>, new()
    {
        private readonly Store store;
        private readonly AutosaveOptions options;
        private readonly Ring ring;
        private readonly Worker worker;
        private readonly Stopwatch sinceSnapshot = Stopwatch.StartNew();

        /// <summary>It is null until the autosave has been told, or has been given a snapshot.</summary>
        private RunningGame<T>? game;

        /// <summary>All that has been attached to that game.</summary>
        private Changes changes;

        /// <summary>When the last snapshot was handed over.</summary>
        private long lastSeq;

        /// <summary>Other handles' loads before this sequence number have been accounted for.</summary>
        private long loadsSince;
        private bool isRequested;

        internal Autosave(Store store, AutosaveOptions? options, Playthrough? playthrough, Changes changes)
        {
            (this.store, this.options, this.changes) = (store, options?.Clone() ?? new AutosaveOptions(), changes);
            (ring, worker) = (new Ring(Store.WellFormed(this.options.Name)), new Worker(this.options));
            if (playthrough != null)
            {
                Follow(playthrough);
            }
            AppDomain.CurrentDomain.ProcessExit += OnExit;
            AppDomain.CurrentDomain.UnhandledException += OnCrash;
        }

        /// <summary>Whether a request is waiting for its snapshot.</summary>
        public bool WantsSnapshot => isRequested || sinceSnapshot.Elapsed >= options.Every;

        /// <summary>Whether a snapshot is waiting or being written.</summary>
        public bool IsBusy => worker.IsBusy;

        /// <summary>What a slot should follow to go on from the autosaves.</summary>
        public Playthrough? Playthrough => game?.Playthrough;

        /// <summary>Asks the next <see cref="Tick"/> at which it is safe to take a snapshot.</summary>
        public void Request() => isRequested = true;

        /// <summary>Call it in each frame. If a request is waiting and the game says that it is safe to save, it saves the value.</summary>
        public void Tick(bool isSafe, T value)
        {
            if (isSafe && WantsSnapshot)
            {
                Save(value);
            }
            worker.Advance();
        }

        /// <summary>
        /// Encodes a snapshot, which is written once the minimum interval has passed. It takes the place of one that is still
        /// waiting, unless it cannot be written. A failure is among the outcomes.
        /// </summary>
        public void Save(T value)
        {
            isRequested = false;
            sinceSnapshot.Restart();
            HandOver(value, null, null);
        }

        /// <summary>
        /// Writes what was handed over without waiting for the interval, as a phone's suspend demands. When it returns, the newest
        /// snapshot is on disk. After <see cref="SaveErrorKind.TimedOut"/> the write goes on.
        /// </summary>
        public void Flush(TimeSpan deadline) => Await(worker.Hurry(), deadline);

        /// <summary>Does what <see cref="Flush"/> does, and waits on another thread.</summary>
        public Task FlushAsync(TimeSpan deadline)
        {
            long batch = worker.Hurry();
            return worker.IsBusy ? Task.Run(() => Await(batch, deadline))
                : worker.Wait(batch, deadline) is SaveException failure ? Task.FromException(failure) : Task.CompletedTask;
        }

        /// <summary>Takes the outcomes of the autosaves that have ended since the last call, oldest first.</summary>
        public IReadOnlyList<AutosaveOutcome> TakeOutcomes() => worker.TakeOutcomes();

        /// <summary>Makes a manual save of the running game in this slot, after the snapshots that wait.</summary>
        public Saved SaveAs(string name, T value) => SaveAsAsync(name, value).GetAwaiter().GetResult();

        /// <summary>Encodes the value at once, and leaves the rest of <see cref="SaveAs"/> to the worker.</summary>
        public Task<Saved> SaveAsAsync(string name, T value)
        {
            var done = new TaskCompletionSource<Saved>(TaskCreationOptions.RunContinuationsAsynchronously);
            HandOver(value, name, done);
            return done.Task;
        }

        /// <summary>Flushes, loads the newest autosave, and goes on with its game. If that is damaged, and only then, it loads the one before.</summary>
        public Loaded<T> Load()
        {
            Settle();
            var members = ring.Members(store, Root.Of<T>().Identity).Select(member => (member.Name, member.Header));
            var (files, loaded) = store.ReadLatest<T, (ulong, long)>(members, RingSlot.RankOf, $"there is no autosave named \"{ring.Name}\"");
            return GoOnFrom(loaded, files.Give(loaded, AccessKind.RingLoad), isOfRing: true);
        }

        /// <summary>Works like <see cref="Load"/>, for the latest save, manual or not.</summary>
        public Loaded<T> LoadLatest()
        {
            Settle();
            var (slot, loaded) = store.LoadLatest<T>();
            return GoOnFrom(loaded, slot.Playthrough!, isOfRing: ring.NumberOf(slot.Name) != null);
        }

        /// <summary>Works like <see cref="Load"/>, for the slot with this name.</summary>
        public Loaded<T> LoadSlot(string name) => LoadThrough(name, slot => slot.Load());

        /// <summary>Works like <see cref="Load"/>, for a file that <see cref="Store.ListSuperseded{T}"/> or <see cref="Slot{T}.Kept"/> lists.</summary>
        public Loaded<T> LoadKept(KeptSave kept) => LoadThrough(kept.Slot, slot => slot.LoadKept(kept));

        /// <summary>Makes later snapshots those of a new game, which takes nothing over from any other. The ring keeps the old game.</summary>
        public void NewGame() => Follow(new Playthrough());

        /// <summary>Makes later snapshots go on from another handle's playthrough.</summary>
        public void Follow(Playthrough other) => Start(new Parent(other));

        /// <summary>Adds or replaces an attachment, from the next snapshot on. The bytes are copied.</summary>
        public void Attach(string name, ReadOnlySpan<byte> bytes) => changes = changes.With(name, bytes.ToArray());

        /// <summary>Removes an attachment, from the next snapshot on.</summary>
        public void Detach(string name) => changes = changes.With(name, null);

        /// <summary>Flushes, and stops the worker. A failure that the game has not taken goes to standard error.</summary>
        public void Dispose()
        {
            AppDomain.CurrentDomain.ProcessExit -= OnExit;
            AppDomain.CurrentDomain.UnhandledException -= OnCrash;
            var late = worker.Wait(worker.Hurry(), options.Deadline) is { Kind: SaveErrorKind.TimedOut } timeout ? timeout : null;
            worker.Close();
            foreach (var failure in worker.TakeOutcomes().Select(outcome => outcome.Error).Append(late).OfType<SaveException>())
            {
                Console.Error.WriteLine($"savewright: an autosave failed: {failure.Message}");
            }
        }

        private void OnExit(object? sender, EventArgs details) => Dispose();

        /// <summary>An exception that nothing catches ends the process with no exit event and no <c>finally</c>. Unity outlives it, so the worker stays.</summary>
        private void OnCrash(object? sender, EventArgs details) => worker.Wait(worker.Hurry(), options.Deadline);

        private void Await(long batch, TimeSpan deadline)
        {
            if (worker.Wait(batch, deadline) is SaveException failure)
            {
                throw failure;
            }
        }

        /// <summary>Flushes before a load. A failed write is among the outcomes, and the earlier autosaves still load.</summary>
        private void Settle()
        {
            if (Failures.Of(() => Flush(options.Deadline)) is { Kind: SaveErrorKind.TimedOut } late)
            {
                throw late;
            }
        }

        private Loaded<T> LoadThrough(string name, Func<Slot<T>, Loaded<T>> load)
        {
            Settle();
            var slot = store.Slot<T>(name);
            return GoOnFrom(load(slot), slot.Playthrough!, isOfRing: false);
        }

        private Loaded<T> GoOnFrom(Loaded<T> loaded, Playthrough playthrough, bool isOfRing)
        {
            Start(new Parent(playthrough, isOfRing ? new Lineage(loaded.Header).Point : ((ulong, ulong)?)null));
            return loaded;
        }

        /// <summary>Goes on from a parent, or with null from whatever the session shows.</summary>
        private void Start(Parent? parent)
        {
            long before = Playthrough?.Game ?? 0;
            if (parent != null)
            {
                store.Session.Log<T>().TakeGame(before, parent.Playthrough.Game);
            }
            // What was attached to the game before is not for another.
            changes = game != null && parent != null && parent.Playthrough.Game != before ? Changes.None : changes.Since(lastSeq);
            game = new RunningGame<T>(store, ring, options.Slots, parent);
            loadsSince = game.StartedAt;
        }

        /// <summary>Says whether another handle has loaded a save or started a game since, so that the next snapshot may be of that game.</summary>
        private bool IsInDoubt()
        {
            var (log, own, now) = (store.Session.Log<T>(), Playthrough, Session.NextSeq());
            var load = options.IgnoresOtherLoads ? null : log.LoadSince(loadsSince, own?.Game ?? 0);
            // A game may tell both its autosave and a slot of one new game.
            bool isTold = own != null && own.Header == null && lastSeq < game!.StartedAt;
            bool hasNewGame = !options.IgnoresOtherLoads && !isTold && log.HasNewGameSince(loadsSince, own?.Game ?? 0);
            loadsSince = now;
            // A load of its own last save changes nothing, unless a slot has saved since.
            return hasNewGame || load != null && !(own?.Header is SaveHeader last && new Lineage(last).Point == load.Point
                && log.Latest(other => other.LoggedAt > load.LoggedAt && other.Kind == AccessKind.Save) == null);
        }

        private void HandOver(T value, string? slot, TaskCompletionSource<Saved>? manual)
        {
            if (game == null || IsInDoubt())
            {
                Start(null);
            }
            var (owner, attached) = (game!, changes);
            Snapshot? snapshot = null;
            var failure = Failures.Of(() => lastSeq = (snapshot = Snapshot.Of(value, store)).Seq);
            bool isWritable = failure == null && snapshot!.Payload.Length + attached.Size < store.Options.Limits.FileSize;
            worker.Add(new Job(owner, isWritable, Write, manual));

            Saved? Write() => failure != null ? throw failure : slot == null ? owner.Autosave(snapshot!, attached) : owner.SaveAs(slot, snapshot!, attached);
        }
    }
}
