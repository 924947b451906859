#nullable enable
namespace Corpus.History.Realm
{
    using System;
    using Savewright;

    internal sealed partial class V2ToV3
    {
        // A hook of every kind. It stands for the step files in teams' repositories, so never edit it.
        private string axeOwner = "";

        private partial void Companion(V3.Companion next, MigrationContext context) => next.Age = (byte)Math.Min(next.Age * 7, 255);

        private partial void Hero(string name, V3.Hero next, MigrationContext context) => (next.FirstName, next.LastName, axeOwner) = (name, axeOwner, "");

        private partial uint HeroSpeed(float old, MigrationContext context) => (uint)Math.Round(Math.Max(old, 0), MidpointRounding.AwayFromZero);

        private partial V3.ItemId ItemId(V2.ItemId old, MigrationContext context) => new V3.ItemId(unchecked(old.Value + 100));

        private partial V3.Spot Spot(V2.Spot old, MigrationContext context) => new V3.Spot { X = (byte)(old.Index & 255), Y = (byte)(old.Index >> 8) };

        private partial void StateCursed(ref V3.State next, MigrationContext context) => next |= V3.State.Soaked;

        private partial void ToolAxe(string owner, ref V3.Tool next, MigrationContext context) => axeOwner = owner;

        private partial V3.Tool? ToolSling(byte item1, MigrationContext context) => item1 > 0 ? new V3.Tool.Bow(item1) : null;

        private partial byte ToolWandCharge(float old, MigrationContext context) => (byte)Math.Clamp((float)(old * 100), 0, 255);

        private partial V3.Weather? WeatherOther(int id, byte[] data, MigrationContext context) => id == 6 && data.Length == 0 ? V3.Weather.Rain : null;
    }
}
