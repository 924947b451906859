#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using static Savewright.Internal.Errors;

    // `@key`s, which must be unique, and refs, which should name one.
    internal sealed partial class CanonicalWalk
    {
        /// <summary>Past this many, refs to nothing are only counted.</summary>
        private const int MaxWarnings = 1000;

        /// <summary>Every key and ref of the first walk. One in a value that a later one replaced has no type.</summary>
        private readonly List<(string? Type, Slice Key, bool IsRef)> mentions = new();

        /// <summary>What the second walk is to make of each mention.</summary>
        private Verdict[]? verdicts;
        private int mentionCount, danglingCount;
        private string firstUse = "";

        /// <summary>Inside a ref, whose parts count as neither keys nor refs.</summary>
        private bool isInRef;

        /// <summary>Inside a <c>@key</c> or a map's key, where a ref that became none could collide with another.</summary>
        private bool isInKey;

        private enum Verdict : byte { Fine, FirstUse, Repeat, Dangling }

        /// <summary>Returns bytes that are equal for a key and a ref to it.</summary>
        private static Slice IdentityOf(RawValue value)
        {
            // A zero is left out of a key, and not of an element.
            if (value.Node.Kind == NodeKind.Number && value.Raw == 0) return default;
            if (!value.Node.IsRepeated) return value.Bytes.Copy();
            var untagged = new ByteBuffer();
            for (var rest = value.Bytes; KeptRecord.Take(ref rest, out var record);) untagged.Sized(record.Value.Span);
            return untagged.Since(0).Copy();
        }

        /// <summary>Finds a verdict for each mention, and says whether any needs a second walk.</summary>
        private bool Judge()
        {
            (verdicts, mentionCount) = (new Verdict[mentions.Count], 0);
            var keys = new Dictionary<Slice, int>();
            var byType = new Dictionary<string, Dictionary<Slice, int>>();
            for (int index = 0; index < mentions.Count; index++)
            {
                if (mentions[index] is not ({ } type, var key, false)) continue;
                if (!byType.TryGetValue(type, out keys)) byType[type] = keys = new();
                if (keys.TryAdd(key, index)) continue;
                (verdicts[keys[key]], verdicts[index]) = (Verdict.FirstUse, Verdict.Repeat);
                return true;
            }
            for (int index = 0; index < mentions.Count; index++)
            {
                if (mentions[index] is not ({ } type, var key, true)) continue;
                if (!byType.TryGetValue(type, out keys) || !keys.ContainsKey(key)) verdicts[index] = Verdict.Dangling;
            }
            return Array.Exists(verdicts, verdict => verdict != Verdict.Fine);
        }

        private void Report()
        {
            if (danglingCount > MaxWarnings) Warn("", $"{danglingCount - MaxWarnings} more refs point to nothing");
        }

        private void Warn(string place, string message) => dangling?.Add(new SaveWarning(SaveWarningKind.DanglingRef, place, message));

        /// <summary>Writes a <c>@key</c> field or a map's key.</summary>
        private void Key(Node message, FieldSpec spec, Source source)
        {
            var (start, outer) = (output.Length, isInKey);
            isInKey = true;
            Field(spec.Node, spec.Id, source, spec.OmitsZero);
            isInKey = outer;
            if (message.Key == null) return;
            var key = Written(spec.Node, start);
            var verdict = Mention(message.Name, key, isRef: false);
            if (verdict == Verdict.FirstUse) firstUse = path.ToString();
            if (verdict == Verdict.Repeat) throw Invalid($"another `{message.Name}` has the @key {JsonPrinter.Brief(key)}, at {firstUse}");
        }

        /// <summary>Notes a ref, and says whether it dangles.</summary>
        private bool MentionRef(RawValue key)
        {
            if (dangling == null || Mention(key.Node.RefersTo, key, isRef: true) != Verdict.Dangling) return false;
            if (++danglingCount <= MaxWarnings) Warn(path.ToString(), $"no `{key.Node.RefersTo}` has the @key {JsonPrinter.Brief(key)}");
            return true;
        }

        private Verdict Mention(string? type, RawValue key, bool isRef)
        {
            if (isInRef) return Verdict.Fine;
            if (verdicts == null) mentions.Add((type, IdentityOf(key), isRef));
            mentionCount++;
            return verdicts?[mentionCount - 1] ?? Verdict.Fine;
        }

        private void Forget(int first, int end)
        {
            for (int index = first; verdicts == null && index < end; index++) mentions[index] = default;
        }
    }
}
