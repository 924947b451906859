//! Hooks for any step, once as Rust and once as a callback.
//!
//! Each hook warns with its name, the number of the call and all its arguments, so a load's warnings
//! show the order, the path and the input of every call. A hash of that text picks the result.

use std::cell::Cell;

use fastrand::Rng;
use savewright::__tools::{AnyValue, Interpreter};
use savewright::MigrationError;
use savewright_compiler::checked::Root;
use savewright_compiler::emit::stub;
use savewright_model::program::{Hook, HookSignature, Program};
use savewright_model::{Field, Schema, Type, TypeDef};

/// How many results a hook has to pick from. A variant's hook or one that adjusts does nothing with
/// the others of `CHOICES`.
pub const RESULTS: usize = 5;
pub const CHOICES: usize = 11;
/// One call in this many fails.
pub const FAILURES: usize = 97;

fn hash(text: &str) -> usize {
    text.bytes().fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 1_000_003)
}

/// The same function for the step files.
pub const HASH: &str = "pub fn hash(text: &str) -> usize {
    text.bytes().fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 1_000_003)
}";

/// Lists a hook's parameters, each with its name, its version and its type.
pub fn parameters<'a>(program: &Program<'a>, hook: &Hook<'_>) -> Vec<(String, &'a Schema, Type)> {
    let old = |name: &str, ty: &Type| (name.to_owned(), program.old, ty.clone());
    match &hook.signature {
        HookSignature::Convert { old: ty, .. } => vec![old("old", ty)],
        HookSignature::Prune => vec![old("old", &Type::Named(hook.place.type_name.clone()))],
        HookSignature::Variant(fields) => fields.iter().map(|(name, ty)| old(name, ty)).collect(),
        HookSignature::Adjust(removed) => {
            let new = ("new".to_owned(), program.new, Type::Named(hook.new_type.into()));
            removed.iter().map(|field| old(&field.name, &field.ty)).chain([new]).collect()
        }
    }
}

/// Names the type of a removed field, if the hook is to pass that field to `carry`.
pub fn carried<'a>(
    program: &Program<'_>,
    hook: &Hook<'_>,
    (name, _, ty): &'a (String, &Schema, Type),
) -> Option<&'a str> {
    let Type::Named(ty) = ty else { return None };
    let is_removed =
        !matches!(hook.signature, HookSignature::Convert { .. } | HookSignature::Prune)
            && name != "new";
    (is_removed && program.functions.contains_key(&**ty)).then_some(ty)
}

/// Makes the results that a hook picks from, as Rust and as data.
pub fn results(program: &Program<'_>, hook: &Hook<'_>) -> Vec<(String, AnyValue)> {
    let ty = match &hook.signature {
        HookSignature::Convert { new, .. } => new.clone(),
        _ => Type::Named(hook.new_type.into()),
    };
    let mut rng = Rng::with_seed(hash(&hook.name) as u64);
    (0..RESULTS).map(|_| value(program.new, &ty, &mut rng)).collect()
}

/// Writes the file of the newest step.
pub fn step_file(root: &Root) -> String {
    let link = root.timeline.steps().last().unwrap();
    let program = Program::lower(link.old, link.new, link.step, &[].into());
    let mut file = stub::file(link.id(), &stub::hooks(link));
    for hook in &program.hooks {
        let parameters = parameters(&program, hook);
        let shown: String = parameters.iter().map(|(name, ..)| format!(" {{{name}:?}}")).collect();
        let mut body = format!(
            "self.0 += 1; let text = format!(\"{} {{}}{shown}\", self.0); context.warn(&text);
            let hash = crate::hash(&text); if hash % {FAILURES} == 0 {{ return Err(\"no\".into()); }}",
            hook.name
        );
        for (name, ..) in parameters.iter().filter(|each| carried(&program, hook, each).is_some()) {
            body += &format!(
                "let carried = self.carry({name}, context)?; context.warn(format!(\"{{carried:?}}\"));"
            );
        }
        let results: Vec<_> = results(&program, hook).into_iter().map(|(rust, _)| rust).collect();
        let pick = |count| format!("vec![{}].into_iter().nth(hash % {count})", results.join(", "));
        body += &match hook.signature {
            HookSignature::Convert { .. } => format!("Ok({}.unwrap())", pick(RESULTS)),
            HookSignature::Variant(_) | HookSignature::Prune => format!("Ok({})", pick(CHOICES)),
            HookSignature::Adjust(_) => {
                format!("if let Some(result) = {} {{ *new = result; }} Ok(())", pick(CHOICES))
            }
        };
        let rules = format!("\"write the hook for `{}`\"", hook.rules.join("`, `"));
        let at = file.find(&rules).unwrap();
        let (start, end) =
            (file[..at].rfind("compile_error!").unwrap(), at + file[at..].find(')').unwrap());
        file.replace_range(start..=end, &body);
    }
    let name = link.id().hooks_type();
    file.replace(&format!("struct {name};"), &format!("struct {name}(usize);"))
}

/// Does what the hooks of [`step_file`] do. `calls` has the version of the last call, and its number.
pub fn call(
    calls: &Cell<(u32, usize)>,
    step: &mut Interpreter<'_>,
    hook: &Hook<'_>,
    mut arguments: Vec<AnyValue>,
) -> Result<AnyValue, MigrationError> {
    let program = step.program();
    let (version, count) = calls.get();
    calls.set((
        program.new.version.major,
        if version == program.new.version.major { count + 1 } else { 1 },
    ));
    let parameters = parameters(program, hook);
    assert_eq!(parameters.len(), arguments.len());
    let shown = parameters
        .iter()
        .zip(&arguments)
        .map(|((_, schema, ty), data)| format!(" {:?}", data.debug(&schema.types, ty)));
    let text = format!("{} {}{}", hook.name, calls.get().1, shown.collect::<String>());
    step.context().warn(&text);
    let hash = hash(&text);
    if hash.is_multiple_of(FAILURES) {
        return Err("no".into());
    }
    for (parameter, old) in parameters.iter().zip(&arguments) {
        let Some(name) = carried(program, hook, parameter) else { continue };
        let (new, function) = (step.carry(name, old.clone())?, &program.functions[name]);
        let ty = Type::Named(function.new_name.into());
        let ty = if function.effects.may_vanish { Type::Option(ty.into()) } else { ty };
        step.context().warn(format!("{:?}", new.debug(&program.new.types, &ty)));
    }
    let pick = |count| results(program, hook).into_iter().nth(hash % count).map(|(_, data)| data);
    Ok(match hook.signature {
        HookSignature::Convert { .. } => pick(RESULTS).unwrap(),
        HookSignature::Variant(_) | HookSignature::Prune => {
            AnyValue::Option(pick(CHOICES).map(Box::new))
        }
        HookSignature::Adjust(_) => pick(CHOICES).or(arguments.pop()).unwrap(),
    })
}

/// Makes a small value, as Rust and as data. It may break the type's constraints.
fn value(schema: &Schema, ty: &Type, rng: &mut Rng) -> (String, AnyValue) {
    let n = rng.u8(..11);
    let mut several = |types: &mut dyn Iterator<Item = &Type>| {
        let (rust, data): (Vec<_>, Vec<_>) = types.map(|ty| value(schema, ty, rng)).unzip();
        (rust.join(", "), data)
    };
    let len = usize::from(n % 3);
    match ty {
        Type::Bool => ((n > 5).to_string(), AnyValue::Bool(n > 5)),
        Type::Int(_) => (format!("{n}{ty}"), AnyValue::Int(n.into())),
        Type::F32 => (format!("{n}f32"), AnyValue::F32(f32::from(n).to_bits())),
        Type::F64 => (format!("{n}f64"), AnyValue::F64(f64::from(n).to_bits())),
        Type::String => (format!("String::from(\"{n}\")"), AnyValue::Text(n.to_string())),
        Type::Textual(kind) => {
            let text = kind.numbered(u64::from(n) + 1).unwrap();
            (format!("{text:?}.parse().unwrap()"), AnyValue::Text(text))
        }
        Type::Bytes => (format!("vec![{n}u8]"), AnyValue::Bytes(vec![n])),
        Type::Uuid => {
            (format!("savewright::Uuid::from_bytes([{n}; 16])"), AnyValue::Bytes(vec![n; 16]))
        }
        Type::Timestamp => {
            (format!("savewright::Timestamp::new({n}, 1).unwrap()"), AnyValue::Time(n.into(), 1))
        }
        Type::Duration => {
            (format!("std::time::Duration::new({n}, 1)"), AnyValue::Time(n.into(), 1))
        }
        Type::Option(_) if len == 0 => ("None".into(), AnyValue::Option(None)),
        Type::Option(item) => {
            let (rust, data) = value(schema, item, rng);
            (format!("Some({rust})"), AnyValue::Option(Some(data.into())))
        }
        Type::List(item) | Type::Set(item) | Type::Array(item, _) => {
            let len = if let Type::Array(_, len) = ty { *len as usize } else { len };
            let (rust, data) = several(&mut std::iter::repeat_n(&**item, len));
            match ty {
                Type::List(_) => (format!("vec![{rust}]"), AnyValue::List(data)),
                Type::Set(_) => (
                    format!("std::collections::BTreeSet::from([{rust}])"),
                    AnyValue::Set(data.into_iter().collect()),
                ),
                _ => (format!("[{rust}]"), AnyValue::List(data)),
            }
        }
        Type::Map(..) => {
            let (rust, mut data) = several(&mut ty.children());
            let (item, key) = (data.remove(1), data.remove(0));
            (
                format!("std::collections::BTreeMap::from([({rust})])"),
                AnyValue::Map([(key, item)].into()),
            )
        }
        Type::Tuple(items) => {
            let (rust, data) = several(&mut items.iter());
            (format!("({rust})"), AnyValue::Record((1..).zip(data).collect()))
        }
        Type::Ref(name) => {
            let (rust, data) = value(schema, &schema.types.key_of(name).unwrap().ty, rng);
            (format!("savewright::Ref::new({rust})"), data)
        }
        Type::Named(name) => named(schema, name, rng),
    }
}

fn named(schema: &Schema, name: &str, rng: &mut Rng) -> (String, AnyValue) {
    let path = format!("super::v{}::{name}", schema.version);
    let record = |fields: &[Field], rng: &mut Rng| -> (String, Vec<_>) {
        let field = |field: &Field| {
            let (rust, data) = value(schema, &field.ty, rng);
            (format!("{}: {rust}, ", field.name), (field.id, data))
        };
        fields.iter().map(field).unzip()
    };
    match schema.types.get(name).unwrap() {
        TypeDef::Struct(fields) => {
            let (rust, data) = record(fields, rng);
            (format!("{path} {{ {rust} }}"), AnyValue::Record(data))
        }
        TypeDef::Enum(def) => {
            let variant = rng.choice(&def.variants).unwrap();
            let (rust, data) = record(&variant.fields, rng);
            (format!("{path}::{} {{ {rust} }}", variant.name), AnyValue::Variant(variant.id, data))
        }
        TypeDef::Flags(flags) => {
            let bits = flags.iter().fold(0, |bits, flag| bits | u64::from(rng.bool()) << flag.id);
            (format!("{path}::from_bits({bits}).unwrap()"), AnyValue::Int(bits.into()))
        }
        TypeDef::Newtype(newtype) => {
            let (rust, data) = value(schema, &newtype.ty, rng);
            (format!("{path}({rust})"), data)
        }
    }
}
