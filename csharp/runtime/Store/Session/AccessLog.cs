#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>What a process has done with the saves of one root in one folder.</summary>
    internal sealed class AccessLog
    {
        /// <summary>The last access of each slot.</summary>
        private readonly Dictionary<string, Access> accesses = new Dictionary<string, Access>();
        private Access? latest, lastLoad;

        /// <summary>If an autosave has taken the last load's game, the game that it had before, or 0.</summary>
        private long? takenFrom;

        /// <summary>The game that a slot last started, or 0.</summary>
        private long newGame;

        /// <summary>As <see cref="takenFrom"/>, for that game.</summary>
        private long? newGameTakenFrom;

        public void Add(Access access)
        {
            lock (accesses)
            {
                accesses[access.Slot] = access;
                latest = latest?.Seq > access.Seq ? latest : access;
                (lastLoad, takenFrom) = access.IsLoad ? (access, null) : (lastLoad, takenFrom);
            }
        }

        /// <summary>Notes that a slot has started this game, to which other handles' next values may belong.</summary>
        public void AddNewGame(long game)
        {
            lock (accesses)
            {
                (newGame, newGameTakenFrom) = (game, null);
            }
        }

        public void Rename(string slot, string newName)
        {
            lock (accesses)
            {
                if (accesses.Remove(slot, out var access))
                {
                    (access.Slot, accesses[newName]) = (newName, access);
                }
            }
        }

        /// <summary>Finds the saves that a value may have come from, which is about to be saved in one of the target slots.</summary>
        public Candidates Candidates(bool isAutosave, Func<string, bool> isTarget)
        {
            lock (accesses)
            {
                var own = Latest(access => isTarget(access.Slot));
                // With no load, the game is new. It can lose only what it has saved itself.
                var sources = accesses.Values.Where(access => lastLoad != null || isTarget(access.Slot) || isAutosave != access.IsInRing);
                return new Candidates(
                    same: latest != null && isTarget(latest.Slot) && latest.Seq > newGame ? latest : null,
                    guess: own is { IsGuess: true } && own.Seq > Math.Max(lastLoad?.Seq ?? 0, newGame) ? own : null,
                    sources.ToList());
            }
        }

        /// <summary>Returns the latest of the slots' last accesses that is wanted.</summary>
        public Access? Latest(Func<Access, bool> isWanted)
        {
            lock (accesses)
            {
                return accesses.Values.Where(isWanted).OrderBy(access => access.Seq).LastOrDefault();
            }
        }

        /// <summary>Notes that an autosave goes on with one game in place of another.</summary>
        public void TakeGame(long before, long game)
        {
            lock (accesses)
            {
                takenFrom ??= lastLoad?.Game == game ? before : (long?)null;
                newGameTakenFrom ??= newGame == game ? before : (long?)null;
            }
        }

        /// <summary>
        /// Returns the last load, if it came after this sequence number and may have replaced the game. One that went to an
        /// autosave of some other game has not: that is a server's next player.
        /// </summary>
        public Access? LoadSince(long seq, long game)
        {
            lock (accesses)
            {
                return lastLoad?.Seq > seq && MayReplace(takenFrom, game) ? lastLoad : null;
            }
        }

        /// <summary>Says the same of the last game that a slot started.</summary>
        public bool HasNewGameSince(long seq, long game)
        {
            lock (accesses)
            {
                return newGame > seq && MayReplace(newGameTakenFrom, game);
            }
        }

        private static bool MayReplace(long? takenFrom, long game) => takenFrom == null || takenFrom == game && game != 0;
    }

    /// <summary>The saves that a value may have come from, as of the moment at which it was handed over.</summary>
    internal sealed class Candidates
    {
        public Candidates(Access? same, Access? guess, List<Access> sources) => (Same, Guess, Sources) = (same, guess, sources);

        /// <summary>The latest load or save of all, if that was of the very slot or ring that the value goes to, and no game was started since.</summary>
        public Access? Same { get; }

        /// <summary>The last save into that slot or ring since any load or new game, if its playthrough was a guess.</summary>
        public Access? Guess { get; }

        public List<Access> Sources { get; }

        /// <summary>Leaves out a slot whose save is replaced by force: the value has not come from that.</summary>
        public Candidates Without(string slot) => new Candidates(null, Guess, Sources.FindAll(source => source.Slot != slot));
    }
}
