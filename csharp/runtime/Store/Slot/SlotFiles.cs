#nullable enable
namespace Savewright.Internal
{
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;

    /// <summary>Reads the files of one slot, and judges whether they are intact. It knows nothing of the running game.</summary>
    internal sealed partial class SlotFiles<T> where T : class, IRoot<T>, new()
    {
        public SlotFiles(Store store, string name) => (Store, Name, CurrentFile) = (store, name, Prefix.CurrentFile(name));

        public Store Store { get; }

        public string Name { get; }

        public string CurrentFile { get; }

        /// <summary>The header of the current file when the handle last looked.</summary>
        public SaveHeader? Seen { get; set; }

        /// <summary>All that decides whether a file which has loaded will load again, besides its checksums and its key.</summary>
        private object WayOfLoading => (typeof(T), Store.Options.Limits);

        public List<KeptSave> Kept() => KeptSave.Among(Store.Folder.List(), Name);

        /// <summary>Returns the kept files that may stand in for the current one, newest first.</summary>
        public List<KeptSave> Fallbacks() => Kept().FindAll(kept => kept.IsFallback);

        public Loaded<T> Read(string file)
        {
            using var opened = Store.Folder.OpenListed(file);
            return Read(opened);
        }

        /// <summary>Loads the current file, or if that is damaged or gone, the newest earlier one that is intact.</summary>
        public Loaded<T> ReadCurrent()
        {
            SaveException? cause = null;
            SaveHeader? header = null;
            using (var file = Store.Folder.Open(CurrentFile))
            {
                Loaded<T>? loaded = null;
                if (file != null && (cause = Blame(Failures.OfFile(() => loaded = Read(file)))) == null)
                {
                    Seen = loaded!.Header;
                    return loaded;
                }
                header = file == null ? null : Store.HeaderOf(file);
            }
            if (cause != null && cause.Kind != SaveErrorKind.Corrupt)
            {
                throw cause;
            }
            var earlier = Fallbacks();
            cause ??= earlier.Count > 0 ? Failures.Missing() : throw Failures.NoSave(Name);
            foreach (var kept in earlier)
            {
                Loaded<T>? loaded = null;
                if (Failures.Of(() => loaded = Read(kept.FileName)) is not SaveException failure)
                {
                    Seen = header;
                    loaded!.FellBack(kept.FileName, cause.Message, cause);
                    return loaded;
                }
                if (!Failures.IsPassedOver(failure))
                {
                    throw Failures.Explained($"{cause.Message}; the earlier file {kept.FileName} does not load either", failure);
                }
            }
            Seen = header;
            throw cause;
        }

        /// <summary>Gives the playthrough that goes on from a load. The game may change the attachments that it gets.</summary>
        public Playthrough PlaythroughOf(Loaded<T> loaded, bool hasWarned) => new Playthrough(Session.NextSeq(), Name, loaded.Header,
            loaded.Attachments.ToDictionary(each => each.Key, each => (byte[])each.Value.Clone()),
            // Once a load has warned of a mend, later loads need not.
            loaded.Mends.Select(mend => hasWarned ? mend.Reported() : mend).ToList(), loaded.Newer);

        /// <summary>Tells the session that the game has been given this value, and returns its playthrough.</summary>
        public Playthrough Give(Loaded<T> loaded, AccessKind kind)
        {
            var playthrough = PlaythroughOf(loaded, hasWarned: true);
            Store.Session.RaiseOrder(loaded.Header);
            Store.Session.Log<T>().Add(new Access(kind, Session.NextSeq(), playthrough, kind == AccessKind.Load ? Seen : null));
            return playthrough;
        }

        /// <summary>Says why a file does not load, if it does not. Checksums suffice only for one that this process loaded or wrote.</summary>
        public SaveException? Verify(Stream file) => Failures.OfFile(() =>
        {
            if (Store.Session.IsVerified(Store.Options.ReadHeader(file), WayOfLoading)) Store.Options.CheckStillLoads<T>(file);
            else Read(file);
        });

        /// <summary>Works like the other, for a file that was just listed.</summary>
        public SaveException? Verify(string file)
        {
            using var opened = Store.Folder.OpenListed(file);
            return Verify(opened);
        }

        /// <summary>
        /// Turns <c>NotASave</c> into <c>Corrupt</c> where it means damage. A current file has been damaged if its slot has synced,
        /// or if its earlier files or the rest of its ring are ours.
        /// </summary>
        public SaveException? Blame(SaveException? failure) => failure?.Kind == SaveErrorKind.NotASave
            && (Fallbacks().Exists(kept => Store.HeaderIn(kept.FileName)?.Root == Root.Of<T>().Identity)
                || Ring.NamedLike(Name) is Ring ring && ring.Members(Store, Root.Of<T>().Identity).Exists(own => own.Rank != null && ring.IsShownBy(own.Header))
                || Store.Folder.List().Contains(Prefix.Of(Name) + ".synced"))
            ? Errors.Damaged("its file holds something other than a save") : failure;

        private Loaded<T> Read(Stream file)
        {
            var loaded = Store.Options.Load<T>(file, keepsNewer: true);
            MarkVerified(loaded.Header);
            return loaded;
        }

        private void MarkVerified(SaveHeader header)
        {
            // Saves with no IDs may share a header.
            if (header.Revision != System.Guid.Empty)
            {
                Store.Session.MarkVerified(header, WayOfLoading);
            }
        }
    }
}
