#nullable enable
namespace Corpus.History.Quest
{
    using Savewright;

    internal sealed partial class V1ToV2
    {
        private partial void Quest(uint gold, V2.Quest next, MigrationContext context) => next.Cents = gold * 100UL;
    }
}
