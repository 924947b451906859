#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Diagnostics;
    using System.Threading;
    using System.Threading.Tasks;

    /// <summary>A snapshot that waits to be written.</summary>
    internal sealed class Job
    {
        public Job(object game, bool isWritable, Func<Saved?> write, TaskCompletionSource<Saved>? manual) =>
            (Game, IsWritable, Write, Manual) = (game, isWritable, write, manual);

        public object Game { get; }

        /// <summary>Whether it may take the place of one that can be written.</summary>
        public bool IsWritable { get; }

        public Func<Saved?> Write { get; }

        /// <summary>Where a manual save reports its end.</summary>
        public TaskCompletionSource<Saved>? Manual { get; }
    }

    /// <summary>Decides when to write, and does so on a thread of its own or on the game's. Its lock is never held during I/O.</summary>
    internal sealed class Worker
    {
        private readonly Stopwatch clock = Stopwatch.StartNew();
        private readonly TimeSpan minInterval;
        private volatile bool hasThread;

        /// <summary>The jobs that wait, oldest first. It is also the lock.</summary>
        private readonly List<Job> waiting = new List<Job>();
        private readonly List<AutosaveOutcome> outcomes = new List<AutosaveOutcome>();
        private TimeSpan? lastWrite;
        private bool isClosed;

        /// <summary>The jobs are written in batches. These count the ones that have started, that have ended, and that must not wait.</summary>
        private long started, ended, hurried;

        /// <summary>The storage has refused what waits. The next snapshot or flush tries again.</summary>
        private bool isStalled;

        /// <summary>Why the last autosave failed.</summary>
        private SaveException? failure;

        public Worker(AutosaveOptions options)
        {
            minInterval = options.MinInterval;
            try
            {
                (options.UsesThread ? new Thread(Serve) { Name = "savewright autosave", IsBackground = true } : null)?.Start();
                hasThread = options.UsesThread;
            }
            // Where no thread can start, the game's own does the work.
            catch (SystemException)
            {
            }
        }

        public bool IsBusy
        {
            get
            {
                lock (waiting)
                {
                    return started > ended || waiting.Count > 0 && !isStalled;
                }
            }
        }

        /// <summary>How long it is until the next write may start, if there is one to make.</summary>
        private TimeSpan? Delay => started > ended || !IsBusy ? (TimeSpan?)null
            : hurried > started || lastWrite == null ? TimeSpan.Zero : minInterval - (clock.Elapsed - lastWrite.Value);

        public void Add(Job job) => Change(() =>
        {
            if (isClosed)
            {
                throw new ObjectDisposedException("Autosave");
            }
            // A later snapshot of the same game takes the place of those since the last manual save.
            while (job.Manual == null && waiting.Count > 0 && waiting[^1] is { Manual: null } last && last.Game == job.Game && (job.IsWritable || !last.IsWritable))
            {
                waiting.RemoveAt(waiting.Count - 1);
            }
            waiting.Add(job);
            (isStalled, hurried) = (false, job.Manual == null ? hurried : started + 1);
        });

        /// <summary>Makes all that waits due now, and gives what the storage refused another try. Returns the batch to wait for.</summary>
        public long Hurry()
        {
            long batch = 0;
            Change(() =>
            {
                isStalled = false;
                batch = hurried = waiting.Count > 0 ? started + 1 : started;
            });
            return batch;
        }

        /// <summary>Lets the thread end once nothing waits.</summary>
        public void Close() => Change(() => isClosed = true);

        /// <summary>Waits until a batch is on disk, or else returns the reason why it is not.</summary>
        public SaveException? Wait(long batch, TimeSpan deadline)
        {
            var start = clock.Elapsed;
            lock (waiting)
            {
                while (ended < batch && (deadline == Timeout.InfiniteTimeSpan ? TimeSpan.MaxValue : deadline - (clock.Elapsed - start)) is { Ticks: > 0 } left)
                {
                    Pause(left);
                }
                return ended < batch ? new SaveException(SaveErrorKind.TimedOut, "the autosave was not written by the deadline, and is still under way") : failure;
            }
        }

        public AutosaveOutcome[] TakeOutcomes()
        {
            lock (waiting)
            {
                var taken = outcomes.ToArray();
                outcomes.Clear();
                return taken;
            }
        }

        /// <summary>Writes what is due, unless the thread will.</summary>
        public void Advance()
        {
            while (!hasThread && TryWrite())
            {
            }
        }

        private void Change(Action change)
        {
            lock (waiting)
            {
                change();
                Monitor.PulseAll(waiting);
            }
            Advance();
        }

        private void Pause(TimeSpan? longest) => Monitor.Wait(waiting, (int)Math.Clamp(Math.Ceiling(longest?.TotalMilliseconds ?? int.MaxValue), 0, int.MaxValue));

        private void Serve()
        {
            while (true)
            {
                TryWrite();
                lock (waiting)
                {
                    if (isClosed && Delay == null)
                    {
                        hasThread = false;
                        return;
                    }
                    Pause(Delay);
                }
            }
        }

        /// <summary>Writes the jobs that wait, if they are due.</summary>
        private bool TryWrite()
        {
            Job[] jobs;
            lock (waiting)
            {
                if (Delay is not { Ticks: <= 0 })
                {
                    return false;
                }
                (jobs, started, lastWrite) = (waiting.ToArray(), started + 1, clock.Elapsed);
                waiting.Clear();
            }
            var unsaved = new List<Job>();
            foreach (var job in jobs)
            {
                Write(job, unsaved);
            }
            lock (waiting)
            {
                // A flush that came meanwhile is answered by this try.
                isStalled = unsaved.Count > 0 && waiting.Count == 0;
                unsaved.RemoveAll(old => waiting.Count > 0 && waiting[0] is { Manual: null, IsWritable: true } later && later.Game == old.Game);
                waiting.InsertRange(0, unsaved);
                ended = started;
                Monitor.PulseAll(waiting);
            }
            return true;
        }

        /// <summary>Writes one job. <paramref name="unsaved"/> is the autosave that the storage refused, and those behind it.</summary>
        private void Write(Job job, List<Job> unsaved)
        {
            if (unsaved.Count > 0 && job.Manual == null)
            {
                unsaved.Add(job);
                return;
            }
            Saved? saved = null;
            SaveException? error = null;
            try
            {
                saved = job.Write();
            }
            // Nothing may end the thread, which would end the game. The store survives a stop at any point.
            catch (Exception thrown)
            {
                error = thrown as SaveException ?? new SaveException(SaveErrorKind.Io, $"the autosave failed: {thrown.Message}", inner: thrown);
            }
            lock (waiting)
            {
                if (job.Manual == null)
                {
                    outcomes.Add(new AutosaveOutcome(saved, failure = error));
                    unsaved.AddRange(error?.Kind == SaveErrorKind.Io ? new[] { job } : Array.Empty<Job>());
                }
                else if (error != null)
                {
                    job.Manual.SetException(error);
                }
                else
                {
                    // A later state of that game is on disk now, and an earlier one must not follow it.
                    unsaved.RemoveAll(old => old.Game == job.Game);
                    failure = unsaved.Count > 0 ? failure : null;
                    job.Manual.SetResult(saved!);
                }
            }
        }
    }
}
