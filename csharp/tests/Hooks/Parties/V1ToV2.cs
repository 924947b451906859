#nullable enable
namespace Parties.History.Party
{
    using System.Collections.Generic;
    using Savewright;

    // The step from version 1 to version 2. Name only the types in V1 and V2 here, and it compiles for ever.
    // An object lives for one load, so its fields can take data from one hook to a later one.
    internal sealed partial class V1ToV2
    {
        // custom Hero.name: each removed field is a parameter; `next` is filled already.
        private partial void Hero(string name, V2.Hero next, MigrationContext context)
        {
            string[] words = name.Split(' ', 2);
            next.FirstName = words[0];
            next.LastName = words.Length > 1 ? words[1] : "";
        }

        // convert Hero.gear: the old value in, the new one out.
        private partial V2.Gear HeroGear(string old, MigrationContext context)
        {
            return context.Require<Dictionary<string, V2.Gear>>()[old];
        }
    }
}
