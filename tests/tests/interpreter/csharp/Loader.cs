using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using Savewright;
using Savewright.Internal;

/// <summary>Writes beside each save what C# makes of it, in the words of outcome.rs.</summary>
internal static partial class Loader
{
    private static readonly object[] Parts = typeof(Loader).Assembly.GetTypes()
        .Where(type => type.Namespace?.StartsWith("Savewright.Internal.Of_", StringComparison.Ordinal) == true)
        .SelectMany(type => type.GetFields(BindingFlags.Static | BindingFlags.NonPublic).Where(field => field.IsInitOnly))
        .Select(field => field.GetValue(null)!).ToArray();

    /// <summary>Outlines a value that is no option, tuple or collection.</summary>
    public static Outline Leaf<T>(T value) => Found<T>.Codec.Outline(value);

    /// <summary>Warns with the text of a hook's call, and gives its hash, unless that says to fail.</summary>
    public static int Hash(string text, MigrationContext context, int failures)
    {
        context.Warn(text);
        int hash = System.Text.Encoding.UTF8.GetBytes(text).Aggregate(0, (hash, part) => (hash * 31 + part) % 1_000_003);
        return hash % failures == 0 ? throw new InvalidOperationException("no") : hash;
    }

    public static void Become<T>(T target, T source) => Array.ForEach(typeof(T).GetFields(), field => field.SetValue(target, field.GetValue(source)));

    private static void Main()
    {
        CultureInfo.CurrentCulture = new CultureInfo("tr-TR") { NumberFormat = { NegativeSign = "~" } };
        LoadCases();
    }

    private static void LoadAll<T>(string folder) where T : class, IRoot<T>, new()
    {
        foreach (string path in Directory.GetFiles(folder))
        {
            File.WriteAllText(Path.ChangeExtension(path, "txt"), Outcome<T>(File.ReadAllBytes(path)));
        }
    }

    private static string Outcome<T>(byte[] file) where T : class, IRoot<T>, new()
    {
        Loaded<T> loaded;
        try
        {
            loaded = SaveFile.FromBytes<T>(file);
        }
        catch (SaveException error)
        {
            return $"failed\n{error.Kind}: {error.Message}";
        }
        // These are the fast writer's own bytes, so the transcoder cannot make up for a fault of it.
        var (codec, written) = (Root.Of<T>().Codec, new ByteBuffer());
        var copy = codec.Clone(loaded.Value);
        if (!copy.Equals(loaded.Value) || copy.GetHashCode() != loaded.Value.GetHashCode()) return "the clone differs";
        codec.Write(copy, written, SaveLimits.Default, judgesRefs: false);
        string warnings = string.Concat(loaded.Warnings.Select(each => $"{each.Kind}: {each}\n"));
        return $"loaded\n{warnings}{codec.ToJson(copy)}\n[{string.Join(", ", written.ToArray())}]";
    }

    private static class Found<T>
    {
        public static readonly Codec<T> Codec = Parts.OfType<Codec<T>>()
            .First(codec => !System.Text.RegularExpressions.Regex.IsMatch(codec.GetType().Name, "^(Json|Option|Variant)"));
    }
}
