#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Savewright.Internal;
    using static System.FormattableString;

    /// <summary>What a hook can ask and tell. It is the last parameter of each.</summary>
    public sealed partial class MigrationContext
    {
        private const int MaxListedChanges = 100_000;

        /// <summary>Each step down is a name, a key, or else an index. After an exception it stays where it was.</summary>
        private readonly List<(string? Name, Outline? Key, int Index)> path = new List<(string?, Outline?, int)>();
        private readonly IEnumerable<object> gameData;
        private readonly List<SaveWarning> warnings;
        private (Exception? Error, string Path) failure;
        private bool hasUnlistedChanges;
        private long grown;

        internal MigrationContext(SaveVersion savedWith, SaveVersion createdWith, IEnumerable<object>? gameData, SaveLimits limits, List<SaveWarning> warnings) =>
            (SavedWith, CreatedWith, this.gameData, Limits, this.warnings) = (savedWith, createdWith, gameData ?? Array.Empty<object>(), limits, warnings);

        /// <summary>Where in the save the hook's value lies, such as <c>party[2].weapon</c>.</summary>
        public string Path =>
            string.Concat(path.Select(step => step.Name != null ? "." + step.Name : step.Key != null ? $"[{step.Key}]" : Invariant($"[{step.Index}]"))).TrimStart('.');

        /// <summary>The version that the save had on disk, before any step of this load.</summary>
        public SaveVersion SavedWith { get; }

        /// <summary>The version that the save's playthrough began with.</summary>
        public SaveVersion CreatedWith { get; }

        internal SaveLimits Limits { get; }

        /// <summary>Adds a warning, with the current path, to those that the load returns.</summary>
        public void Warn(string message) => warnings.Add(new SaveWarning(SaveWarningKind.Migration, Path, message));

        /// <summary>Gives the value of this type that the game passed to the load, if it did: an item table, say.</summary>
        public T? Get<T>() where T : class => gameData.OfType<T>().LastOrDefault();

        /// <summary>Works like <see cref="Get"/>, for a hook that cannot do without the value.</summary>
        public T Require<T>() where T : class =>
            Get<T>() ?? throw new InvalidOperationException($"a hook needs a `{typeof(T)}`; add one to `SaveOptions.Context`");

        internal void Enter(string name) => path.Add((name, null, 0));

        internal void Enter(int index) => path.Add((null, null, index));

        internal void Enter(Outline key) => path.Add((null, key, 0));

        internal void Leave() => path.RemoveAt(path.Count - 1);

        /// <summary>Counts the memory of defaults, before a step allocates them.</summary>
        internal void Grow(long bytes)
        {
            if ((grown += bytes) > Limits.Memory) throw Audit.OutOfMemory(Limits.Memory);
        }

        /// <summary>Runs a part of the step for a hook. It restores the path after an exception, since the hook may go on.</summary>
        internal T ByHand<T>(Func<T> carry)
        {
            int depth = path.Count;
            try
            {
                return carry();
            }
            catch (Exception error)
            {
                failure = failure.Error == error ? failure : (error, Path);
                path.RemoveRange(depth, path.Count - depth);
                throw;
            }
        }

        /// <summary>Words what went wrong in a step, or in the check of what it has made. A limit is no fault of the step.</summary>
        internal SaveException Failure(Exception error, bool isMade, string lead)
        {
            string place = failure.Error == error ? failure.Path : Path;
            return error switch
            {
                SaveException { Kind: SaveErrorKind.Limit } own =>
                    new SaveException(own.Kind, $"{lead}: its result is too large: {own.Reason}", isMade ? own.Path : place, error),
                SaveException own when isMade => new SaveException(SaveErrorKind.Migration, $"{lead}: its result is not valid: {own.Reason}", own.Path, error),
                _ => new SaveException(SaveErrorKind.Migration, $"{lead}: {error.Message}", place, error),
            };
        }

        /// <summary>Warns that a rule changed a value. A save can hold millions, which must not fill the memory.</summary>
        private void WarnOfChange(string message)
        {
            if (warnings.Count < MaxListedChanges) Warn(message);
            else if (!hasUnlistedChanges) Warn(message + "; later changes are not listed");
            hasUnlistedChanges |= warnings.Count > MaxListedChanges;
        }
    }
}
