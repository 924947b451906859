#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.IO;

    /// <summary>Reads the parts of a file, whose places come from the file and may be wrong.</summary>
    internal static class Streams
    {
        public static long Size(this Stream file)
        {
            try
            {
                return file.Length;
            }
            catch (IOException cause)
            {
                throw Unreadable(cause);
            }
        }

        public static byte[] Part(this Stream file, long offset, long length)
        {
            long size = file.Size();
            if (offset + length > size) throw CutShort(size);
            var part = new byte[length];
            try
            {
                file.Position = offset;
                for (int done = 0, more; done < part.Length; done += more)
                {
                    if ((more = file.Read(part, done, part.Length - done)) == 0) throw new EndOfStreamException();
                }
                return part;
            }
            catch (IOException cause)
            {
                throw Unreadable(cause);
            }
        }

        /// <summary>Reads an offset or a length. One that no file has stays small enough to add up.</summary>
        public static long ReadSize(this BinaryReader reader) => (long)Math.Min(reader.ReadUInt64(), 1UL << 36);

        public static SaveException CutShort(long size) => Errors.Damaged($"it is cut short after {size} bytes");

        private static SaveException Unreadable(IOException cause) => new(SaveErrorKind.Io, "the save cannot be read: " + cause.Message, "", cause);
    }
}
