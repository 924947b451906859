#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Text;
    using static Savewright.Internal.Errors;

    /// <summary>A JSON save that has been read up to the end of its header, which says which schema its data has.</summary>
    internal sealed class JsonFile : IOpenedFile
    {
        public const string HeaderKey = "savewright", DataKey = "data";

        private static readonly string[] HeaderKeys =
        {
            "root", "version", "minor_version", "oldest_reader", "created_with", "created_with_minor", "generation", "fingerprint",
            "reader_fingerprint", "playthrough", "revision", "parent", "saved_at", "ancestry", "lineage", "attachments", "mends", "entries",
        };

        private readonly string text;
        private readonly SaveLimits limits;
        private readonly Dictionary<string, byte[]> attachments = new();
        private List<SaveMend> mends = new();
        private JsonReader? mods;

        public JsonFile(byte[] bytes, SaveLimits limits)
        {
            this.limits = limits;
            JsonReader reader;
            try
            {
                reader = new JsonReader(text = Decode(bytes));
                reader.Begin('{');
                // Tools that sort keys put the data first.
                while ((reader.NextKey() ?? throw NotASave()) != HeaderKey) reader.Skip();
            }
            catch (SaveException error) when (error.Kind != SaveErrorKind.Corrupt || !MentionsHeader(bytes))
            {
                throw NotASave();
            }
            ReadHeader(reader);
        }

        public SaveHeader Header { get; } = new();

        /// <summary>Tells a broken JSON save from a file that never was one, in UTF-8 and UTF-16 alike.</summary>
        public static bool MentionsHeader(byte[] bytes) =>
            bytes.Take(4096).Where(next => next != 0).ToArray().AsSpan().IndexOf(Utf8.Encode($"\"{HeaderKey}\"")) >= 0;

        public static SaveException NotASave() => new(
            SaveErrorKind.NotASave,
            "this is neither a binary save nor a JSON one, which looks like {\"savewright\": {\"root\": \"Game\", \"version\": 1}, \"data\": {}}");

        /// <summary>Lists an object's keys. The caller reads each value.</summary>
        public static IEnumerable<string> Members(JsonReader reader)
        {
            var seen = new HashSet<string>();
            reader.Begin('{');
            while (reader.NextKey() is { } key) yield return seen.Add(key) ? key : throw Twice(reader, key);
        }

        public void Check() => Body(data =>
        {
            data.Skip();
            return Array.Empty<byte>();
        });

        /// <summary>Reads the whole text, and its data with this function.</summary>
        public Body Body(Func<JsonReader, byte[]> readData)
        {
            var (reader, hasHeader) = (new JsonReader(text), false);
            byte[]? payload = null;
            reader.Begin('{');
            while (reader.NextKey() is { } key)
            {
                if (key == DataKey ? payload != null : key == HeaderKey && hasHeader) throw Twice(reader, key);
                // The player's data must not pass for a note.
                if (key is "attachments" or "entries") throw reader.Here(Invalid($"\"{key}\" is part of the header; move it inside \"{HeaderKey}\""));
                if (key == DataKey) payload = readData(reader);
                else SkipUnknown(reader, key, hasHeader ? new[] { DataKey } : Array.Empty<string>());
                hasHeader |= key == HeaderKey;
            }
            reader.Finish();
            if (mods != null) ModsJson.Read(mods, attachments, limits);
            mods = null;
            return new Body(payload ?? throw Invalid("the save has no \"data\""), attachments, mends);
        }

        /// <summary>Reads UTF-8 or UTF-16, with or without a byte order mark.</summary>
        private static string Decode(byte[] bytes)
        {
            // With no mark, UTF-16 shows in the zero half of the first character. UTF-32's mark starts as UTF-16's does.
            var (name, encoding) = (bytes.ElementAtOrDefault(0), bytes.ElementAtOrDefault(1)) switch
            {
                (0xff, 0xfe) when bytes.Length >= 4 && (bytes[2] | bytes[3]) == 0 => ("UTF-8", Encoding.UTF8),
                (0xff, 0xfe) or ( > 0 and < 0x80, 0) => ("UTF-16LE", Encoding.Unicode),
                (0xfe, 0xff) or (0, > 0 and < 0x80) => ("UTF-16BE", Encoding.BigEndianUnicode),
                _ => ("UTF-8", Encoding.UTF8),
            };
            string text = encoding.GetString(bytes);
            // A replacement character is an error unless the file itself holds it.
            for (int at = text.IndexOf('\ufffd'), from = 0, offset = 0; at >= 0; from = at, at = text.IndexOf('\ufffd', at + 1))
            {
                offset += encoding.GetByteCount(text.AsSpan(from, at - from));
                if (bytes.AsSpan(offset).StartsWith(encoding.GetBytes("\ufffd"))) continue;
                var error = new SaveException(SaveErrorKind.Corrupt, $"the text is not valid {name}; save it as UTF-8");
                throw new JsonReader(text).Place(error, at - (text[0] == '\ufeff' ? 1 : 0));
            }
            return text;
        }

        private static SaveException Twice(JsonReader reader, string key) => reader.Here(Invalid($"{JsonWriter.Quoted(key)} is written twice"));

        /// <summary>An unknown key is a later format's or a person's note, unless it is a slip of the finger.</summary>
        private static void SkipUnknown(JsonReader reader, string key, string[] known)
        {
            if (Array.Find(known, name => Spelling.Slips(key, name) <= 1) is { } meant)
            {
                throw reader.Here(Invalid($"there is no key {JsonWriter.Quoted(key)}; did you mean \"{meant}\"?"));
            }
            reader.Skip();
        }

        private static ulong Fingerprint(string digits) => ulong.TryParse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out ulong own)
            ? own
            : throw new FormatException("a fingerprint has 16 hexadecimal digits");

        /// <summary>Entries of other kinds are a later format's, and a new save drops them.</summary>
        private static void CheckEntries(JsonReader reader)
        {
            reader.Begin('[');
            while (reader.NextItem())
            {
                var entry = new Block();
                foreach (string key in Members(reader))
                {
                    if (key == "kind") entry.Kind = (EntryKind)reader.Unsigned(ushort.MaxValue);
                    else reader.Skip();
                }
                if (entry.Kind is EntryKind.Critical or > EntryKind.Layers) throw FileLimits.Unknown($"{entry}");
                if (entry.Kind is EntryKind.Descriptor or EntryKind.Attachment or > EntryKind.Critical) throw reader.Here(Invalid($"{entry} cannot stand here"));
            }
        }

        private void ReadHeader(JsonReader reader)
        {
            uint version = 0, minor = 0, firstMinor = 0;
            uint? oldestReader = null, first = null;
            uint Number() => (uint)reader.Unsigned(uint.MaxValue);
            foreach (string key in Members(reader))
            {
                if (reader.Null()) continue;
                switch (key)
                {
                    case "container":
                        if (reader.Unsigned(ulong.MaxValue) is var container && container > 1) throw FileLimits.Unknown($"container version {container}");
                        break;
                    case "root": Header.Root = reader.String(); break;
                    case "version": version = Number(); break;
                    case "minor_version": minor = Number(); break;
                    case "oldest_reader": oldestReader = Number(); break;
                    case "created_with": first = Number(); break;
                    case "created_with_minor": firstMinor = Number(); break;
                    case "generation": Header.Generation = reader.Unsigned(ulong.MaxValue); break;
                    case "fingerprint": Header.Fingerprint = reader.Parsed(Fingerprint); break;
                    case "reader_fingerprint": Header.Base = reader.Parsed(Fingerprint); break;
                    case "playthrough": Header.Playthrough = reader.Parsed(Uuids.Parse); break;
                    case "revision": Header.Revision = reader.Parsed(Uuids.Parse); break;
                    case "parent": Header.Parent = reader.Parsed(Uuids.Parse) is var parent && parent != Guid.Empty ? parent : null; break;
                    case "saved_at": (Header.Seconds, Header.Nanos) = reader.Parsed(Moment.Parse); break;
                    case "ancestry":
                        if (!SaveHeader.IsAncestry(Header.Ancestry = reader.Base64())) throw reader.Here(Invalid("\"ancestry\" is broken; restore it, or remove it"));
                        break;
                    case "lineage": Header.Lineage = reader.Base64(); break;
                    case "attachments":
                        foreach (string name in Members(reader)) attachments[name] = reader.Base64();
                        break;
                    case "mends": mends = MendsJson.Read(reader); break;
                    case "mods":
                        mods = reader.Peek() == '{' ? reader.Clone() : null;
                        reader.Skip();
                        break;
                    case "entries": CheckEntries(reader); break;
                    default: SkipUnknown(reader, key, HeaderKeys); break;
                }
            }
            (Header.Version, Header.OldestReader) = (new SaveVersion(version, minor), oldestReader ?? version);
            Header.CreatedWith = first == null ? Header.Version : new SaveVersion(first.Value, firstMinor);
            string? fault = Header.Root.Length == 0 ? "the header needs a \"root\""
                : version == 0 ? "the header needs a \"version\", which counts from 1"
                : Header.OldestReader < 1 || Header.OldestReader > version ? "\"oldest_reader\" must lie between 1 and \"version\""
                : null;
            if (fault != null) throw reader.Here(Invalid(fault));
        }
    }
}
