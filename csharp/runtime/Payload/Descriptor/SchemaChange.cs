#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Numerics;

    /// <summary>Finds a change between two schemas that is not automatic, as the compiler judges it.</summary>
    internal static class SchemaChange
    {
        /// <summary>Describes the first such change, or returns null.</summary>
        public static string? FirstManual(Schema old, Schema next)
        {
            if (old.Root != next.Root) return $"`{old.Root}` is now named `{next.Root}`";
            // A type that is gone was held by a field that changed, and that field is the one to name.
            return First(old.Types.Values, own => next.Find(own.Name) is { } kept ? Declaration(old, own, kept) : null);
        }

        private static string? First<T>(IEnumerable<T> items, Func<T, string?> change) => items.Select(change).FirstOrDefault(found => found != null);

        private static string? Declaration(Schema schema, Declaration old, Declaration next)
        {
            if (old.Kind != next.Kind) return $"`{old.Name}` changed from {old.Kind.ToString().ToLowerInvariant()} to {next.Kind.ToString().ToLowerInvariant()}";
            if (old.Other != next.Other) return $"`{old.Name}` changed its `@other` variant";
            if (old.Wrapped != null) return Stored(schema, old.Name, old.Wrapped, next.Wrapped!);
            return Fields(schema, old.Name, old.Fields, next.Fields)
                ?? Members(old.Name, old.Variants, next.Variants, (place, own, kept) => Fields(schema, place, own.Fields, kept.Fields));
        }

        private static string? Fields(Schema schema, string owner, FieldDef[] old, FieldDef[] next) =>
            Members(owner, old, next, (place, own, kept) => Stored(schema, place, own, kept))
            ?? First(next, field => field.IsKey && Member.Find(old, field.Id) == null ? $"`{owner}.{field.Name}` is a new `@key`" : null);

        private static string? Members<T>(string owner, T[] old, T[] next, Func<string, T, T, string?> inside) where T : Member =>
            First(old, own => Member.Find(next, own.Id) is not { } kept ? $"`{owner}.{own.Name}` was removed"
                : kept.Name != own.Name ? $"`{owner}.{own.Name}` is now named `{kept.Name}`"
                : inside($"{owner}.{own.Name}", own, kept));

        private static string? Stored(Schema schema, string place, FieldDef old, FieldDef next)
        {
            if (!Widens(old.Type, next.Type) || old.Steps?.ToString() != next.Steps?.ToString() || old.IsKey != next.IsKey)
            {
                return old.Type.IsSameAs(next.Type) ? $"`{place}` changed its `@quantize` or `@key`" : $"`{place}` changed from `{old.Type}` to `{next.Type}`";
            }
            bool isNarrowed = next.Range != null && old.Range?.ToString() != next.Range.ToString() && !LiesIn(schema, old, next.Range)
                || Layers(schema, old, type => type.Kind == TypeKind.Option ? type.Parts[0] : type).Min(layer => layer.MaxLength) > next.MaxLength;
            return isNarrowed ? $"`{place}` has a tighter `@range` or `@max_len`" : null;
        }

        /// <summary>Says whether every value of one type is a value of another. Named types are judged where they are declared.</summary>
        private static bool Widens(TypeExpr old, TypeExpr next) =>
            old.IsInteger && next.IsInteger ? Integers.Holds(next.Kind, Integers.Lowest(old.Kind)) && Integers.Holds(next.Kind, Integers.Highest(old.Kind))
            : next.Kind == TypeKind.Option && old.Kind != TypeKind.Option ? Widens(old, next.Parts[0])
            : (old.Kind, next.Kind) == (TypeKind.F32, TypeKind.F64) || old.Matches(next, Widens);

        /// <summary>Lists a field, and then each newtype that <paramref name="inward"/> leads to.</summary>
        private static List<FieldDef> Layers(Schema schema, FieldDef field, Func<TypeExpr, TypeExpr> inward)
        {
            var layers = new List<FieldDef>();
            for (var layer = field; layer != null && layers.Count < TypeExpr.MaxDepth; layer = schema.Wrapped(inward(layer.Type))) layers.Add(layer);
            return layers;
        }

        /// <summary>Says whether every number that the field can hold lies in the range.</summary>
        private static bool LiesIn(Schema schema, FieldDef field, ValueRange range)
        {
            var layers = Layers(schema, field, type => type.Leaf);
            var ranges = layers.Select(layer => layer.Range).Concat(layers.Select(layer => layer.Steps?.Range)).OfType<ValueRange>().ToList();
            if (layers[layers.Count - 1].Type.Leaf is { IsInteger: true } leaf)
            {
                return ranges.Select(own => own.Lowest).Append(Integers.Lowest(leaf.Kind)).Max() >= range.Lowest
                    && ranges.Select(own => own.Highest).Append(Integers.Highest(leaf.Kind)).Min() <= range.Highest;
            }
            // With no bounds at all it can hold NaN, which no range does.
            return ranges.Count > 0 && ranges.Max(own => own.Min) >= range.Min && ranges.Min(own => own.Ends(false).High) <= range.Ends(false).High;
        }
    }
}
