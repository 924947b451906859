#nullable enable
namespace Savewright
{
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using Savewright.Internal;

    // Imports, copies, renames and deletes whole slots. A slot with earlier files and no current one loads the newest of
    // those, so its current file is the first to arrive and the last to go.
    public sealed partial class Store
    {
        /// <summary>Puts a file that loads, byte for byte, into a slot that does not exist.</summary>
        public void Import<T>(string name, byte[] file) where T : class, IRoot<T>, new()
        {
            var header = Options.Load<T>(new MemoryStream(file), keepsNewer: false).Header;
            Session.RaiseOrder(header);
            FolderEdit.Run(Folder, Session.Turn, edit =>
            {
                string target = Claim(edit, name, header);
                edit.Commit(edit.Stage(target, new MemoryStream(file)), target);
            });
        }

        /// <summary>Copies a slot's newest intact save to a slot that does not exist.</summary>
        public void Copy(string name, string newName) => FolderEdit.Run(Folder, Session.Turn, edit =>
        {
            var files = Existing(edit, name);
            string source = files.Find(file =>
            {
                using var opened = Folder.OpenListed(file);
                return Failures.OfFile(() => Options.Check(opened))?.Kind is not (SaveErrorKind.Corrupt or SaveErrorKind.NotASave);
            }) ?? files[0];
            string target = Claim(edit, newName, HeaderIn(source));
            edit.Commit(edit.StageCopy(target, source), target);
        });

        /// <summary>Gives a slot, with all that it keeps, a name that no slot has. A crash can leave the save under both names, but never under neither.</summary>
        public void Rename(string name, string newName) => FolderEdit.Run(Folder, Session.Turn, edit =>
        {
            var (newest, kept) = (Existing(edit, name)[0], KeptSave.Among(edit.Files, name));
            if (Prefix.Of(name) == Prefix.Of(newName))
            {
                return;
            }
            string target = Claim(edit, newName, HeaderIn(Prefix.CurrentFile(name)));
            if (newest == Prefix.CurrentFile(name))
            {
                edit.Link(newest, target);
            }
            kept.Reverse();
            kept.ForEach(old => edit.Refile(old, newName, old.Kind));
            FinishRemoval(edit, name, kept.Count > 0);
            Session.Rename(WellFormed(name), WellFormed(newName));
        });

        /// <summary>
        /// Deletes a slot with its backups, originals and superseded saves, whatever it holds. Files that were set aside stay. A
        /// ring's superseded saves stay until its last slot is deleted.
        /// </summary>
        public void Delete(string name) => FolderEdit.Run(Folder, Session.Turn, edit =>
        {
            Existing(edit, name);
            var heir = Ring.Of(name, this)?.Members(this, "").Find(member => member.Name != name && member.Header != null);
            var earlier = KeptSave.Among(edit.Files, name).Where(kept => kept.IsFallback).Reverse().ToList();
            foreach (var old in earlier)
            {
                if (heir != null && old.Kind == KeptKind.Superseded)
                {
                    edit.Reclassify(old, heir.Name, old.Kind);
                }
                else
                {
                    edit.Remove(old.FileName);
                }
            }
            FinishRemoval(edit, name, earlier.Count > 0);
        });

        private static List<string> Existing(FolderEdit edit, string name) => edit.Saves(name) is { Count: > 0 } files ? files : throw Failures.NoSave(name);

        private static void FinishRemoval(FolderEdit edit, string name, bool hadEarlierFiles)
        {
            if (hadEarlierFiles)
            {
                edit.SyncNames();
            }
            if (edit.Files.Contains(Prefix.CurrentFile(name)))
            {
                edit.Remove(Prefix.CurrentFile(name));
                edit.SyncNames();
            }
            edit.Discard(new[] { Prefix.NameFile(name) }.OfType<string>());
        }

        /// <summary>Prepares a slot that does not exist for this save, and returns the name of its current file.</summary>
        private string Claim(FolderEdit edit, string name, SaveHeader? save)
        {
            if (edit.Saves(name).Count > 0 || Folder.IsLikeOneByHand(Prefix.CurrentFile(name)))
            {
                throw new SaveException(SaveErrorKind.AlreadyExists, $"the slot \"{name}\" exists; delete it first");
            }
            edit.RecordName(name);
            Session.Moved[WellFormed(name)] = save;
            return Prefix.CurrentFile(name);
        }
    }
}
