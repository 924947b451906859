#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Runtime.InteropServices;

    /// <summary>A float's <c>@range</c>, as the lowest and the highest value inside, and its <c>@quantize</c>.</summary>
    internal sealed class FloatForm
    {
        public readonly bool HasRange;
        public readonly double Min, Max;
        public readonly Quantization? Steps;

        public FloatForm(Quantization? steps) => Steps = steps;

        public FloatForm(Quantization? steps, double min, double max) => (Steps, HasRange, Min, Max) = (steps, true, min, max);

        public bool Holds(double value) => !HasRange || (Min <= value && value <= Max);
    }

    /// <summary>A float, exact or stored as the number of its step.</summary>
    internal abstract class FloatCodec<T> : NumberCodec<T>
    {
        protected FloatCodec(FloatForm form, WireType exact, int width) : base(form.Steps is null ? exact : WireType.Varint, width) => Form = form;

        protected FloatForm Form { get; }

        protected static ulong DigestOf(double value) =>
            value == 0 || double.IsNaN(value) ? 0 : unchecked((ulong)BitConverter.DoubleToInt64Bits(value));

        /// <summary>A value with no step is written as the complement of its bits, so that a mend can tell what it was.</summary>
        protected ulong StepOf(double value, Audit audit)
        {
            if (Form.Steps!.StepOf(value) is { } step)
            {
                Value(step, audit);
                return step;
            }
            audit.IsSuspect = true;
            return ~(double.IsNaN(value) ? 0x7ff8000000000000 : unchecked((ulong)BitConverter.DoubleToInt64Bits(value)));
        }

        protected double ValueOf(ulong step) => Form.Steps!.ValueOf(step) ?? throw new NotCanonicalException();
    }

    internal sealed class F32Codec : FloatCodec<float>
    {
        public F32Codec(FloatForm form) : base(form, WireType.Fixed32, 4) { }

        public override bool TryWriteAll(Writer w, float[] items)
        {
            if (Wire == WireType.Varint || Form.HasRange || !BitConverter.IsLittleEndian) return false;
            w.Raw(MemoryMarshal.AsBytes(items.AsSpan()));
            return true;
        }

        public override ulong Digest(float value) => DigestOf(value);

        public override Outline Outline(float value) => new Outline(FloatText.InMessage(value, isSingle: true), value);

        protected override ulong Code(float value, Audit audit)
        {
            if (Wire == WireType.Varint) return StepOf(value, audit);
            audit.Expect(Form.Holds(value));
            return unchecked((uint)BitConverter.SingleToInt32Bits(value));
        }

        protected override float Value(ulong code, Audit audit)
        {
            float value = Wire == WireType.Varint ? (float)ValueOf(code) : BitConverter.Int32BitsToSingle(unchecked((int)code));
            audit.Expect(Form.Holds(value));
            return value;
        }
    }

    internal sealed class F64Codec : FloatCodec<double>
    {
        public F64Codec(FloatForm form) : base(form, WireType.Fixed64, 8) { }

        public override ulong Digest(double value) => DigestOf(value);

        public override Outline Outline(double value) => new Outline(FloatText.InMessage(value, isSingle: false), value);

        protected override ulong Code(double value, Audit audit)
        {
            if (Wire == WireType.Varint) return StepOf(value, audit);
            audit.Expect(Form.Holds(value));
            return unchecked((ulong)BitConverter.DoubleToInt64Bits(value));
        }

        protected override double Value(ulong code, Audit audit)
        {
            double value = Wire == WireType.Varint ? ValueOf(code) : BitConverter.Int64BitsToDouble(unchecked((long)code));
            audit.Expect(Form.Holds(value));
            return value;
        }
    }
}
