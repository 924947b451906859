using System;

namespace Savewright.Tests
{
    internal static class AssertTests
    {
        [Test]
        public static void Each_check_can_fail()
        {
            Assert.Throws<InvalidOperationException>(() => Assert.Equal(1, 2));
            Assert.Throws<InvalidOperationException>(() => Assert.Sequence(new[] { 1 }, new[] { 1, 2 }));
            Assert.Throws<InvalidOperationException>(() => Assert.Contains("a", "A"));
            Assert.Throws<InvalidOperationException>(() => Assert.Throws<FormatException>(() => { }));
        }
    }
}
