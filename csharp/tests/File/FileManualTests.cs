using Corpus;

namespace Savewright.Tests
{
    /// <summary>The example of "Files" in docs/reference/csharp.md.</summary>
    internal static class FileManualTests
    {
        [Test]
        public static void A_value_and_its_thumbnail_come_back()
        {
            var (world, png) = (new World { Place = "cellar" }, new byte[] { 1, 2 });

            var options = new SaveOptions { Attachments = { [SaveFile.Thumbnail] = png } };
            byte[] file = SaveFile.ToBytes(world, options);
            var loaded = SaveFile.FromBytes<World>(file);
            string? place = SaveFile.Preview<World>(file).Summary?.Place;

            Assert.Equal((world, "cellar"), (loaded.Value, place));
            Assert.Sequence(png, loaded.Attachments[SaveFile.Thumbnail]);
        }

        [Test]
        public static void Only_a_stamp_sets_two_saves_of_one_value_apart()
        {
            var (world, blank) = (new World(), new SaveOptions { IsStamped = false });
            Assert.Sequence(SaveFile.ToBytes(world, blank), SaveFile.ToBytes(world, blank));
            Assert.True(SaveFile.ReadHeader(SaveFile.ToBytes(world)).Revision != SaveFile.ReadHeader(SaveFile.ToBytes(world)).Revision);
        }
    }
}
