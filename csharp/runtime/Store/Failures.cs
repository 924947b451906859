#nullable enable
namespace Savewright.Internal
{
    using System;

    /// <summary>Makes the errors that several parts of the store give, and tells kinds of failure apart.</summary>
    internal static class Failures
    {
        /// <summary>Returns what a call threw, or null.</summary>
        public static SaveException? Of(Action call)
        {
            try
            {
                call();
                return null;
            }
            catch (SaveException failure)
            {
                return failure;
            }
        }

        /// <summary>Returns what is wrong with a file, or null. A failure of the storage says nothing about that, and is thrown.</summary>
        public static SaveException? OfFile(Action read)
        {
            try
            {
                read();
                return null;
            }
            catch (SaveException failure) when (failure.Kind != SaveErrorKind.Io)
            {
                return failure;
            }
        }

        /// <summary>
        /// Says whether a load goes on to an older backup after this error of a newer one. It stops at a file that another build
        /// would load or that a key refuses, and when the storage fails.
        /// </summary>
        public static bool IsPassedOver(SaveException failure) =>
            failure.Kind is not (SaveErrorKind.TooNew or SaveErrorKind.TooOld or SaveErrorKind.Tampered or SaveErrorKind.Io);

        /// <summary>Puts what went wrong before the reason of its cause, and keeps the cause's kind.</summary>
        public static SaveException Explained(string what, SaveException cause) =>
            new SaveException(cause.Kind, $"{what}: {cause.Reason}", cause.Path, cause);

        public static SaveException NoSave(string slot) => new SaveException(SaveErrorKind.NotFound, $"there is no save in the slot \"{slot}\"");

        /// <summary>Makes the error for a slot that has earlier files and no current one.</summary>
        public static SaveException Missing() => Errors.Damaged("its file is missing");
    }
}
