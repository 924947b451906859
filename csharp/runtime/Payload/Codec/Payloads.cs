#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text;

    /// <summary>The payloads of a type that the caller cannot name.</summary>
    internal interface IPayloads
    {
        object Decode(byte[] payload, SaveLimits limits);

        byte[] Encode(object value, SaveLimits limits);

        object Clone(object value);
    }

    /// <summary>Between a struct and its payload: the fast codec first, the transcoder where that has doubts.</summary>
    internal sealed class Payloads<T> : IPayloads where T : class
    {
        [ThreadStatic]
        private static Writer? spare;

        private readonly MessageCodec<T> codec;
        private readonly Lazy<Transcoder> transcoder;

        /// <summary>A sound payload never needs the transcoder.</summary>
        public Payloads(MessageCodec<T> codec, Func<Transcoder> transcoder) => (this.codec, this.transcoder) = (codec, new Lazy<Transcoder>(transcoder));

        /// <summary>
        /// Appends the value as it is, and says whether that is sure to be valid. A fault that the bytes cannot show, such as a
        /// null, is an exception; with <paramref name="mended"/> it is a warning there, and the default is written.
        /// </summary>
        public bool Write(T value, ByteBuffer into, SaveLimits limits, bool judgesRefs, List<SaveWarning>? mended = null)
        {
            if (value is null) throw new ArgumentNullException(nameof(value));
            var w = spare ?? new Writer();
            (spare, w.Data, w.Used, w.Noted, w.HasFault) = (null, into.Data, into.Used, 0, false);
            w.Audit.Start(limits);
            codec.WriteBody(w, value);
            var written = w.Span.Slice(into.Used);
            CheckSize(written.Length, limits);
            if (w.IsCutOff) throw TooDeep(written, limits);
            if (w.HasFault) Report(value, limits, mended);
            bool isClean = !w.HasFault && w.Audit.IsClean(judgesRefs);
            (into.Data, into.Used, w.Data, spare) = (w.Data, w.Used, Array.Empty<byte>(), w);
            return isClean;
        }

        /// <summary>Appends the canonical payload, or nothing on an error. With <paramref name="dangling"/> it is a whole save.</summary>
        public void Encode(T value, ByteBuffer into, SaveLimits limits, List<SaveWarning>? dangling, TranscodeMode mode = TranscodeMode.Written)
        {
            int start = into.Used;
            if (Write(value, into, limits, dangling != null)) return;
            var written = into.Span.Slice(start);
            into.Used = start;
            into.Raw(transcoder.Value.Canonical(written, limits, dangling, mode));
        }

        public byte[] Encode(T value, SaveLimits limits, List<SaveWarning>? dangling, TranscodeMode mode = TranscodeMode.Written)
        {
            var buffer = new ByteBuffer();
            Encode(value, buffer, limits, dangling, mode);
            return buffer.ToArray();
        }

        /// <summary>Reads a payload from any writer.</summary>
        public T Decode(byte[] payload, SaveLimits limits, List<SaveWarning>? dangling, TranscodeMode mode = TranscodeMode.Binary)
        {
            CheckSize(payload.Length, limits);
            var r = new Reader(payload, limits);
            if (TryRead(r) is { } value && r.Audit.IsClean(dangling != null)) return value;
            return TryRead(new Reader(transcoder.Value.Canonical(payload, limits, dangling, mode), limits))
                ?? throw new SaveException(SaveErrorKind.Invalid, "a value fits the schema but not its C# type");
        }

        public T Clone(T value) => codec.Clone(value);

        public void ToProtobuf(T value, ByteBuffer into) => Encode(value, into, SaveLimits.Default, null, TranscodeMode.ToProtobuf);

        public byte[] ToProtobuf(T value) => Encode(value, SaveLimits.Default, null, TranscodeMode.ToProtobuf);

        public T FromProtobuf(byte[] payload) => Decode(payload, SaveLimits.Default, null, TranscodeMode.FromProtobuf);

        public string ToJson(T value) => transcoder.Value.ToJson(Encode(value, SaveLimits.Default, null), SaveLimits.Default);

        public T FromJson(string text) => Decode(transcoder.Value.FromJson(text, SaveLimits.Default), SaveLimits.Default, null);

        object IPayloads.Decode(byte[] payload, SaveLimits limits) => Decode(payload, limits, null);

        byte[] IPayloads.Encode(object value, SaveLimits limits) => Encode((T)value, limits, null);

        object IPayloads.Clone(object value) => Clone((T)value);

        private static void CheckSize(int length, SaveLimits limits)
        {
            if (length <= limits.FileSize) return;
            string reason = FormattableString.Invariant($"the payload has {length} bytes and the limit is {limits.FileSize}; raise `SaveLimits.FileSize`");
            throw new SaveException(SaveErrorKind.Limit, reason);
        }

        private T? TryRead(Reader r)
        {
            try
            {
                var value = codec.ReadBody(r);
                return r.IsAtEnd ? value : null;
            }
            catch (Exception error) when (error is NotCanonicalException or DecoderFallbackException)
            {
                return null;
            }
        }

        /// <summary>The transcoder knows the path, unless it stops at another fault first.</summary>
        private SaveException TooDeep(ReadOnlySpan<byte> written, SaveLimits limits)
        {
            string path = "";
            try
            {
                transcoder.Value.Canonical(written, limits, null, TranscodeMode.Written);
            }
            catch (SaveException error)
            {
                path = error.Kind == SaveErrorKind.Limit ? error.Path : "";
            }
            string reason = FormattableString.Invariant($"the value nests more than {limits.Depth} deep; if it holds itself, store a `ref<T>`, or else raise `SaveLimits.Depth`");
            return new SaveException(SaveErrorKind.Limit, reason, path);
        }

        private void Report(T value, SaveLimits limits, List<SaveWarning>? mended)
        {
            using var room = Level.Within(limits);
            var faults = new List<(string Path, string Reason)>();
            codec.Outline(value).FindFaults("", faults);
            if (faults.Count == 0) faults.Add(("", Outline.EqualKeys));
            if (mended is null) throw new SaveException(SaveErrorKind.Invalid, faults[0].Reason, faults[0].Path);
            string Outcome(string reason) => reason == Outline.EqualKeys ? "; one of them was saved" : ", so its default was saved";
            mended.AddRange(faults.Take(1000).Select(fault => new SaveWarning(SaveWarningKind.Mended, fault.Path, fault.Reason + Outcome(fault.Reason))));
        }
    }
}
