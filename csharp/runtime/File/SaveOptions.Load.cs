#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using Savewright.Internal;

    // From a file to a value. A file is a stream that can seek, and only what is needed is read.
    public sealed partial class SaveOptions
    {
        internal SaveHeader ReadHeader(Stream file) => Open(file).Header;

        /// <summary>Checks a file of any root against its checksums, or as JSON.</summary>
        internal void Check(Stream file) => Open(file).Check();

        /// <summary>With <paramref name="keepsNewer"/>, the result has what a later version's save holds beyond the value.</summary>
        internal Loaded<T> Load<T>(Stream file, bool keepsNewer) where T : class, IRoot<T>, new() => Load(Root.Of<T>(), Open(file), keepsNewer);

        /// <summary>Checks a file that has the header of one that has loaded. If it has checksums, they suffice.</summary>
        internal void CheckStillLoads<T>(Stream file) where T : class, IRoot<T>, new()
        {
            var (root, opened) = (Root.Of<T>(), Open(file));
            // The least generation may have risen since.
            Compatibility.ReleaseFor(opened.Header, root, MinGeneration);
            if (opened is BinaryFile) opened.Check();
            else Load(root, opened, keepsNewer: true);
        }

        internal SavePreview<T> Preview<T>(Stream file) where T : class, IRoot<T>, new()
        {
            var (root, opened) = (Root.Of<T>(), Open(file));
            var (release, match) = Compatibility.ReleaseFor(opened.Header, root, MinGeneration);
            byte[]? payload, thumbnail;
            if (opened is BinaryFile binary && match == SchemaMatch.Same && release.Transcoder.Schema.Summary?.Id == root.SummaryId)
            {
                (payload, thumbnail) = binary.SummaryAndThumbnail();
            }
            else
            {
                var unpacked = Unpack(root, opened, keepsNewer: false);
                (payload, release) = (unpacked.Body.Payload, unpacked.Release);
                unpacked.Body.Attachments.TryGetValue(SaveFile.Thumbnail, out thumbnail);
            }
            if (root.SummaryId is not { } id) return new SavePreview<T>(opened.Header, null, thumbnail);
            try
            {
                var summary = Section(root, release, opened.Header, KeptRecord.WithId(new Slice(payload), id), id) ?? Load<T>(file, keepsNewer: false).Value;
                return new SavePreview<T>(opened.Header, summary, thumbnail);
            }
            catch (SaveException error) when (error.Kind == SaveErrorKind.Migration)
            {
                // The load itself may be given a context that the listing lacks.
                return new SavePreview<T>(opened.Header, null, thumbnail);
            }
        }

        /// <summary>Tells the two forms apart, and reads the header.</summary>
        internal IOpenedFile Open(Stream file)
        {
            if (BinaryHeader.IsBinary(file)) return new BinaryFile(file, Limits, Key);
            FileLimits.CheckSize(file.Size(), Limits);
            byte[] bytes = file.Part(0, file.Size());
            return Key == null ? new JsonFile(bytes, Limits) : throw (JsonFile.MentionsHeader(bytes) ? Signature.Missing() : JsonFile.NotASave());
        }

        private Loaded<T> Load<T>(Root<T> root, IOpenedFile opened, bool keepsNewer) where T : class
        {
            var ((body, release, match, newer), header) = (Unpack(root, opened, keepsNewer), opened.Header);
            var warnings = Compatibility.Warnings(header, match);
            var value = root.Load(body.Payload, release, Limits, warnings, header.CreatedWith, Context, isWhole: true);
            warnings.AddRange(SaveMend.Warnings(body.Mends));
            return new Loaded<T>(value, header, warnings, body, newer);
        }

        /// <summary>Gives a file's contents, with its payload in the form of one of this build's versions.</summary>
        private (Body Body, Release Release, SchemaMatch Match, NewerData? Newer) Unpack(Root root, IOpenedFile opened, bool keepsNewer)
        {
            var header = opened.Header;
            var (release, match) = Compatibility.ReleaseFor(header, root, MinGeneration);
            if (opened is JsonFile json)
            {
                var (read, unknown) = UnpackJson(json, release, match, keepsNewer);
                return (read, release, match, unknown);
            }
            var binary = (BinaryFile)opened;
            var body = binary.Body();
            if (match == SchemaMatch.Same) return (body, release, match, null);
            var theirs = new Transcoder(binary.Schema());
            if (match != SchemaMatch.Newer)
            {
                if (match == SchemaMatch.Hotfix) release = Compatibility.HomeOfHotfix(header, theirs.Schema, release, root);
                else Drafts.Check(header, theirs.Schema, release);
                return (body.With(Adapter.Adapt(body.Payload, theirs, release, Limits)), release, match, null);
            }
            Compatibility.CheckAdditive(release.Transcoder.Schema, theirs.Schema, header);
            if (!keepsNewer) return (body.With(release.Transcoder.Canonical(NewerData.Explicit(theirs, body.Payload, Limits), Limits)), release, match, null);
            var (known, newer) = NewerData.Split(header, SaveFormat.Binary, theirs, release.Transcoder, body.Payload, Limits);
            return (body.With(known), release, match, newer);
        }

        private (Body, NewerData?) UnpackJson(JsonFile file, Release release, SchemaMatch match, bool keepsNewer)
        {
            var (header, ours, isNewer) = (file.Header, release.Transcoder, match == SchemaMatch.Newer);
            if (isNewer && Compatibility.MayLackHotfix(header, release)) throw Compatibility.TooNew(header, release);
            Body Read(Transcoder transcoder, bool skipsUnknown)
            {
                try
                {
                    return file.Body(data => transcoder.ReadJson(data, Limits, skipsUnknown));
                }
                catch (SaveException error) when (error.Kind == SaveErrorKind.Invalid && match != SchemaMatch.Same)
                {
                    throw Compatibility.BlameSchema(error, header, release, match);
                }
            }

            var body = Read(ours, isNewer);
            if (match == SchemaMatch.OtherDraft) Drafts.Check(header, null, release);
            if (!isNewer || !keepsNewer) return (body, null);
            // Reading again, with spare fields, keeps the members that this build lacks.
            var spacious = new Transcoder(Identities.WithSpareFields(ours.Schema));
            return (body, NewerData.Split(header, SaveFormat.Json, spacious, ours, Read(spacious, false).Payload, Limits).Newer);
        }

        /// <summary>Returns a value in which one section is as a load would give it, or null if that takes the other sections too.</summary>
        private T? Section<T>(Root<T> root, Release release, SaveHeader header, Slice records, int id) where T : class
        {
            // A step can take a ref's target away, and the load then empties the ref.
            var today = root.Current.Transcoder.Schema;
            if (release != root.Current && (release.EntangledSections.Contains(id) || today.Reach(today.Summary!.Type).Any(type => type.Kind == TypeKind.Ref)))
            {
                return null;
            }
            try
            {
                return root.Load(records.Span.ToArray(), release, Limits, new List<SaveWarning>(), header.CreatedWith, Context, isWhole: false);
            }
            catch (SaveException)
            {
                // A hook may refuse the defaults that stand in for the other sections.
                return null;
            }
        }
    }
}
