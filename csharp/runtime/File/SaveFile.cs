#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using Savewright.Internal;

    /// <summary>Turns a value into a whole file and back. It does no I/O: to keep saves on a disk, use the store.</summary>
    public static class SaveFile
    {
        /// <summary>The attachment that previews and listings read along with the summary.</summary>
        public const string Thumbnail = "thumbnail";

        /// <summary>Writes a whole save. It fails where a load would: on a broken constraint, a repeated key or a limit.</summary>
        /// <param name="value">What to save.</param>
        /// <param name="options">By default, binary with LZ4.</param>
        /// <param name="warnings">Receives a warning for each ref to nothing.</param>
        public static byte[] ToBytes<T>(T value, SaveOptions? options = null, List<SaveWarning>? warnings = null) where T : class, IRoot<T>, new()
        {
            options ??= new SaveOptions();
            byte[] payload = options.EncodeOrMend(value, warnings ?? new List<SaveWarning>(), null);
            var body = new Body(payload, new Dictionary<string, byte[]>(options.Attachments), Array.Empty<SaveMend>());
            return options.Assemble<T>(body, options.IsStamped ? SaveHeader.First() : new SaveHeader(), null).File;
        }

        /// <summary>Loads a binary or JSON save of any released version, and migrates it.</summary>
        public static Loaded<T> FromBytes<T>(byte[] file, SaveOptions? options = null) where T : class, IRoot<T>, new() =>
            (options ?? new SaveOptions()).Load<T>(new MemoryStream(file), keepsNewer: false);

        /// <summary>Reads the header of a save of any root and version.</summary>
        public static SaveHeader ReadHeader(byte[] file, SaveOptions? options = null) => (options ?? new SaveOptions()).ReadHeader(new MemoryStream(file));

        /// <summary>Reads a save's header, summary and thumbnail. The rest of a binary save is read only if the summary depends on it.</summary>
        public static SavePreview<T> Preview<T>(byte[] file, SaveOptions? options = null) where T : class, IRoot<T>, new() =>
            (options ?? new SaveOptions()).Preview<T>(new MemoryStream(file));
    }
}
