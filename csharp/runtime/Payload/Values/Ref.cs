#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;

    /// <summary>
    /// The <c>@key</c> of a <typeparamref name="T"/> elsewhere in the save. A ref to nothing never blocks a save or a load:
    /// it gives a warning, and an optional one becomes null.
    /// </summary>
    public readonly struct Ref<T, TKey> : IEquatable<Ref<T, TKey>>
    {
        /// <summary>Refers to the value with this key.</summary>
        public Ref(TKey key) => Key = key;

        /// <summary>The target's key.</summary>
        public TKey Key { get; }

        /// <summary>Refers to the value with this key.</summary>
        public static implicit operator Ref<T, TKey>(TKey key) => new Ref<T, TKey>(key);

        /// <summary>Says whether they have the same key.</summary>
        public static bool operator ==(Ref<T, TKey> a, Ref<T, TKey> b) => a.Equals(b);

        /// <summary>Says whether their keys differ.</summary>
        public static bool operator !=(Ref<T, TKey> a, Ref<T, TKey> b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(Ref<T, TKey> other) => EqualityComparer<TKey>.Default.Equals(Key, other.Key);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Ref<T, TKey> other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Key?.GetHashCode() ?? 0;

        /// <summary>Gives the key, as in <c>Ref(7)</c>.</summary>
        public override string ToString() => FormattableString.Invariant($"Ref({Key})");
    }
}
