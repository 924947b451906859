using System.Text.Json.Serialization;

// The world as a game would declare it for System.Text.Json. Enums are numbers, which it writes fastest.
namespace Plain;

internal sealed class World
{
    public List<Entity> Entities { get; set; } = null!;
}

internal sealed class Entity
{
    public ulong Id { get; set; }
    public Saves.Kind Kind { get; set; }
    public string Name { get; set; } = "";
    public float[] Position { get; set; } = null!;
    public float[] Rotation { get; set; } = null!;
    public float Health { get; set; }
    public Saves.State Flags { get; set; }
    public ulong? Owner { get; set; }
    public List<Item> Items { get; set; } = null!;
}

internal sealed class Item
{
    public uint Id { get; set; }
    public uint Count { get; set; }
    public uint Wear { get; set; }
}

[JsonSerializable(typeof(World))]
internal sealed partial class Json : JsonSerializerContext;
