#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using System.Text;
    using Savewright.Internal;

    /// <summary>A folder of named slots that survive crashes, full disks and other builds. Any number of threads and processes may use it.</summary>
    public sealed partial class Store
    {
        /// <summary>Makes a store on any storage. Make it once: it remembers what has been loaded and saved.</summary>
        public Store(ISaveStorage storage, SaveOptions? options = null) : this(new Folder(storage, null), new Session(), options)
        {
        }

        private Store(Folder folder, Session session, SaveOptions? options) =>
            (Folder, Session, Options) = (folder, session, options?.Clone() ?? new SaveOptions());

        /// <summary>The full path of its folder, if it was opened on one.</summary>
        public string? Location => Folder.Location;

        internal Folder Folder { get; }

        internal Session Session { get; }

        internal SaveOptions Options { get; private set; }

        internal int Backups { get; private set; } = 2;

        internal bool IsStrict { get; private set; }

        internal Func<DateTime> Clock { get; set; } = () => DateTime.UtcNow;

        /// <summary>Opens the store in this folder, which is made at the first save. The options are copied.</summary>
        public static Store Open(string folder, SaveOptions? options = null)
        {
            // It would pass for a relative path, and the saves would lie wherever the game was started.
            if (folder.IndexOf("://", StringComparison.Ordinal) > 1 && !Path.IsPathRooted(folder))
            {
                throw new SaveException(SaveErrorKind.Io, $"cannot keep saves in {folder}: it is not a path; in Godot, pass it through `ProjectSettings.GlobalizePath`");
            }
            // The game may change its current folder later. The dot takes a separator off the end.
            string path = Path.GetFullPath(Path.Combine(folder, "."));
            return File.Exists(path)
                ? throw new SaveException(SaveErrorKind.Io, $"cannot keep saves in {path}: it is not a folder")
                : new Store(new Folder(new DiskStorage(path, SystemCalls.Own), path), Session.Of(path), options);
        }

        /// <summary>
        /// Opens the store in <c>studio/title/saves</c> under <c>%APPDATA%</c>, <c>~/Library/Application Support</c> or
        /// <c>$XDG_DATA_HOME</c>. On anything but a desktop it throws: pass the engine's folder to <see cref="Open"/>.
        /// </summary>
        public static Store ForGame(string studio, string title, SaveOptions? options = null) => Open(DataFolder.OfGame(studio, title), options);

        /// <summary>Returns a store whose slots keep this many earlier saves. The default is 2.</summary>
        public Store WithBackups(int backups) => With(copy => copy.Backups = Math.Max(0, backups));

        /// <summary>Returns a store in which a value that breaks the schema fails its save, and is not mended. Use it in a game's tests.</summary>
        public Store Strict() => With(copy => copy.IsStrict = true);

        /// <summary>Opens a handle on the slot with this name, which may be any text, and may not exist yet.</summary>
        public Slot<T> Slot<T>(string name) where T : class, IRoot<T>, new() => new Slot<T>(FilesOf<T>(name));

        /// <summary>Starts an autosave in this store. It touches no file until it saves or loads.</summary>
        public Autosave<T> Autosave<T>(AutosaveOptions? options = null) where T : class, IRoot<T>, new() =>
            new Autosave<T>(this, options, null, Changes.None);

        /// <summary>Gives a name as files hold it, which is without half a surrogate pair.</summary>
        internal static string WellFormed(string name) => Encoding.UTF8.GetString(Encoding.UTF8.GetBytes(name));

        /// <summary>Looks at a slot.</summary>
        internal SlotFiles<T> FilesOf<T>(string name) where T : class, IRoot<T>, new() =>
            new SlotFiles<T>(this, WellFormed(name)) { Seen = HeaderIn(Prefix.CurrentFile(name)) };

        /// <summary>Returns a copy that ignores the least generation, for files that are older by design.</summary>
        internal Store AnyGeneration() => With(copy => (copy.Options = Options.Clone()).MinGeneration = 0);

        /// <summary>Reads a file's header, or gives null if it has none that can be read.</summary>
        internal SaveHeader? HeaderOf(Stream file)
        {
            SaveHeader? header = null;
            Failures.OfFile(() => header = Options.ReadHeader(file));
            return header;
        }

        /// <summary>Reads the header of the file with this name, or gives null if there is no such file either.</summary>
        internal SaveHeader? HeaderIn(string file)
        {
            using var opened = Folder.Open(file);
            return opened == null ? null : HeaderOf(opened);
        }

        /// <summary>Reads the header of each slot. One that cannot be read is listed last, and so matters to no order.</summary>
        internal IEnumerable<SaveHeader?> CurrentHeaders() =>
            Folder.List().Where(file => file.EndsWith(".sav", StringComparison.Ordinal)).Select(file =>
            {
                SaveHeader? header = null;
                Failures.Of(() => header = HeaderIn(file));
                return header;
            });

        private Store With(Action<Store> change)
        {
            var copy = (Store)MemberwiseClone();
            change(copy);
            return copy;
        }
    }
}
