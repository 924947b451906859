#nullable enable
namespace Corpus.History.Quest
{
    using Savewright;

    internal sealed partial class V1_1ToV3
    {
        private partial void Quest(uint gold, V3.Quest next, MigrationContext context) => next.Cents = gold * 100UL;
    }
}
