#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Threading.Tasks;
    using Savewright.Internal;

    // What a load menu shows, and what its "Continue" button loads.
    public sealed partial class Store
    {
        /// <summary>
        /// Lists every slot but those of other roots, latest first, even if the clock has gone back. Of each it reads only the
        /// header, the table, the summary and the thumbnail.
        /// </summary>
        public IReadOnlyList<SlotInfo<T>> List<T>() where T : class, IRoot<T>, new() => Listed()
            .Select(slot => Describe<T>(slot.Name, slot.Earlier)).OfType<SlotInfo<T>>()
            .OrderByDescending(info => MenuRank(info.Header)).ThenBy(info => info.Name, StringComparer.Ordinal).ToList();

        /// <summary>Does what <see cref="List{T}"/> does, on another thread.</summary>
        public Task<IReadOnlyList<SlotInfo<T>>> ListAsync<T>() where T : class, IRoot<T>, new() => Task.Run(List<T>);

        /// <summary>Lists the saves that made way for a new game, or for a game that went on from an earlier save, latest first.</summary>
        public IReadOnlyList<(KeptSave Kept, SlotInfo<T> Info)> ListSuperseded<T>() where T : class, IRoot<T>, new()
        {
            var all = new List<(KeptSave Kept, SlotInfo<T> Info)>();
            foreach (var (name, earlier) in Listed())
            {
                var newer = new HashSet<Guid> { Guid.Empty, HeaderIn(Prefix.CurrentFile(name))?.Playthrough ?? Guid.Empty };
                foreach (var kept in earlier.Where(kept => kept.Kind != KeptKind.Backup))
                {
                    // A game of another version that was replaced is kept as an original.
                    if (DescribeFile<T>(name, kept.FileName) is { Header: SaveHeader header } info && (newer.Add(header.Playthrough) || kept.Kind == KeptKind.Superseded))
                    {
                        all.Add((kept, info));
                    }
                }
            }
            return all.OrderByDescending(each => MenuRank(each.Info.Header)).ToList();
        }

        /// <summary>
        /// Loads the latest save, manual or not, with a handle that goes on with its game. If that save is damaged, and only then,
        /// it loads the one before, with a warning and <see cref="Loaded{T}.Fallback"/>.
        /// </summary>
        public (Slot<T> Slot, Loaded<T> Loaded) LoadLatest<T>() where T : class, IRoot<T>, new()
        {
            // The listing gives a damaged slot the place of its backup, but its own save came later.
            var slots = List<T>().Where(info => info.Error?.Kind != SaveErrorKind.NotASave)
                .Select(info => (info.Name, info.State == SlotState.FromBackup ? HeaderIn(Prefix.CurrentFile(info.Name)) : info.Header));
            var (files, loaded) = ReadLatest<T, (long, ulong)>(slots, header => MenuRank(header)!.Value, "the store holds no save");
            return (new Slot<T>(files, files.Give(loaded, AccessKind.Load)), loaded);
        }

        /// <summary>Does what <see cref="LoadLatest{T}"/> does, on another thread. Migration hooks run there too.</summary>
        public Task<(Slot<T> Slot, Loaded<T> Loaded)> LoadLatestAsync<T>() where T : class, IRoot<T>, new() => Task.Run(LoadLatest<T>);

        /// <summary>Reads the latest of these slots that loads. Each comes with the header of its current file, and a higher rank is later.</summary>
        internal (SlotFiles<T>, Loaded<T>) ReadLatest<T, TRank>(IEnumerable<(string Name, SaveHeader? Header)> slots, Func<SaveHeader, TRank> rank, string ifNone)
            where T : class, IRoot<T>, new()
            where TRank : struct, IComparable<TRank>
        {
            (SlotFiles<T>, Loaded<T> Loaded)? best = null;
            (string Slot, SaveException Cause)? damage = null;
            // A slot with no header may have been the latest, so the game must hear of it.
            foreach (var (name, header) in slots.OrderBy(slot => slot.Header != null).ThenByDescending(slot => slot.Header == null ? default : rank(slot.Header)))
            {
                var files = new SlotFiles<T>(this, name);
                Loaded<T>? loaded = null;
                if (Failures.OfFile(() => loaded = files.ReadCurrent()) is SaveException failure)
                {
                    if (failure.Kind is not (SaveErrorKind.NotFound or SaveErrorKind.WrongRoot))
                    {
                        var cause = header == null || failure.Kind == SaveErrorKind.Corrupt ? failure : throw failure;
                        damage ??= (name, cause);
                    }
                    continue;
                }
                best = best is { } other && rank(other.Loaded.Header).CompareTo(rank(loaded!.Header)) >= 0 ? best : (files, loaded!);
                if (loaded!.Fallback == null)
                {
                    if (damage is { } later)
                    {
                        loaded.FellBack(Folder.RealName(files.CurrentFile), $"the slot \"{later.Slot}\" cannot be loaded: {later.Cause.Message}", later.Cause);
                    }
                    break;
                }
                damage ??= (name, loaded.Fallback.Cause);
            }
            return best ?? throw damage?.Cause ?? new SaveException(SaveErrorKind.NotFound, ifNone);
        }

        private static (long, ulong)? MenuRank(SaveHeader? header) => header == null ? ((long, ulong)?)null : (new Lineage(header).Order, header.Generation);

        /// <summary>Lists the slots that have a current file or any that may stand in for it, with those.</summary>
        private IEnumerable<(string Name, List<KeptSave> Earlier)> Listed()
        {
            var files = Folder.List();
            var byPrefix = files.ToLookup(file => file.Split('.')[0]);
            return Folder.Slots(files).Select(name => (name, earlier: KeptSave.Among(byPrefix[Prefix.Of(name)], name).FindAll(kept => kept.IsFallback)))
                .Where(slot => slot.earlier.Count > 0 || files.Contains(Prefix.CurrentFile(slot.name)));
        }

        private SlotInfo<T>? Describe<T>(string name, List<KeptSave> earlier) where T : class, IRoot<T>, new()
        {
            string file = Prefix.CurrentFile(name);
            var info = DescribeFile<T>(name, file);
            if (info?.Error == null)
            {
                return info;
            }
            info.Error = Failures.Of(() => info.Error = new SlotFiles<T>(this, name).Blame(info.Error)) ?? info.Error;
            // Other programs call their files `.sav` too.
            if (info.Error.Kind == SaveErrorKind.NotASave && Folder.RealName(file) != file)
            {
                return null;
            }
            var backup = earlier.TakeWhile(_ => info.Error.Kind == SaveErrorKind.Corrupt).Select(kept => DescribeFile<T>(name, kept.FileName))
                .FirstOrDefault(other => other != null && (other.Error == null || !Failures.IsPassedOver(other.Error)));
            if (backup?.State != SlotState.Ready)
            {
                return info;
            }
            (backup.State, backup.Error, backup.Size) = (SlotState.FromBackup, info.Error, info.Size);
            return backup;
        }

        /// <summary>Describes one file of a slot, unless it is a save of another root.</summary>
        private SlotInfo<T>? DescribeFile<T>(string name, string file) where T : class, IRoot<T>, new()
        {
            var info = new SlotInfo<T>(name);
            info.Error = Failures.Of(() =>
            {
                using var opened = Folder.Open(file) ?? throw Failures.Missing();
                (info.Size, info.Header) = (opened.Length, HeaderOf(opened));
                var preview = Options.Preview<T>(opened);
                (info.Summary, info.Thumbnail) = (preview.Summary, preview.Thumbnail);
            });
            info.State = info.Error == null ? SlotState.Ready : SlotState.Unreadable;
            return info.Error?.Kind == SaveErrorKind.WrongRoot ? null : info;
        }
    }
}
