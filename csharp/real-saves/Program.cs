// `RealSaves PAYLOAD [SAVE]...` writes the payload's value in each form, and checks that it and each save load as that value.
using Saves;
using Savewright;

var hero = Character.Decode(File.ReadAllBytes(args[0]));
File.WriteAllBytes("ours.bin", hero.Encode());
File.WriteAllText("ours.json", hero.ToJson() + "\n");
File.WriteAllBytes("ours.sav", SaveFile.ToBytes(hero));
foreach (string save in args.Skip(1).Append("ours.sav"))
{
    if (SaveFile.FromBytes<Character>(File.ReadAllBytes(save)).Value != hero) throw new InvalidDataException($"{save} differs from {args[0]}");
}
Console.WriteLine($"{Path.GetFileName(args[0])}: {hero.ExperiencePoints} points, {hero.InventoryItems.Count} items, {new FileInfo("ours.sav").Length} bytes as a save");
