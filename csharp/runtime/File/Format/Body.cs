#nullable enable
namespace Savewright.Internal
{
    using System.Collections.Generic;

    /// <summary>What a file holds besides its header and its descriptor.</summary>
    internal sealed class Body
    {
        public readonly byte[] Payload;
        public readonly IReadOnlyDictionary<string, byte[]> Attachments;
        public readonly IReadOnlyList<SaveMend> Mends;

        public Body(byte[] payload, IReadOnlyDictionary<string, byte[]> attachments, IReadOnlyList<SaveMend> mends) =>
            (Payload, Attachments, Mends) = (payload, attachments, mends);

        public Body With(byte[] payload) => new(payload, Attachments, Mends);

        /// <summary>Lists the attachments in the byte order of their names.</summary>
        public SortedDictionary<Slice, byte[]> SortedAttachments()
        {
            var sorted = new SortedDictionary<Slice, byte[]>();
            foreach (var attachment in Attachments)
            {
                sorted[new Slice(Utf8.Encode(attachment.Key))] = attachment.Value ?? throw Errors.Invalid($"the attachment {JsonWriter.Quoted(attachment.Key)} is null");
            }
            return sorted;
        }
    }

    /// <summary>A binary or JSON save whose header has been read.</summary>
    internal interface IOpenedFile
    {
        SaveHeader Header { get; }

        /// <summary>Checks all of it that can be checked with no schema.</summary>
        void Check();
    }
}
