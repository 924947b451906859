namespace PetsV4.History.Game
{
    using System;
    using Savewright;

    internal sealed partial class V1ToV2
    {
        // It refuses the default too, as a hook that looks up a content ID would.
        private partial uint GameGold(float old, MigrationContext context) =>
            old > 0 ? (uint)Math.Round(old) : throw new InvalidOperationException("the player is broke");
    }
}
