#nullable enable
namespace Savewright.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>The attachments that the game has added or removed for its next save. It never changes, so a snapshot can keep it.</summary>
    internal sealed class Changes
    {
        /// <summary>Each has its sequence number. No bytes mean a removal.</summary>
        private readonly (long Seq, string Name, byte[]? Bytes)[] all;

        private Changes(IEnumerable<(long, string, byte[]?)> all) => this.all = all.ToArray();

        public static Changes None { get; } = new Changes(Enumerable.Empty<(long, string, byte[]?)>());

        public long Size => all.Sum(change => (long)(change.Bytes?.Length ?? 0));

        public bool Has(string name) => all.Any(change => change.Name == name);

        public Changes With(string name, byte[]? bytes)
        {
            name = Store.WellFormed(name);
            return new Changes(all.Where(change => change.Name != name).Append((Session.NextSeq(), name, bytes)));
        }

        /// <summary>Leaves out those that a save, handed over at this sequence number, has made.</summary>
        public Changes Since(long seq) => new Changes(all.Where(change => change.Seq > seq));

        /// <summary>Returns the attachments of the next save: the playthrough's, those that go with every save, and then these.</summary>
        public Dictionary<string, byte[]> Apply(Playthrough playthrough, SaveOptions options)
        {
            var result = new Dictionary<string, byte[]>(playthrough.Attachments);
            foreach (var always in options.Attachments)
            {
                result[always.Key] = always.Value;
            }
            foreach (var (_, name, bytes) in all)
            {
                result.Remove(name);
                if (bytes != null)
                {
                    result.Add(name, bytes);
                }
            }
            return result;
        }
    }
}
