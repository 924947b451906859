#nullable enable
namespace Savewright
{
    /// <summary>What a <see cref="SaveWarning"/> is about.</summary>
    public enum SaveWarningKind
    {
        /// <summary>A ref names a key that nothing in the save has.</summary>
        DanglingRef,

        /// <summary>A value broke its schema, and a store saved the nearest valid one.</summary>
        Mended,

        /// <summary>A migration hook warned, or a rule changed or removed a value.</summary>
        Migration,

        /// <summary>The save came from another draft or branch, and was read through its own descriptor.</summary>
        OtherSchema,

        /// <summary>A newer build wrote the save. A slot keeps what this build does not know.</summary>
        NewerVersion,

        /// <summary>A slot's current file is damaged, so an earlier one was loaded.</summary>
        Fallback,

        /// <summary>An autosave went round a slot whose file must not be lost: one that is too new, say.</summary>
        SlotProtected,
    }

    /// <summary>Something that did not stop a load or a save.</summary>
    public sealed class SaveWarning
    {
        internal SaveWarning(SaveWarningKind kind, string path, string message) =>
            (Kind, Path, Message) = (kind, path, message);

        /// <summary>What it is about.</summary>
        public SaveWarningKind Kind { get; }

        /// <summary>The value in question, such as <c>party[2].weapon</c>. Empty if it is the save as a whole.</summary>
        public string Path { get; }

        /// <summary>What happened.</summary>
        public string Message { get; }

        /// <summary>Gives the path and the message.</summary>
        public override string ToString() => Path.Length == 0 ? Message : Path + ": " + Message;
    }
}
