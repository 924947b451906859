#nullable enable
namespace RealmV2.History.Realm
{
    using Savewright;

    internal sealed partial class V1ToV2
    {
        private uint tolls;

        private partial void Region(ushort toll, V2.Region next, MigrationContext context) => tolls += toll;

        private partial void Realm(V2.Realm next, MigrationContext context) => next.Tolls = tolls;
    }
}
