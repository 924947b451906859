#nullable enable
namespace Savewright.Internal
{
    using System.Collections.Generic;

    /// <summary>A save's mends as JSON: a key of a JSON save's header, and the contents of a binary save's entry.</summary>
    internal static class MendsJson
    {
        public static byte[] ToEntry(IEnumerable<SaveMend> mends)
        {
            var writer = new JsonWriter();
            Write(mends, writer);
            return Utf8.Encode(writer.ToString());
        }

        /// <summary>A reader may ignore this entry, so one that makes no sense does not stop a load.</summary>
        public static List<SaveMend> OfEntry(byte[] entry)
        {
            try
            {
                return Read(new JsonReader(Utf8.Lossy(entry)));
            }
            catch (SaveException)
            {
                return new List<SaveMend>();
            }
        }

        public static void Write(IEnumerable<SaveMend> mends, JsonWriter writer)
        {
            writer.Begin('[');
            foreach (var mend in mends)
            {
                writer.Item().Begin('{');
                writer.Key("path").String(mend.Path);
                writer.Key("original").Word(mend.Original);
                writer.Key("message").String(mend.Message);
                if (mend.IsReported) writer.Key("reported").Word("true");
                writer.End('}');
            }
            writer.End(']');
        }

        public static List<SaveMend> Read(JsonReader reader)
        {
            var mends = new List<SaveMend>();
            reader.Begin('[');
            while (reader.NextItem())
            {
                var (path, original, message, isReported) = ("", "null", "", false);
                foreach (string key in JsonFile.Members(reader))
                {
                    if (key == "path") path = reader.String();
                    else if (key == "original") original = reader.Verbatim();
                    else if (key == "message") message = reader.String();
                    else isReported |= reader.Verbatim() == "true" && key == "reported";
                }
                mends.Add(new SaveMend(path, original, message, isReported));
            }
            return mends;
        }
    }
}
