using System.Diagnostics;

namespace Lighthouse;

/// <summary>Stands in for MonoGame's <c>Game</c>, with no graphics. A list of events takes the place of the player and the phone.</summary>
internal abstract class Game
{
    public void Run(IEnumerable<string> events)
    {
        Initialize();
        foreach (string happening in events)
        {
            switch (happening)
            {
                case "suspend":
                    OnDeactivated();
                    break;
                case "resume":
                    OnActivated();
                    break;
                case "kill":
                    Process.GetCurrentProcess().Kill();
                    break;
                default:
                    Update(happening);
                    break;
            }
        }
        OnExiting();
    }

    protected abstract void Initialize();

    protected abstract void Update(string input);

    protected abstract void OnDeactivated();

    protected abstract void OnActivated();

    protected abstract void OnExiting();
}
