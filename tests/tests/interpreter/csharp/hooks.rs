//! The C# twins of [`random_hooks`](super::super::random_hooks).

use savewright::__tools::AnyValue;
use savewright_compiler::project::StepLanguage;
use savewright_csharp::Settings;
use savewright_model::program::{HookSignature, Program};
use savewright_model::{Field, Link, Schema, Textual, Type, TypeDef};

use super::super::random_hooks::{CHOICES, FAILURES, RESULTS, carried, parameters, results};

/// Fills in the stubs that `scaffold` would write.
pub fn step_file(settings: &Settings, identity: &str, link: Link<'_>) -> String {
    let program = Program::lower(link.old, link.new, link.step, &[].into());
    let mut methods = String::from("int calls;\n");
    for (hook, stub) in program.hooks.iter().zip(settings.hooks(link)) {
        let inputs = Vec::from_iter(parameters(&program, hook).into_iter().zip(&stub.parameters));
        let shown =
            inputs.iter().map(|((_, _, ty), name)| format!(" + \" \" + {}", outline(ty, name)));
        let text = format!("\"{} \" + ++calls{}", hook.name, String::from_iter(shown));
        let mut body = format!("int hash = Loader.Hash({text}, context, {FAILURES});\n");
        for (parameter, name) in &inputs {
            let Some(function) =
                carried(&program, hook, parameter).map(|ty| &program.functions[ty])
            else {
                continue;
            };
            let ty = Type::Named(function.new_name.into());
            let ty = if function.effects.may_vanish { Type::Option(ty.into()) } else { ty };
            body += &format!(
                "context.Warn({}.ToString());\n",
                outline(&ty, &format!("Carry({name}, context)"))
            );
        }
        let own = Type::Named(hook.new_type.into());
        let is_struct = matches!(link.new.types.get(hook.new_type), Some(TypeDef::Struct(_)));
        let (ty, count, [before, after], rest) = match &hook.signature {
            HookSignature::Convert { new, .. } => (new, RESULTS, ["return ", ""], "throw null!;"),
            HookSignature::Variant(_) | HookSignature::Prune => {
                (&own, CHOICES, ["return ", ""], "return null;")
            }
            HookSignature::Adjust(_) if is_struct => {
                (&own, CHOICES, ["Loader.Become(next, ", ")"], "")
            }
            HookSignature::Adjust(_) => (&own, CHOICES, ["next = ", ""], ""),
        };
        for (at, (_, data)) in results(&program, hook).iter().enumerate() {
            body += &format!(
                "if (hash % {count} == {at}) {before}{}{after};\n",
                value(link.new, ty, data)
            );
        }
        let (head, error) = stub.stub.split_once("#error").unwrap();
        methods += &format!("{head}{body}{rest}{}", &error[error.find('\n').unwrap()..]);
    }
    let usings = "using System.Linq; using System.Numerics; using Savewright.Internal;";
    let file = settings.with_hooks(None, identity, link.id(), &methods);
    file.replace("#nullable enable", &format!("#nullable enable annotations\n{usings}"))
}

/// Prints what gives the value's `Debug` text.
fn outline(ty: &Type, value: &str) -> String {
    let x = format!("x{}", ty.walk().count());
    let each = |item| format!("{value}.Select({x} => {})", outline(item, &x));
    match ty {
        Type::Option(item) => format!(
            "Outline.Option(new[] {{ {value} }}.Select({x} => {x} is {{ }} y{x} ? {} : null).First())",
            outline(item, &format!("y{x}"))
        ),
        Type::List(item) | Type::Array(item, _) => format!("Outline.List({})", each(item)),
        Type::Set(item) => format!("Outline.List({}.Order(), \"{{\", \"}}\")", each(item)),
        Type::Map(key, item) => {
            let member = if let Type::Option(_) = **key { "Key.Item1" } else { "Key" };
            let (key, item) =
                (outline(key, &format!("{x}.{member}")), outline(item, &format!("{x}.Value")));
            format!("Outline.Map({value}.Select({x} => ({key}, {item})))")
        }
        Type::Tuple(items) => {
            let parts = items.iter().zip(1..).map(|(ty, at)| {
                format!(", (\"{at}\", {})", outline(ty, &format!("{value}.Item{at}")))
            });
            format!("Outline.Record(\"\"{})", String::from_iter(parts))
        }
        _ => format!("Loader.Leaf({value})"),
    }
}

/// Prints a value for a place that knows its type.
fn value(schema: &Schema, ty: &Type, data: &AnyValue) -> String {
    let all = |parts: &mut dyn Iterator<Item = (&Type, &AnyValue)>| {
        Vec::from_iter(parts.map(|(ty, data)| value(schema, ty, data))).join(", ")
    };
    let class = format!("V{}.{ty}", schema.version);
    let record = |fields: &[Field], values: &[(u32, AnyValue)]| {
        let sets = fields.iter().zip(values).map(|(field, (_, data))| {
            format!("F{} = {},", &field.name[1..], value(schema, &field.ty, data))
        });
        String::from_iter(sets)
    };
    if let Some((inner, _)) = schema.types.wrapped(ty) {
        return format!("new({})", value(schema, inner, data));
    }
    match (ty, data) {
        (Type::Named(name), _) => match (schema.types.get(name).unwrap(), data) {
            (TypeDef::Struct(fields), AnyValue::Record(values)) => {
                format!("new {class} {{ {} }}", record(fields, values))
            }
            (TypeDef::Enum(def), AnyValue::Variant(id, values)) => {
                let variant = def.variant(*id).unwrap();
                match def.as_int || def.is_unit_only() && def.other.is_none() {
                    true => format!("{class}.{}", variant.name),
                    false => format!(
                        "new {class}.{} {{ {} }}",
                        variant.name,
                        record(&variant.fields, values)
                    ),
                }
            }
            (_, AnyValue::Int(bits)) => format!("({class}){bits}UL"),
            _ => unreachable!("{data:?} is no {ty}"),
        },
        (_, AnyValue::Bool(value)) => value.to_string(),
        (_, AnyValue::Int(value)) => value.to_string(),
        (_, AnyValue::F32(bits)) => f32::from_bits(*bits).to_string(),
        (_, AnyValue::F64(bits)) => f64::from_bits(*bits).to_string(),
        (Type::Textual(Textual::Char), AnyValue::Text(text)) => format!("'{text}'"),
        (Type::Textual(_), AnyValue::Text(text)) => text.clone(),
        (_, AnyValue::Text(text)) => format!("{text:?}"),
        (Type::Uuid, AnyValue::Bytes(bytes)) => format!("new((byte[]){bytes:?})"),
        (_, AnyValue::Bytes(bytes)) => format!("{bytes:?}"),
        (_, AnyValue::Time(seconds, nanos)) => format!("new({seconds}, {nanos})"),
        (Type::Option(item), AnyValue::Option(data)) => {
            data.as_ref().map_or("null".into(), |data| value(schema, item, data))
        }
        (Type::List(item) | Type::Array(item, _), AnyValue::List(items)) => {
            format!("[{}]", all(&mut items.iter().map(|data| (&**item, data))))
        }
        (Type::Set(item), AnyValue::Set(items)) => {
            format!("[{}]", all(&mut items.iter().map(|data| (&**item, data))))
        }
        (Type::Map(key, item), AnyValue::Map(entries)) => {
            let (k, v) = entries.first_key_value().unwrap();
            let k = if let Type::Option(_) = **key {
                format!("new({})", value(schema, key, k))
            } else {
                value(schema, key, k)
            };
            format!("new() {{ [{k}] = {} }}", value(schema, item, v))
        }
        (_, AnyValue::Record(values)) => {
            format!("({})", all(&mut ty.children().zip(values.iter().map(|own| &own.1))))
        }
        _ => unreachable!("{data:?} is no {ty}"),
    }
}
