#nullable enable
namespace Savewright
{
    using System;

    /// <summary>What went wrong, for a game that wants to react to it.</summary>
    public enum SaveErrorKind
    {
        /// <summary>There is no such save.</summary>
        NotFound,

        /// <summary>The bytes are neither a binary nor a JSON save.</summary>
        NotASave,

        /// <summary>The save belongs to another root: settings, say, where a game was expected.</summary>
        WrongRoot,

        /// <summary>The bytes are damaged: a checksum fails, or the encoding is broken.</summary>
        Corrupt,

        /// <summary>A newer build wrote the save, or it uses a feature that this one lacks.</summary>
        TooNew,

        /// <summary>The game has retired the save's version.</summary>
        TooOld,

        /// <summary>The save comes from another draft or branch of its version, whose schema does not fit.</summary>
        SchemaMismatch,

        /// <summary>A value does not fit the schema: a broken constraint, a repeated key, an unknown name.</summary>
        Invalid,

        /// <summary>The save is past one of the <see cref="SaveLimits"/>.</summary>
        Limit,

        /// <summary>A migration step failed.</summary>
        Migration,

        /// <summary>The signature is missing or wrong, or the save was rolled back.</summary>
        Tampered,

        /// <summary>The storage failed.</summary>
        Io,

        /// <summary>The slot has been saved through another handle, or by another process, since this handle last saw it.</summary>
        Stale,

        /// <summary>A copy or a rename would replace a slot.</summary>
        AlreadyExists,

        /// <summary>A deadline passed before the work was done.</summary>
        TimedOut,
    }

    /// <summary>A failure, with its kind, its cause and its place in the save.</summary>
    public sealed class SaveException : Exception
    {
        /// <summary>Makes the exception. The reason should name the cause and the fix.</summary>
        public SaveException(SaveErrorKind kind, string reason, string path = "", Exception? inner = null)
            : base(reason, inner) => (Kind, Path) = (kind, path);

        /// <summary>What went wrong.</summary>
        public SaveErrorKind Kind { get; }

        /// <summary>The cause, without the place.</summary>
        public string Reason => base.Message;

        /// <summary>The value at fault, such as <c>entities[412].loot</c>. Empty if it is the save as a whole.</summary>
        public string Path { get; internal set; }

        /// <summary>The line of the fault in a JSON text, from 1. Otherwise 0.</summary>
        public int Line { get; internal set; }

        /// <summary>The column of the fault in a JSON text, from 1. Otherwise 0.</summary>
        public int Column { get; internal set; }

        /// <summary>The place and the cause.</summary>
        public override string Message =>
            (Path.Length == 0 ? "" : Path + ": ") + Reason
            + (Line == 0 ? "" : FormattableString.Invariant($" (line {Line}, column {Column})"));
    }
}
