#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;

    /// <summary>
    /// A storage's files under the names that the store uses, with errors that name them. A save that a player has put in
    /// under another name appears under the one that its slot's file would have had.
    /// </summary>
    internal sealed class Folder
    {
        /// <summary>The saves that were named by hand as of the last listing, by the store's name for each. It is only replaced.</summary>
        private volatile Dictionary<string, (string File, string Slot)> byHand = new Dictionary<string, (string, string)>();

        public Folder(ISaveStorage storage, string? path) => (Storage, Location) = (storage, path);

        public ISaveStorage Storage { get; }

        /// <summary>Its path, if it is on a disk.</summary>
        public string? Location { get; }

        public HashSet<string> List()
        {
            var files = Try("list", "", () => new HashSet<string>(Storage.List()));
            var theirs = files.Where(IsNamedByHand).OrderBy(file => file, StringComparer.Ordinal).ToList();
            var found = new Dictionary<string, (string, string)>();
            files.ExceptWith(theirs);
            foreach (string file in theirs)
            {
                // Once it has been saved under its whole name, it stays with its backups.
                string start = Prefix.Of(file) + ".", stem = file.Substring(0, file.Length - ".sav".Length);
                bool isSettled = files.Any(own => !found.ContainsKey(own) && own.StartsWith(start, StringComparison.Ordinal));
                string slot = isSettled || files.Contains(Prefix.CurrentFile(stem)) ? file : stem;
                if (files.Add(Prefix.CurrentFile(slot)))
                {
                    found.Add(Prefix.CurrentFile(slot), (file, slot));
                }
            }
            byHand = found;
            return files;
        }

        /// <summary>Lists the slots that have any of these files.</summary>
        public IEnumerable<string> Slots(IEnumerable<string> files) => files.Select(Prefix.SlotOf).OfType<string>().Distinct().Select(FullName);

        /// <summary>Returns the name that a file has in the storage.</summary>
        public string RealName(string file) => byHand.TryGetValue(file, out var found) ? found.File : file;

        /// <summary>Says whether a disk that ignores case would take this name for that of a file named by hand.</summary>
        public bool IsLikeOneByHand(string file) => byHand.Values.Any(found => file.Equals(found.File, StringComparison.OrdinalIgnoreCase));

        public Stream? Open(string file)
        {
            string name = RealName(file);
            var opened = Try("open", file, () => Storage.Open(name));
            // The player may have added or removed a file since the last listing.
            if (opened == null && file.EndsWith(".sav", StringComparison.Ordinal) && List().Contains(file))
            {
                return Try("open", file, () => Storage.Open(RealName(file)));
            }
            return opened;
        }

        /// <summary>Opens a file that was just listed.</summary>
        public Stream OpenListed(string file) => Open(file) ?? throw new SaveException(SaveErrorKind.NotFound, $"{Describe(file)} is gone");

        /// <summary>Makes a call of the storage, and names the file if it fails. An empty name is the folder itself.</summary>
        public TResult Try<TResult>(string verb, string file, Func<TResult> call)
        {
            try
            {
                return call();
            }
            catch (Exception cause) when (cause is not SaveException)
            {
                throw new SaveException(SaveErrorKind.Io, $"cannot {verb} {Describe(file)}: {cause.Message}", inner: cause);
            }
        }

        public void Try(string verb, string file, Action call) => Try(verb, file, () =>
        {
            call();
            return true;
        });

        // A name that starts with a dot is some program's own, such as the `._` files of macOS.
        private static bool IsNamedByHand(string file) => file.EndsWith(".sav", StringComparison.OrdinalIgnoreCase) && file[0] != '.'
            && !(Prefix.SlotOf(file) is string slot && Prefix.CurrentFile(slot) == file);

        /// <summary>Looks up a slot's name, where the prefix of its files is too short to hold it.</summary>
        private string FullName(string slot)
        {
            if (Prefix.NameFile(slot) is not string file)
            {
                return slot;
            }
            if (byHand.TryGetValue(Prefix.CurrentFile(slot), out var found))
            {
                return found.Slot;
            }
            using var recorded = Open(file);
            string name = recorded is null or { Length: > 1 << 20 } ? slot : Try("read", file, () => new StreamReader(recorded).ReadToEnd());
            return Prefix.Of(name) == slot ? name : slot;
        }

        private string Describe(string file) =>
            Location != null ? Path.Combine(Location, RealName(file)) : file.Length == 0 ? "the store" : RealName(file);
    }
}
