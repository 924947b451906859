#nullable enable
namespace Savewright
{
    using System;
    using Savewright.Internal;
    using static System.FormattableString;

    // The rules that can warn.
    public sealed partial class MigrationContext
    {
        internal void Removed(string noun) => Warn($"this {noun} no longer exists, so the value was removed");

        internal void Defaulted(string noun) => Warn($"this {noun} no longer exists, so the default took its place");

        internal void Repeated() => WarnOfChange("the list is now a set, so this repeat was removed");

        /// <summary>Gives the nearest integer in the range. A <c>decimal</c> holds every integer type exactly.</summary>
        internal decimal Narrow(decimal old, decimal min, decimal max)
        {
            decimal next = Math.Clamp(old, min, max);
            if (next != old) WarnOfChange(Invariant($"{old} no longer fits, and became {next}"));
            return next;
        }

        /// <summary>Gives the nearest float in the range, and warns if it has other digits or another step.</summary>
        internal float Narrow(double old, FloatForm form)
        {
            float next = (float)(double.IsFinite(old) ? Math.Clamp(old, float.MinValue, float.MaxValue) : old);
            next = form.HasRange ? (float)Rules.Clamp(next, form, isSingle: true) : next;
            string digits = FloatText.InMessage(next, isSingle: true);
            bool isSame = form.Steps is { } steps
                ? steps.StepOf(old) == steps.StepOf(next)
                : float.IsNaN(next) || old == next || FloatText.Parse(digits, isSingle: false) == FloatText.BitsOf(old, isSingle: false);
            if (!isSame) WarnOfChange($"{FloatText.InMessage(old, isSingle: false)} no longer fits, and became {digits}");
            return next;
        }

        /// <summary>
        /// Reads an <c>@other</c> variant whose ID the new version may know. No rule asks for this change, so data that does not
        /// fit must not fail the load. The transcoder's root has the enum as its field 1.
        /// </summary>
        internal T Reread<T>(int id, byte[] data, Codec<T> codec, Transcoder transcoder, T fallback)
        {
            for (bool isFirst = true; ; isFirst = false)
            {
                var w = new Writer();
                if (codec.Wire == WireType.Len)
                {
                    w.Tag(1, WireType.Len);
                    int start = w.Begin();
                    // The transcoder refuses the field 0.
                    w.Tag(Writer.FitsTag(id) ? id + 1 : 0, WireType.Len);
                    w.Sized(isFirst ? data : null);
                    w.End(start);
                }
                else
                {
                    w.Tag(1, WireType.Varint);
                    w.Varint(unchecked((ulong)id));
                }
                try
                {
                    return codec.ReadField(new Reader(transcoder.Canonical(w.Span, Limits), Limits), 1);
                }
                catch (SaveException error)
                {
                    if (!isFirst) return fallback;
                    Warn(Invariant($"the unknown variant {id} does not fit, and was reset: {error.Reason}"));
                }
            }
        }
    }
}
