#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using Savewright.Internal;

    /// <summary>The form of a save file. Loading takes either.</summary>
    public enum SaveFormat
    {
        /// <summary>Small, fast and checksummed, and it describes itself.</summary>
        Binary,

        /// <summary>For people. It has no checksums and cannot be signed.</summary>
        Json,
    }

    /// <summary>How a binary save's entries are compressed. A block that does not shrink is stored as it is.</summary>
    public enum SaveCompression
    {
        /// <summary>The fastest to write, and best where the platform compresses saves itself.</summary>
        None,

        /// <summary>Fast, and read by every build.</summary>
        Lz4,
    }

    /// <summary>How to save and load.</summary>
    public sealed partial class SaveOptions
    {
        /// <summary>The form to write.</summary>
        public SaveFormat Format { get; set; }

        /// <summary>How a binary save is compressed.</summary>
        public SaveCompression Compression { get; set; } = SaveCompression.Lz4;

        /// <summary>How much a save may ask for, when it is written and when it is read.</summary>
        public SaveLimits Limits { get; set; } = SaveLimits.Default;

        /// <summary>
        /// Signs what is written with HMAC-SHA256, and refuses to load what this key did not sign. A key inside the game
        /// deters casual editing, and no more.
        /// </summary>
        public byte[]? Key { get; set; }

        /// <summary>Refuses a save whose generation is lower. Keep the number where the player cannot put it back, and sign the saves.</summary>
        public ulong MinGeneration { get; set; }

        /// <summary>Whether <see cref="SaveFile.ToBytes"/> writes new IDs and the time. Without them, equal values give equal files.</summary>
        public bool IsStamped { get; set; } = true;

        /// <summary>Values for migration hooks, which ask their context for one by its type.</summary>
        public List<object> Context { get; private set; } = new List<object>();

        /// <summary>Bytes to write beside the value, by name.</summary>
        public IDictionary<string, byte[]> Attachments { get; private set; } = new Dictionary<string, byte[]>();

        internal SaveOptions Clone()
        {
            var copy = (SaveOptions)MemberwiseClone();
            (copy.Context, copy.Attachments, copy.Key) = (new List<object>(Context), new Dictionary<string, byte[]>(Attachments), (byte[]?)Key?.Clone());
            return copy;
        }
    }
}
