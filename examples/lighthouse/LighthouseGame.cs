using Saves;
using Savewright;

namespace Lighthouse;

/// <summary>Keep the lamp burning, and count the ships that pass.</summary>
internal sealed class LighthouseGame(Store store) : Game
{
    private readonly Autosave<Watch> autosave = store.Autosave<Watch>(new AutosaveOptions { Every = TimeSpan.FromMinutes(2) });
    private Watch watch = new();

    protected override void Initialize()
    {
        try
        {
            var loaded = autosave.LoadLatest();
            watch = loaded.Value;
            Console.WriteLine($"continued from version {loaded.Header.Version}: {this}");
            foreach (var warning in loaded.Warnings)
            {
                Console.WriteLine($"warning: {warning}");
            }
        }
        catch (SaveException failure) when (failure.Kind == SaveErrorKind.NotFound)
        {
            Console.WriteLine($"new game: {this}");
        }
    }

    protected override void Update(string input)
    {
        if (input == "sleep")
        {
            watch.Night++;
            watch.Oil -= Math.Min(watch.Oil, 250);
            autosave.Request();
        }
        else
        {
            watch.Ships.Add(input);
        }

        autosave.Tick(isSafe: true, watch);
        foreach (var outcome in autosave.TakeOutcomes().Where(outcome => outcome.Error != null))
        {
            Console.WriteLine($"cannot autosave: {outcome.Error.Message}");
        }
    }

    // A phone may end a suspended game with no further word, and allows it only a few seconds.
    protected override void OnDeactivated()
    {
        autosave.Save(watch);
        try
        {
            autosave.Flush(TimeSpan.FromSeconds(4));
            Console.WriteLine($"suspended: {this}");
        }
        catch (SaveException failure)
        {
            Console.WriteLine($"cannot save: {failure.Message}");
        }
    }

    // The process has lived, so the game is still in memory.
    protected override void OnActivated() => Console.WriteLine("resumed");

    protected override void OnExiting()
    {
        autosave.Save(watch);
        autosave.Dispose();
    }

    public override string ToString() => $"night {watch.Night}, {watch.Oil} ml of oil, ships [{string.Join(", ", watch.Ships)}]";
}
