#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Linq;

    /// <summary>Writes a JSON save: <c>{"savewright": header, "data": payload}</c>.</summary>
    internal static class JsonFileWriter
    {
        /// <summary>The payload must be canonical.</summary>
        public static byte[] Write(Transcoder transcoder, SaveHeader header, Body body, SaveLimits limits)
        {
            byte[] Text(bool showsMods)
            {
                byte[] text = Envelope(header, writer => Entries(body, showsMods, limits, writer), writer => transcoder.WriteJson(body.Payload, limits, writer), "\n");
                FileLimits.CheckSize(text.Length, limits);
                return text;
            }

            try
            {
                return Text(showsMods: true);
            }
            catch (SaveException) when (body.Attachments.Keys.Any(ModsJson.IsMod))
            {
                // The mods' text is only a second spelling, so the save does without it where it is too long.
                return Text(showsMods: false);
            }
        }

        public static byte[] Envelope(SaveHeader header, Action<JsonWriter> entries, Action<JsonWriter> data, string end = "")
        {
            var writer = new JsonWriter();
            writer.Begin('{');
            writer.Key(JsonFile.HeaderKey).Begin('{');
            Header(header, writer);
            entries(writer);
            writer.End('}');
            data(writer.Key(JsonFile.DataKey));
            writer.End('}');
            writer.Word(end);
            return Utf8.Encode(writer.ToString());
        }

        /// <summary>Leaves out what a reader would assume anyway.</summary>
        private static void Header(SaveHeader header, JsonWriter writer)
        {
            writer.Key("root").String(header.Root);
            writer.Key("version").Integer(header.Version.Major);
            if (header.Version.Minor != 0) writer.Key("minor_version").Integer(header.Version.Minor);
            writer.Key("oldest_reader").Integer(header.OldestReader);
            writer.Key("created_with").Integer(header.CreatedWith.Major);
            if (header.CreatedWith.Minor != 0) writer.Key("created_with_minor").Integer(header.CreatedWith.Minor);
            if (header.Generation != 0) writer.Key("generation").Integer(header.Generation);
            if (header.Fingerprint != null) writer.Key("fingerprint").String($"{header.Fingerprint:x16}");
            if (header.Base != null) writer.Key("reader_fingerprint").String($"{header.Base:x16}");
            if (header.Playthrough != Guid.Empty) writer.Key("playthrough").String($"{header.Playthrough}");
            if (header.Revision != Guid.Empty) writer.Key("revision").String($"{header.Revision}");
            if (header.Parent != null) writer.Key("parent").String($"{header.Parent}");
            if (header.Seconds != 0 || header.Nanos != 0) writer.Key("saved_at").String(Moment.Print(header.Seconds, header.Nanos));
            if (header.Ancestry.Length > 0) writer.Key("ancestry").Base64(header.Ancestry);
            if (header.Lineage.Length > 0) writer.Key("lineage").Base64(header.Lineage);
        }

        private static void Entries(Body body, bool showsMods, SaveLimits limits, JsonWriter writer)
        {
            if (body.Attachments.Count > 0)
            {
                writer.Key("attachments").Begin('{');
                foreach (var attachment in body.SortedAttachments()) writer.Key(Utf8.Lossy(attachment.Key.Span)).Base64(attachment.Value);
                writer.End('}');
            }
            if (body.Mends.Count > 0) MendsJson.Write(body.Mends, writer.Key("mends"));
            if (showsMods) ModsJson.Write(body, limits, writer);
        }
    }
}
