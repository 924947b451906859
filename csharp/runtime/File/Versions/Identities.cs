#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Which records can be recognised after a game has changed the save. A place is no identity, since a game may swap two values.</summary>
    internal static class Identities
    {
        /// <summary>How a type is held, from the most certain to the least.</summary>
        private enum Held { Once, AsEntry, Repeated, InKey }

        /// <summary>
        /// Finds the types to which an older build could not put a newer build's fields back. Each of the others has a
        /// <c>@key</c>, occurs only as the entry of a <c>@split</c> map, or occurs once in a save.
        /// </summary>
        public static HashSet<string> AnonymousTypes(Schema schema)
        {
            static Held Most(Held a, Held b) => a > b ? a : b;
            // An entry has an identity, but what it holds can move to another.
            static Held Inside(Held how) => how == Held.AsEntry ? Held.Repeated : how;

            var held = new Dictionary<string, Held> { [schema.Root] = Held.Once };
            var (waiting, opened) = (new Stack<(TypeExpr Type, Held How)>(), new HashSet<(string, Held)>());
            foreach (var section in schema.Sections)
            {
                var map = section.IsSplit ? schema.Resolve(section.Type).Parts : null;
                if (map?.Length == 2) waiting.Push((map[0], Held.InKey));
                waiting.Push(map?.Length == 2 ? (map[1], Held.AsEntry) : (section.Type, section.IsKey ? Held.InKey : Held.Once));
            }
            while (waiting.TryPop(out var next))
            {
                var (type, how) = next;
                for (int index = 0; index < type.Parts.Length; index++)
                {
                    waiting.Push((type.Parts[index], type.Kind switch
                    {
                        TypeKind.Option => how,
                        TypeKind.Tuple => Inside(how),
                        TypeKind.Map when index == 0 => Held.InKey,
                        _ => Most(how, Held.Repeated),
                    }));
                }
                if (type.Kind != TypeKind.Named) continue;
                if (held.TryGetValue(type.Name, out var earlier) && (earlier, how) != (Held.AsEntry, Held.AsEntry)) how = Most(Most(how, earlier), Held.Repeated);
                held[type.Name] = how;
                if (!opened.Add((type.Name, how))) continue;
                var declaration = schema.Types[type.Name];
                foreach (var field in declaration.Holdings) waiting.Push((field.Type, field.IsKey ? Held.InKey : declaration.Wrapped != null ? how : Inside(how)));
            }
            return held.Where(own => own.Value == Held.InKey || own.Value == Held.Repeated && schema.Types[own.Key].Key == null).Select(own => own.Key).ToHashSet();
        }

        /// <summary>
        /// Returns the schema with a spare field in each object that can be recognised again. A newer JSON save brings no
        /// schema, so its additions can only be kept there, as text.
        /// </summary>
        public static Schema WithSpareFields(Schema ours)
        {
            // Well-formed JSON cannot hold this name between quotes.
            var spare = new FieldDef { Id = JsonPrinter.SpareId, Name = "\n", Type = new TypeExpr(TypeKind.List, new TypeExpr(TypeKind.String)) };
            FieldDef[] Widened(FieldDef[] fields) => FieldDef.IsTuple(fields) ? fields : fields.Append(spare).OrderBy(field => field.Id).ToArray();

            var (copy, anonymous) = (DescriptorReader.Read(ours.Descriptor), AnonymousTypes(ours));
            foreach (var type in copy.Types.Values.Where(type => !anonymous.Contains(type.Name)))
            {
                if (type.Kind == DeclarationKind.Struct) type.Fields = Widened(type.Fields);
                foreach (var variant in type.Variants.Where(variant => variant.Fields.Length > 0)) variant.Fields = Widened(variant.Fields);
            }
            return copy;
        }
    }
}
