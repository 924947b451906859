// dotnet run -- FOLDER sleep Albatross suspend resume
// Each word is an event: `sleep`, `suspend`, `resume`, `kill`, or the name of a passing ship.
using Lighthouse;
using Savewright;

var store = args.Length > 0 ? Store.Open(args[0]) : Store.ForGame("Savewright", "Lighthouse");
new LighthouseGame(store).Run(args.Skip(1));
