#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Text;

    /// <summary>The place of a walk. An exception leaves it where it was, so that only a failure pays for its text.</summary>
    internal sealed class PathStack
    {
        private Segment[] segments = new Segment[16];
        private int count;

        /// <summary>Enters a field or a variant.</summary>
        public void Push(string name) => Next().Name = name;

        /// <summary>Enters an element.</summary>
        public void Push(int index) => Next().Index = index;

        /// <summary>Enters the entry with this key.</summary>
        public void Push(RawValue key) => Next().Key = key;

        /// <summary>Enters the entry whose key prints like this.</summary>
        public void PushKey(string printed) => Next().PrintedKey = printed;

        public void Pop() => count--;

        public override string ToString()
        {
            var text = new StringBuilder();
            foreach (var segment in segments.AsSpan(0, count))
            {
                if (segment.Name != null) text.Append(text.Length == 0 ? "" : ".").Append(segment.Name);
                else if (segment.Key.Node != null) text.Append('[').Append(JsonPrinter.Brief(segment.Key)).Append(']');
                else if (segment.PrintedKey != null) text.Append('[').Append(segment.PrintedKey).Append(']');
                else text.Append('[').Append(segment.Index).Append(']');
            }
            return text.ToString();
        }

        private ref Segment Next()
        {
            if (count == segments.Length) Array.Resize(ref segments, 2 * count);
            segments[count] = default;
            return ref segments[count++];
        }

        private struct Segment
        {
            public string? Name, PrintedKey;
            public int Index;
            public RawValue Key;
        }
    }
}
