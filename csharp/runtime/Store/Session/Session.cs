#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Concurrent;
    using System.Collections.Generic;
    using System.Linq;
    using System.Threading;

    /// <summary>What this process has loaded from a folder and saved to it. Every store on the folder shares it.</summary>
    internal sealed class Session
    {
        private const int MaxVerified = 256;

        /// <summary>The least distance between two orders. It leaves room for an autosave that was handed over between them.</summary>
        private const int OrderStep = 2;

        /// <summary>A session outlives its stores, since a game may open one for each load and each save.</summary>
        private static readonly ConcurrentDictionary<string, Session> All = new ConcurrentDictionary<string, Session>();
        private static long lastSeq;

        private readonly ConcurrentDictionary<Type, AccessLog> logs = new ConcurrentDictionary<Type, AccessLog>();
        private readonly List<(SaveHeader Header, object How)> verified = new List<(SaveHeader, object)>();
        private readonly object orders = new object();

        /// <summary>The highest order of any save, or null until the folder has been searched for it.</summary>
        private long? highestOrder;

        /// <summary>The save that was handed over last.</summary>
        private (long Seq, long Order) lastSave;

        /// <summary>Held by the thread that changes the folder.</summary>
        public object Turn { get; } = new object();

        /// <summary>By slot, the save that was last renamed, copied or imported into it.</summary>
        public ConcurrentDictionary<string, SaveHeader?> Moved { get; } = new ConcurrentDictionary<string, SaveHeader?>();

        public static Session Of(string folder) => All.GetOrAdd(folder, _ => new Session());

        /// <summary>Returns a sequence number, which is higher at each call on any thread. It orders loads and saves.</summary>
        public static long NextSeq() => Interlocked.Increment(ref lastSeq);

        public AccessLog Log<T>() => logs.GetOrAdd(typeof(T), _ => new AccessLog());

        public void Rename(string slot, string newName)
        {
            foreach (var log in logs.Values)
            {
                log.Rename(slot, newName);
            }
        }

        /// <summary>Returns the order of a save that was handed over at <paramref name="seq"/>, which comes after the earlier ones.</summary>
        public long NextOrder(long now, long seq, Func<IEnumerable<SaveHeader?>> search)
        {
            // Only the thread whose turn it is makes this number known.
            long found = highestOrder.HasValue ? long.MinValue : search().Max(header => OrderOf(header)) ?? long.MinValue;
            lock (orders)
            {
                if (seq < lastSave.Seq)
                {
                    return lastSave.Order - 1;
                }
                lastSave = (seq, Math.Max(now, Lineage.Plus(highestOrder ?? found, OrderStep)));
                return (highestOrder = lastSave.Order).Value;
            }
        }

        /// <summary>Makes later saves come after this one in a load menu.</summary>
        public void RaiseOrder(SaveHeader? header)
        {
            lock (orders)
            {
                highestOrder = OrderOf(header) > highestOrder ? OrderOf(header) : highestOrder;
            }
        }

        /// <summary>Says whether a file with this header has loaded in this way, or was written by this process.</summary>
        public bool IsVerified(SaveHeader header, object how)
        {
            lock (verified)
            {
                return verified.Exists(known => known.Header.IsSameAs(header) && known.How.Equals(how));
            }
        }

        public void MarkVerified(SaveHeader header, object how)
        {
            lock (verified)
            {
                verified.RemoveRange(0, verified.Count / MaxVerified);
                verified.Add((header, how));
            }
        }

        private static long? OrderOf(SaveHeader? header) => header == null ? (long?)null : new Lineage(header).Order;
    }
}
