using System;
using System.Collections.Generic;
using System.Linq;
using Savewright.Internal;

namespace Savewright.Tests
{
    /// <summary>Fails, and separately crashes, every I/O call of an action on a store.</summary>
    internal static class Trial
    {
        /// <summary>
        /// Demands that the check holds after every fault at every call, on a disk with hard links and on one without, and that it
        /// stops holding when any one sync is left out. The check gets the files after a power cut, and whether the action had returned.
        /// </summary>
        public static void Run(Disk before, Action<Store> act, Action<Disk, bool> check)
        {
            foreach (bool hasLinks in new[] { true, false })
            {
                var disk = new Disk(before.Image) { HasLinks = hasLinks };
                act(new Store(disk));
                Assert.Equal(null, TryEveryFault(-1), string.Join(", ", disk.Calls));
                for (int sync = 0; sync < disk.Syncs; sync++)
                {
                    Assert.True(TryEveryFault(sync) != null, $"nothing shows that sync {sync} is needed in {string.Join(", ", disk.Calls)}");
                }

                string? TryEveryFault(int droppedSync)
                {
                    var faults = Enumerable.Range(0, disk.Calls.Count).Reverse()
                        .SelectMany(at => new[] { (Fault.Crash, at), (Fault.Fail, at), (Fault.FailLate, at) }).Prepend((Fault.None, 0));
                    var seen = new HashSet<(string, bool)>();
                    foreach (var fault in faults)
                    {
                        var faulty = new Disk(before.Image) { HasLinks = hasLinks, Fault = fault, DroppedSync = droppedSync };
                        var failure = Failures.Of(() => act(new Store(faulty)));
                        Assert.True(failure == null || failure.Kind == SaveErrorKind.Io, $"{fault} gave {failure}");
                        foreach (var image in faulty.PossibleImages().Where(image => seen.Add((Digest(image), failure == null))))
                        {
                            try
                            {
                                check(new Disk(image), failure == null);
                            }
                            catch (Exception violation) when (violation is InvalidOperationException or SaveException)
                            {
                                return $"{violation}, after {fault} gave {failure?.Message} and left {string.Join(", ", image.Keys)}";
                            }
                        }
                    }
                    return null;
                }
            }
        }

        /// <summary>Gives a text that is equal for equal files.</summary>
        public static string Digest(Dictionary<string, byte[]> image) =>
            string.Concat(image.OrderBy(file => file.Key, StringComparer.Ordinal).Select(file => (file.Key, XxHash64.Hash(file.Value, 0))));
    }
}
