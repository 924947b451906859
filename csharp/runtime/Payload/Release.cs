#nullable enable
namespace Savewright.Internal
{
    using System;

    /// <summary>One version of a root, as the compiler planned it. Generated code sets the members.</summary>
    internal sealed class Release
    {
        private readonly Lazy<byte[]> descriptor;
        private readonly Lazy<Transcoder> transcoder;

        public Release(string name, SaveVersion version, ulong fingerprint, string descriptor)
        {
            (Name, Version, Fingerprint) = (name, version, fingerprint);
            this.descriptor = new Lazy<byte[]>(() => Convert.FromBase64String(descriptor));
            transcoder = new Lazy<Transcoder>(() => new Transcoder(Descriptor));
        }

        /// <summary>As the history spells it: <c>4.1</c>, or <c>5b</c> for the second release with one number.</summary>
        public string Name { get; }

        public SaveVersion Version { get; }

        public ulong Fingerprint { get; }

        public byte[] Descriptor => descriptor.Value;

        public Transcoder Transcoder => transcoder.Value;

        /// <summary>The oldest version whose builds may load a save of this one.</summary>
        public SaveVersion OldestReader { get; set; }

        /// <summary>The fingerprint of that version. Two releases with one base differ only by additions.</summary>
        public ulong Base { get; set; }

        /// <summary>The version that it was made from, unless that is retired.</summary>
        public Release? Parent { get; set; }

        public bool HasParent { get; set; }

        /// <summary>The rules of the step from the parent, as the fingerprint covers them.</summary>
        public string[] Rules { get; set; } = Array.Empty<string>();

        /// <summary>The lines that its joins add to those.</summary>
        public string[] JoinLines { get; set; } = Array.Empty<string>();

        /// <summary>The types that the hooks of that step return or adjust.</summary>
        public string[] HookedTypes { get; set; } = Array.Empty<string>();

        /// <summary>If that step has a <c>fill</c>, the descriptor in which each filled field has that value as its default.</summary>
        public byte[]? Fills { get; set; }

        /// <summary>The version that its saves go to next.</summary>
        public Release? Next { get; set; }

        /// <summary>Whether the step to <see cref="Next"/> has rules.</summary>
        public bool HasRules { get; set; }

        /// <summary>Whether that step has hooks.</summary>
        public bool HasHooks { get; set; }

        /// <summary>The sections that cannot migrate on their own, because a step ahead must see the whole save.</summary>
        public int[] EntangledSections { get; set; } = Array.Empty<int>();

        /// <summary>Makes the codec of its frozen root, which most loads never need.</summary>
        public Func<Release, IPayloads> Frozen { get; set; } = null!;

        /// <summary>Turns its frozen root into that of <see cref="Next"/>.</summary>
        public Func<object, MigrationContext, object> Step { get; set; } = null!;
    }
}
