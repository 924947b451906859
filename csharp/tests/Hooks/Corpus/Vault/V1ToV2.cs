#nullable enable
namespace Corpus.History.Vault
{
    using Savewright;

    internal sealed partial class V1ToV2
    {
        private partial V2.RelicId? RelicId(V1.RelicId old, MigrationContext context) => old.Value == 17 ? null : new V2.RelicId(old.Value);
    }
}
