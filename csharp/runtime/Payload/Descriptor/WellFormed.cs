#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text;

    /// <summary>What code that walks a schema may take for granted. It keeps a forged descriptor from causing a crash or a hang.</summary>
    internal sealed class WellFormed
    {
        private readonly Schema schema;
        private readonly Declaration own;

        private WellFormed(Schema schema, Declaration own) => (this.schema, this.own) = (schema, own);

        public static void Check(Schema schema)
        {
            if (schema.Find(schema.Root) == null) throw DescriptorReader.Unusable("it lacks its root");
            foreach (var declaration in schema.Types.Values) new WellFormed(schema, declaration).Check();
        }

        private static bool IsFieldId(long id) => id is >= 1 and <= Record.MaxId and not (>= 19000 and <= 19999);

        private void Require(bool holds, string otherwise)
        {
            if (!holds) throw DescriptorReader.Unusable($"type {JsonWriter.Quoted(own.Name)} has {otherwise}");
        }

        private void Check()
        {
            Word(own.Name);
            Fields(own.Fields);
            Members(own.Variants, own.Other);
            if (own.Wrapped != null) Stored(own.Wrapped);
            Require(own.Kind != DeclarationKind.Enum || own.Variants.Length > 0, "no variant");
            foreach (var variant in own.Variants)
            {
                Require(own.Kind == DeclarationKind.Flags ? variant.Id < 64 : own.IsInt || IsFieldId(variant.Id + 1L), "an invalid ID");
                Require(!own.IsInt || variant.Fields.Length == 0, "fields under @wire(int)");
                Fields(variant.Fields);
            }
        }

        /// <summary>Names end up in messages and in JSON, where they must stay plain text.</summary>
        private void Word(string name) => Require(
            name.Length > 0 && name.All(c => c < 0x80 ? c == '_' || char.IsLetterOrDigit(c) : !JsonWriter.IsControl(c)),
            "a name that is not a word");

        private void Members(IReadOnlyList<Member> members, string? other)
        {
            Require(members.Zip(members.Skip(1), (a, b) => a.Id < b.Id).All(ascends => ascends), "members out of order");
            var seen = new HashSet<string>();
            foreach (string name in members.Select(member => member.Name).Append(other).OfType<string>())
            {
                Word(name);
                Require(seen.Add(name), "one name twice");
            }
        }

        private void Fields(FieldDef[] fields)
        {
            Members(fields, null);
            foreach (var field in fields)
            {
                Require(IsFieldId(field.Id), "an invalid field ID");
                Stored(field);
                Require(field.Default == null || Fits(field.Type, field.Default), "a default of the wrong type");
            }
        }

        private void Stored(FieldDef field)
        {
            if (field.Range is { } range) Require(!double.IsNaN(range.Min) && !double.IsNaN(range.Max), "an invalid @range");
            if (field.Steps is { } steps)
            {
                bool endsFit = field.Type.Leaf.Kind != TypeKind.F32 || float.IsFinite((float)steps.Min) && float.IsFinite((float)steps.Max);
                Require(steps.IsUsable && endsFit, "an invalid @quantize");
            }
            if (field.Oneof != null) Word(field.Oneof);
            Expression(field.Type);
        }

        private void Expression(TypeExpr type)
        {
            Require(type.Kind != TypeKind.Named || schema.Find(type.Name) != null, "an unknown type");
            Require(type.Kind != TypeKind.Ref || schema.Wrapped(type) != null, "a ref to a type with no key");
            Require(type.Kind != TypeKind.Array || type.Length is >= 1 and <= 65536, "an invalid array");
            Require(type.Kind != TypeKind.Tuple || type.Parts.Length is >= 2 and <= 12, "an invalid tuple");
            Require(type.Kind != TypeKind.Option || schema.Resolve(type.Parts[0]).Kind != TypeKind.Option, "an option of an option");
            Require(schema.Wrapped(schema.Resolve(type)) == null, "newtypes or keys that wrap each other too deeply");
            Array.ForEach(type.Parts, Expression);
        }

        private bool Fits(TypeExpr declared, Literal literal)
        {
            var type = schema.Resolve(declared);
            var named = type.Kind == TypeKind.Named ? schema.Find(type.Name) : null;
            bool PartsFit() => literal.Parts.Select((part, index) => Fits(type.Parts[index % type.Parts.Length], part)).All(fits => fits);
            return (literal.Kind, type.Kind) switch
            {
                (LiteralKind.Bool, TypeKind.Bool) or (LiteralKind.Float, TypeKind.F32 or TypeKind.F64) => true,
                (LiteralKind.String, TypeKind.String) or (LiteralKind.Bytes, TypeKind.Bytes) => true,
                (LiteralKind.Int, <= TypeKind.I64) => Integers.Holds(type.Kind, literal.Integer),
                (LiteralKind.String, TypeKind.Char or TypeKind.U128 or TypeKind.I128) =>
                    Textual.IsStored(type.Kind, Encoding.UTF8.GetString(literal.Bytes)),
                (LiteralKind.Bytes, TypeKind.Uuid) => literal.Bytes.Length == 16,
                (LiteralKind.Time, TypeKind.Timestamp or TypeKind.Duration) =>
                    literal.Nanos < Moment.Billion && (literal.Integer >= 0 || type.Kind == TypeKind.Timestamp),
                (LiteralKind.List, TypeKind.Array) => literal.Parts.Length == type.Length && PartsFit(),
                (LiteralKind.List, TypeKind.List or TypeKind.Set) or (LiteralKind.Map, TypeKind.Map) => PartsFit(),
                // Only a `fill` gives an option a value.
                (_, TypeKind.Option) => schema.Resolve(type.Parts[0]).Kind != TypeKind.Option && Fits(type.Parts[0], literal),
                (LiteralKind.Variant, _) => named?.Kind == DeclarationKind.Enum && named.Variant((int)literal.Integer)?.Fields.Length == 0,
                (LiteralKind.Flags, _) => named?.Kind == DeclarationKind.Flags && ((ulong)literal.Integer & ~named.Mask) == 0,
                _ => false,
            };
        }
    }
}
