// Times the world workload in generated C#, beside System.Text.Json with source generation.
using System.Buffers;
using System.Text.Json;
using Saves;
using Savewright;

const int Entities = 100_000;
var random = new Random(2);
var world = new World { Entities = Enumerable.Range(1, Entities).Select(NewEntity).ToList() };
var plain = new Plain.World { Entities = world.Entities.ConvertAll(PlainEntity) };

var (buffer, jsonBuffer) = (new ByteBuffer(), new ArrayBufferWriter<byte>());
var jsonWriter = new Utf8JsonWriter(jsonBuffer, new JsonWriterOptions { SkipValidation = true });
byte[] payload = world.Encode(), file = SaveFile.ToBytes(world), json = JsonSerializer.SerializeToUtf8Bytes(plain, Plain.Json.Default.World);
if (World.Decode(payload) != world || SaveFile.FromBytes<World>(file).Value != world) throw new InvalidOperationException("the world came back changed");

var rows = new (string Name, int Size, Action Write, Action Read)[]
{
    ("System.Text.Json, reused buffer", json.Length, WriteJson, () => JsonSerializer.Deserialize(json, Plain.Json.Default.World)),
    ("Savewright payload, reused buffer", payload.Length, WritePayload, () => World.Decode(payload)),
    ("Savewright file, with LZ4 and checksums", file.Length, () => SaveFile.ToBytes(world), () => SaveFile.FromBytes<World>(file)),
};
var actions = rows.SelectMany(row => new[] { row.Write, row.Read }).ToArray();
var (best, allocated) = (Enumerable.Repeat(double.MaxValue, actions.Length).ToArray(), new long[actions.Length]);
// Contenders run in turn, and each one's best sample counts. Processor time includes the collector's threads.
for (int round = 0; round < 20; round++)
{
    for (int at = 0; at < actions.Length; at++)
    {
        GC.Collect();
        var (bytes, start) = (GC.GetAllocatedBytesForCurrentThread(), Environment.CpuUsage.TotalTime);
        actions[at]();
        best[at] = Math.Min(best[at], (Environment.CpuUsage.TotalTime - start).TotalMilliseconds);
        allocated[at] = GC.GetAllocatedBytesForCurrentThread() - bytes;
    }
}
Console.WriteLine($"## C#, on .NET {Environment.Version}\n");
Console.WriteLine("| | size | write | × JSON | a write allocates | read | × JSON |\n| --- | --- | --- | --- | --- | --- | --- |");
foreach (var (at, row) in rows.Index())
{
    var (write, read) = (best[2 * at], best[2 * at + 1]);
    Console.WriteLine($"| {row.Name} | {row.Size / 1e6:F1} MB | {write:F1} ms | {best[0] / write:F1} | {allocated[2 * at]:N0} B | {read:F1} ms | {best[1] / read:F1} |");
}

void WritePayload()
{
    buffer.Clear();
    world.Encode(buffer);
}

void WriteJson()
{
    jsonBuffer.ResetWrittenCount();
    jsonWriter.Reset();
    JsonSerializer.Serialize(jsonWriter, plain, Plain.Json.Default.World);
}

// The same kind of entity as in peers/src/world.rs.
Entity NewEntity(int id)
{
    T Pick<T>(params T[] items) => items[random.Next(items.Length)];
    float Along() => random.Next(-2000, 2000) / 2f;
    var ((sinYaw, cosYaw), (sinTilt, cosTilt)) = (MathF.SinCos(random.Next(1, 9) * 0.35f), MathF.SinCos(0.02f));
    string name = Pick("Old", "Grey", "Sleepy", "Northern", "Wild", "Forgotten") + " " + Pick("Oak", "Wolf", "Miller", "Strongbox", "Gate", "Stag", "Ferryman");
    Item NewItem(int _) => new() { Id = (uint)random.Next(1, 40) * 7, Count = (uint)Pick(1, random.Next(1, 20)), Wear = (uint)Pick(100, random.Next(10) * 10) };
    return new Entity
    {
        Id = (ulong)id,
        Kind = (Kind)random.Next(8),
        Name = Pick(name, ""),
        Position = [Along(), MathF.Round(Along() / 100) + 16, Along()],
        Rotation = [sinTilt * cosYaw, cosTilt * sinYaw, -sinTilt * sinYaw, cosTilt * cosYaw],
        Health = Pick(100, 100, 100, random.Next(1, 100)),
        Flags = (State)Pick(1, 3, 3, 7, 11, 35),
        Owner = random.Next(4) == 0 ? new Ref<Entity, ulong>((ulong)random.Next(Entities) + 1) : null,
        Items = Enumerable.Range(0, random.Next(7)).Select(NewItem).ToList(),
    };
}

static Plain.Entity PlainEntity(Entity own) => new()
{
    Id = own.Id,
    Kind = own.Kind,
    Name = own.Name,
    Position = own.Position,
    Rotation = own.Rotation,
    Health = own.Health,
    Flags = own.Flags,
    Owner = own.Owner?.Key,
    Items = own.Items.ConvertAll(item => new Plain.Item { Id = item.Id, Count = item.Count, Wear = item.Wear }),
};
