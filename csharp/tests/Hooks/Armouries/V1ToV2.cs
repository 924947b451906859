#nullable enable
namespace Armouries.History.Armoury
{
    using global::System;
    using global::System.Collections.Generic;
    using global::Savewright;

    // The step from version 1 to version 2. Name only the types in V1 and V2 here, and it compiles for ever.
    // An object lives for one load, so its fields can take data from one hook to a later one.
    internal sealed partial class V1ToV2
    {
        // convert Armoury.spare: the old value in, the new one out.
        private partial List<V2.Rack> ArmourySpare(V1.Rack? old, MigrationContext context)
        {
            if (old is null) return new List<V2.Rack>();
            var racks = new List<V2.Rack> { Carry(old, context), Carry(old, context) };
            racks[1].Labels.Add("copy");
            return racks;
        }

        // convert Gear: the old value in, the new one out.
        private partial V2.Gear Gear(V1.Gear old, MigrationContext context)
        {
            return context.Require<Dictionary<string, V2.Gear>>()[old.Kind];
        }
    }
}
