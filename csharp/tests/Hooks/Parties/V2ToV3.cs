#nullable enable
namespace Parties.History.Party
{
    using Savewright;

    // The step from version 2 to version 3. Name only the types in V2 and V3 here, and it compiles for ever.
    // An object lives for one load, so its fields can take data from one hook to a later one.
    internal sealed partial class V2ToV3
    {
        // custom Hero: `next` is filled already; adjust it.
        private partial void Hero(V3.Hero next, MigrationContext context)
        {
            next.Gear.Power += 1;
            context.Warn($"from version {context.SavedWith}");
        }
    }
}
