#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    // Which earlier saves a slot lets go of. Only a descendant that loads may displace a save.
    internal sealed partial class SlotFiles<T>
    {
        /// <summary>Besides the one being played, this many playthroughs keep superseded saves.</summary>
        private const int Playthroughs = 8;

        /// <summary>Each keeps this many of its latest, and the one with the most play.</summary>
        private const int Latest = 3;

        /// <summary>Of all playthroughs, however old, this many with the most play keep one save.</summary>
        private const int Longest = 3;

        /// <summary>Picks out the superseded saves that there is no room for. The list has the newest first.</summary>
        private static List<(KeptSave Kept, SaveHeader Header)> BeyondTheBound(List<(KeptSave Kept, SaveHeader Header)> saves, Guid playing)
        {
            IEnumerable<int> ByPlay(IEnumerable<int> some) => some.OrderByDescending(i => new Lineage(saves[i].Header).Point.Depth).ThenBy(i => i);
            // A save with no ID is a playthrough of its own.
            var games = Enumerable.Range(0, saves.Count)
                .GroupBy(i => saves[i].Header.Playthrough == Guid.Empty ? Guid.NewGuid() : saves[i].Header.Playthrough).ToList();
            var recent = games.Where(game => game.Key != playing).Take(Playthroughs).Concat(games.Where(game => game.Key == playing));
            var stay = ByPlay(games.Select(game => ByPlay(game).First())).Take(Longest)
                .Concat(recent.SelectMany(game => game.Take(Latest).Append(ByPlay(game).First()))).ToList();
            return saves.Where((_, i) => !stay.Contains(i)).ToList();
        }

        /// <summary>Runs once the new save is on disk. The family is the slots of its ring, this one first.</summary>
        private void Rotate(FolderEdit edit, string[] family, SaveHeader saved)
        {
            var (newer, backups, hasSuperseded) = (family.Skip(1).Select(Prefix.CurrentFile).ToList(), 0, false);
            foreach (var old in KeptSave.Among(Store.Folder.List(), family).Where(kept => kept.IsFallback))
            {
                string file = old.FileName;
                if (old.Kind == KeptKind.Backup && old.Slot == Name)
                {
                    bool isDisplaced = Store.HeaderIn(file) is SaveHeader header && (Lineage.Descends(saved, header)
                        || newer.Exists(other => Store.HeaderIn(other) is SaveHeader later && Lineage.Descends(later, header) && Verify(other) == null));
                    if (!isDisplaced || ++backups > Store.Backups)
                    {
                        if (!LoadsOrIsSetAside(edit, old))
                        {
                            continue;
                        }
                        if (isDisplaced)
                        {
                            edit.Remove(file);
                            continue;
                        }
                        (file, hasSuperseded) = (edit.Reclassify(old, Name, KeptKind.Superseded), true);
                    }
                }
                newer.Add(file);
            }
            if (hasSuperseded)
            {
                TrimSuperseded(edit, family, saved.Playthrough);
            }
        }

        private void TrimSuperseded(FolderEdit edit, string[] family, Guid playing)
        {
            var saves = (
                from kept in KeptSave.Among(Store.Folder.List(), family)
                let header = kept.Kind == KeptKind.Superseded ? Store.HeaderIn(kept.FileName) : null
                where header != null
                select (Kept: kept, Header: header)).ToList();
            var losing = BeyondTheBound(saves, playing).ConvertAll(save => save.Header.Playthrough);
            // A file that does not load must neither be removed, nor take the place of one that does.
            saves.RemoveAll(save => losing.Contains(save.Header.Playthrough) && !LoadsOrIsSetAside(edit, save.Kept));
            BeyondTheBound(saves, playing).ForEach(save => edit.Remove(save.Kept.FileName));
        }

        /// <summary>Says whether a kept file loads. If not it is set aside, unless it is only too new: another build has a use for that.</summary>
        private bool LoadsOrIsSetAside(FolderEdit edit, KeptSave kept)
        {
            var failure = Verify(kept.FileName);
            if (failure != null && failure.Kind != SaveErrorKind.TooNew)
            {
                edit.Refile(kept, kept.Slot, KeptKind.SetAside);
            }
            return failure == null;
        }
    }
}
