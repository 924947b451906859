#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;

    /// <summary>
    /// A JSON header's <c>"mods"</c>, which spells out the data of each mod for people to edit. To this runtime a mod's data is
    /// an attachment like any other, but an edit of that text must not be lost.
    /// </summary>
    internal static class ModsJson
    {
        private const string Prefix = "savewright-mod/";

        /// <summary>Leaves out a mod whose save does not open.</summary>
        public static void Write(Body body, SaveLimits limits, JsonWriter writer)
        {
            var mods = body.SortedAttachments().Select(own => (Name: Utf8.Lossy(own.Key.Span), Save: own.Value)).Where(own => IsMod(own.Name)).ToList();
            if (mods.Count == 0) return;
            writer.Key("mods").Begin('{');
            foreach (var (name, save) in mods)
            {
                if (Open(save, limits) is var (_, transcoder, own)) transcoder.WriteJson(own.Payload, limits, writer.Key(name.Substring(Prefix.Length)));
            }
            writer.End('}');
        }

        public static bool IsMod(string attachment) => attachment.StartsWith(Prefix, StringComparison.Ordinal);

        /// <summary>Puts each mod's text into its attachment. A text with a fault becomes a JSON save, so that it fails only that mod's load.</summary>
        public static void Read(JsonReader reader, Dictionary<string, byte[]> attachments, SaveLimits limits)
        {
            reader.Begin('{');
            while (reader.NextKey() is { } name)
            {
                string text = reader.Verbatim();
                if (!attachments.TryGetValue(Prefix + name, out byte[]? save) || Open(save, limits) is not var (header, transcoder, body)) continue;
                try
                {
                    byte[] payload = transcoder.FromJson(text, limits);
                    var plain = new SaveOptions { Compression = SaveCompression.None, Limits = limits };
                    if (!payload.SequenceEqual(body.Payload)) attachments[Prefix + name] = BinaryFileWriter.Write(transcoder, header, body.With(payload), plain);
                }
                catch (SaveException)
                {
                    attachments[Prefix + name] = JsonFileWriter.Envelope(header, _ => { }, writer => writer.Word(text));
                }
            }
        }

        private static (SaveHeader, Transcoder, Body)? Open(byte[] save, SaveLimits limits)
        {
            try
            {
                // It is not compressed, so a file of many mods costs no more than its size.
                var file = new BinaryFile(new MemoryStream(save), new SaveLimits(save.Length, limits.Memory, limits.Depth), null);
                var (transcoder, body) = (new Transcoder(file.Schema()), file.Body());
                return (file.Header, transcoder, body.With(transcoder.Canonical(body.Payload, limits)));
            }
            catch (SaveException)
            {
                return null;
            }
        }
    }
}
