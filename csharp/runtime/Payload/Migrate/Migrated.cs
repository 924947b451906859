#nullable enable
namespace Savewright
{
    using System.Collections.Generic;

    /// <summary>What <c>Migrate</c> of a frozen root gives.</summary>
    public sealed class Migrated<T>
    {
        internal Migrated(T value, IReadOnlyList<SaveWarning> warnings) => (Value, Warnings) = (value, warnings);

        /// <summary>The save at the current version.</summary>
        public T Value { get; }

        /// <summary>What the hooks and rules reported, and refs to nothing.</summary>
        public IReadOnlyList<SaveWarning> Warnings { get; }
    }
}
