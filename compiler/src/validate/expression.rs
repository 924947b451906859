//! Resolves type expressions.

use savewright_model::{MAX_ARRAY_LEN, MAX_TUPLE_LEN, MAX_TYPE_DEPTH, Textual, Type};

use super::DeclarationChecker;
use crate::ast::{Name, Number, TypeExpr, TypeKind};
use crate::diagnostic::{Code, Diagnostic, Help, Span, Suggestion};

/// The names of the built-in types, with blanks between them.
pub const BUILT_IN: &str = "bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 string bytes uuid timestamp \
                        duration vec2 vec3 vec4 quat char u128 i128 json";
/// The name and the form of each built-in type that holds others.
pub const GENERIC: [(&str, &str); 4] =
    [("list", "list<T>"), ("set", "set<T>"), ("map", "map<K, V>"), ("ref", "ref<T>")];
/// Each suggestion compares with every name, so a file full of unknown ones gets only a few.
const MOST_SUGGESTIONS: usize = 100;

fn generic_form(name: &str) -> Option<&'static str> {
    GENERIC.iter().find(|(known, _)| *known == name).map(|(_, form)| *form)
}

fn depth(written: &TypeExpr) -> usize {
    1 + match &written.value {
        // `vec3` is an array.
        TypeKind::Named(name) => matches!(Type::builtin(name), Some(Type::Array(..))).into(),
        _ => written.children().iter().map(depth).max().unwrap_or_default(),
    }
}

impl DeclarationChecker<'_, '_> {
    /// Resolves a type expression, or returns `None` once an error explains why it has no type.
    pub(super) fn resolve(&mut self, written: &TypeExpr) -> Option<Type> {
        if depth(written) > MAX_TYPE_DEPTH {
            let message = format!("this type nests more than {MAX_TYPE_DEPTH} levels deep");
            let help = "give an inner part a name of its own, with `struct`";
            return self.fail(Diagnostic::error(Code::Limit, written.span, message).help(help));
        }
        self.expression(written)
    }

    fn fail<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.report(diagnostic);
        None
    }

    fn invalid<T>(&mut self, span: Span, message: &str, help: &str) -> Option<T> {
        self.fail(Diagnostic::error(Code::InvalidType, span, message).help(help))
    }

    fn expression(&mut self, written: &TypeExpr) -> Option<Type> {
        match &written.value {
            TypeKind::Named(name) => self.named(name, written.span),
            TypeKind::Generic(name, arguments) => self.generic(name, arguments),
            TypeKind::Option(item) => Some(Type::Option(self.expression(item)?.into())),
            TypeKind::Array(item, len) => {
                let (item, len) = (self.expression(item), self.array_len(len));
                Some(Type::Array(item?.into(), len?))
            }
            TypeKind::Tuple(items) if (2..=MAX_TUPLE_LEN).contains(&items.len()) => {
                self.all(items).map(Type::Tuple)
            }
            TypeKind::Tuple(_) => {
                let message = format!("a tuple has from 2 to {MAX_TUPLE_LEN} parts");
                self.invalid(written.span, &message, "declare a `struct` instead")
            }
        }
    }

    /// Resolves every one, so that each gets its error.
    fn all(&mut self, written: &[TypeExpr]) -> Option<Vec<Type>> {
        let types: Vec<_> = written.iter().map(|each| self.expression(each)).collect();
        types.into_iter().collect()
    }

    fn array_len(&mut self, len: &Number) -> Option<u32> {
        match u32::try_from(len.value) {
            Ok(len @ 1..=MAX_ARRAY_LEN) => Some(len),
            _ if len.value < 1 => {
                self.invalid(len.span, "an array holds at least one element", "use a `list`")
            }
            _ => {
                let message = format!("an array holds at most {MAX_ARRAY_LEN} elements");
                let at = self.owner.syntax.at;
                let help = format!(
                    "arrays live on the stack; use a `list`, with `{at}max_len` if you like"
                );
                self.fail(Diagnostic::error(Code::Limit, len.span, message).help(help))
            }
        }
    }

    fn generic(&mut self, name: &Name, arguments: &[TypeExpr]) -> Option<Type> {
        let Some(form) = generic_form(&name.value) else { return self.not_generic(name) };
        match (name.value.as_str(), self.all(arguments)?.as_slice()) {
            ("list", [item]) => Some(Type::List(item.clone().into())),
            ("set", [item]) => Some(Type::Set(item.clone().into())),
            ("map", [key, value]) => Some(Type::Map(key.clone().into(), value.clone().into())),
            ("ref", [Type::Named(target)]) => Some(Type::Ref(target.clone())),
            ("ref", [other]) => {
                let at = self.owner.syntax.at;
                let message =
                    format!("a ref points to a struct with a `{at}key`, not to `{other}`");
                self.invalid(arguments[0].span, &message, "store the value itself")
            }
            _ => {
                let message = format!("`{name}` has the wrong number of types");
                self.invalid(name.span, &message, &format!("write `{form}`"))
            }
        }
    }

    fn not_generic(&mut self, name: &Name) -> Option<Type> {
        if self.is_declared(&name.value) || Type::builtin(&name.value).is_some() {
            let message = format!("`{name}` takes no types");
            return self.invalid(name.span, &message, "only `list`, `set`, `map` and `ref` do");
        }
        self.fail(unknown(&name.value, name.span, GENERIC.map(|(name, _)| name)))
    }

    fn is_declared(&self, name: &str) -> bool {
        self.checker.declared.contains_key(name) || self.checker.result.types.get(name).is_some()
    }

    fn named(&mut self, name: &str, span: Span) -> Option<Type> {
        if let Some(ty) = Type::builtin(name) {
            return Some(ty);
        }
        if self.is_declared(name) {
            return Some(Type::Named(name.to_owned()));
        }
        // A released schema may have declared these names itself, so they come second.
        if let Some(kind) = Textual::named(name) {
            return Some(Type::Textual(kind));
        }
        if let Some(form) = generic_form(name) {
            let message = format!("`{name}` needs to say what it holds");
            return self.invalid(span, &message, &format!("write `{form}`"));
        }
        self.checker.mark_broken(name, span);
        self.checker.mark_broken(&self.owner.name.value, span);
        if self.checker.has_unreadable_text || self.checker.opaque.contains(name) {
            return None;
        }
        let count = if self.checker.diagnostics.len() < MOST_SUGGESTIONS { usize::MAX } else { 0 };
        let known = BUILT_IN.split(' ').chain(self.checker.declared.keys().copied().take(count));
        self.fail(unknown(name, span, known))
    }
}

/// Makes the error for an unknown type. `known` are the names that could stand there.
fn unknown<'a>(name: &str, span: Span, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    let error = Diagnostic::error(Code::UnknownType, span, format!("there is no type `{name}`"));
    // People bring these names along from Rust, protobuf and C#.
    let ours = match name {
        "Vec" | "VecDeque" | "vec" | "array" | "Array" => "list",
        "HashMap" | "BTreeMap" | "Dictionary" | "dict" => "map",
        "HashSet" | "BTreeSet" => "set",
        "str" => "string",
        "usize" | "uint64" | "ulong" => "u64",
        "isize" | "int64" | "sint64" | "long" => "i64",
        "uint" | "uint32" => "u32",
        "int" | "int32" | "sint32" => "i32",
        "float" => "f32",
        "double" => "f64",
        "boolean" => "bool",
        "Option" | "option" | "optional" => return error.help("write `T?`"),
        "Box" => return error.help("write the type itself, with `@box` after it"),
        _ => {
            let declare = "declare it with `struct`, `enum`, `flags` or `newtype`";
            return error.did_you_mean(name, known).or_help(declare);
        }
    };
    let form = generic_form(ours).unwrap_or(ours);
    let fix = Help::fix(format!("write `{form}`"), Suggestion::Replace(span, ours.into()));
    let fits = known.into_iter().any(|each| each == ours);
    error.help(if fits { fix } else { fix.text.into() })
}
