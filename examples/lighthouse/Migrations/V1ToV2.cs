namespace Saves.History.Watch
{
    using Savewright;

    internal sealed partial class V1ToV2
    {
        // Version 1 counted litres in a float, which could be negative or NaN.
        private partial uint WatchOil(float old, MigrationContext context) =>
            old > 0 ? (uint)Math.Min(Math.Round(old * 1000.0), uint.MaxValue) : 0;
    }
}
