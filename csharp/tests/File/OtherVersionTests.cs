using System;
using System.IO;
using System.Linq;
using System.Text;

namespace Savewright.Tests
{
    /// <summary>Saves that Rust wrote with another draft, an unknown hotfix or a later version of shelf/.</summary>
    internal static class OtherVersionTests
    {
        private const string Fill = "fill Shelf.owner = \"Ada\"", Owner = "5 owner: string?";

        [Test]
        public static void An_earlier_draft_is_widened_and_gets_its_fills_and_defaults()
        {
            byte[] file = Written(
                "{\"depths\": {\"-3\": 0.1}, \"first\": {\"id\": 7}}", false, ".sav",
                "map<i64, f64?>", "map<i8, f32> @wire(fixed)", Owner, "", Fill, "", "6 tags: list<string> = [\"new\"]", "", "enum Wood", "enum Wood @wire(int)");
            var loaded = SaveFile.FromBytes<Shelves.Shelf>(file);
            var expected = new Shelves.Shelf { Depths = { [-3] = 0.1f }, Owner = "Ada", First = { Id = 7 } };
            Assert.Equal(expected.ToJson(), loaded.Value.ToJson());
            Assert.Sequence(new[] { "new" }, loaded.Value.Tags);
            Assert.Equal(SaveWarningKind.OtherSchema, loaded.Warnings.Single().Kind);
        }

        [Test]
        public static void A_draft_that_does_not_fit_or_missed_a_rule_is_refused()
        {
            foreach (var (reason, ending, edits) in new[]
            {
                ($"never went through `{Fill}`", ".sav", new[] { Fill, "" }),
                ("went through other migration rules", ".sav", new[] { "Ada", "Bob" }),
                ("`Shelf.serial` changed from `string` to `u128`", ".sav", new[] { "u128", "string" }),
                ("`Shelf.number` is now named `serial`", ".sav", new[] { "serial", "number" }),
                ("`Book.pages` has a tighter `@range` or `@max_len`", ".sav", new[] { "900", "901" }),
                ("`Wood.Elm` was removed", ".sav", new[] { "1 Oak", "1 Oak 2 Elm" }),
                ("as JSON it cannot show that it went through", ".json", new[] { "11 extra: json", "" }),
                ("there is no field \"number\"", ".json", new[] { "serial", "number" }),
            })
            {
                var error = Assert.Throws<SaveException>(() => SaveFile.FromBytes<Shelves.Shelf>(Written("{}", false, ending, edits)), reason);
                Assert.Equal(SaveErrorKind.SchemaMismatch, error.Kind, reason);
                Assert.Contains(reason, error.Message);
            }
        }

        [Test]
        public static void An_unknown_variant_that_no_longer_fits_is_no_damage()
        {
            using var project = Command.Project("tests/corpus", "values");
            File.Delete(Path.Combine(project.Path, "schemas/values.history"));
            string path = Path.Combine(project.Path, "schemas/values.saveschema");
            File.WriteAllText(path, File.ReadAllText(path).Replace("1 Circle { 1 radius: u8 }", "", StringComparison.Ordinal));
            byte[] Draft(string data) => Converted(project, "Values", "1", $"{{\"shapes\": [{{\"Other\": {{\"id\": 1, \"data\": \"{data}\"}}}}]}}", ".sav");
            Assert.Equal<Corpus.Shape>(new Corpus.Shape.Circle { Radius = 1 }, SaveFile.FromBytes<Corpus.Values>(Draft("CAE=")).Value.Shapes[0]);
            Assert.Equal(SaveErrorKind.SchemaMismatch, Files.Refusal<Corpus.Values>(Draft("CgA=")));
        }

        [Test]
        public static void The_data_of_a_newer_build_stays_with_its_records()
        {
            using var project = new TemporaryFolder();
            foreach (string ending in new[] { ".sav", ".json" })
            {
                byte[] file = Written(
                    "{\"title\": \"Hall\", \"lamp\": \"lit\", \"books\": [{\"id\": 1, \"ink\": 11, \"pages\": 8}, {\"id\": 2, \"ink\": 22}], \"wood\": \"Pine\"}", true, ending,
                    Owner, Owner + " 20 lamp: string", "1 id: u8 @key", "1 id: u8 @key 3 ink: u8 = 5", "Wood = Oak", "Wood");
                Assert.Equal("Hall", SaveFile.Preview<Shelves.Shelf>(file).Summary!.Title);
                var loaded = new SaveOptions().Load<Shelves.Shelf>(new MemoryStream(file), keepsNewer: true);
                Assert.Equal(SaveFile.FromBytes<Shelves.Shelf>(file).Value, loaded.Value);
                Assert.Equal((Shelves.Wood.Pine, SaveWarningKind.NewerVersion), (loaded.Value.Wood, loaded.Warnings.Single().Kind));

                // One record moves, one goes, and one is new.
                var shelf = loaded.Value;
                (shelf.First, shelf.Books) = (shelf.Books[0], new() { new Shelves.Book { Id = 3 } });
                byte[] again = Files.Again(loaded, new SaveOptions());
                string text = string.Concat((ending == ".sav" ? Command.Show(project, again) : Encoding.UTF8.GetString(again)).Where(c => c > ' '));
                foreach (string part in new[] { "\"version\":3", "\"lamp\":\"lit\"", "\"first\":{\"id\":1,\"pages\":8,\"ink\":11}" }) Assert.Contains(part, text);
                Assert.Contains(ending == ".sav" ? "[{\"id\":3,\"pages\":3,\"ink\":5}]" : "[{\"id\":3,\"pages\":3}]", text);
            }
        }

        [Test]
        public static void A_newer_save_that_could_not_be_kept_is_too_new()
        {
            foreach (string ending in new[] { ".sav", ".json" })
            {
                byte[] file = Written("{\"notes\": [{\"color\": 1}]}", true, ending, "1 text: string", "1 text: string 2 color: u8");
                Assert.Equal(SaveErrorKind.TooNew, Files.Refusal<Shelves.Shelf>(file));
            }
        }

        [Test]
        public static void An_unknown_hotfix_loads_where_all_of_it_has_a_place()
        {
            byte[] Hotfix(string old, string edited, string data)
            {
                using var project = new TemporaryFolder();
                string schemas = Directory.CreateDirectory(Path.Combine(project.Path, "schemas")).FullName;
                File.Copy(Repository.PathOf("csharp/tests/File/shelf/schemas/shelf.history"), Path.Combine(schemas, "shelf.history"));
                const string First = "save Shelf version 1.1 { 1 title: string @summary @max_len(8) 2 books: list<Book> 3 notes: list<Note> 8 first: Book } "
                    + "struct Book { 1 id: u8 @key 2 pages: u16 = 3 @range(1..=900) } struct Note { 1 text: string }";
                File.WriteAllText(Path.Combine(schemas, "shelf.saveschema"), First.Replace(old, edited, StringComparison.Ordinal));
                return Converted(project, "Shelf", "1, \"minor_version\": 1", data, ".sav");
            }

            var loaded = SaveFile.FromBytes<Shelves.Shelf>(Hotfix("= 3", "= 4", "{\"books\": [{\"id\": 1}]}"));
            Assert.Equal((4, "Ada"), (loaded.Value.Books[0].Pages, loaded.Value.Owner));
            Assert.Equal(SaveErrorKind.TooNew, Files.Refusal<Shelves.Shelf>(Hotfix("3 notes", "4 lamp: string 3 notes", "{}")));
        }

        /// <summary>Has Rust write a save of the draft with these replacements, or of the version after it.</summary>
        private static byte[] Written(string data, bool isLater, string ending, params string[] edits)
        {
            using var project = Command.Project("csharp/tests/File/shelf", "shelf");
            string path = Path.Combine(project.Path, "schemas/shelf.saveschema");
            if (isLater) Command.Run(project.Path, "release");
            string schema = File.ReadAllText(path).Replace("version 2", isLater ? "version 3" : "version 2", StringComparison.Ordinal);
            for (int index = 0; index < edits.Length; index += 2)
            {
                Assert.Contains(edits[index], schema);
                schema = schema.Replace(edits[index], edits[index + 1], StringComparison.Ordinal);
            }
            File.WriteAllText(path, schema);
            return Converted(project, "Shelf", isLater ? "3" : "2", data, ending);
        }

        private static byte[] Converted(TemporaryFolder project, string root, string version, string data, string ending)
        {
            File.WriteAllText(Path.Combine(project.Path, "in.json"), $"{{\"savewright\": {{\"root\": \"{root}\", \"version\": {version}}}, \"data\": {data}}}");
            Command.Run(project.Path, "convert in.json out.sav");
            if (ending != ".sav") Command.Run(project.Path, "convert out.sav out" + ending);
            return File.ReadAllBytes(Path.Combine(project.Path, "out" + ending));
        }
    }
}
