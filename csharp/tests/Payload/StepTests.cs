using System.Collections.Generic;
using System.Linq;
using Armouries.History.Armoury;

namespace Savewright.Tests
{
    /// <summary>Where a step's rules meet C#'s references, its enums and its stack.</summary>
    internal static class StepTests
    {
        [Test]
        public static void A_move_leaves_an_object_that_a_hook_keeps_as_it_is()
        {
            var table = new Dictionary<string, V2.Gear> { [""] = new V2.Gear { Power = 5 } };
            var old = new V1.Armoury { Racks = { new V1.Rack { Wear = 1 }, new V1.Rack { Wear = 2 } } };
            var racks = old.Migrate(new SaveOptions { Context = { table } }).Value.Racks;
            Assert.Sequence(new[] { (5, 1), (5, 2) }, racks.Select(rack => ((int)rack.Gear.Power, (int)rack.Gear.Wear)));
            Assert.Equal(new V2.Gear { Power = 5 }, table[""]);
        }

        [Test]
        public static void What_a_hook_carries_twice_shares_nothing()
        {
            var old = new V1.Armoury { Spare = new V1.Rack { Labels = { "old" } } };
            var spare = old.Migrate(new SaveOptions { Context = { new Dictionary<string, V2.Gear> { [""] = new V2.Gear() } } }).Value.Spare;
            Assert.Sequence(new[] { "old", "old, copy" }, spare.Select(rack => string.Join(", ", rack.Labels)));
        }

        [Test]
        public static void An_unknown_number_that_no_variant_can_have_is_reset_with_a_warning()
        {
            var migrated = new V1.Armoury { Metal = (V1.Metal)(-5) }.Migrate();
            Assert.Equal(new Armouries.Metal.Iron(), migrated.Value.Metal);
            Assert.Contains("the unknown variant -5 does not fit", migrated.Warnings.Single().ToString());
        }

        [Test]
        public static void A_raised_depth_holds_in_a_step_and_for_the_path_of_a_null()
        {
            var (options, old) = (new SaveOptions { Limits = new SaveLimits(depth: 600) }, new V1.Armoury());
            for (int i = 0; i < 520; i++) old.Home = new V1.System { Moon = old.Home };
            var value = old.Migrate(options).Value;
            int moons = 0;
            for (var moon = value.Home.Moon; moon is not null; moon = moon.Moon) moons++;
            Assert.Equal(520, moons);
            value.Metal = null!;
            Assert.Equal("metal", Assert.Throws<SaveException>(() => SaveFile.ToBytes(value, options)).Path);
            Assert.Equal(SaveErrorKind.Limit, Assert.Throws<SaveException>(() => value.Clone()).Kind);
        }
    }
}
