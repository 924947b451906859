#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using Savewright.Internal;

    // From a value to a file.
    public sealed partial class SaveOptions
    {
        /// <summary>Returns the canonical payload. With <paramref name="mends"/>, an invalid value becomes the nearest valid one.</summary>
        internal byte[] EncodeOrMend<T>(T value, List<SaveWarning> warnings, List<SaveMend>? mends) where T : class, IRoot<T>, new()
        {
            var (root, written) = (Root.Of<T>(), new ByteBuffer());
            if (root.Codec.Write(value, written, Limits, true, mends == null ? null : warnings)) return written.ToArray();
            var transcoder = root.Current.Transcoder;
            try
            {
                return transcoder.Canonical(written.Span, Limits, warnings, TranscodeMode.Written);
            }
            catch (SaveException error) when (mends != null && error.Kind != SaveErrorKind.Limit)
            {
                return transcoder.Canonical(Mender.Mend(transcoder.Value(written.ToArray()), mends).Span, Limits, warnings, TranscodeMode.Written);
            }
        }

        /// <summary>Makes a file of a payload of the current version, or with <paramref name="newer"/> of that version.</summary>
        internal (byte[] File, SaveHeader Header) Assemble<T>(Body body, SaveHeader stamp, NewerData? newer) where T : class, IRoot<T>, new()
        {
            var (root, header) = (Root.Of<T>(), stamp.Clone());
            var current = root.Current;
            (header.Root, header.Generation) = (root.Identity, Math.Max(header.Generation, MinGeneration));
            header.CreatedWith = header.CreatedWith.Major == 0 ? current.Version : header.CreatedWith;
            // A reader that goes by the number alone must not take 4.1 for 4.
            uint oldest = Math.Min(current.OldestReader.Major + Math.Min(current.OldestReader.Minor, 1), current.Version.Major);
            (header.Version, header.OldestReader, header.Fingerprint, header.Base) = newer?.Header is { } later
                ? (later.Version, later.OldestReader, later.Fingerprint, later.Base)
                : (current.Version, oldest, current.Fingerprint, current.Base == current.Fingerprint ? null : current.Base);
            var transcoder = newer?.Transcoder ?? current.Transcoder;
            if ((newer?.Format ?? Format) == SaveFormat.Binary) return (BinaryFileWriter.Write(transcoder, header, body, this), header);
            if (Key != null) throw Errors.Invalid("a JSON save cannot be signed; write it with no key, or as binary");
            return (JsonFileWriter.Write(transcoder, header, body, Limits), header);
        }
    }
}
